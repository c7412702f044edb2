package firn.services.audit;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Event;
import firn.catalog.Event.Figure;
import firn.catalog.Namespace;
import firn.catalog.Session;
import firn.catalog.SessionState;
import firn.catalog.Snapshot;
import firn.catalog.Timeline;
import firn.services.compute.Progress;
import firn.services.reply.DmlCounts;
import firn.services.reply.Outcome;
import firn.services.reply.StatementType;
import firn.sql.parser.ParsedStatement;
import firn.sql.parser.Secrets;
import firn.sql.value.Value;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Usage;
import firn.warehouse.result.Results;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What is known of one statement while it runs.
public final class Trace implements Progress {
    private static final int MAX_TEXT_LENGTH = 100_000;
    private static final int MAX_MESSAGE_LENGTH = 5_000;

    private static final List<Figure> WAITS = List.of(
            Figure.QUEUED_OVERLOAD_TIME,
            Figure.QUEUED_PROVISIONING_TIME,
            Figure.QUEUED_REPAIR_TIME,
            Figure.TRANSACTION_BLOCKED_TIME);

    /// By the start of a column's name in the statement's reply.
    private static final Map<String, Figure> COUNTS = Map.of(
            DmlCounts.INSERTED,
            Figure.ROWS_INSERTED,
            DmlCounts.UPDATED,
            Figure.ROWS_UPDATED,
            DmlCounts.DELETED,
            Figure.ROWS_DELETED,
            "rows_loaded",
            Figure.ROWS_INSERTED,
            "rows_unloaded",
            Figure.ROWS_UNLOADED,
            "ROW_COUNT",
            Figure.ROWS_UNLOADED);

    private final Catalog catalog;
    private final InstantSource clock;
    private final Session session;
    private final String queryId;
    private final String written;
    private final String tag;
    private final long startTime;
    private final Map<Figure, Long> figures = new EnumMap<>(Figure.class);
    private final List<Event> consequences = new ArrayList<>();
    private @Nullable ParsedStatement parsed;
    private Event.@Nullable Caller caller;
    private Event.@Nullable Accesses accesses;
    private Timeline.@Nullable Reading point;
    private boolean hasUsedWarehouse;
    private boolean hasReusedResult;
    private boolean showsWork;
    private @Nullable Figure currentWait;
    private long partitionsToScan;
    private long transactionId;
    private Usage usage = Usage.NONE;

    Trace(Catalog catalog, InstantSource clock, Session session, String queryId, String written, String tag) {
        this.catalog = catalog;
        this.clock = clock;
        this.session = session;
        this.queryId = queryId;
        this.written = written;
        this.tag = tag;
        this.startTime = clock.millis();
    }

    public synchronized void begin(ParsedStatement statement, Snapshot snapshot) {
        parsed = statement;
        caller = caller(snapshot);
    }

    /// Compiling ends with the first task.
    public synchronized void beginTask(boolean onWarehouse) {
        figures.putIfAbsent(Figure.COMPILATION_TIME, unblockedUntil(clock.millis()));
        hasUsedWarehouse |= onWarehouse;
    }

    private long unblockedUntil(long time) {
        return Math.max(0, time - startTime - figures.getOrDefault(Figure.TRANSACTION_BLOCKED_TIME, 0L));
    }

    /// Takes 0 if the partitions are not to be told.
    public synchronized void expectToScan(long partitions) {
        partitionsToScan = partitions;
    }

    /// What it is doing now, in words for its user. Joins and limits may spare some of the partitions.
    synchronized String activity() {
        return switch (currentWait) {
            case QUEUED_OVERLOAD_TIME -> "Queued on the warehouse";
            case QUEUED_PROVISIONING_TIME -> "Starting the warehouse";
            case QUEUED_REPAIR_TIME -> "Waiting for the warehouse to recover";
            case TRANSACTION_BLOCKED_TIME -> "Waiting for a lock";
            case null, default ->
                partitionsToScan == 0
                        ? "Running"
                        : "Running on up to %d partition%s"
                                .formatted(partitionsToScan, partitionsToScan == 1 ? "" : "s");
        };
    }

    @Override
    public synchronized void beginWait(Figure wait) {
        currentWait = wait;
    }

    @Override
    public synchronized void waited(Figure wait, long millis) {
        currentWait = null;
        figures.merge(wait, millis, Long::sum);
    }

    @Override
    public synchronized void reachCluster(int number) {
        figures.put(Figure.CLUSTER_NUMBER, (long) number);
    }

    public synchronized boolean hasReachedCluster() {
        return figures.containsKey(Figure.CLUSTER_NUMBER);
    }

    public synchronized void use(Usage more) {
        usage = usage.plus(more);
    }

    /// An earlier statement's result answers it, and it scans nothing.
    public synchronized void reuseResult() {
        beginTask(false);
        hasReusedResult = true;
    }

    public synchronized boolean hasRunTask() {
        return figures.containsKey(Figure.COMPILATION_TIME);
    }

    public synchronized void inTransaction(@Nullable Long id) {
        transactionId = id == null ? transactionId : id;
    }

    public synchronized void measure(Figure figure, long value) {
        figures.put(figure, hasReusedResult ? 0 : value);
    }

    /// Nothing that the statement read is hidden from its user.
    public synchronized void showWork() {
        showsWork = true;
    }

    public synchronized void access(Event.Accesses objects) {
        accesses = objects;
    }

    /// An event that is recorded only if the statement succeeds.
    public synchronized void cause(Event event) {
        consequences.add(event);
    }

