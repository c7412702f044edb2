package firn.catalog;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Each account's record of what happened. Events are written in batches, and before any is read.
public final class Events {
    public static final Duration RETENTION = Duration.ofDays(365);

    /// For each account and kind of event.
    public static final long MAX_COUNT = 1_000_000;

    public static final long MAX_BYTES = 2L << 30;

    private static final Logger LOG = LoggerFactory.getLogger(Events.class);
    private static final long BATCH_BYTES = 8 << 20;

    /// Reached only while the catalog cannot be written. Events beyond it go unrecorded.
    private static final long MAX_UNWRITTEN_BYTES = 128 << 20;

    private static final int PAGE = 200;

    private final Database database;
    private final Sealer sealer;
    private final Queue<Unwritten> unwritten = new ConcurrentLinkedQueue<>();
    private final AtomicLong unwrittenBytes = new AtomicLong();

    public record Stored<T extends Event>(long id, T event) {}

    private record Unwritten(long accountId, String kind, long micros, String document) {}

    private record Row(long id, long micros, String sealed) {}

    Events(Database database, Sealer sealer) {
        this.database = database;
        this.sealer = sealer;
    }

    /// Never fails, and as a rule writes nothing.
    public void add(long accountId, Event event) {
        if (unwrittenBytes.get() > MAX_UNWRITTEN_BYTES) {
            return;
        }
        Unwritten added = unwritten(accountId, event);
        String document = added.document();
        unwritten.add(added);
        long bytes = unwrittenBytes.addAndGet(document.length());
        if (bytes >= BATCH_BYTES && bytes - document.length() < BATCH_BYTES && !database.isWriting()) {
            try {
                flush();
            } catch (RuntimeException failure) {
                LOG.warn("History could not be written, and will be tried again", failure);
            }
        }
    }

    /// Not to be called inside a commit.
    public synchronized void flush() {
        List<Unwritten> events = List.copyOf(unwritten);
        if (events.isEmpty()) {
            return;
        }
        write(events);
        events.forEach(
                _ -> unwrittenBytes.addAndGet(-unwritten.remove().document().length()));
    }

    /// Writes events at once, for other servers to read.
    public void write(long accountId, List<? extends Event> events) {
        if (!events.isEmpty()) {
            write(events.stream().map(event -> unwritten(accountId, event)).toList());
        }
    }

    private static Unwritten unwritten(long accountId, Event event) {
        return new Unwritten(accountId, kind(event.getClass()), event.time() * 1000, StoredJson.write(event));
    }

    private void write(List<Unwritten> events) {
        database.update(handle -> {
            Set<Long> accountIds = handle.select(
                            "SELECT object_id FROM objects WHERE parent_id = ?", CatalogObject.ORGANIZATION)
                    .mapTo(long.class)
                    .set();
            long id = handle.select("UPDATE installation SET last_id = last_id + ? RETURNING last_id", events.size())
                            .mapTo(long.class)
                            .one()
                    - events.size();
            PreparedBatch batch = handle.prepareBatch("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)");
            for (Unwritten event : events) {
                if (accountIds.contains(event.accountId())) {
                    String sealed = sealer.seal(event.accountId(), event.document());
                    batch.add(++id, event.accountId(), event.kind(), event.micros(), sealed.length(), sealed);
                }
            }
            batch.execute();
        });
    }

    /// The events of a kind between two times, both included, and the latest first. They are read as they are needed.
    public <T extends Event> Stream<Stored<T>> between(long accountId, Class<T> kind, Instant from, Instant to) {
        flush();
        Function<Row, List<Row>> before = last -> database.read(handle -> handle.select(
                        """
                        SELECT event_id, happened_at, document FROM events
                        WHERE account_id = ? AND kind = ? AND happened_at >= ? AND (happened_at, event_id) < (?, ?)
                        ORDER BY happened_at DESC, event_id DESC LIMIT ?""", accountId, kind(kind), Database.micros(from), last.micros(), last.id(), PAGE)
                .map((row, _) -> new Row(row.getLong(1), row.getLong(2), row.getString(3)))
                .list());
        return Stream.iterate(
                        before.apply(new Row(Long.MAX_VALUE, Database.micros(to), "")),
                        page -> !page.isEmpty(),
                        page -> before.apply(page.getLast()))
                .flatMap(List::stream)
                .map(row -> new Stored<>(row.id(), StoredJson.read(sealer.unseal(row.sealed()), kind)));
    }

    /// Deletes what is too old, and the oldest of what is too much.
    public void trim(Instant now, long maxCount, long maxBytes) {
        record Edge(long accountId, String kind, long micros) {}
        List<Edge> edges =
                database.read(handle -> handle.select("""
                        SELECT account_id, kind, max(happened_at) FROM (
                            SELECT account_id, kind, happened_at,
                                count(*) OVER later AS events, sum(size_bytes) OVER later AS bytes
                            FROM events
                            WINDOW later AS (PARTITION BY account_id, kind ORDER BY happened_at DESC)) counted
                        WHERE happened_at < ? OR events > ? OR bytes > ? GROUP BY account_id, kind""", Database.micros(now.minus(RETENTION)), maxCount, maxBytes)
                        .map((row, _) -> new Edge(row.getLong(1), row.getString(2), row.getLong(3)))
                        .list());
        for (Edge edge : edges) {
            int deleted;
            do {
                deleted = database.write(
                        handle -> handle.execute("""
                        DELETE FROM events WHERE event_id IN (
                            SELECT event_id FROM events WHERE account_id = ? AND kind = ? AND happened_at <= ? LIMIT ?)""", edge.accountId(), edge.kind(), edge.micros(), 10 * PAGE));
            } while (deleted > 0);
        }
    }

    private static String kind(Class<? extends Event> type) {
        return type.getSimpleName().toUpperCase(Locale.ROOT);
    }
}
