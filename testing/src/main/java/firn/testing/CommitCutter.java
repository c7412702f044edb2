package firn.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.function.Function;

/// A proxy in front of PostgreSQL that hangs up on a client at its COMMIT.
public final class CommitCutter implements AutoCloseable {
    private static final Duration DELAY = Duration.ofMillis(300);

    /// What becomes of a transaction's COMMIT.
    public enum Cut {
        NONE,
        /// PostgreSQL never gets it.
        LOST,
        /// PostgreSQL commits, and its answer is lost.
        UNANSWERED,
        /// PostgreSQL gets it only when the client has had time to ask what happened.
        LATE
    }

    private final Postgres server;
    private final ServerSocket listener;
    private volatile Function<String, Cut> rule = _ -> Cut.NONE;

    public CommitCutter(Postgres server) throws IOException {
        this.server = server;
        this.listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> relay(client));
            }
        });
    }

    /// The URL of a new database behind the proxy. Every statement is sent as text, for the rule to read.
    public String newUrl() {
        return server.newUrl().replace(server.address(), "127.0.0.1:" + listener.getLocalPort())
                + "&prepareThreshold=0";
    }

    /// The rule is given all that the client has sent since its last COMMIT.
    public void cut(Function<String, Cut> next) {
        rule = next;
    }

    private void relay(Socket client) throws IOException, InterruptedException {
        try (client;
                var upstream = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            client.setTcpNoDelay(true);
            upstream.setTcpNoDelay(true);
            inBackground(() -> {
                try (client) {
                    upstream.getInputStream().transferTo(client.getOutputStream());
                }
            });
            var sent = new StringBuilder();
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
                String text = new String(buffer, 0, count, ISO_8859_1);
                sent.append(text);
                Cut cut = Cut.NONE;
                if (text.contains("\0COMMIT\0")) {
                    cut = rule.apply(sent.toString());
                    sent.setLength(0);
                }
                if (cut != Cut.NONE) {
                    client.close();
                }
                if (cut == Cut.LATE) {
                    Thread.sleep(DELAY);
                }
                if (cut != Cut.LOST) {
                    upstream.getOutputStream().write(buffer, 0, count);
                }
            }
        }
    }

    private interface Job {
        void run() throws IOException, InterruptedException;
    }

    private static void inBackground(Job job) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                job.run();
            } catch (IOException | InterruptedException _) {
                // One side has hung up.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
