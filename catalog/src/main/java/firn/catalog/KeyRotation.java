package firn.catalog;

import firn.sql.FileKey;
import firn.storage.crypto.RootKey;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/// The life of an account's key: active for 30 days, retired for a year, then emptied and destroyed. Its tables' keys
/// go with it.
public final class KeyRotation {
    private static final Duration RETIRED_FOR = Duration.ofDays(365);

    private final Catalog catalog;
    private final Database database;
    private final AccountKeys accounts;
    private final InstantSource clock;

    /// A table's or stage's key that has been retired for a year.
    public record Expired(long id, long accountId, long ownerId) {}

    /// A file whose copy under a new key is durable, and listed as a write in flight.
    public record Move(NamedFile file, FileKey to) {
        public String object() {
            return to.objectOf(file.location());
        }
    }

    KeyRotation(Catalog catalog, Database database, AccountKeys accounts, InstantSource clock) {
        this.catalog = catalog;
        this.database = database;
        this.accounts = accounts;
        this.clock = clock;
    }

    /// Replaces the accounts' keys that are due. A table gets its new key at its next write.
    public void rotate() {
        accounts.rotate();
    }

    public List<Expired> expired() {
        return database.read(
                handle -> handle.select("""
                        SELECT table_keys.key_id, account_id, coalesce(owner_id, 0)
                        FROM account_keys JOIN table_keys ON account_key_id = account_keys.key_id
                        WHERE retired_at <= ?""", Database.micros(clock.instant().minus(RETIRED_FOR)))
                        .map((row, _) -> new Expired(row.getLong(1), row.getLong(2), row.getLong(3)))
                        .list());
    }

    /// Lists the copies that are to be made of files as writes in flight.
    public List<Move> begin(Expired key, List<NamedFile> files) {
        return database.write(_ -> {
            long successor = catalog.keys().active(key.accountId(), key.ownerId());
            List<Move> moves = files.stream()
                    .map(file -> new Move(file, catalog.keys().of(file.location(), successor)))
                    .toList();
            moves.forEach(move -> catalog.writesInFlight().begin(move.object()));
            return moves;
        });
    }

    /// Points each file's row at its copy, and so every version, clone and share that has the file.
    /// The copy of one that is gone stays in flight.
    ///
    /// Whoever took a table's partitions before can read the old objects for as long as their snapshot is pinned.
    public void repoint(List<Move> moves) {
        catalog.commit(
                null,
                commit -> database.write(handle -> {
                    long number = commit.snapshot().number();
                    Set<Long> tableIds = new HashSet<>();
                    moves.forEach(move -> tableIds.addAll(repoint(handle, move, number)));
                    RekeyedTables.record(handle, tableIds, number);
                    return true;
                }));
    }

    private List<Long> repoint(Handle handle, Move move, long commitNumber) {
        NamedFile file = move.file();
        String table = file instanceof NamedFile.OfTable ? "files" : "stage_files";
        long oldId = file.key().parentId();
        if (handle.execute(
                        "UPDATE " + table + " SET key_id = ? WHERE location = ? AND key_id = ?",
                        move.to().parentId(),
                        file.location(),
                        oldId)
                == 0) {
            return List.of();
        }
        catalog.writesInFlight().accept(move.object());
        // It lingers, since a GET's URLs hold no snapshot.
        handle.execute(
                "INSERT INTO garbage (location, key_id, discarded_at, commit_number, lingers) VALUES (?, ?, ?, ?, 1)",
                file.object(),
                oldId,
                Database.micros(clock.instant()),
                commitNumber);
        return handle.select(
                        "SELECT DISTINCT table_id FROM files JOIN table_partitions USING (file_id) WHERE location = ?",
                        file.location())
                .mapTo(Long.class)
                .list();
    }

    /// Seals the texts under expired keys anew, and destroys each key that nothing needs. That is a round after its
    /// last text was moved, so that whoever had just read the text can still open it.
    public void destroyUnused() {
        catalog.keys().deleteUnused();
        for (AccountKeys.Key key : accounts.retiredBefore(clock.instant().minus(RETIRED_FOR))) {
            if (!SealedColumns.reseal(database, accounts, key) && !wrapsAny(key)) {
                accounts.destroy(key);
            }
        }
        database.emptyLog();
    }

    /// Wraps all accounts' keys with that root key's latest version, and returns how many there are.
    public int rewrap(RootKey root) {
        int count = accounts.rewrap(root);
        database.emptyLog();
        return count;
    }

    private boolean wrapsAny(AccountKeys.Key key) {
        return database.exists("SELECT 1 FROM table_keys WHERE account_key_id = ? LIMIT 1", key.id());
    }
}
