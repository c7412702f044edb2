package firn.catalog;

import java.time.Instant;

/// For each user, the hash of the one ticket with which a login may come back to choose a new password.
public final class PasswordTickets {
    private final Database database;

    PasswordTickets(Database database) {
        this.database = database;
    }

    public void put(long userId, String ticketHash, Instant expiresAt) {
        database.update(handle -> {
            remove(userId);
            handle.execute(
                    "INSERT INTO password_changes VALUES (?, ?, ?)", userId, ticketHash, Database.micros(expiresAt));
        });
    }

    public boolean isValid(long userId, String ticketHash, Instant now) {
        return database.exists(
                "SELECT 1 FROM password_changes WHERE user_id = ? AND ticket_hash = ? AND expires_at > ?",
                userId,
                ticketHash,
                Database.micros(now));
    }

    public void remove(long userId) {
        database.update(handle -> handle.execute("DELETE FROM password_changes WHERE user_id = ?", userId));
    }

    public void deleteExpired(Instant now) {
        database.update(
                handle -> handle.execute("DELETE FROM password_changes WHERE expires_at <= ?", Database.micros(now)));
    }
}
