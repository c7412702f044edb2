package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/// Which server runs which query. In a catalog that servers share, a query is claimed here before it runs, and changes
/// the catalog only while the server that claimed it is alive.
public final class QueryClaims {
    private static final String RUNNING = """
            SELECT query_id, user_id, session_id, request_id, coalesce(parent_id, query_id), is_async, aborts_if_lost
            FROM queries WHERE reply IS NULL""";

    private final Database database;
    private final Servers servers;
    private final InstantSource clock;

    /// A query that has no reply yet.
    ///
    /// @param rootId of the request that it is, or is a statement of
    /// @param abortsIfLost whether its session's transaction must not go on without it
    public record Claim(QueryStore.Identity identity, String rootId, boolean isAsync, boolean abortsIfLost) {}

    QueryClaims(Database database, Servers servers, InstantSource clock) {
        this.database = database;
        this.servers = servers;
        this.clock = clock;
    }

    public static SqlException lost() {
        return new SqlException(
                ErrorCode.CANCELED, "SQL execution canceled: the server stopped while the statement ran.");
    }

    /// Makes a query this server's. A request of several statements may have begun a transaction that its client knows
    /// nothing of, so from its first one on it aborts if lost.
    public void claim(Claim claim) {
        QueryStore.Identity query = claim.identity();
        String parentId = claim.rootId().equals(query.queryId()) ? null : claim.rootId();
        database.update(handle -> {
            handle.execute(
                    """
                    INSERT INTO queries (query_id, user_id, session_id, request_id, stored_at, server_id, parent_id,
                        is_async, aborts_if_lost)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                    query.queryId(),
                    query.userId(),
                    query.sessionId(),
                    query.requestId(),
                    Database.micros(clock.instant()),
                    servers.id(),
                    parentId,
                    claim.isAsync() ? 1 : 0,
                    claim.abortsIfLost() ? 1 : 0);
            requireOwn(claim.rootId());
            if (parentId != null) {
                handle.execute("UPDATE queries SET aborts_if_lost = 1 WHERE query_id = ?", parentId);
            }
        });
    }

    /// For the write in which a statement changes anything. Throws if its server has been taken for dead, since its
    /// client may then have been told that it failed.
    public void requireOwn(String queryId) {
        if (servers.isShared()
                && !database.exists(
                        "SELECT 1 FROM queries JOIN servers USING (server_id) WHERE query_id = ?", queryId)) {
            throw lost();
        }
    }

    /// Makes a statement the next of its session, and returns its number. They start at 1; 0 is for a session that has
    /// ended.
    public long number(QueryStore.Identity query) {
        return database.write(handle -> {
            long number = handle.select("""
                            UPDATE sessions SET statement_count = statement_count + 1 WHERE session_id = ?
                            RETURNING statement_count""", query.sessionId())
                    .mapTo(long.class)
                    .findOne()
                    .orElse(0L);
            handle.execute("UPDATE queries SET statement_number = ? WHERE query_id = ?", number, query.queryId());
            return number;
        });
    }

    /// Gives a request's number to its first statement.
    public void passNumber(String fromQueryId, String toQueryId, long number) {
        database.update(handle -> {
            handle.execute("UPDATE queries SET statement_number = NULL WHERE query_id = ?", fromQueryId);
            handle.execute("UPDATE queries SET statement_number = ? WHERE query_id = ?", number, toQueryId);
        });
    }

    public long statementCount(long sessionId) {
        return database.read(
                handle -> handle.select("SELECT statement_count FROM sessions WHERE session_id = ?", sessionId)
                        .mapTo(long.class)
                        .findOne()
                        .orElse(0L));
    }

    public Optional<String> numbered(long sessionId, long number) {
        return ids("SELECT query_id FROM queries WHERE session_id = ? AND statement_number = ?", sessionId, number)
                .stream()
                .findFirst();
    }

    /// Lets a retry of its request run anew.
    public void releaseRequest(String queryId) {
        database.update(handle -> handle.execute("UPDATE queries SET request_id = NULL WHERE query_id = ?", queryId));
    }

    /// Asks the query's server to stop it.
    public void cancel(String queryId) {
        database.update(handle ->
                handle.execute("UPDATE queries SET is_canceled = 1 WHERE query_id = ? AND reply IS NULL", queryId));
    }

    public List<String> canceledHere() {
        return ids(
                "SELECT query_id FROM queries WHERE reply IS NULL AND is_canceled = 1 AND server_id = ?", servers.id());
    }

    /// On any server.
    public List<Claim> running() {
        return claims("");
    }

    /// Those that will never get a reply from their server. In an unshared catalog that is all of them, so ask only as
    /// its server starts.
    public List<Claim> ofDeadServers() {
        return claims(" AND server_id NOT IN (SELECT server_id FROM servers)");
    }

    /// The statements of dead servers that still hold or want a lock, whether or not they have a reply.
    public List<String> lockersOfDeadServers() {
        return ids("""
                SELECT query_id FROM (
                    SELECT used_by AS query_id FROM table_locks
                    UNION SELECT query_id FROM lock_waits UNION SELECT query_id FROM transactions) lockers
                WHERE query_id IS NOT NULL AND NOT EXISTS (
                    SELECT 1 FROM queries JOIN servers USING (server_id) WHERE queries.query_id = lockers.query_id)""");
    }

    /// Whether a session runs a query on any server, or has since that time.
    public boolean isActive(long sessionId, Instant since) {
        return database.exists(
                "SELECT 1 FROM queries WHERE session_id = ? AND (reply IS NULL OR stored_at >= ?) LIMIT 1",
                sessionId,
                Database.micros(since));
    }

    /// Shows other servers what is known of a statement that is still running.
    public void publish(long accountId, Event.Query progress) {
        database.update(handle -> handle.execute(
                "UPDATE queries SET progress = ? WHERE query_id = ? AND reply IS NULL",
                database.sealer().write(accountId, new Progress(accountId, progress)),
                progress.queryId()));
    }

    /// The components' names are stored.
    public record Progress(long accountId, Event.Query query) {}

    /// What other servers have published, dead ones too.
    public List<Progress> progressElsewhere() {
        return database.read(handle -> handle.select(
                        "SELECT progress FROM queries WHERE reply IS NULL AND progress IS NOT NULL AND server_id <> ?",
                        servers.id())
                .map((row, _) -> database.sealer().read(row.getString(1), Progress.class))
                .list());
    }

    private List<Claim> claims(String condition) {
        return database.read(handle -> handle.select(RUNNING + condition)
                .map((row, _) -> new Claim(
                        new QueryStore.Identity(row.getString(1), row.getLong(2), row.getLong(3), row.getString(4)),
                        row.getString(5),
                        row.getInt(6) == 1,
                        row.getInt(7) == 1))
                .list());
    }

    private List<String> ids(String sql, Object... arguments) {
        return database.read(
                handle -> handle.select(sql, arguments).mapTo(String.class).list());
    }
}
