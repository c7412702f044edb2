package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Counters;
import firn.catalog.Definition;
import firn.catalog.Event;
import firn.catalog.Privilege;
import firn.catalog.WarehouseUse;
import firn.planner.distribute.Forecast;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.services.audit.Trace;
import firn.services.compute.Appetite;
import firn.services.compute.Cancellation;
import firn.services.compute.Request;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.value.Value;
import firn.storage.StoredObject;
import firn.storage.crypto.WriteKey;
import firn.warehouse.SmallKernel;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Task;
import firn.warehouse.api.TaskInput;
import firn.warehouse.api.TaskRunner;
import firn.warehouse.result.Results;
import firn.warehouse.write.NewObjects;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs one statement's tasks. Each attempt has its own id, and stores its files under that.
public final class Tasks {
    private static final Logger LOG = LoggerFactory.getLogger(Tasks.class);

    private final Environment environment;
    private final Invocation invocation;
    private final Names names;
    private final Reads reads;
    private final List<String> publishing = new ArrayList<>();
    private int attempts;

    /// One try at a task.
    public interface Attempt<T> {
        T run(TaskRunner process, String taskId, WriteKey key);
    }

    /// One try at a task that writes to several tables, with a key for each.
    interface AttemptOnMany<T> {
        T run(TaskRunner process, String taskId, List<WriteKey> keys);
    }

    Tasks(Environment environment, Invocation invocation, Names names, Reads reads) {
        this.environment = environment;
        this.invocation = invocation;
        this.names = names;
        this.reads = reads;
    }

    public QueryResult query(QueryPlan plan, Map<String, TaskInput> inputs) {
        SmallKernel kernel = environment.kernel();
        Counters counters = environment.catalog().counters();
        if (!plan.needsWarehouse()) {
            return inServices(taskId -> kernel.run(taskId, plan, counters));
        }
        if (LightQueries.isLight(plan, inputs)) {
            try {
                return inServices(taskId -> kernel.run(
                        taskId, new Task.Query(plan, inputs, resultsKey(taskId)), environment.store(), counters));
            } catch (SqlException failure) {
                // What outgrows that kernel's memory or time is left to a warehouse.
                invocation.cancellation().check();
                if (failure.errorCode() != ErrorCode.OUT_OF_RESOURCES
                        && failure.errorCode() != ErrorCode.STATEMENT_TIMEOUT) {
                    throw failure;
                }
            }
        }
        return read(
                Appetite.of(plan.root(), inputs),
                (process, taskId, key) -> process.run(taskId, new Task.Query(plan, inputs, key)));
    }

    /// Makes rows an input, which goes to the object store if it is large.
    public QueryResult gather(List<ResultColumn> columns, Stream<List<Value>> rows) {
        var objects = new NewObjects(environment.store(), resultsKey(nextTaskId()));
        return Results.of(columns, rows.peek(_ -> invocation.cancellation().check()), objects::putChunk);
    }

    /// Runs a task that changes nothing, and whose files are those of a result.
    public <T> T read(Appetite appetite, Attempt<T> task) {
        return onWarehouse(appetite, (process, taskId) -> task.run(process, taskId, resultsKey(taskId)));
    }

    private WriteKey resultsKey(String taskId) {
        return environment.catalog().keys().forResults(accountId(), StoreKeys.results(taskId));
    }

    private long accountId() {
        return invocation.session().user().accountId();
    }

    private QueryResult inServices(Function<String, QueryResult> task) {
        invocation.trace().beginTask(false);
        String taskId = nextTaskId();
        return invocation.cancellation().during(() -> environment.kernel().cancel(taskId), () -> task.apply(taskId));
    }

    /// Makes new partitions, then has `publish` commit them. Files that will never be published are deleted.
    ///
    /// @param tableId null for a table that `publish` creates
    public <T, R> R write(@Nullable Long tableId, Appetite appetite, Attempt<T> task, Function<T, R> publish) {
        return write(StoreKeys::partitions, Collections.singletonList(tableId), appetite, onOne(task), publish);
    }

    <T, R> R writeMany(List<Long> tableIds, Appetite appetite, AttemptOnMany<T> task, Function<T, R> publish) {
        return write(StoreKeys::partitions, tableIds, appetite, task, publish);
    }

    /// The same for a stage's files.
    public <T, R> R unload(long stageId, Appetite appetite, Attempt<T> task, Function<T, R> publish) {
        return write(StoreKeys::stagedFiles, List.of(stageId), appetite, onOne(task), publish);
    }

    private static <T> AttemptOnMany<T> onOne(Attempt<T> task) {
        return (process, taskId, keys) -> task.run(process, taskId, keys.getFirst());
    }

