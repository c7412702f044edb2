package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.FileKey;
import firn.sql.SqlException;
import firn.storage.crypto.Secret;
import firn.storage.crypto.WriteKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/// The keys of tables and stages, from which those of their writes and files derive. None leaves this class. A key
/// lives while any file names it, whatever becomes of its table.
public final class TableKeys {
    /// The key in the object store of a row of `files`, `pending_files` or `stage_files`.
    static final String OBJECT = "location || '.' || key_id";

    private final Database database;
    private final AccountKeys accounts;
    private final RekeyedTables rekeyed;
    private final Map<Long, Secret> unwrapped = new ConcurrentHashMap<>();

    TableKeys(Database database, AccountKeys accounts) {
        this.database = database;
        this.accounts = accounts;
        this.rekeyed = new RekeyedTables(database);
    }

    RekeyedTables rekeyed() {
        return rekeyed;
    }

    /// Results are short-lived, so theirs derives from the account's key, and as a rule nothing is read or written.
    public WriteKey forResults(long accountId, String prefix) {
        AccountKeys.Key account = accounts.active(accountId);
        return WriteKey.derive(account.id(), account.results(), prefix);
    }

    /// To be called in the catalog transaction that lists the write as in flight, which keeps the key.
    ///
    /// @param ownerId of the table or stage; null for a table that the write's commit will create
    WriteKey forWrite(long accountId, @Nullable Long ownerId, String prefix) {
        long id = active(accountId, ownerId);
        return WriteKey.derive(id, secret(id), prefix);
    }

    /// The key of a file or a result's chunk.
    public FileKey of(String name, long parentId) {
        return WriteKey.deriveFile(parentId, secret(parentId), name);
    }

    long active(long accountId, @Nullable Long ownerId) {
        return database.write(handle -> {
            AccountKeys.Key account = accounts.active(accountId);
            return handle.select(
                            "SELECT key_id FROM table_keys WHERE account_key_id = ? AND owner_id = ? LIMIT 1",
                            account.id(),
                            ownerId)
                    .mapTo(long.class)
                    .findOne()
                    .orElseGet(() -> {
                        long id = AccountKeys.newId();
                        handle.execute(
                                "INSERT INTO table_keys VALUES (?, ?, ?, ?)",
                                id,
                                account.id(),
                                ownerId,
                                Secret.random().wrap(account.wrapping(), label(id)));
                        return id;
                    });
        });
    }

    /// Gives a new table the key that its first files were written under.
    static void adopt(Handle handle, long tableId, long keyId) {
        handle.execute("UPDATE table_keys SET owner_id = ? WHERE key_id = ? AND owner_id IS NULL", tableId, keyId);
    }

    /// Deletes the retired keys that no file names, nor will: a write in flight may hold one that has been retired
    /// since.
    void deleteUnused() {
        database.write(handle -> handle.createQuery("""
                        DELETE FROM table_keys WHERE account_key_id IN (
                                SELECT key_id FROM account_keys WHERE retired_at IS NOT NULL
                                    AND NOT EXISTS (SELECT 1 FROM writes_in_flight WHERE started_at <= retired_at))
                            AND NOT EXISTS (SELECT 1 FROM files WHERE files.key_id = table_keys.key_id)
                            AND NOT EXISTS (SELECT 1 FROM pending_files pending WHERE pending.key_id = table_keys.key_id)
                            AND NOT EXISTS (SELECT 1 FROM stage_files staged WHERE staged.key_id = table_keys.key_id)
                            AND key_id NOT IN (SELECT key_id FROM garbage WHERE key_id IS NOT NULL)
                        RETURNING key_id""").mapTo(long.class).list())
                .forEach(unwrapped::remove);
    }

    /// Forgets the accounts' keys that another server has destroyed, and with them those that they wrapped.
    public void forgetDestroyed() {
        if (accounts.forgetDestroyed()) {
            unwrapped.clear();
        }
    }

    private Secret secret(long id) {
        Secret known = unwrapped.get(id);
        if (known != null) {
            return known;
        }
        record Row(long accountKeyId, String wrapped) {}
        Optional<Secret> secret = database.read(handle -> handle.select(
                                "SELECT account_key_id, wrapped_key FROM table_keys WHERE key_id = ?", id)
                        .map((row, _) -> new Row(row.getLong(1), row.getString(2)))
                        .findOne())
                .flatMap(row -> accounts.find(row.accountKeyId())
                        .flatMap(account -> Secret.unwrap(account.wrapping(), row.wrapped(), label(id))));
        secret.ifPresent(found -> unwrapped.put(id, found));
        return secret.or(() -> accounts.find(id).map(AccountKeys.Key::results))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.STORAGE_FAILURE,
                        "Failed to read the catalog: key %d is missing or damaged.".formatted(id)));
    }

    private static String label(long id) {
        return "firn table key 1 " + id;
    }
}