    /// Returns what forgets all that is caused from now on.
    public synchronized Runnable savepoint() {
        int count = consequences.size();
        return () -> forgetConsequencesAfter(count);
    }

    private synchronized void forgetConsequencesAfter(int count) {
        consequences.subList(count, consequences.size()).clear();
    }

    /// Makes the statement a point to travel to.
    public synchronized void markPoint(Snapshot read, Instant time) {
        point = new Timeline.Reading(queryId, read.number(), time);
    }

    synchronized Optional<Timeline.Reading> point() {
        return Optional.ofNullable(point);
    }

    synchronized boolean hasBegun() {
        return parsed != null;
    }

    long sessionId() {
        return session.id();
    }

    long startTime() {
        return startTime;
    }

    long accountId() {
        return session.user().accountId();
    }

    synchronized Event.Query soFar() {
        return event(0, null, parsed == null ? "UNKNOWN" : QueryTypes.of(parsed.statement()));
    }

    synchronized List<Event> end(Outcome outcome) {
        long now = Math.max(clock.millis(), startTime);
        figures.putIfAbsent(Figure.COMPILATION_TIME, unblockedUntil(now));
        long queued = 0;
        for (Figure wait : WAITS) {
            queued += figures.merge(wait, 0L, Long::sum);
        }
        figures.put(
                Figure.EXECUTION_TIME,
                Math.max(0, now - startTime - figures.getOrDefault(Figure.COMPILATION_TIME, 0L) - queued));
        figures.computeIfPresent(Figure.PARTITIONS_SCANNED, (_, planned) -> planned - usage.sparedPartitions());
        Long bytes = figures.computeIfPresent(Figure.BYTES_SCANNED, (_, planned) -> planned - usage.sparedBytes());
        if (bytes != null) {
            figures.put(Figure.BYTES_FROM_CACHE, Math.max(0, bytes - usage.fetchedBytes()));
        }
        if (showsWork) {
            figures.put(Figure.BYTES_SPILLED_TO_LOCAL_STORAGE, usage.spilledBytes());
        }
        String type = parsed == null ? "UNKNOWN" : QueryTypes.of(parsed.statement());
        if (outcome instanceof Outcome.Failure failure) {
            accesses = null;
            return List.of(event(now, fault(failure), type));
        }
        if (outcome instanceof Outcome.Rows rows) {
            count(rows);
            type = rows.type() == StatementType.MULTIPLE ? "MULTI_STATEMENT" : type;
        }
        consequences.add(event(now, null, type));
        return consequences;
    }

    static Event.Fault fault(Outcome.Failure failure) {
        return new Event.Fault(failure.code(), cut(failure.message(), MAX_MESSAGE_LENGTH));
    }

    private void count(Outcome.Rows reply) {
        QueryResult result = reply.result();
        figures.put(Figure.ROWS_WRITTEN_TO_RESULT, result.rowCount());
        if (reply.type().isDml() || reply.type() == StatementType.UNLOAD) {
            for (List<Value> row : Results.rows(result.inline().open())) {
                for (int index = 0; index < row.size(); index++) {
                    String column = result.columns().get(index).name();
                    if (row.get(index) instanceof Value.Decimal(BigDecimal count)) {
                        COUNTS.forEach((start, figure) -> {
                            if (column.startsWith(start)) {
                                figures.merge(figure, count.longValue(), Long::sum);
                            }
                        });
                    }
                }
            }
        }
        figures.put(
                Figure.ROWS_PRODUCED,
                COUNTS.values().stream()
                        .distinct()
                        .map(figures::get)
                        .filter(Objects::nonNull)
                        .reduce(Long::sum)
                        .orElse(result.rowCount()));
    }

    private Event.Query event(long endTime, Event.@Nullable Fault error, String type) {
        Event.Caller known = caller == null ? caller(catalog.snapshot()) : caller;
        return new Event.Query(
                endTime,
                startTime,
                queryId,
                cut(parsed == null ? Secrets.redact(written) : parsed.text(), MAX_TEXT_LENGTH),
                type,
                known,
                hasUsedWarehouse,
                transactionId,
                error,
                Map.copyOf(figures),
                accesses,
                showsWork && !usage.operators().isEmpty() ? usage.operators() : null);
    }

    private Event.Caller caller(Snapshot snapshot) {
        SessionState state = session.state();
        Optional<CatalogObject> database = Optional.ofNullable(state.database())
                .flatMap(name -> snapshot.find(accountId(), Namespace.DATABASE, name));
        Optional<CatalogObject> warehouse = Optional.ofNullable(state.warehouse())
                .flatMap(name -> snapshot.find(accountId(), Namespace.WAREHOUSE, name));
        return new Event.Caller(
                session.id(),
                session.user().id(),
                session.user().name(),
                session.user().properties().type(),
                state.role(),
                named(state.database(), database),
                named(
                        state.schema(),
                        database.flatMap(parent -> Optional.ofNullable(state.schema())
                                .flatMap(name -> snapshot.find(parent.id(), Namespace.SCHEMA, name)))),
                named(state.warehouse(), warehouse),
                warehouse
                        .map(found -> ((Definition.Warehouse) found.definition()).size())
                        .orElse(null),
                tag);
    }

    private static Event.@Nullable Named named(@Nullable String name, Optional<CatalogObject> object) {
        return name == null
                ? null
                : new Event.Named(object.map(CatalogObject::id).orElse(null), name);
    }

    private static String cut(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }
}
