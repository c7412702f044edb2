package firn.catalog;

import java.util.List;

/// Which warehouses are started. That outlasts a server, while their clusters and queues do not.
public final class WarehouseStates {
    private final Database database;
    private final WarehouseLeases leases;

    /// Times are milliseconds since 1970, and 0 for never.
    public record State(boolean started, long resumedAt, long changedAt) {
        public static final State NEW = new State(false, 0, 0);
    }

    WarehouseStates(Database database, WarehouseLeases leases) {
        this.leases = leases;
        this.database = database;
    }

    public State of(long warehouseId) {
        return database.read(handle -> handle.select(
                        "SELECT is_started, resumed_at, changed_at FROM warehouse_states WHERE warehouse_id = ?",
                        warehouseId)
                .map((row, _) -> new State(row.getInt(1) == 1, row.getLong(2) / 1000, row.getLong(3) / 1000))
                .findOne()
                .orElse(State.NEW));
    }

    /// Those that are started and that no living server runs. They have not been dropped, but their accounts may have.
    public List<Long> orphans() {
        return database.read(handle -> handle.select("""
                        SELECT warehouse_id FROM warehouse_states WHERE is_started = 1
                            AND EXISTS (SELECT 1 FROM objects WHERE object_id = warehouse_id AND valid_to IS NULL)
                            AND warehouse_id NOT IN (SELECT warehouse_id FROM warehouse_leases JOIN servers USING (server_id))""").mapTo(long.class).list());
    }

    /// False, and nothing changes, if another server has taken the warehouse over.
    public boolean put(long warehouseId, State state) {
        return database.write(handle -> leases.ofAnother(warehouseId).isEmpty()
                && handle.execute(
                                """
                INSERT INTO warehouse_states VALUES (?, ?, ?, ?) ON CONFLICT (warehouse_id) DO UPDATE
                SET is_started = excluded.is_started, resumed_at = excluded.resumed_at, changed_at = excluded.changed_at""",
                                warehouseId,
                                state.started() ? 1 : 0,
                                state.resumedAt() * 1000,
                                state.changedAt() * 1000)
                        == 1);
    }
}
