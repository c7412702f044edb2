package firn.catalog;

import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/// Removes history within a commit. A file that loses its last row becomes [Garbage] in the same commit; none is
/// deleted here. The caller decides what has expired.
public final class Purge {
    private static final String DISCARD = "INSERT INTO garbage (location, key_id, discarded_at, commit_number) SELECT "
            + TableKeys.OBJECT + ", key_id";
    /// The tables that have rows for a table's id.
    private static final List<String> TABLE_ROWS =
            List.of("table_versions", "oldest_versions", "load_history", "load_reports", "locked_changes");

    private static final List<String> ACCOUNT_ROWS =
            List.of("events", "revoked_grants", "storage_days", "warehouse_use");

    private final Handle handle;
    private final long commitNumber;
    private final long now;

    Purge(Handle handle, Snapshot snapshot) {
        this.handle = handle;
        this.commitNumber = snapshot.number();
        this.now = Database.micros(snapshot.time());
    }

    /// Keeps only what the table's snapshots from this one on need.
    public void versionsBefore(long tableId, Snapshot oldest) {
        long version = oldest.version(tableId).number();
        if (version <= oldest.oldestVersion(tableId)) {
            return;
        }
        handle.execute("""
                INSERT INTO oldest_versions VALUES (?, ?) ON CONFLICT (table_id)
                DO UPDATE SET commit_number = excluded.commit_number""", tableId, version);
        handle.execute("DELETE FROM table_versions WHERE table_id = ? AND commit_number < ?", tableId, version);
        release(handle.select(
                        "DELETE FROM table_partitions WHERE table_id = ? AND valid_to <= ? RETURNING file_id",
                        tableId,
                        version)
                .mapTo(long.class)
                .list());
    }

    /// Removes a dropped object, and all that it held, for good.
    public void object(long id) {
        Memo.outdateDefinitions(handle);
        handle.select("""
                        SELECT object_id FROM objects member WHERE parent_id = ? AND NOT EXISTS (
                            SELECT 1 FROM objects later WHERE later.object_id = member.object_id
                                AND later.valid_from > member.valid_from)""", id).mapTo(long.class).list().forEach(this::object);
        release(handle.select("DELETE FROM table_partitions WHERE table_id = ? RETURNING file_id", id)
                .mapTo(long.class)
                .list());
        TABLE_ROWS.forEach(table -> handle.execute("DELETE FROM " + table + " WHERE table_id = ?", id));
        handle.execute(DISCARD + ", ?, ? FROM stage_files WHERE stage_id = ?", now, commitNumber, id);
        handle.execute("DELETE FROM stage_files WHERE stage_id = ?", id);
        handle.execute("DELETE FROM grants WHERE object_id = ? OR grantee_id = ?", id, id);
        Users.CREDENTIAL_TABLES.forEach(table -> handle.execute("DELETE FROM " + table + " WHERE user_id = ?", id));
        ACCOUNT_ROWS.forEach(table -> handle.execute("DELETE FROM " + table + " WHERE account_id = ?", id));
        handle.execute("DELETE FROM warehouse_states WHERE warehouse_id = ?", id);
        handle.execute("DELETE FROM worksheets WHERE user_id = ?", id);
        handle.execute("DELETE FROM warehouse_leases WHERE warehouse_id = ?", id);
        handle.execute("DELETE FROM counters WHERE object_id = ?", id);
        handle.execute("DELETE FROM objects WHERE object_id = ?", id);
    }

    private void release(List<Long> fileIds) {
        String unused = " FROM files WHERE file_id = :file"
                + " AND NOT EXISTS (SELECT 1 FROM table_partitions WHERE table_partitions.file_id = :file)";
        PreparedBatch discard = handle.prepareBatch(DISCARD + ", :now, :commit" + unused);
        PreparedBatch delete = handle.prepareBatch("DELETE" + unused);
        for (long fileId : fileIds) {
            discard.bind("file", fileId)
                    .bind("now", now)
                    .bind("commit", commitNumber)
                    .add();
            delete.bind("file", fileId).add();
        }
        discard.execute();
        delete.execute();
    }
}