    /// @param keyPrefix starts the files' names, given the task's id
    private <T, R> R write(
            Function<String, String> keyPrefix,
            List<? extends @Nullable Long> ownerIds,
            Appetite appetite,
            AttemptOnMany<T> task,
            Function<T, R> publish) {
        List<String> unpublished = new ArrayList<>();
        try {
            T written = onWarehouse(appetite, (process, taskId) -> {
                String prefix = keyPrefix.apply(taskId);
                List<WriteKey> keys = environment.catalog().writesInFlight().begin(prefix, accountId(), ownerIds);
                unpublished.add(prefix);
                return task.run(process, taskId, keys);
            });
            publishing.add(unpublished.getLast());
            R published = publish.apply(written);
            if (!publishing.contains(unpublished.getLast())) {
                unpublished.removeLast();
            }
            return published;
        } finally {
            publishing.removeAll(unpublished);
            unpublished.forEach(prefix -> discard(environment, prefix));
        }
    }

    /// To be called in the catalog transaction that takes in the files of the writes being published.
    void accept() {
        publishing.forEach(environment.catalog().writesInFlight()::accept);
    }

    /// To be called once that transaction has committed, and no sooner: it may be run again.
    void accepted() {
        publishing.clear();
    }

    private <T> T onWarehouse(Appetite appetite, BiFunction<TaskRunner, String, T> task) {
        CatalogObject warehouse = warehouse().orElseThrow(Errors::noWarehouse);
        invocation.trace().beginTask(true);
        var settings = (Definition.Warehouse) warehouse.definition();
        long queueTimeout = LongStream.of(
                        invocation.settings().number(SessionParameter.STATEMENT_QUEUED_TIMEOUT_IN_SECONDS),
                        Objects.requireNonNullElse(settings.queuedTimeoutSeconds(), 0L))
                .filter(seconds -> seconds > 0)
                .min()
                .orElse(0);
        Trace trace = invocation.trace();
        trace.expectToScan(reads.hasConcealed() ? 0 : reads.footprint().partitionsToScan());
        var request = new Request(appetite, invocation.initiator(), trace.hasReachedCluster(), false);
        Cancellation cancellation = invocation.cancellation();
        Supplier<T> run = () -> environment
                .warehouses()
                .run(warehouse.id(), request, cancellation, queueTimeout, trace, process -> {
                    String taskId = nextTaskId();
                    return cancellation.during(
                            () -> process.cancel(taskId),
                            () -> process.metering(taskId, trace::use, () -> task.apply(process, taskId)));
                });
        return withinLimitOf(warehouse, run);
    }

    /// A warehouse's timeout is for the whole statement, however many tasks and waits that has.
    private <T> T withinLimitOf(@Nullable CatalogObject warehouse, Supplier<T> step) {
        Long seconds =
                warehouse == null ? null : ((Definition.Warehouse) warehouse.definition()).statementTimeoutSeconds();
        return seconds == null ? step.get() : invocation.cancellation().within(seconds, invocation.startNanos(), step);
    }

    /// The fragments that the session's warehouse would cut a plan into.
    Optional<Forecast> forecast(Plan plan, boolean writes) {
        return environment
                .warehouses()
                .clusterPrices()
                .flatMap(prices -> warehouse()
                        .map(warehouse -> new Forecast(
                                plan, writes, ((Definition.Warehouse) warehouse.definition()).nodes(), prices)));
    }

    /// Counts a wait for a lock against the statement, and towards the load of the warehouse that it would run on.
    void whileBlocked(Runnable wait) {
        long start = environment.clock().millis();
        invocation.trace().beginWait(Event.Figure.TRANSACTION_BLOCKED_TIME);
        try {
            withinLimitOf(warehouse().orElse(null), () -> {
                wait.run();
                return true;
            });
        } finally {
            long end = Math.max(start, environment.clock().millis());
            invocation.trace().waited(Event.Figure.TRANSACTION_BLOCKED_TIME, end - start);
            warehouse()
                    .map(used -> new WarehouseUse.Subject(used.parentId(), used.id(), used.name()))
                    .ifPresent(used -> environment
                            .catalog()
                            .warehouseUse()
                            .add(used, WarehouseUse.Measure.BLOCKED, 1, start, end));
        }
    }

    private Optional<CatalogObject> warehouse() {
        return Optional.ofNullable(invocation.session().state().warehouse())
                .flatMap(name -> names.lookUp(ObjectKind.WAREHOUSE, List.of(name)))
                .filter(found -> names.access().has(found, Privilege.USAGE))
                .map(Located::object);
    }

    private String nextTaskId() {
        return invocation.identity().queryId() + "." + ++attempts;
    }

    /// Deletes the files of a write, unless it has committed.
    public static void discard(Environment environment, String keyPrefix) {
        try {
            // A commit that reported a failure may have been synced all the same.
            if (!environment.catalog().writesInFlight().abandon(keyPrefix)) {
                return;
            }
            for (StoredObject file : environment.store().list(keyPrefix)) {
                environment.store().delete(file.key());
            }
        } catch (RuntimeException failure) {
            LOG.warn("Files under {} are stranded", keyPrefix, failure);
        }
    }
}
