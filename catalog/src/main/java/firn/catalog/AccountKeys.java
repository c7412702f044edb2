package firn.catalog;

import com.google.crypto.tink.Aead;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.crypto.RootKey;
import firn.storage.crypto.RootKeyException;
import firn.storage.crypto.Secret;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/// Each account's keys: the active one, and those that are retired. A process unwraps each of them once.
final class AccountKeys {
    static final Duration ACTIVE_FOR = Duration.ofDays(30);

    private static final SecureRandom RANDOM = new SecureRandom();

    /// What derives from an account's key, one for each use.
    record Key(long id, long accountId, Instant createdAt, Aead sealing, Aead wrapping, Secret results) {}

    private record Row(
            long id,
            long accountId,
            String wrapped,
            long createdAt,
            @Nullable Long retiredAt) {
        Row rewrapped(RootKey from, RootKey to) {
            return new Row(id, accountId, to.wrap(from.unwrap(wrapped)), createdAt, retiredAt);
        }
    }

    private final Database database;
    private final InstantSource clock;
    private final RootKey root;
    private final Map<Long, Key> unwrapped = new ConcurrentHashMap<>();

    /// By account. Only its age retires a key, so a young one is active whatever other processes do.
    private final Map<Long, Key> lastActive = new ConcurrentHashMap<>();

    AccountKeys(Database database, InstantSource clock, RootKey root) {
        this.database = database;
        this.clock = clock;
        this.root = root;
    }

    static long newId() {
        return RANDOM.nextLong(1, Long.MAX_VALUE);
    }

    /// Fails unless the root key is this catalog's. Writes nothing.
    void requireRoot() {
        rows("retired_at IS NULL").forEach(row -> remember(row, root.unwrap(row.wrapped())));
    }

    /// Ties a new catalog to the root key.
    void adoptRoot() {
        database.update(handle -> {
            if (activeId(CatalogObject.ORGANIZATION).isEmpty()) {
                root.createIfMissing();
                Secret secret = Secret.random();
                insert(handle, CatalogObject.ORGANIZATION, secret, root.wrap(secret));
            }
        });
        // Another server may have got there first, with another root key.
        rows("account_id = ? AND retired_at IS NULL", CatalogObject.ORGANIZATION).stream()
                .filter(row -> !unwrapped.containsKey(row.id()))
                .forEach(row -> remember(row, root.unwrap(row.wrapped())));
    }

    /// An account's first key is made here.
    Key active(long accountId) {
        Key known = lastActive.get(accountId);
        if (known != null && clock.instant().isBefore(known.createdAt().plus(ACTIVE_FOR))) {
            return known;
        }
        Key key = activeId(accountId)
                .flatMap(this::find)
                .orElseGet(() -> database.write(handle -> activeId(accountId)
                        .flatMap(this::find)
                        .orElseGet(() -> {
                            Secret secret = Secret.random();
                            return insert(handle, accountId, secret, explained(() -> root.wrap(secret)));
                        })));
        // A write may yet be rolled back, and the key with it.
        if (!database.isWriting()) {
            lastActive.put(accountId, key);
        }
        return key;
    }

    Optional<Key> find(long id) {
        return Optional.ofNullable(unwrapped.get(id))
                .or(() -> rows("key_id = ?", id).stream()
                        .findFirst()
                        .map(row -> remember(row, explained(() -> root.unwrap(row.wrapped())))));
    }

    /// The account that an object is, or is in. What has been purged counts as the installation's.
    long accountOf(long objectId) {
        return lastActive.containsKey(objectId) ? objectId : readAccountOf(objectId);
    }

    private long readAccountOf(long objectId) {
        return database.read(handle -> handle.select("""
                        WITH RECURSIVE chain (object_id, parent_id) AS (
                            SELECT object_id, parent_id FROM objects WHERE object_id = ?
                            UNION SELECT above.object_id, above.parent_id
                            FROM chain JOIN objects above ON above.object_id = chain.parent_id)
                        SELECT object_id FROM chain WHERE parent_id = ? LIMIT 1""", objectId, CatalogObject.ORGANIZATION)
                .mapTo(long.class)
                .findOne()
                .orElse(CatalogObject.ORGANIZATION));
    }

