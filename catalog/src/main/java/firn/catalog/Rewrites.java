package firn.catalog;

import java.util.List;
import org.jdbi.v3.core.Handle;

/// Commits upkeep's rewrites, which leave a table's rows as they are. A rewrite takes no lock: locks are granted in
/// catalog transactions too, so whoever gets one after this check takes a snapshot that has the rewrite.
public final class Rewrites {
    private final Catalog catalog;
    private final Database database;

    Rewrites(Catalog catalog, Database database) {
        this.catalog = catalog;
        this.database = database;
    }

    /// In their rows or in their definitions.
    public List<Long> tablesChangedAfter(long commitNumber) {
        return database.read(handle ->
                handle.select("""
                        SELECT table_id FROM table_versions WHERE commit_number > ?
                        UNION SELECT object_id FROM objects WHERE valid_to > ? AND kind = 'TABLE'""", commitNumber, commitNumber).mapTo(Long.class).list());
    }

    /// Whether [#commit] would now take a rewrite of these partitions. Ask before doing the work.
    public boolean isAllowed(CatalogObject table, Iterable<String> locations) {
        return database.read(handle -> {
            Snapshot now = catalog.snapshot();
            if (!now.isLive(table.id())
                    || !now.find(table.id()).orElseThrow().definition().equals(table.definition())
                    || isLocked(handle, table)) {
                return false;
            }
            for (String location : locations) {
                if (!isFree(handle, table, location)) {
                    return false;
                }
            }
            return true;
        });
    }

    /// Commits nothing, and returns false, if the table was dropped or altered, if its lock is held, or if an input is
    /// dead or visible to an open SNAPSHOT transaction. The write is then still in flight.
    ///
    /// @param keyPrefix of the write in flight that made the added files
    public boolean commit(CatalogObject table, String keyPrefix, PartitionChanges changes) {
        return database.write(_ -> isAllowed(table, changes.removed())
                && catalog.commit(null, commit -> {
                    catalog.writesInFlight().accept(keyPrefix);
                    long before = commit.snapshot().version(table.id()).rowCount();
                    commit.change(table, changes);
                    long after = commit.snapshot().version(table.id()).rowCount();
                    if (after != before) {
                        throw new IllegalStateException("A rewrite would change the row count of table %d from %d to %d"
                                .formatted(table.id(), before, after));
                    }
                    return true;
                }));
    }

    private static boolean isLocked(Handle handle, CatalogObject table) {
        return Database.exists(handle, "SELECT 1 FROM table_locks WHERE table_id = ?", table.id());
    }

    private static boolean isFree(Handle handle, CatalogObject table, String location) {
        return Database.exists(handle, """
                        SELECT 1 FROM files JOIN table_partitions USING (file_id)
                        WHERE location = ? AND table_id = ? AND valid_to IS NULL
                            AND NOT EXISTS (SELECT 1 FROM transactions WHERE snapshot_commit >= valid_from)""", location, table.id());
    }
}
