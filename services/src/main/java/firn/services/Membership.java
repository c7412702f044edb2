package firn.services;

import firn.catalog.Catalog;
import firn.catalog.QueryClaims;
import firn.catalog.Servers;
import firn.services.audit.Journal;
import firn.services.query.Queries;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This server's place among those of its catalog: its heartbeat, its watch on the others, and its lease on upkeep. The
/// only server of an unshared catalog needs none of these.
public final class Membership {
    public static final String RELEASE = "0.1.0";

    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);

    /// How soon a statement learns that another server has canceled it, or has freed the lock that it wants.
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(20);

    /// After the database was out of reach, the others get this long to show that they are alive.
    private static final Duration GRACE = Servers.LEASE.dividedBy(2);

    /// How long statements go on without a heartbeat. That is safe beyond the lease, since a dead server's can neither
    /// commit nor reply, and it outlasts a restart of the database, or a frozen server's hold on its write lock.
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Catalog catalog;
    private final Servers servers;
    private final Journal journal;
    private final Queries queries;
    private final DeadServers dead;
    private final Schedule schedule = new Schedule("membership", 3);
    private volatile boolean isDraining;
    private volatile boolean hasUpkeep;
    private boolean wasInTouch = true;
    private long lastBeatNanos = System.nanoTime();
    private long judgesFromNanos = lastBeatNanos;

    Membership(Catalog catalog, Journal journal, Queries queries) {
        this.catalog = catalog;
        this.servers = catalog.servers();
        this.journal = journal;
        this.queries = queries;
        this.dead = new DeadServers(catalog, journal);
        this.hasUpkeep = !servers.isShared() || servers.claimUpkeep();
        if (servers.isShared()) {
            schedule.repeat(HEARTBEAT_INTERVAL, this::beat);
            schedule.repeat(WATCH_INTERVAL, this::watchLease);
            schedule.repeat(WATCH_INTERVAL, () -> {
                catalog.locks().signalServed();
                queries.catchUp();
            });
        }
    }

    /// For a server that starts. If it finds no other alive, it rolls open transactions back.
    static void join(Catalog catalog, Journal journal, boolean isShared) {
        // The database may have been out of their reach until just now.
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (isShared && hasLapsed(catalog.servers()) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(HEARTBEAT_INTERVAL.toNanos() / 10);
        }
        catalog.atomically(() -> {
            Servers servers = catalog.servers();
            servers.join(RELEASE, isShared);
            servers.buryLapsed();
            if (servers.alive().size() == 1) {
                catalog.transactions().abortAll("the server restarted");
            }
            new DeadServers(catalog, journal).clearUp();
            return true;
        });
    }

    public boolean isShared() {
        return servers.isShared();
    }

    public boolean isDraining() {
        return isDraining;
    }

    /// False while the others may be taking this server for dead.
    public boolean holdsLease() {
        return servers.holdsLease();
    }

    public boolean runsUpkeep() {
        return hasUpkeep && !isDraining && servers.holdsLease();
    }

    /// Tells the others, with the next heartbeat, that this server is about to stop.
    public void drain() {
        isDraining = true;
    }

    /// Falls silent, as a server that hangs does.
    void stopBeating() {
        schedule.close();
    }

    /// For a server that runs nothing any more.
    void leave() {
        stopBeating();
        if (servers.isShared()) {
            catalog.atomically(() -> {
                servers.leave();
                dead.clearUp();
                return true;
            });
        }
    }

    synchronized void beat() {
        if (!servers.renew(catalog.pins().oldestHere(), isDraining)) {
            LOG.warn("Server {} was taken for dead, and joins anew", servers.id());
            hasUpkeep = false;
            queries.failAll(QueryClaims.lost());
            servers.join(RELEASE, true);
        }
        long now = System.nanoTime();
        if (now - lastBeatNanos > GRACE.toNanos()) {
            judgesFromNanos = now + GRACE.toNanos();
        }
        lastBeatNanos = now;
        if (now - judgesFromNanos >= 0 && hasLapsed(servers)) {
            buryLapsed();
        }
        hasUpkeep = !isDraining && servers.claimUpkeep();
        journal.publishRunning();
    }

    private static boolean hasLapsed(Servers servers) {
        return servers.alive().stream().anyMatch(server -> server.silence().compareTo(Servers.LEASE) > 0);
    }

    private void buryLapsed() {
        catalog.atomically(() -> {
                    List<Long> ids = servers.buryLapsed();
                    dead.clearUp();
                    return ids;
                })
                .forEach(id -> LOG.warn("Server {} has fallen silent, and its statements have failed", id));
    }

    /// On a thread of its own, since the heartbeat's may hang with the database.
    private void watchLease() {
        boolean isInTouch = servers.hasRenewedWithin(PATIENCE);
        if (wasInTouch && !isInTouch) {
            LOG.warn("Server {} could not renew its lease, and fails its statements", servers.id());
            queries.failAll(new SqlException(
                    ErrorCode.CANCELED, "SQL execution canceled: the server has lost touch with the catalog."));
        }
        wasInTouch = isInTouch;
    }
}
