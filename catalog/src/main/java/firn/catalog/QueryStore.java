package firn.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The queries that changed something, or that a client must come back for. A stored reply is final.
public final class QueryStore {
    private static final String QUERIES = "SELECT query_id, user_id, session_id, request_id, reply FROM queries ";

    private final Database database;
    private final InstantSource clock;

    /// Which query it is, and whose.
    ///
    /// @param requestId null for a statement within a request of several, and where the client sent none
    public record Identity(
            String queryId,
            long userId,
            long sessionId,
            @Nullable String requestId) {}

    /// A stored query.
    ///
    /// @param reply null while the query runs
    public record Entry(Identity identity, @Nullable String reply) {}

    QueryStore(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /// Stores a query as running or as finished. False, with no change, if it already has a reply.
    public boolean put(Identity query, @Nullable String reply) {
        return 1
                == database.write(handle -> handle.execute(
                        """
                INSERT INTO queries (query_id, user_id, session_id, request_id, reply, stored_at)
                VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (query_id)
                DO UPDATE SET reply = excluded.reply, stored_at = excluded.stored_at, progress = NULL
                WHERE queries.reply IS NULL""",
                        query.queryId(),
                        query.userId(),
                        query.sessionId(),
                        query.requestId(),
                        database.sealer().sealOrNull(query.userId(), reply),
                        Database.micros(clock.instant())));
    }

    public Optional<Entry> find(String queryId) {
        return database.read(handle -> handle.select(QUERIES + "WHERE query_id = ?", queryId)
                .map((row, _) -> entry(row))
                .findOne());
    }

    public Optional<Entry> findRequest(long sessionId, String requestId) {
        return database.read(
                handle -> handle.select(QUERIES + "WHERE session_id = ? AND request_id = ?", sessionId, requestId)
                        .map((row, _) -> entry(row))
                        .findOne());
    }

    public void deleteFinished(Instant before) {
        database.update(handle -> handle.execute(
                "DELETE FROM queries WHERE stored_at < ? AND reply IS NOT NULL", Database.micros(before)));
    }

    private Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                new Identity(row.getString(1), row.getLong(2), row.getLong(3), row.getString(4)),
                database.sealer().unsealOrNull(row.getString(5)));
    }
}
