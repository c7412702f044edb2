package firn.catalog;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/// The users' programmatic access tokens.
public final class AccessTokens {
    private static final String TOKENS = """
            SELECT token_hash, user_id, name, role_id, lifetime_days, created_at, created_by, expires_at, is_disabled,
                comment, rotated_to
            FROM access_tokens WHERE\s""";

    private final Database database;

    AccessTokens(Database database) {
        this.database = database;
    }

    public Optional<AccessToken> find(String hash) {
        return select("token_hash = ?", hash).stream().findFirst();
    }

    public List<AccessToken> of(long userId) {
        return select("user_id = ?", userId).stream()
                .sorted(Comparator.comparing(AccessToken::name))
                .toList();
    }

    /// Adds a token, or replaces the one of its hash.
    public void put(AccessToken token) {
        database.update(handle -> {
            remove(token);
            handle.execute(
                    "INSERT INTO access_tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    token.hash(),
                    token.userId(),
                    token.name(),
                    token.roleId(),
                    token.lifetimeDays(),
                    Database.micros(token.createdAt()),
                    token.createdBy(),
                    Database.micros(token.expiresAt()),
                    token.disabled() ? 1 : 0,
                    database.sealer().sealOrNull(token.userId(), token.comment()),
                    token.rotatedTo());
        });
    }

    public void remove(AccessToken token) {
        database.update(handle -> handle.execute("DELETE FROM access_tokens WHERE token_hash = ?", token.hash()));
    }

    public void disableAll(long userId) {
        database.update(handle -> handle.execute("UPDATE access_tokens SET is_disabled = 1 WHERE user_id = ?", userId));
    }

    public void deleteExpired(Instant before) {
        database.update(
                handle -> handle.execute("DELETE FROM access_tokens WHERE expires_at < ?", Database.micros(before)));
    }

    private List<AccessToken> select(String condition, Object argument) {
        return database.read(handle -> handle.select(TOKENS + condition, argument)
                .map((row, _) -> new AccessToken(
                        row.getString("token_hash"),
                        row.getLong("user_id"),
                        row.getString("name"),
                        row.getObject("role_id") == null ? null : row.getLong("role_id"),
                        row.getInt("lifetime_days"),
                        Database.instant(row.getLong("created_at")),
                        row.getString("created_by"),
                        Database.instant(row.getLong("expires_at")),
                        row.getBoolean("is_disabled"),
                        database.sealer().unsealOrNull(row.getString("comment")),
                        row.getString("rotated_to")))
                .list());
    }
}
