package firn.catalog;

import java.util.List;

/// Which warehouses are started. That outlasts a server, while their clusters and queues do not.
public final class WarehouseStates {
    private final Database database;

    /// Times are milliseconds since 1970, and 0 for never.
    public record State(boolean started, long resumedAt, long changedAt) {
        public static final State NEW = new State(false, 0, 0);
    }

    WarehouseStates(Database database) {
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

    /// Of those that have not been dropped themselves. Their accounts may have been.
    public List<Long> started() {
        return database.read(handle -> handle.select("""
                        SELECT warehouse_id FROM warehouse_states WHERE is_started = 1
                            AND EXISTS (SELECT 1 FROM objects WHERE object_id = warehouse_id AND valid_to IS NULL)""").mapTo(long.class).list());
    }

    public void put(long warehouseId, State state) {
        database.update(handle -> handle.execute(
                """
                INSERT INTO warehouse_states VALUES (?, ?, ?, ?) ON CONFLICT (warehouse_id) DO UPDATE
                SET is_started = excluded.is_started, resumed_at = excluded.resumed_at, changed_at = excluded.changed_at""", warehouseId, state.started() ? 1 : 0, state.resumedAt() * 1000, state.changedAt() * 1000));
    }
}
