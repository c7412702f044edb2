package firn.services.compute;

import firn.sql.SqlException;
import firn.warehouse.api.Reply;
import firn.warehouse.api.TaskRunner;
import firn.warehouse.api.WarehouseDiedException;
import firn.warehouse.api.Wire;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Serves one line from another server: its orders, and its turns, one after another.
///
/// One thread does nothing but read, so that a caller that hangs up or dies stops its task at once.
final class PeerCall {
    private static final Logger LOG = LoggerFactory.getLogger(PeerCall.class);
    private static final byte[] END = {};

    private final PeerLine line;
    private final LocalHost host;
    private final BlockingQueue<byte[]> received = new LinkedBlockingQueue<>();
    private Cancellation turn = new Cancellation();
    private boolean hasHungUp;

    PeerCall(PeerLine line, LocalHost host) {
        this.line = line;
        this.host = host;
    }

    /// Returns once the caller has hung up, and its turn is over.
    void serve(byte[] first) {
        received.add(first);
        var answering = CompletableFuture.runAsync(this::answer, Thread::startVirtualThread);
        try {
            while (true) {
                received.add(line.receive());
            }
        } catch (IOException _) {
            // That is how every line ends.
        } finally {
            hangUp();
            answering.join();
        }
    }

    private synchronized void hangUp() {
        hasHungUp = true;
        turn.cancel(SqlException.canceled());
        received.add(END);
    }

    private synchronized void requireCaller() throws IOException {
        if (hasHungUp) {
            throw new EOFException();
        }
    }

    /// A caller that has hung up to try another host must not take the cancel that follows for its statement's.
    private void send(PeerMessage message, byte[]... following) throws IOException {
        requireCaller();
        line.send(message, following);
    }

    private synchronized Cancellation nextTurn() throws IOException {
        requireCaller();
        turn = new Cancellation();
        return turn;
    }

    private void answer() {
        try {
            try {
                while (true) {
                    switch (Wire.decode(take(), PeerMessage.class)) {
                        case PeerMessage.Obey(Order order) -> send(new PeerMessage.Obeyed(host.obey(order)));
                        case PeerMessage.Join join -> sit(join, nextTurn());
                        default -> throw new IOException("A message is out of place");
                    }
                }
            } catch (SqlException refusal) {
                send(new PeerMessage.Refused(refusal.errorCode(), String.valueOf(refusal.getMessage())));
            } catch (WarehouseDiedException death) {
                LOG.warn("A warehouse lost its process under another server's task", death);
                send(new PeerMessage.Died());
            }
        } catch (IOException | UncheckedIOException | HostLostException _) {
            line.close();
        } catch (RuntimeException | Error failure) {
            LOG.error("Another server's call failed", failure);
            line.close();
        }
    }

    private void sit(PeerMessage.Join join, Cancellation cancellation) throws IOException {
        try (LocalSeat seat = host.join(join.request(), cancellation)) {
            if (seat.isQueued()) {
                send(new PeerMessage.Queued());
            }
            int cluster = seat.awaitCluster();
            if (join.needsProcess()) {
                runTasks(seat, cluster, cancellation);
            } else {
                seat.begin();
                send(new PeerMessage.Admitted(cluster, false));
                take(cancellation);
            }
        }
        send(new PeerMessage.Leave());
    }

    private void runTasks(Seat seat, int cluster, Cancellation cancellation) throws IOException {
        boolean isProvisioning = seat.isProvisioning();
        send(new PeerMessage.Admitted(cluster, isProvisioning));
        TaskRunner runner = seat.awaitRunner();
        if (isProvisioning) {
            send(new PeerMessage.Ready());
        }
        while (Wire.decode(take(cancellation), PeerMessage.class) instanceof PeerMessage.Run(String taskId)) {
            byte[] task = take(cancellation);
            Reply reply = cancellation.during(() -> runner.cancel(taskId), () -> runner.exchange(taskId, task));
            send(new PeerMessage.Ran(seat.hadCompany()), Wire.encode(reply, Reply.class));
        }
    }

    private byte[] take(Cancellation cancellation) {
        return cancellation.during(() -> received.add(END), this::take);
    }

    private byte[] take() {
        try {
            byte[] message = received.take();
            if (message.length == 0) {
                throw new UncheckedIOException(new EOFException());
            }
            return message;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw SqlException.canceled();
        }
    }
}