    /// Retires the keys that are due. A purged account's has no successor.
    void rotate() {
        Instant now = clock.instant();
        for (Row due : rows("retired_at IS NULL AND created_at <= ?", Database.micros(now.minus(ACTIVE_FOR)))) {
            Secret secret = Secret.random();
            String wrapped = explained(() -> root.wrap(secret));
            database.update(handle -> {
                int retired = handle.execute(
                        "UPDATE account_keys SET retired_at = ? WHERE key_id = ? AND retired_at IS NULL",
                        Database.micros(clock.instant()),
                        due.id());
                if (retired > 0 && readAccountOf(due.accountId()) == due.accountId()) {
                    insert(handle, due.accountId(), secret, wrapped);
                }
            });
            lastActive.remove(due.accountId());
        }
    }

    List<Key> retiredBefore(Instant time) {
        return rows("retired_at <= ?", Database.micros(time)).stream()
                .flatMap(row -> find(row.id()).stream())
                .toList();
    }

    void destroy(Key key) {
        database.update(handle -> replaceAll(handle, rows("key_id <> ?", key.id())));
        unwrapped.remove(key.id());
        lastActive.remove(key.accountId(), key);
    }

    /// Forgets the keys that another process has destroyed. False if there were none.
    boolean forgetDestroyed() {
        Set<Long> gone = new HashSet<>(unwrapped.keySet());
        rows("TRUE").forEach(row -> gone.remove(row.id()));
        unwrapped.keySet().removeAll(gone);
        lastActive.values().removeIf(key -> gone.contains(key.id()));
        return !gone.isEmpty();
    }

    /// Wraps every key with the latest version of that root key, or none. Returns how many there are.
    int rewrap(RootKey next) {
        // A key service is slow, so most of the work is done before the write.
        Map<Row, Row> done = new HashMap<>();
        Supplier<List<Row>> rewrapped = () -> rows("TRUE").stream()
                .map(row -> done.computeIfAbsent(row, _ -> row.rewrapped(root, next)))
                .toList();
        // A key that wraps but may not unwrap would lock the installation for good.
        rewrapped.get().forEach(row -> next.unwrap(row.wrapped()));
        return database.write(handle -> {
            List<Row> rows = rewrapped.get();
            replaceAll(handle, rows);
            return rows.size();
        });
    }

    /// A page can keep a copy of a row that has moved to another. Emptying the table overwrites all its pages.
    private static void replaceAll(Handle handle, List<Row> rows) {
        handle.execute("DELETE FROM account_keys");
        rows.forEach(row -> insert(handle, row));
    }

    private Optional<Long> activeId(long accountId) {
        return rows("account_id = ? AND retired_at IS NULL", accountId).stream()
                .findFirst()
                .map(Row::id);
    }

    private List<Row> rows(String condition, Object... values) {
        return database.read(handle -> handle.select(
                        "SELECT key_id, account_id, wrapped_key, created_at, retired_at FROM account_keys WHERE "
                                + condition,
                        values)
                .map((row, _) -> new Row(
                        row.getLong(1),
                        row.getLong(2),
                        row.getString(3),
                        row.getLong(4),
                        row.getObject(5) == null ? null : row.getLong(5)))
                .list());
    }

    private Key insert(Handle handle, long accountId, Secret secret, String wrapped) {
        var row = new Row(newId(), accountId, wrapped, Database.micros(clock.instant()), null);
        insert(handle, row);
        return remember(row, secret);
    }

    private static void insert(Handle handle, Row row) {
        handle.execute(
                "INSERT INTO account_keys VALUES (?, ?, ?, ?, ?)",
                row.id(),
                row.accountId(),
                row.wrapped(),
                row.createdAt(),
                row.retiredAt());
    }

    private Key remember(Row row, Secret secret) {
        var key = new Key(
                row.id(),
                row.accountId(),
                Database.instant(row.createdAt()),
                secret.derive("catalog").cipher(),
                secret.derive("tables").cipher(),
                secret.derive("results"));
        unwrapped.put(key.id(), key);
        return key;
    }

    private static <T> T explained(Supplier<T> call) {
        try {
            return call.get();
        } catch (RootKeyException failure) {
            throw new SqlException(ErrorCode.STORAGE_FAILURE, String.valueOf(failure.getMessage()), null, failure);
        }
    }
}
