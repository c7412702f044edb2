package firn.services.compute;

import com.google.crypto.tink.Aead;
import firn.catalog.WarehouseLeases;
import firn.storage.crypto.Secret;
import firn.warehouse.api.Wire;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.LongFunction;
import jdk.net.ExtendedSocketOptions;

/// A connection to the holder of a warehouse's lease, which only servers that can unseal that lease can use or read.
///
/// The caller names the lease and itself, and each end sends a random number. Each direction's key derives from all of
/// that and the lease's key, so a recording is of no use on another line. A message is then frames of AES-256-GCM, of
/// which the last is short. A frame opens only at its own place in the sequence.
final class PeerLine implements Closeable {
    private static final String VERSION = "firn-peer 1\n";
    private static final int NONCE_BYTES = 32;
    private static final int FRAME_BYTES = 64 << 10;
    private static final int SEAL_BYTES = 28;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(10);
    private static final int PROBE_SECONDS = 5;
    private static final int PROBES = 3;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Socket socket;
    private final DataInputStream input;
    private final DataOutputStream output;
    private final long leaseId;
    private final long peerId;
    private final Aead sealing;
    private final Aead opening;
    private long framesSent;
    private long framesReceived;

    private PeerLine(Socket socket, long leaseId, long peerId, Secret sending, Secret receiving) throws IOException {
        this.socket = socket;
        this.leaseId = leaseId;
        this.peerId = peerId;
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        sealing = sending.cipher();
        opening = receiving.cipher();
    }

    static PeerLine call(WarehouseLeases.Lease lease, long ownId) throws IOException {
        var socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(
                    new InetSocketAddress(
                            lease.contact().host(), lease.contact().port()),
                    (int) CONNECT_TIMEOUT.toMillis());
            prepare(socket);
            byte[] greeting = ByteBuffer.allocate(greetingBytes())
                    .put(VERSION.getBytes(StandardCharsets.UTF_8))
                    .putLong(lease.id())
                    .putLong(ownId)
                    .put(nonce())
                    .array();
            socket.getOutputStream().write(greeting);
            Secret key = lineKey(new Secret(lease.contact().key()), greeting, read(socket, NONCE_BYTES));
            socket.setSoTimeout(0);
            return new PeerLine(socket, lease.id(), lease.serverId(), key.derive("caller"), key.derive("holder"));
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /// The caller is a stranger until its first message has been received, for which it has little time.
    ///
    /// @param keys gives the key of a lease that this server holds
    static PeerLine answer(Socket socket, LongFunction<Optional<Secret>> keys) throws IOException {
        prepare(socket);
        byte[] greeting = read(socket, greetingBytes());
        if (!new String(greeting, StandardCharsets.UTF_8).startsWith(VERSION)) {
            throw new IOException("The caller speaks another protocol");
        }
        ByteBuffer ids = ByteBuffer.wrap(greeting).position(VERSION.length());
        long leaseId = ids.getLong();
        Secret ofLease = keys.apply(leaseId).orElseThrow(() -> new IOException("The lease is not this server's"));
        byte[] nonce = nonce();
        socket.getOutputStream().write(nonce);
        Secret key = lineKey(ofLease, greeting, nonce);
        return new PeerLine(socket, leaseId, ids.getLong(), key.derive("holder"), key.derive("caller"));
    }

    /// Probes find a link that was cut while both servers live on.
    private static void prepare(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) GREETING_TIMEOUT.toMillis());
        socket.setKeepAlive(true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, PROBE_SECONDS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, PROBE_SECONDS);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
        }
    }

    private static int greetingBytes() {
        return VERSION.length() + 2 * Long.BYTES + NONCE_BYTES;
    }

    private static byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return nonce;
    }

    private static byte[] read(Socket socket, int count) throws IOException {
        byte[] bytes = new byte[count];
        new DataInputStream(socket.getInputStream()).readFully(bytes);
        return bytes;
    }

    private static Secret lineKey(Secret ofLease, byte[] greeting, byte[] answer) {
        return ofLease.derive(
                HexFormat.of().formatHex(greeting) + HexFormat.of().formatHex(answer));
    }

    long leaseId() {
        return leaseId;
    }

    /// The id of the server at the other end.
    long peerId() {
        return peerId;
    }

    /// Sends a message, and those that it says will follow.
    void send(PeerMessage message, byte[]... following) throws IOException {
        write(Wire.encode(message, PeerMessage.class));
        for (byte[] bytes : following) {
            write(bytes);
        }
        output.flush();
    }

    private void write(byte[] message) throws IOException {
        try {
            for (long from = 0; from <= message.length; from += FRAME_BYTES) {
                byte[] part =
                        Arrays.copyOfRange(message, (int) from, (int) Math.min(message.length, from + FRAME_BYTES));
                byte[] frame = sealing.encrypt(part, place(framesSent++));
                output.writeInt(frame.length);
                output.write(frame);
            }
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    byte[] receive() throws IOException {
        var message = new ByteArrayOutputStream();
        byte[] part;
        do {
            int length = input.readInt();
            if (length < SEAL_BYTES || length > FRAME_BYTES + SEAL_BYTES) {
                throw new IOException("A frame has an impossible length");
            }
            byte[] frame = new byte[length];
            input.readFully(frame);
            try {
                part = opening.decrypt(frame, place(framesReceived++));
            } catch (GeneralSecurityException forged) {
                throw new IOException("A frame was changed, or sealed with another key", forged);
            }
            if (framesReceived == 1) {
                socket.setSoTimeout(0);
            }
            message.write(part);
        } while (part.length == FRAME_BYTES);
        return message.toByteArray();
    }

    private static byte[] place(long frame) {
        return ByteBuffer.allocate(Long.BYTES).putLong(frame).array();
    }

    /// Sends no more, and still receives. The holder then stops the caller's task, and closes the line once it has.
    void hangUp() {
        try {
            socket.shutdownOutput();
        } catch (IOException _) {
            close();
        }
    }

    boolean isClosed() {
        return socket.isClosed();
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException _) {
            // It is of no more use either way.
        }
    }
}
