package firn.warehouse.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.time.Duration;

/// A connection to a warehouse process, which carries one task at a time. The caller first sends the secret. After that
/// each message is its length and its bytes, and the two ends take turns.
public final class Line implements Closeable {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final int BACKLOG = 1024;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final Duration GREETING_TIMEOUT = Duration.ofSeconds(30);

    private final Socket socket;
    private final DataInputStream input;
    private final DataOutputStream output;

    /// The first message of an exchange. An empty one answers all but a task.
    public sealed interface Opening {}

    /// The task follows.
    public record Runs(String taskId) implements Opening {}

    public record Cancels(String taskId) implements Opening {}

    public record Resizes(int nodes) implements Opening {}

    private Line(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
        output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
    }

    public static ServerSocket listen() throws IOException {
        return new ServerSocket(0, BACKLOG, LOOPBACK);
    }

    public static Line call(int port, String secret) throws IOException {
        var socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(new InetSocketAddress(LOOPBACK, port));
            var line = new Line(socket);
            line.output.write(secret.getBytes(UTF_8));
            return line;
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
    }

    /// Fails unless the caller knows the secret.
    public static Line answer(Socket socket, String secret) throws IOException {
        var line = new Line(socket);
        byte[] expected = secret.getBytes(UTF_8);
        line.limitWaiting(GREETING_TIMEOUT);
        if (!MessageDigest.isEqual(expected, line.input.readNBytes(expected.length))) {
            throw new IOException("The caller does not know the secret");
        }
        line.limitWaiting(Duration.ZERO);
        return line;
    }

    /// Zero is no limit.
    public void limitWaiting(Duration limit) throws IOException {
        socket.setSoTimeout((int) limit.toMillis());
    }

    /// Nothing leaves before the next [#receive] or [#flush].
    public void send(byte[] message) throws IOException {
        output.writeInt(message.length);
        output.write(message);
    }

    public void flush() throws IOException {
        output.flush();
    }

    public byte[] receive() throws IOException {
        flush();
        byte[] message = new byte[input.readInt()];
        input.readFully(message);
        return message;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
