package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/// Transactions, from their start until their session ends them. One that is aborted loses its writes and locks at
/// once, and keeps its row, so that its session cannot slip into autocommit.
public final class Transactions {
    private static final String TRANSACTIONS =
            """
            SELECT transaction_id, session_id, query_id, transactions.name, snapshot_commit, started_at, write_count,
                abort_reason,""" + " " + Users.COLUMNS + " FROM transactions JOIN all_users USING (user_id) WHERE ";

    private final Catalog catalog;
    private final Database database;
    private final InstantSource clock;
    private final PendingWrites pending;

    /// What a statement reads.
    public record View(Snapshot snapshot, OwnWrites ownWrites) {}

    Transactions(Catalog catalog, Database database, InstantSource clock) {
        this.catalog = catalog;
        this.database = database;
        this.clock = clock;
        this.pending = new PendingWrites(database, clock);
    }

    /// Opens the session's transaction, or returns the one that is open.
    public Transaction begin(Session session, @Nullable String name, Transaction.Isolation isolation) {
        return database.write(handle -> ofSession(session.id()).orElseGet(() -> {
            if (catalog.sessions().state(session.id()).isEmpty()) {
                throw new SqlException(ErrorCode.CANCELED, "SQL execution canceled: the session has ended.");
            }
            return insert(handle, session, null, name, isolation);
        }));
    }

    /// Opens one to hold the locks of a statement that commits by itself.
    public Transaction beginFor(Session session, String queryId) {
        return database.write(handle -> ofStatement(queryId)
                .orElseGet(() -> insert(handle, session, queryId, null, Transaction.Isolation.READ_COMMITTED)));
    }

    public Optional<Transaction> find(long id) {
        return where("transaction_id = ?", id).stream().findFirst();
    }

    public Optional<Transaction> ofSession(long sessionId) {
        return where("session_id = ? AND query_id IS NULL", sessionId).stream().findFirst();
    }

    public Optional<Transaction> ofStatement(String queryId) {
        return where("query_id = ?", queryId).stream().findFirst();
    }

    /// Throws if it has ended or was aborted.
    public Transaction requireRunning(long id) {
        return find(id).orElseThrow(() -> Transaction.ended(id)).requireRunning();
    }

    /// Latest first.
    public List<Transaction> running() {
        return where("abort_reason IS NULL ORDER BY transaction_id DESC");
    }

    /// Those still running whose session has expired or is gone.
    public List<Transaction> orphans() {
        return where("""
                abort_reason IS NULL AND query_id IS NULL AND NOT EXISTS (
                    SELECT 1 FROM sessions WHERE session_id = transactions.session_id AND expires_at > ?)""", Database.micros(clock.instant()));
    }

    /// For a statement that starts now. Empty if the transaction has ended; throws if it was aborted.
    public Optional<View> view(long id) {
        // In this order, the snapshot has all that the writes were based on, and not the writes themselves.
        Optional<View> view = find(id).flatMap(transaction -> {
            Long kept = transaction.snapshotCommit();
            // Taken in any case, since that is how this server learns of files' new keys.
            Snapshot latest = catalog.snapshot();
            Snapshot snapshot = kept == null ? latest : snapshotAt(kept);
            return pending.of(transaction).map(writes -> new View(snapshot, writes));
        });
        return find(id).map(Transaction::requireRunning).flatMap(_ -> view);
    }

    /// Those of the files that a table has not loaded, counting every commit so far and the transaction's own loads.
    public List<StageFile> notLoaded(@Nullable Long transactionId, CatalogObject table, List<StageFile> files) {
        OwnWrites own = transactionId == null ? OwnWrites.NONE : writesOf(requireRunning(transactionId));
        PendingTable written = own.table(table.id(), table.name());
        return database.read(handle -> files.stream()
                .filter(file -> !written.hasLoaded(handle, file.stageId(), file.path(), file.md5()))
                .toList());
    }

    /// The COPYs into a table since a time, oldest first, counting every commit so far and the transaction's own.
    public List<LoadReport> loadReports(OwnWrites own, CatalogObject table, Instant since) {
        return database.read(
                handle -> own.table(table.id(), table.name()).reports(handle, database.sealer(), since.toEpochMilli()));
    }

    /// Adds a statement's writes to its transaction.
    public void record(long id, String queryId, TableWrites writes) {
        database.update(handle -> {
            Transaction transaction = requireRunning(id);
            OwnWrites own = writesOf(transaction);
            Snapshot now = catalog.snapshot();
            writes.steps()
                    .forEach(step -> own.table(step.tableId(), step.tableName()).check(handle, now, step));
            pending.append(handle, transaction, queryId, writes.steps());
        });
    }

    /// Publishes the writes of a statement that commits by itself.
    public void publish(Commit commit, TableWrites writes) {
        publish(commit, OwnWrites.NONE.plus(List.of(writes.steps())));
    }

