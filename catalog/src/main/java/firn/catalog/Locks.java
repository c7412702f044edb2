package firn.catalog;

import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/// Table locks. A transaction holds a lock, and one of its statements at a time uses it. Whoever frees a lock hands
/// it to the next in line in the same catalog transaction, so no one can cut in.
public final class Locks {
    private final Database database;
    private final InstantSource clock;
    private final Map<String, CompletableFuture<Boolean>> listeners = new ConcurrentHashMap<>();

    /// A statement's request for a lock.
    ///
    /// @param resource the table's full name, as the statement knew it
    public record Claim(long tableId, long transactionId, String resource, String queryId) {}

    /// A lock that is held.
    ///
    /// @param claim the one that acquired it
    /// @param usedBy the statement that is running under it
    public record Held(
            Claim claim, Instant acquiredAt, @Nullable String usedBy) {}

    Locks(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /// Takes the lock, or else joins its queue. The transaction must be running.
    public void request(Claim claim) {
        database.update(handle -> {
            if (!isGranted(claim)) {
                handle.execute(
                        "INSERT INTO lock_waits SELECT coalesce(max(ticket), 0) + 1, ?, ?, ?, ? FROM lock_waits",
                        claim.tableId(),
                        claim.transactionId(),
                        claim.resource(),
                        claim.queryId());
                grantNext(handle, claim.tableId());
            }
        });
    }

    public boolean isGranted(Claim claim) {
        return holder(claim.tableId())
                .filter(held -> claim.queryId().equals(held.usedBy()))
                .isPresent();
    }

    /// Completes when this server takes the statement out of a queue, for whatever reason. Ask before looking at the
    /// queue, and complete it to stop listening.
    public CompletableFuture<Boolean> listen(String queryId) {
        var signal = new CompletableFuture<Boolean>();
        listeners.put(queryId, signal);
        var _ = signal.thenRun(() -> listeners.remove(queryId, signal));
        return signal;
    }

    /// Signals the listeners whose statements another server has taken out of a queue.
    public void signalServed() {
        Map<String, CompletableFuture<Boolean>> served = new HashMap<>(listeners);
        if (!served.isEmpty()) {
            waiting().forEach(claim -> served.remove(claim.queryId()));
            served.values().forEach(signal -> signal.complete(true));
        }
    }

    public Optional<Held> holder(long tableId) {
        return held("WHERE table_id = ?", tableId).stream().findFirst();
    }

    public List<Held> held() {
        return held("ORDER BY acquired_at, table_id");
    }

    /// In order of arrival.
    public List<Claim> waiting() {
        return waiting("");
    }

    /// The last commit in which a holder of the table's lock changed its rows; 0 if none has.
    public long lastLockedChange(long tableId) {
        return database.read(
                handle -> handle.select("SELECT commit_number FROM locked_changes WHERE table_id = ?", tableId)
                        .mapTo(long.class)
                        .findOne()
                        .orElse(0L));
    }

    /// The statement is done, and its transaction keeps the locks.
    public void keep(String queryId) {
        database.update(handle -> held("WHERE used_by = ?", queryId).forEach(held -> stopUsing(handle, held)));
    }

    /// Undoes all of a statement's requests.
    public void withdraw(String queryId) {
        database.update(handle -> {
            handle.execute("DELETE FROM lock_waits WHERE query_id = ?", queryId);
            held("WHERE used_by = ?", queryId).forEach(held -> giveBack(handle, held));
        });
    }

    void noteChanges(long transactionId, long commitNumber) {
        database.update(handle -> handle.execute("""
                INSERT INTO locked_changes
                SELECT table_id, commit_number FROM table_versions
                WHERE commit_number = ? AND table_id IN (SELECT table_id FROM table_locks WHERE transaction_id = ?)
                ON CONFLICT (table_id) DO UPDATE SET commit_number = excluded.commit_number""", commitNumber, transactionId));
    }

    void releaseAll(Handle handle, long transactionId) {
        waiting("WHERE transaction_id = ?", transactionId).forEach(claim -> dequeue(handle, claim));
        held("WHERE transaction_id = ?", transactionId).forEach(held -> release(handle, held));
    }

    private void giveBack(Handle handle, Held held) {
        if (held.claim().queryId().equals(held.usedBy())) {
            release(handle, held);
        } else {
            stopUsing(handle, held);
        }
    }

    private void release(Handle handle, Held held) {
        handle.execute(
                "DELETE FROM table_locks WHERE table_id = ?", held.claim().tableId());
        grantNext(handle, held.claim().tableId());
    }

    private void stopUsing(Handle handle, Held held) {
        handle.execute(
                "UPDATE table_locks SET used_by = NULL WHERE table_id = ?",
                held.claim().tableId());
        grantNext(handle, held.claim().tableId());
    }

    private void grantNext(Handle handle, long tableId) {
        Held held = holder(tableId).orElse(null);
        waiting("WHERE table_id = ?", tableId).stream()
                .filter(claim -> held == null
                        || (held.usedBy() == null && held.claim().transactionId() == claim.transactionId()))
                .findFirst()
                .ifPresent(next -> {
                    handle.execute(
                            """
                            INSERT INTO table_locks VALUES (?, ?, ?, ?, ?, ?)
                            ON CONFLICT (table_id) DO UPDATE SET used_by = excluded.used_by""",
                            tableId,
                            next.transactionId(),
                            next.resource(),
                            next.queryId(),
                            Database.micros(clock.instant()),
                            next.queryId());
                    dequeue(handle, next);
                });
    }

    private void dequeue(Handle handle, Claim claim) {
        handle.execute("DELETE FROM lock_waits WHERE query_id = ?", claim.queryId());
        database.afterWrite(() -> {
            CompletableFuture<Boolean> listener = listeners.get(claim.queryId());
            if (listener != null) {
                listener.complete(true);
            }
        });
    }

    private List<Held> held(String clause, Object... arguments) {
        return database.read(handle -> handle.select(
                        "SELECT table_id, transaction_id, resource, query_id, acquired_at, used_by FROM table_locks "
                                + clause,
                        arguments)
                .map((row, _) -> new Held(
                        new Claim(row.getLong(1), row.getLong(2), row.getString(3), row.getString(4)),
                        Database.instant(row.getLong(5)),
                        row.getString(6)))
                .list());
    }

    private List<Claim> waiting(String clause, Object... arguments) {
        return database.read(handle -> handle.select(
                        "SELECT table_id, transaction_id, resource, query_id FROM lock_waits " + clause
                                + " ORDER BY ticket",
                        arguments)
                .map((row, _) -> new Claim(row.getLong(1), row.getLong(2), row.getString(3), row.getString(4)))
                .list());
    }
}
