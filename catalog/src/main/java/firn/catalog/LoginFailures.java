package firn.catalog;

import java.time.Duration;
import java.time.Instant;

/// Counts recent wrong passwords. Names that nobody has are counted here too, so that they take as long to refuse and
/// are remembered as long as a user's.
public final class LoginFailures {
    private final Database database;

    LoginFailures(Database database) {
        this.database = database;
    }

    public static String subjectOf(long userId) {
        return Long.toString(userId);
    }

    public int count(String subject, Instant now) {
        return database.read(handle -> handle.select(
                        "SELECT failures FROM login_failures WHERE subject = ? AND expires_at > ?",
                        subject,
                        Database.micros(now))
                .mapTo(int.class)
                .findOne()
                .orElse(0));
    }

    public void set(String subject, int count, Instant expiresAt) {
        database.update(handle -> {
            clear(subject);
            handle.execute("INSERT INTO login_failures VALUES (?, ?, ?)", subject, count, Database.micros(expiresAt));
        });
    }

    /// Counts one more in the subject's window, which the first failure opens.
    public void add(String subject, Instant now, Duration window) {
        database.update(handle -> {
            if (count(subject, now) == 0) {
                set(subject, 1, now.plus(window));
            } else {
                handle.execute("UPDATE login_failures SET failures = failures + 1 WHERE subject = ?", subject);
            }
        });
    }

    public void clear(String subject) {
        database.update(handle -> handle.execute("DELETE FROM login_failures WHERE subject = ?", subject));
    }

    public void deleteExpired(Instant now) {
        database.update(
                handle -> handle.execute("DELETE FROM login_failures WHERE expires_at <= ?", Database.micros(now)));
    }
}
