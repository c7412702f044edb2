import { createHmac } from "node:crypto";

/** By RFC 6238, from a secret in base 32 and a count of 30-second steps since 1970. */
export function passcode(secret, step) {
  const bits = [...secret].map((letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const key = Buffer.from(
    bits
      .join("")
      .match(/.{8}/g)
      .map((byte) => parseInt(byte, 2)),
  );
  const digest = createHmac("sha1", key).update(step.toString(16).padStart(16, "0"), "hex").digest();
  return String((digest.readUInt32BE(digest.at(-1) % 16) % 2 ** 31) % 1e6).padStart(6, "0");
}
