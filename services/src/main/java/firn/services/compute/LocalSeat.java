package firn.services.compute;

import firn.warehouse.api.TaskRunner;
import firn.warehouse.api.WarehouseProcess;
import org.jspecify.annotations.Nullable;

/// A turn on a warehouse that this server runs.
final class LocalSeat implements Seat {
    private final HostedWarehouse warehouse;
    private final Turn turn;
    private @Nullable Worker worker;

    LocalSeat(HostedWarehouse warehouse, Turn turn) {
        this.warehouse = warehouse;
        this.turn = turn;
    }

    @Override
    public boolean isQueued() {
        return !turn.isAdmitted();
    }

    @Override
    public int awaitCluster() {
        return turn.cancellation.await(turn.cluster).number;
    }

    @Override
    public boolean isProvisioning() {
        return !worker().process().isDone();
    }

    @Override
    public TaskRunner awaitRunner() {
        WarehouseProcess process = turn.cancellation.await(worker().sized());
        begin();
        return process;
    }

    /// Its task counts as running from now on.
    void begin() {
        warehouse.begin(turn);
    }

    private Worker worker() {
        if (worker == null) {
            worker = warehouse.provision(turn);
        }
        return worker;
    }

    @Override
    public boolean hadCompany() {
        return warehouse.hadCompany(turn);
    }

    @Override
    public void close() {
        warehouse.leave(turn);
    }
}