    /// Publishes a transaction's writes in one commit, and ends it, unless it has committed already. If this throws,
    /// nothing has changed.
    ///
    /// @param queryId of the COMMIT, unless it is implicit
    public void commit(long id, @Nullable String queryId) {
        database.update(_ -> {
            if (hasCommitted(id)) {
                return;
            }
            OwnWrites writes = writesOf(requireRunning(id));
            catalog.commit(queryId, commit -> {
                publish(commit, writes);
                commit.include(pending.queryIds(id));
                end(commit, id);
                return true;
            });
        });
    }

    public boolean hasCommitted(long id) {
        return database.exists("SELECT 1 FROM ended_transactions WHERE transaction_id = ? AND is_committed = 1", id);
    }

    /// The latest that the session has committed or rolled back.
    public Optional<Long> lastEnded(long sessionId) {
        return database.read(
                handle -> handle.select("""
                        SELECT transaction_id FROM ended_transactions WHERE session_id = ?
                        ORDER BY transaction_id DESC LIMIT 1""", sessionId).mapTo(long.class).findOne());
    }

    /// Ends a transaction whose writes this commit has published.
    public void end(Commit commit, long id) {
        catalog.locks().noteChanges(id, commit.snapshot().number());
        remove(id, true);
    }

    /// Ends a transaction, if it has not ended, and discards what it has not published.
    public void rollBack(long id) {
        remove(id, false);
    }

    /// Rolls a session's transaction back, and leaves the session to end it. False if it was not running.
    ///
    /// @param reason follows "because"
    public boolean abort(long id, String reason) {
        return database.write(handle -> {
            int aborted = handle.execute("""
                    UPDATE transactions SET abort_reason = ?, snapshot_commit = NULL
                    WHERE transaction_id = ? AND query_id IS NULL AND abort_reason IS NULL""", reason, id);
            if (aborted > 0) {
                release(handle, id);
            }
            return aborted > 0;
        });
    }

    /// For a server that starts and finds itself alone.
    public void abortAll(String reason) {
        database.update(_ -> running().forEach(transaction -> {
            if (!abort(transaction.id(), reason)) {
                rollBack(transaction.id());
            }
        }));
    }

    /// Frees what this server remembers of transactions that ended through another.
    public void forgetEnded() {
        pending.forget(id -> find(id).filter(open -> open.abortReason() == null).isEmpty());
    }

    /// Forgets aborted transactions whose sessions are gone.
    public void deleteAborted(Instant startedBefore) {
        database.update(handle -> handle.execute("""
                DELETE FROM transactions WHERE abort_reason IS NOT NULL AND started_at < ?
                    AND NOT EXISTS (SELECT 1 FROM sessions WHERE session_id = transactions.session_id)""", Database.micros(startedBefore)));
    }

    /// Forgets how transactions ended.
    public void deleteEnded(Instant before) {
        database.update(
                handle -> handle.execute("DELETE FROM ended_transactions WHERE ended_at < ?", Database.micros(before)));
    }

    private void remove(long id, boolean committed) {
        database.update(handle -> {
            release(handle, id);
            handle.execute("""
                    INSERT INTO ended_transactions SELECT transaction_id, session_id, ?, ? FROM transactions
                    WHERE transaction_id = ? AND query_id IS NULL""", committed ? 1 : 0, Database.micros(clock.instant()), id);
            handle.execute("DELETE FROM transactions WHERE transaction_id = ?", id);
        });
    }

    private void publish(Commit commit, OwnWrites writes) {
        database.update(handle -> writes.tables()
                .forEach(table -> table.publish(handle, commit, database.sealer(), catalog.stageFiles())));
    }

    private OwnWrites writesOf(Transaction transaction) {
        return pending.of(transaction).orElseThrow(() -> Transaction.ended(transaction.id()));
    }

    private void release(Handle handle, long id) {
        pending.clear(handle, id);
        catalog.locks().releaseAll(handle, id);
    }

    private Transaction insert(
            Handle handle,
            Session session,
            @Nullable String queryId,
            @Nullable String name,
            Transaction.Isolation isolation) {
        long id = Database.nextId(handle);
        handle.execute(
                "INSERT INTO transactions VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, NULL)",
                id,
                session.id(),
                session.user().id(),
                queryId,
                name == null ? UUID.randomUUID().toString() : name,
                isolation.name(),
                isolation == Transaction.Isolation.SNAPSHOT ? catalog.snapshot().number() : null,
                Database.micros(clock.instant()));
        return requireRunning(id);
    }

    private Snapshot snapshotAt(long number) {
        return database.read(handle -> handle.select("SELECT committed_at FROM commits WHERE commit_number = ?", number)
                .map((row, _) -> new Snapshot(database, number, Database.instant(row.getLong(1))))
                .one());
    }

    private List<Transaction> where(String condition, Object... arguments) {
        return database.read(handle -> handle.select(TRANSACTIONS + condition, arguments)
                .map((row, _) -> transaction(row))
                .list());
    }

    private Transaction transaction(ResultSet row) throws SQLException {
        return new Transaction(
                row.getLong(1),
                row.getLong(2),
                Users.user(database.sealer(), row),
                row.getString(3),
                row.getString(4),
                row.getObject(5) == null ? null : row.getLong(5),
                Database.instant(row.getLong(6)),
                row.getLong(7),
                row.getString(8));
    }
}
