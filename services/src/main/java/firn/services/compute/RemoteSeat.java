package firn.services.compute;

import firn.sql.SqlException;
import firn.warehouse.api.Reply;
import firn.warehouse.api.TaskRunner;
import firn.warehouse.api.WarehouseDiedException;
import firn.warehouse.api.Wire;
import java.io.IOException;

/// A turn on a warehouse that another server runs. Its tasks go over the same line, and through that server.
final class RemoteSeat extends TaskRunner implements Seat {
    private final RemoteHost host;
    private final PeerLine line;
    private final Cancellation cancellation;
    private PeerMessage latest;
    private boolean hadCompany;

    RemoteSeat(RemoteHost host, PeerLine line, PeerMessage answer, Cancellation cancellation) {
        this.host = host;
        this.line = line;
        this.latest = answer;
        this.cancellation = cancellation;
    }

    @Override
    public boolean isQueued() {
        return latest instanceof PeerMessage.Queued;
    }

    @Override
    public int awaitCluster() {
        if (isQueued()) {
            latest = cancellation.during(line::hangUp, this::receive);
        }
        return ((PeerMessage.Admitted) latest).cluster();
    }

    @Override
    public boolean isProvisioning() {
        return latest instanceof PeerMessage.Admitted admitted && admitted.isProvisioning();
    }

    @Override
    public TaskRunner awaitRunner() {
        if (isProvisioning()) {
            latest = cancellation.during(line::hangUp, this::receive);
        }
        return this;
    }

    @Override
    public Reply exchange(String taskId, byte[] request) {
        try {
            line.send(new PeerMessage.Run(taskId), request);
            hadCompany = ((PeerMessage.Ran) RemoteHost.receive(line)).hadCompany();
            return Wire.decode(line.receive(), Reply.class);
        } catch (IOException failure) {
            throw lost(failure);
        }
    }

    @Override
    public void cancel(String taskId) {
        line.hangUp();
    }

    @Override
    public boolean hadCompany() {
        return hadCompany;
    }

    /// For a turn whose task runs elsewhere: passes an abort on to it, until [#abandon].
    void watch() {
        Thread.startVirtualThread(() -> {
            try {
                RemoteHost.receive(line);
            } catch (SqlException abort) {
                cancellation.cancel(abort);
            } catch (IOException _) {
                // The task does not need that server any more.
            }
        });
    }

    /// Ends the turn without waiting for the other server to know.
    void abandon() {
        line.close();
    }

    /// Never throws, since the task has its outcome.
    @Override
    public void close() {
        // A cancel may still be about to hang up, and must not do so under the line's next turn.
        if (cancellation.isCanceled()) {
            abandon();
            return;
        }
        try {
            line.send(new PeerMessage.Leave());
            if (RemoteHost.receive(line) instanceof PeerMessage.Leave) {
                host.keep(line);
                return;
            }
        } catch (IOException | SqlException | WarehouseDiedException _) {
            // The turn has ended with the line.
        }
        abandon();
    }

    private PeerMessage receive() {
        try {
            return RemoteHost.receive(line);
        } catch (IOException failure) {
            throw lost(failure);
        }
    }

    private HostLostException lost(IOException failure) {
        line.close();
        return host.lost(failure);
    }
}
