package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.catalog.WarehouseStates.State;
import firn.catalog.WarehouseUse;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.InstantSource;
import java.util.Optional;

/// Keeps a [HostedWarehouse] and the catalog in step: its settings come from there, and its state goes there.
final class LocalHost implements Host {
    private final Catalog catalog;
    private final Workers workers;
    private final CatalogObject object;
    private final HostedWarehouse warehouse;
    private long seenCommit;
    private State saved;
    private boolean isDropped;
    private volatile boolean isOver;

    /// Throws if the warehouse has been dropped.
    LocalHost(Catalog catalog, InstantSource clock, Workers workers, long warehouseId) {
        Snapshot snapshot = catalog.snapshot();
        this.catalog = catalog;
        this.workers = workers;
        object = find(snapshot, warehouseId).orElseThrow(LocalHost::dropped);
        seenCommit = snapshot.number();
        saved = catalog.warehouseStates().of(warehouseId);
        var meter = new Meter(catalog, new WarehouseUse.Subject(object.parentId(), warehouseId, object.name()));
        warehouse = new HostedWarehouse(workers, clock, meter, (Definition.Warehouse) object.definition(), saved);
    }

    static Optional<CatalogObject> find(Snapshot snapshot, long warehouseId) {
        return snapshot.find(warehouseId).filter(_ -> snapshot.isLive(warehouseId));
    }

    static SqlException dropped() {
        return new SqlException(ErrorCode.CANCELED, "SQL execution canceled: its warehouse was dropped.");
    }

    HostedWarehouse warehouse() {
        return warehouse;
    }

    /// Whether it was dropped or handed on.
    boolean isOver() {
        return isOver;
    }

    @Override
    public LocalSeat join(Request request, Cancellation cancellation) {
        return warehouse.join(request, cancellation);
    }

    @Override
    public Status obey(Order order) {
        if (order.verb() == Order.Verb.REPORT) {
            Status status = warehouse.status();
            if (isOver) {
                throw HostLostException.handedOn();
            }
            return status;
        }
        if (!refresh(catalog.snapshot())) {
            workers.awaitStopped();
            return warehouse.status();
        }
        Status before = warehouse.obey(order);
        if (!save()) {
            throw HostLostException.handedOn();
        }
        if (order.verb() == Order.Verb.SUSPEND) {
            workers.awaitStopped();
        }
        return before;
    }

    /// False if the warehouse has been dropped.
    synchronized boolean refresh(Snapshot snapshot) {
        if (isOver || snapshot.number() <= seenCommit) {
            return !isDropped;
        }
        Optional<CatalogObject> latest = find(snapshot, object.id());
        seenCommit = snapshot.number();
        if (latest.isEmpty()) {
            isOver = true;
            isDropped = true;
            warehouse.drop(dropped());
            return false;
        }
        warehouse.configure(
                latest.get().name(), (Definition.Warehouse) latest.get().definition());
        return true;
    }

    /// What a statement's task changes is written later, by this. False if this server runs the warehouse no longer.
    synchronized boolean save() {
        State state = warehouse.status().state();
        if (isOver || (!state.equals(saved) && !catalog.warehouseStates().put(object.id(), state))) {
            return false;
        }
        saved = state;
        return true;
    }

    synchronized void handOn() {
        if (!isOver) {
            isOver = true;
            warehouse.handOn();
        }
    }
}
