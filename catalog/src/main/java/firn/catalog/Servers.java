package firn.catalog;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// The servers that run on this catalog, and which of them this process is.
///
/// A server is alive for as long as it has a row, so all agree on who is, and the dead stay dead. Another may delete
/// the row once its heartbeat is older than [#LEASE] by the database's clock. The server itself counts its lease from
/// before it sent that heartbeat, so it stops relying on it first. One that finds its row gone joins under a new id.
public final class Servers {
    public static final Duration LEASE = Duration.ofSeconds(10);

    private static final Duration LONG_AGO = Duration.ofDays(1);

    private final Database database;
    private volatile long id;
    private volatile String release = "";
    private volatile boolean isShared;
    private volatile long renewedAtNanos;

    /// A living server.
    ///
    /// @param silence how long ago its last heartbeat was
    public record Server(long id, String release, Instant startedAt, Duration silence, boolean isDraining) {}

    Servers(Database database) {
        this.database = database;
    }

    /// Gives this process a new id. The only server that an unshared catalog can have needs no heartbeat.
    public void join(String release, boolean isShared) {
        long start = System.nanoTime();
        long joined = database.write(handle -> {
            if (!isShared) {
                handle.execute("DELETE FROM servers");
            }
            long next = Database.nextId(handle);
            long now = Database.now(handle);
            handle.execute("INSERT INTO servers VALUES (?, ?, ?, ?, 0, 0, 0)", next, release, now, now);
            return next;
        });
        this.isShared = isShared;
        this.release = release;
        this.id = joined;
        this.renewedAtNanos = start;
    }

    /// 0 for a process that has not joined, such as a backup.
    public long id() {
        return id;
    }

    String release() {
        return release;
    }

    /// Whether there can be other servers.
    public boolean isShared() {
        return isShared;
    }

    /// Whether no other server can have taken this one for dead. It reads nothing, and so answers without the database.
    public boolean holdsLease() {
        return hasRenewedWithin(LEASE);
    }

    public boolean hasRenewedWithin(Duration time) {
        return !isShared || System.nanoTime() - renewedAtNanos < time.toNanos();
    }

    /// Oldest first.
    public List<Server> alive() {
        return database.read(handle -> {
            long now = Database.now(handle);
            return handle.select("""
                            SELECT server_id, release_name, started_at, heartbeat_at, is_draining FROM servers
                            ORDER BY server_id""")
                    .map((row, _) -> new Server(
                            row.getLong(1),
                            row.getString(2),
                            Database.instant(row.getLong(3)),
                            Duration.of(now - row.getLong(4), ChronoUnit.MICROS),
                            row.getInt(5) == 1))
                    .list();
        });
    }

    /// The heartbeat. False if this server was taken for dead.
    public boolean renew(long oldestSnapshot, boolean isDraining) {
        long start = System.nanoTime();
        boolean isAlive = database.write(handle -> handle.execute(
                        "UPDATE servers SET heartbeat_at = ?, oldest_snapshot = ?, is_draining = ? WHERE server_id = ?",
                        Database.now(handle),
                        oldestSnapshot,
                        isDraining ? 1 : 0,
                        id)
                == 1);
        renewedAtNanos = isAlive ? start : start - LONG_AGO.toNanos();
        return isAlive;
    }

    /// Declares the other servers dead whose leases have lapsed, and returns their ids.
    public List<Long> buryLapsed() {
        return database.write(handle -> handle.createQuery(
                        "DELETE FROM servers WHERE heartbeat_at < ? AND server_id <> ? RETURNING server_id")
                .bind(0, Database.now(handle) - TimeUnit.MICROSECONDS.convert(LEASE))
                .bind(1, id)
                .mapTo(long.class)
                .list());
    }

    /// Takes the lease on upkeep unless a living server has it, and says whether this one does. It ends with the row.
    public boolean claimUpkeep() {
        Supplier<Optional<Long>> holder =
                () -> database.read(handle -> handle.select("SELECT server_id FROM servers WHERE runs_upkeep = 1")
                        .mapTo(long.class)
                        .findOne());
        return holder.get()
                .or(() -> database.write(handle -> {
                    if (holder.get().isEmpty()) {
                        handle.execute("UPDATE servers SET runs_upkeep = 1 WHERE server_id = ?", id);
                    }
                    return holder.get();
                }))
                .equals(Optional.of(id));
    }

    /// Hands on at once whatever this server holds.
    public void leave() {
        renewedAtNanos = System.nanoTime() - LONG_AGO.toNanos();
        database.update(handle -> handle.execute("DELETE FROM servers WHERE server_id = ?", id));
    }
}
