package firn.catalog;

import java.time.Instant;
import java.util.List;

/// The latest failures to recluster each table.
public final class ClusteringErrors {
    private static final int MAX_PER_TABLE = 100;

    private final Database database;

    public record Failure(Instant time, String message) {}

    ClusteringErrors(Database database) {
        this.database = database;
    }

    public void add(long tableId, Failure failure) {
        database.update(handle -> {
            handle.execute(
                    "INSERT INTO clustering_errors VALUES (?, ?, ?, ?)",
                    Database.nextId(handle),
                    tableId,
                    Database.micros(failure.time()),
                    database.sealer().seal(tableId, failure.message()));
            handle.execute("""
                    DELETE FROM clustering_errors WHERE table_id = ? AND error_id NOT IN (
                        SELECT error_id FROM clustering_errors WHERE table_id = ? ORDER BY error_id DESC LIMIT ?)""", tableId, tableId, MAX_PER_TABLE);
        });
    }

    /// The latest first.
    public List<Failure> of(long tableId) {
        return database.read(handle -> handle.select(
                        "SELECT failed_at, message FROM clustering_errors WHERE table_id = ? ORDER BY error_id DESC",
                        tableId)
                .map((row, _) -> new Failure(
                        Database.instant(row.getLong(1)), database.sealer().unseal(row.getString(2))))
                .list());
    }

    public void forgetPurged() {
        database.update(handle -> handle.execute("""
                DELETE FROM clustering_errors
                WHERE NOT EXISTS (SELECT 1 FROM objects WHERE object_id = clustering_errors.table_id)"""));
    }
}
