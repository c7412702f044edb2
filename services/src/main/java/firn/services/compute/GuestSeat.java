package firn.services.compute;

import firn.warehouse.api.TaskRunner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A turn at a server of another release, whose processes might misread this one's tasks. That server queues and meters
/// the task as ever, and a process of this server runs it.
final class GuestSeat implements Seat {
    private final RemoteSeat turn;
    private final Supplier<Seat> ownProcess;
    private @Nullable Seat own;

    GuestSeat(RemoteSeat turn, Supplier<Seat> ownProcess) {
        this.turn = turn;
        this.ownProcess = ownProcess;
    }

    @Override
    public boolean isQueued() {
        return turn.isQueued();
    }

    @Override
    public int awaitCluster() {
        return turn.awaitCluster();
    }

    @Override
    public boolean isProvisioning() {
        return true;
    }

    @Override
    public TaskRunner awaitRunner() {
        turn.watch();
        own = ownProcess.get();
        own.awaitCluster();
        return own.awaitRunner();
    }

    @Override
    public boolean hadCompany() {
        return own != null && own.hadCompany();
    }

    @Override
    public void close() {
        turn.abandon();
        if (own != null) {
            own.close();
        }
    }
}
