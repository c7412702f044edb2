package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.crypto.WriteKey;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes whose files may be in the object store, and are not in the catalog yet. A write is listed before it stores
/// its first file, and can commit only while it is listed. So a file is always in one of these, and only moves
/// forward: in flight, held by an open transaction, in a table.
public final class WritesInFlight {
    private final Database database;
    private final Servers servers;
    private final InstantSource clock;

    WritesInFlight(Database database, Servers servers, InstantSource clock) {
        this.servers = servers;
        this.database = database;
        this.clock = clock;
    }

    /// Lists a write.
    ///
    /// @param keyPrefix starts the key of each of the write's files
    public void begin(String keyPrefix) {
        database.update(handle -> handle.execute(
                "INSERT INTO writes_in_flight VALUES (?, ?, ?)",
                keyPrefix,
                Database.micros(clock.instant()),
                servers.id()));
    }

    /// Lists a write, and gives its key for each table or stage that it writes to.
    ///
    /// @param ownerIds null stands for a table that the write's commit will create
    public List<WriteKey> begin(String keyPrefix, long accountId, List<? extends @Nullable Long> ownerIds) {
        return database.write(_ -> {
            begin(keyPrefix);
            List<WriteKey> keys = new ArrayList<>();
            for (Long ownerId : ownerIds) {
                keys.add(database.keys().forWrite(accountId, ownerId, keyPrefix));
            }
            return keys;
        });
    }

    /// The same for a table or stage that exists.
    public WriteKey begin(String keyPrefix, long ownerId) {
        return begin(keyPrefix, database.accountKeys().accountOf(ownerId), List.of(ownerId))
                .getFirst();
    }

    /// To be called in the catalog transaction that takes the write's files in. Fails if the write was abandoned.
    public void accept(String keyPrefix) {
        if (!abandon(keyPrefix)) {
            throw new SqlException(
                    ErrorCode.CANCELED, "SQL execution canceled: the statement's files were given up as abandoned.");
        }
    }

    /// True if the write was still in flight. It can then never commit, and its files can be deleted.
    public boolean abandon(String keyPrefix) {
        return database.write(handle -> handle.execute("DELETE FROM writes_in_flight WHERE key_prefix = ?", keyPrefix))
                == 1;
    }

    public void abandonBegunBefore(Instant time) {
        database.update(
                handle -> handle.execute("DELETE FROM writes_in_flight WHERE started_at < ?", Database.micros(time)));
    }

    public void abandonThoseOfDeadServers() {
        database.update(handle ->
                handle.execute("DELETE FROM writes_in_flight WHERE server_id NOT IN (SELECT server_id FROM servers)"));
    }

    /// Of files that were seen in the store before this call, those that nothing names and nothing ever will.
    /// Files listed as [Garbage] are left out.
    public List<String> stranded(Collection<String> keys) {
        return database.read(handle -> {
            List<String> prefixes = handle.select("SELECT key_prefix FROM writes_in_flight")
                    .mapTo(String.class)
                    .list();
            return keys.stream()
                    .filter(key -> prefixes.stream().noneMatch(key::startsWith))
                    .filter(key -> handle.createQuery("""
                                    SELECT 1 FROM (
                                        SELECT location, key_id FROM files WHERE location = :name
                                        UNION ALL SELECT location, key_id FROM pending_files WHERE location = :name
                                        UNION ALL SELECT location, key_id FROM stage_files WHERE location = :name) named
                                    WHERE location || '.' || key_id = :key
                                    UNION ALL SELECT 1 FROM garbage WHERE location = :key""")
                            .bind("key", key)
                            .bind("name", key.substring(0, Math.max(0, key.lastIndexOf('.'))))
                            .mapTo(int.class)
                            .findFirst()
                            .isEmpty())
                    .toList();
        });
    }
}
