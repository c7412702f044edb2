package firn.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/// A load balancer with no stickiness: each HTTP request goes to the next server that was healthy when last asked. It
/// repeats no request itself, so a client whose server dies finds its connection dropped.
final class Balancer implements AutoCloseable {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

    private final ServerSocket socket = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
    private final AtomicInteger turn = new AtomicInteger();
    private final Map<Server, AtomicInteger> requests = new ConcurrentHashMap<>();
    private volatile List<Server> healthy;

    Balancer(List<Server> servers) throws IOException {
        healthy = servers;
        servers.forEach(server -> requests.put(server, new AtomicInteger()));
        Thread.startVirtualThread(() -> {
            while (!socket.isClosed()) {
                healthy = servers.stream().filter(Server::isHealthy).toList();
                LockSupport.parkNanos(CHECK_INTERVAL.toNanos());
            }
        });
        Thread.startVirtualThread(this::accept);
    }

    int port() {
        return socket.getLocalPort();
    }

    int requestsTo(Server server) {
        return requests.get(server).get();
    }

    private void accept() {
        try {
            while (true) {
                Socket client = socket.accept();
                Thread.startVirtualThread(() -> forward(client));
            }
        } catch (IOException _) {
            // It has been closed.
        }
    }

    private void forward(Socket client) {
        try (client) {
            InputStream request = new BufferedInputStream(client.getInputStream());
            String head = head(request);
            List<Server> choices = healthy;
            if (choices.isEmpty()) {
                return;
            }
            Server server = choices.get(turn.getAndIncrement() % choices.size());
            requests.get(server).incrementAndGet();
            try (var backend = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                backend.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
                OutputStream toServer = backend.getOutputStream();
                toServer.write(head.replaceAll("(?i)\r\nConnection:[^\r]*", "")
                        .replaceFirst("\r\n", "\r\nConnection: close\r\n")
                        .getBytes(ISO_8859_1));
                Thread.startVirtualThread(() -> copy(request, toServer));
                copy(backend.getInputStream(), client.getOutputStream());
            }
        } catch (IOException _) {
            // The client sees its connection dropped.
        }
    }

    private static String head(InputStream request) throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = request.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void copy(InputStream from, OutputStream to) {
        try {
            from.transferTo(to);
        } catch (IOException _) {
            // One side has left.
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
