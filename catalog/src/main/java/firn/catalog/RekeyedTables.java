package firn.catalog;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;

/// Which tables' files have been given new keys, by any server, up to the latest snapshot that this one has taken.
final class RekeyedTables {
    private final Database database;
    private final Map<Long, Long> commitsByTable = new ConcurrentHashMap<>();
    private volatile long known;

    RekeyedTables(Database database) {
        this.database = database;
    }

    static void record(Handle handle, Set<Long> tableIds, long commitNumber) {
        handle.execute("UPDATE installation SET last_rekeying = ?", commitNumber);
        handle.execute("""
                DELETE FROM rekeyed_tables
                WHERE NOT EXISTS (SELECT 1 FROM objects WHERE object_id = rekeyed_tables.table_id)""");
        tableIds.forEach(id -> handle.execute("""
                INSERT INTO rekeyed_tables VALUES (?, ?)
                ON CONFLICT (table_id) DO UPDATE SET commit_number = excluded.commit_number""", id, commitNumber));
    }

    /// Not to be called inside a write, which may yet be rolled back.
    void catchUp(long lastRekeying) {
        if (lastRekeying > known) {
            synchronized (this) {
                database.read(handle -> handle.select(
                                        "SELECT table_id, commit_number FROM rekeyed_tables WHERE commit_number > ?",
                                        known)
                                .map((row, _) -> Map.entry(row.getLong(1), row.getLong(2)))
                                .list())
                        .forEach(table -> commitsByTable.put(table.getKey(), table.getValue()));
                known = Math.max(known, lastRekeying);
            }
        }
    }

    long generation(long tableId) {
        return commitsByTable.getOrDefault(tableId, 0L);
    }
}
