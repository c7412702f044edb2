package firn.catalog;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;

/// How long warehouses ran, and their statements ran or waited, summed over intervals. Only time that has passed is
/// added, in batches, so a crash loses the last batch and leaves nothing open that would go on counting.
public final class WarehouseUse {
    /// Of a longer stretch only the end counts: the machine slept, or its clock was set.
    private static final long LONGEST_STRETCH_MILLIS = Duration.ofDays(1).toMillis();

    private static final Duration PAGE = Duration.ofDays(30);

    /// A batch whose write was reported as failed is sent again, and may have been committed all the same.
    private static final String ADD = """
            INSERT INTO warehouse_use VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (account_id, span_seconds, starts_at, warehouse_id) DO UPDATE
            SET warehouse_name = excluded.warehouse_name, last_batch = excluded.last_batch,
                nodes = warehouse_use.nodes + excluded.nodes,
                busy_nodes = warehouse_use.busy_nodes + excluded.busy_nodes,
                running = warehouse_use.running + excluded.running,
                queued_load = warehouse_use.queued_load + excluded.queued_load,
                queued_provisioning = warehouse_use.queued_provisioning + excluded.queued_provisioning,
                blocked = warehouse_use.blocked + excluded.blocked
            WHERE warehouse_use.last_batch <> excluded.last_batch""";

    private final Database database;
    private final Object flushing = new Object();
    private Map<Key, Interval> unwritten = new HashMap<>();
    private List<Interval> batch = List.of();
    private long batchId;

    /// The lengths of intervals, each with how long they are kept.
    public enum Span {
        FIVE_SECONDS(Duration.ofSeconds(5), Duration.ofDays(15)),
        FIVE_MINUTES(Duration.ofMinutes(5), Events.RETENTION),
        HOUR(Duration.ofHours(1), Events.RETENTION);

        public final Duration length;
        public final Duration retention;

        Span(Duration length, Duration retention) {
            this.length = length;
            this.retention = retention;
        }
    }

    /// In the order of their columns. Nodes are summed by the hour, and statements by the two shorter spans.
    public enum Measure {
        NODES,
        BUSY_NODES,
        RUNNING,
        QUEUED_LOAD,
        QUEUED_PROVISIONING,
        BLOCKED;

        private List<Span> spans() {
            return this == NODES || this == BUSY_NODES
                    ? List.of(Span.HOUR)
                    : List.of(Span.FIVE_SECONDS, Span.FIVE_MINUTES);
        }
    }

    public record Subject(long accountId, long warehouseId, String name) {}

    public record Interval(Subject subject, Span span, Instant start, Map<Measure, Long> millis) {
        public Instant end() {
            return start.plus(span.length);
        }

        public long millisOf(Measure measure) {
            return millis.getOrDefault(measure, 0L);
        }
    }

    private record Key(long warehouseId, Span span, long startMillis) {}

    WarehouseUse(Database database) {
        this.database = database;
    }

    /// Notes that there were `count` of something from one time until another. Writes nothing.
    public synchronized void add(Subject subject, Measure measure, long count, long fromMillis, long toMillis) {
        for (Span span : measure.spans()) {
            long length = span.length.toMillis();
            for (long at = Math.max(fromMillis, toMillis - LONGEST_STRETCH_MILLIS); at < toMillis; ) {
                long start = at - Math.floorMod(at, length);
                long end = Math.min(toMillis, start + length);
                unwritten
                        .computeIfAbsent(
                                new Key(subject.warehouseId(), span, start),
                                _ -> new Interval(
                                        subject, span, Instant.ofEpochMilli(start), new EnumMap<>(Measure.class)))
                        .millis()
                        .merge(measure, count * (end - at), Long::sum);
                at = end;
            }
        }
    }

    /// Not to be called inside a commit.
    public void flush() {
        synchronized (flushing) {
            writeBatch();
            batch = takeUnwritten();
            batchId = ThreadLocalRandom.current().nextLong();
            writeBatch();
        }
    }

    private synchronized List<Interval> takeUnwritten() {
        List<Interval> taken = List.copyOf(unwritten.values());
        unwritten = new HashMap<>();
        return taken;
    }

    private void writeBatch() {
        if (batch.isEmpty()) {
            return;
        }
        database.update(handle -> {
            PreparedBatch rows = handle.prepareBatch(ADD);
            for (Interval interval : batch) {
                Subject subject = interval.subject();
                List<Object> row = new ArrayList<>(List.of(
                        subject.accountId(),
                        interval.span().length.toSeconds(),
                        Database.micros(interval.start()),
                        subject.warehouseId(),
                        subject.name(),
                        batchId));
                Stream.of(Measure.values()).forEach(measure -> row.add(interval.millisOf(measure)));
                rows.add(row.toArray());
            }
            rows.execute();
        });
        batch = List.of();
    }

    /// The written intervals that overlap a range, the earliest first. They are read as they are needed.
    public Stream<Interval> between(long accountId, Span span, Instant from, Instant to) {
        return Stream.iterate(from.minus(span.length), after -> after.isBefore(to), after -> after.plus(PAGE))
                .flatMap(after -> read(accountId, span, after, to).stream());
    }

    private List<Interval> read(long accountId, Span span, Instant after, Instant before) {
        return database.read(handle -> handle.select(
                        """
                        SELECT warehouse_id, warehouse_name, starts_at,
                            nodes, busy_nodes, running, queued_load, queued_provisioning, blocked
                        FROM warehouse_use
                        WHERE account_id = ? AND span_seconds = ? AND starts_at > ? AND starts_at <= ? AND starts_at < ?
                        ORDER BY starts_at, warehouse_id""",
                        accountId,
                        span.length.toSeconds(),
                        Database.micros(after),
                        Database.micros(after.plus(PAGE)),
                        Database.micros(before))
                .map((row, _) -> {
                    Map<Measure, Long> millis = new EnumMap<>(Measure.class);
                    int column = 4;
                    for (Measure measure : Measure.values()) {
                        millis.put(measure, row.getLong(column++));
                    }
                    return new Interval(
                            new Subject(accountId, row.getLong(1), row.getString(2)),
                            span,
                            Database.instant(row.getLong(3)),
                            millis);
                })
                .list());
    }

    /// Deletes what is too old.
    public void trim(Instant now) {
        database.update(handle -> {
            for (Span span : Span.values()) {
                handle.execute(
                        """
                        DELETE FROM warehouse_use WHERE span_seconds = ? AND starts_at < ?
                            AND account_id IN (SELECT object_id FROM objects WHERE parent_id = ?)""",
                        span.length.toSeconds(),
                        Database.micros(now.minus(span.retention)),
                        CatalogObject.ORGANIZATION);
            }
        });
    }
}
