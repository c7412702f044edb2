package firn.services.compute;

import firn.catalog.WarehouseLeases;
import firn.sql.SqlException;
import firn.warehouse.api.WarehouseDiedException;
import firn.warehouse.api.Wire;
import java.io.IOException;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Supplier;

/// A warehouse that another server runs, for as long as one lease lasts.
final class RemoteHost implements Host {
    private static final int MAX_IDLE_LINES = 32;

    private final WarehouseLeases.Lease lease;
    private final Dialer dialer;
    private final Supplier<HostedWarehouse> ownProcess;
    private final BlockingDeque<PeerLine> idle = new LinkedBlockingDeque<>(MAX_IDLE_LINES);
    private volatile boolean isLost;

    interface Dialer {
        PeerLine call(WarehouseLeases.Lease lease) throws IOException;
    }

    /// A line, and the first answer on it.
    private record Opened(PeerLine line, PeerMessage answer) {}

    /// @param ownProcess runs the tasks if the other server is of another release
    RemoteHost(WarehouseLeases.Lease lease, Dialer dialer, Supplier<HostedWarehouse> ownProcess) {
        this.lease = lease;
        this.dialer = dialer;
        this.ownProcess = ownProcess;
    }

    long leaseId() {
        return lease.id();
    }

    /// Whether the lease must be looked up anew.
    boolean isLost() {
        return isLost;
    }

    @Override
    public Seat join(Request request, Cancellation cancellation) {
        Opened opened = open(new PeerMessage.Join(request, lease.isSameRelease()));
        var seat = new RemoteSeat(this, opened.line(), opened.answer(), cancellation);
        return lease.isSameRelease()
                ? seat
                : new GuestSeat(seat, () -> ownProcess.get().join(request, cancellation));
    }

    @Override
    public Status obey(Order order) {
        Opened opened = open(new PeerMessage.Obey(order));
        keep(opened.line());
        return ((PeerMessage.Obeyed) opened.answer()).before();
    }

    private Opened open(PeerMessage first) {
        PeerLine line = idle.pollFirst();
        try {
            line = line == null ? dialer.call(lease) : line;
            line.send(first);
            return new Opened(line, receive(line));
        } catch (IOException failure) {
            if (line != null) {
                line.close();
            }
            throw lost(failure);
        }
    }

    /// Throws what the other server has sent in place of an answer.
    static PeerMessage receive(PeerLine line) throws IOException {
        PeerMessage answer = Wire.decode(line.receive(), PeerMessage.class);
        RuntimeException failure = switch (answer) {
            case PeerMessage.Refused refused -> new SqlException(refused.code(), refused.message());
            case PeerMessage.Died _ ->
                new WarehouseDiedException("The warehouse process of another server ended", null);
            default -> null;
        };
        if (failure != null) {
            line.close();
            throw failure;
        }
        return answer;
    }

    void keep(PeerLine line) {
        if (!idle.offerFirst(line)) {
            line.close();
        } else if (isLost) {
            forget();
        }
    }

    HostLostException lost(IOException failure) {
        forget();
        return new HostLostException(
                "the server that runs it does not answer at %s, which its --peer-host and --peer-port give"
                        .formatted(lease.contact()),
                failure);
    }

    /// Turns that are under way go on.
    void forget() {
        isLost = true;
        for (PeerLine line = idle.poll(); line != null; line = idle.poll()) {
            line.close();
        }
    }
}
