package firn.catalog;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/// The snapshots that statements, jobs and open transactions may still read. Other servers' are known from their
/// heartbeats, each of which holds for all that its server begins later too.
public final class SnapshotPins {
    private final Database database;
    private final Servers servers;
    private final Set<Pin> pins = ConcurrentHashMap.newKeySet();
    private volatile long lastOldest;

    /// Keeps snapshots readable until it is closed: at first, every one that is in use or yet to come.
    public final class Pin implements AutoCloseable {
        private volatile long number = lastOldest;

        private Pin() {}

        /// Lets go of the snapshots before this one, which must have been taken after the pin.
        public void narrowTo(Snapshot snapshot) {
            number = snapshot.number();
        }

        @Override
        public void close() {
            pins.remove(this);
        }
    }

    SnapshotPins(Database database, Servers servers) {
        this.servers = servers;
        this.database = database;
    }

    /// To be called before the snapshot is taken.
    public Pin pin() {
        var pin = new Pin();
        pins.add(pin);
        return pin;
    }

    /// The number of the oldest commit that anyone reads now, or will read without time travel.
    public long oldest() {
        long here = oldestHere();
        return Math.min(
                here,
                database.read(handle -> handle.select(
                                "SELECT coalesce(min(oldest_snapshot), ?) FROM servers WHERE server_id <> ?",
                                here,
                                servers.id())
                        .mapTo(long.class)
                        .one()));
    }

    /// The same without other servers' statements, for this one's heartbeat.
    public synchronized long oldestHere() {
        long oldest =
                database.read(handle -> handle.select("""
                        SELECT min(number) FROM (SELECT last_commit AS number FROM installation
                            UNION ALL SELECT snapshot_commit FROM transactions) used""").mapTo(long.class).one());
        for (Pin pin : pins) {
            oldest = Math.min(oldest, pin.number);
        }
        lastOldest = oldest;
        return oldest;
    }
}
