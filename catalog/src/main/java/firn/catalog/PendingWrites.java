package firn.catalog;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import org.jdbi.v3.core.Handle;

/// The log of each open transaction's writes, a row for each statement. Its net effect is kept in memory, so that a
/// statement reads only the rows that are new.
final class PendingWrites {
    private final Database database;
    private final InstantSource clock;
    private final Map<Long, OwnWrites> known = new ConcurrentHashMap<>();

    PendingWrites(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /// As they were when `transaction` was read. Empty if they have since been published or discarded.
    Optional<OwnWrites> of(Transaction transaction) {
        OwnWrites held = known.getOrDefault(transaction.id(), OwnWrites.NONE);
        OwnWrites base = held.count() > transaction.writeCount() ? OwnWrites.NONE : held;
        if (base.count() == transaction.writeCount()) {
            return Optional.of(base);
        }
        OwnWrites writes = base.plus(database.read(handle -> handle.select(
                        """
                        SELECT document FROM pending_writes
                        WHERE transaction_id = ? AND write_number > ? AND write_number <= ? ORDER BY write_number""", transaction.id(), base.count(), transaction.writeCount())
                .map((row, _) -> database.sealer()
                        .read(row.getString(1), TableWrites.Document.class)
                        .steps())
                .list()));
        if (writes.count() < transaction.writeCount()) {
            return Optional.empty();
        }
        known.computeIfPresent(transaction.id(), (_, other) -> other.count() > writes.count() ? other : writes);
        return Optional.of(writes);
    }

    /// @param transaction as this catalog transaction has read it
    void append(Handle handle, Transaction transaction, String queryId, List<TableWrites.Step> steps) {
        long id = transaction.id();
        long number = transaction.writeCount() + 1;
        handle.execute("UPDATE transactions SET write_count = ? WHERE transaction_id = ?", number, id);
        handle.execute(
                "INSERT INTO pending_writes VALUES (?, ?, ?, ?)",
                id,
                number,
                queryId,
                database.sealer().write(transaction.user().accountId(), new TableWrites.Document(steps)));
        for (TableWrites.Step step : steps) {
            step.added()
                    .forEach(file -> handle.execute(
                            "INSERT INTO pending_files VALUES (?, ?, ?)",
                            file.location(),
                            id,
                            file.key().parentId()));
        }
        known.putIfAbsent(id, OwnWrites.NONE);
    }

    void forget(LongPredicate transactionIds) {
        known.keySet().removeIf(transactionIds::test);
    }

    List<String> queryIds(long transactionId) {
        return database.read(
                handle -> handle.select("SELECT query_id FROM pending_writes WHERE transaction_id = ?", transactionId)
                        .mapTo(String.class)
                        .list());
    }

    /// The files that no table has taken in become [Garbage], since a statement may still be reading them.
    void clear(Handle handle, long transactionId) {
        handle.execute(
                "INSERT INTO garbage (location, key_id, discarded_at) SELECT " + TableKeys.OBJECT + """
                , key_id, ? FROM pending_files
                WHERE transaction_id = ? AND NOT EXISTS (SELECT 1 FROM files WHERE location = pending_files.location)""",
                Database.micros(clock.instant()),
                transactionId);
        handle.execute("DELETE FROM pending_files WHERE transaction_id = ?", transactionId);
        handle.execute("DELETE FROM pending_writes WHERE transaction_id = ?", transactionId);
        known.remove(transactionId);
    }
}
