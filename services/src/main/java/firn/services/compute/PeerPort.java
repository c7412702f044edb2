package firn.services.compute;

import firn.catalog.Servers;
import firn.catalog.WarehouseLeases;
import firn.storage.crypto.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This server's lines to and from the others.
final class PeerPort implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerPort.class);
    private static final int BACKLOG = 1024;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);

    private final ServerSocket listener;
    private final Servers servers;
    private final LongFunction<Optional<Held>> leases;
    private final Set<PeerLine> lines = ConcurrentHashMap.newKeySet();

    /// A lease of this server's.
    record Held(Secret key, LocalHost host) {}

    /// @param leases by their ids
    PeerPort(InetSocketAddress address, Servers servers, LongFunction<Optional<Held>> leases) throws IOException {
        this.servers = servers;
        this.leases = leases;
        listener = new ServerSocket(address.getPort(), BACKLOG, address.getAddress());
        Thread.ofPlatform().name("peers").daemon().start(this::takeCalls);
    }

    int port() {
        return listener.getLocalPort();
    }

    PeerLine call(WarehouseLeases.Lease lease) throws IOException {
        return note(PeerLine.call(lease, servers.id()));
    }

    /// A server that hangs, or whose machine is gone, closes none of its lines.
    void cutOffTheDead() {
        lines.removeIf(PeerLine::isClosed);
        List<PeerLine> open = List.copyOf(lines);
        if (!open.isEmpty()) {
            Set<Long> alive = servers.alive().stream().map(Servers.Server::id).collect(Collectors.toSet());
            open.stream().filter(line -> !alive.contains(line.peerId())).forEach(PeerLine::close);
        }
    }

    private PeerLine note(PeerLine line) {
        lines.add(line);
        if (listener.isClosed()) {
            line.close();
        }
        return line;
    }

    private void takeCalls() {
        while (!listener.isClosed()) {
            try {
                Socket socket = listener.accept();
                Thread.startVirtualThread(() -> serve(socket));
            } catch (IOException failure) {
                if (!listener.isClosed()) {
                    LOG.warn("A call from another server could not be taken", failure);
                    LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
                }
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            PeerLine line = PeerLine.answer(socket, id -> leases.apply(id).map(Held::key));
            byte[] first = line.receive();
            leases.apply(line.leaseId()).ifPresent(held -> new PeerCall(note(line), held.host()).serve(first));
        } catch (IOException _) {
            // The caller is a stranger, or has come for a lease that has ended.
        }
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException failure) {
            LOG.warn("The port for other servers did not close", failure);
        }
        lines.forEach(PeerLine::close);
    }
}
