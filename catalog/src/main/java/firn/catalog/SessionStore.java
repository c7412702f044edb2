package firn.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;

/// Sessions, and the hashes of their tokens.
public final class SessionStore {
    private final Database database;

    /// The names are stored.
    public enum TokenKind {
        SESSION,
        MASTER,

        /// Opens nothing: it lets a retry of the SQL API find its session.
        REQUEST
    }

    public record Token(String hash, TokenKind kind, Instant expiresAt) {}

    /// The session that a token belongs to, and when that token expires.
    public record Holder(Session session, Instant expiresAt) {}

    SessionStore(Database database) {
        this.database = database;
    }

    /// A session lasts as long as its last token.
    public Session create(User user, String client, SessionOrigin origin, SessionState state, List<Token> tokens) {
        return database.write(handle -> {
            long id = Database.nextId(handle);
            handle.execute(
                    "INSERT INTO sessions VALUES (?, ?, ?, ?, 0, ?, 0)",
                    id,
                    user.id(),
                    client,
                    database.sealer().write(user.accountId(), state),
                    database.sealer().write(user.accountId(), origin));
            grant(handle, id, tokens);
            return new Session(id, user, client, origin, state);
        });
    }

    /// Adds tokens, or moves their expiry. False if the session has ended.
    public boolean renew(long sessionId, List<Token> tokens) {
        return database.write(handle -> {
            boolean open = state(sessionId).isPresent();
            if (open) {
                grant(handle, sessionId, tokens);
            }
            return open;
        });
    }

    public Optional<Holder> find(String tokenHash, TokenKind kind) {
        return database.read(handle -> handle.select(
                        "SELECT session_id, client, state, session_tokens.expires_at, origin, " + Users.COLUMNS
                                + " FROM session_tokens JOIN sessions USING (session_id) JOIN users USING (user_id)"
                                + " WHERE token_hash = ? AND kind = ?",
                        tokenHash,
                        kind.name())
                .map((row, _) -> holder(row))
                .findOne());
    }

    /// With the time at which its last token expires.
    public Optional<Holder> find(long sessionId) {
        return database.read(handle -> handle.select(
                        "SELECT session_id, client, state, expires_at, origin, " + Users.COLUMNS
                                + " FROM sessions JOIN users USING (user_id) WHERE session_id = ?",
                        sessionId)
                .map((row, _) -> holder(row))
                .findOne());
    }

    /// Empty if the session has ended.
    public Optional<SessionState> state(long sessionId) {
        return database.read(handle -> handle.select("SELECT state FROM sessions WHERE session_id = ?", sessionId)
                .map((row, _) -> database.sealer().read(row.getString(1), SessionState.class))
                .findOne());
    }

    /// Changes the latest state, so that statements that run side by side lose nothing of each other's. Empty if the
    /// session has ended.
    public Optional<SessionState> update(long sessionId, UnaryOperator<SessionState> change) {
        return database.write(handle -> {
            Optional<SessionState> changed = state(sessionId).map(change);
            changed.ifPresent(state -> handle.execute(
                    "UPDATE sessions SET state = ? WHERE session_id = ?",
                    database.sealer().write(userOf(handle, sessionId), state),
                    sessionId));
            return changed;
        });
    }

    /// The sessions of a user, or of all of an account's.
    public List<Long> of(long userOrAccountId) {
        return database.read(handle ->
                handle.select("""
                        SELECT session_id FROM sessions
                        WHERE user_id = :id OR user_id IN (SELECT user_id FROM users WHERE account_id = :id)""").bind("id", userOrAccountId).mapTo(long.class).list());
    }

    public void delete(long sessionId) {
        database.update(handle -> handle.execute("DELETE FROM sessions WHERE session_id = ?", sessionId));
    }

    /// Its session lasts as long as it would have.
    public void deleteToken(String tokenHash) {
        database.update(handle -> handle.execute("DELETE FROM session_tokens WHERE token_hash = ?", tokenHash));
    }

    /// Forgets the sessions and tokens that expired before this time.
    public void deleteExpired(Instant before) {
        database.update(handle -> {
            handle.execute("DELETE FROM sessions WHERE expires_at < ?", Database.micros(before));
            handle.execute("DELETE FROM session_tokens WHERE expires_at < ?", Database.micros(before));
        });
    }

    private static long userOf(Handle handle, long sessionId) {
        return handle.select("SELECT user_id FROM sessions WHERE session_id = ?", sessionId)
                .mapTo(long.class)
                .one();
    }

    private Holder holder(ResultSet row) throws SQLException {
        return new Holder(
                new Session(
                        row.getLong(1),
                        Users.user(database.sealer(), row),
                        row.getString(2),
                        database.sealer().read(row.getString(5), SessionOrigin.class),
                        database.sealer().read(row.getString(3), SessionState.class)),
                Database.instant(row.getLong(4)));
    }

    private static void grant(Handle handle, long sessionId, List<Token> tokens) {
        for (Token token : tokens) {
            handle.execute("""
                    INSERT INTO session_tokens VALUES (?, ?, ?, ?)
                    ON CONFLICT (token_hash) DO UPDATE SET expires_at = excluded.expires_at""", token.hash(), sessionId, token.kind().name(), Database.micros(token.expiresAt()));
        }
        handle.execute("""
                UPDATE sessions SET expires_at = (SELECT max(expires_at) FROM session_tokens WHERE session_id = ?)
                WHERE session_id = ?""", sessionId, sessionId);
    }
}
