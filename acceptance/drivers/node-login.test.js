// The Node driver's ways of logging in, over TLS. AuthenticationTest starts the server and runs this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { promisify } from "node:util";
import { passcode } from "./passcode.js";

// The driver probes cloud addresses as soon as it is loaded.
assert.equal(process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION, "true", "Source scripts/driver-switches.sh first.");
const { default: snowflake } = await import("snowflake-sdk");
snowflake.configure({ disableOCSPChecks: true, logLevel: "OFF" });

const PASSWORD = "Authentic-Passw0rd";

async function firstRow(login, sqlText) {
  const accessUrl = `https://127.0.0.1:${process.env.FIRN_TEST_PORT}`;
  const connection = snowflake.createConnection({ accessUrl, account: "firn", ...login });
  await promisify(connection.connect.bind(connection))();
  try {
    return await new Promise((resolve, reject) => {
      connection.execute({ sqlText, complete: (error, _, rows) => (error ? reject(error) : resolve(rows[0])) });
    });
  } finally {
    await promisify(connection.destroy.bind(connection))();
  }
}

const asAdmin = (sqlText) => firstRow({ username: "admin", password: process.env.FIRN_ADMIN_PASSWORD }, sqlText);
const who = async (login) => (await firstRow(login, "SELECT CURRENT_USER() AS who")).WHO;

test("key pair", async () => {
  const key = { authenticator: "SNOWFLAKE_JWT", privateKeyPath: process.env.FIRN_TEST_KEY_FILE };
  assert.equal(await who({ username: "robot", ...key }), "ROBOT");
  await assert.rejects(who({ username: "admin", ...key }), { code: "390144" });
});

test("OAuth", async () => {
  assert.equal(await who({ authenticator: "OAUTH", token: process.env.FIRN_TEST_OAUTH_TOKEN }), "ROBOT");
});

test("access token", async () => {
  const { token_secret: token } = await asAdmin("ALTER USER robot ADD PAT node");
  assert.equal(await who({ username: "robot", authenticator: "PROGRAMMATIC_ACCESS_TOKEN", token }), "ROBOT");
});

test("passcode", async () => {
  await asAdmin(`CREATE USER node PASSWORD = '${PASSWORD}'`);
  const { secret } = await asAdmin("ALTER USER node ENROLL MFA");
  const step = Math.floor(Date.now() / 30_000);
  const login = { username: "node", password: PASSWORD };
  await assert.rejects(who(login), { code: "394508" });
  assert.equal(await who({ ...login, passcode: passcode(secret, step) }), "NODE");
  assert.equal(
    await who({ ...login, password: PASSWORD + passcode(secret, step + 1), passcodeInPassword: true }),
    "NODE",
  );
});
