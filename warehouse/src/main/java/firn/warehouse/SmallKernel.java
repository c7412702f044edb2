package firn.warehouse;

import firn.kernel.Cancellation;
import firn.kernel.Kernel;
import firn.kernel.KernelSession;
import firn.kernel.PlanSources;
import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.StagedTable;
import firn.planner.ConstantEvaluator;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.CounterSource;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import firn.storage.ObjectStore;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Task;
import firn.warehouse.result.ResultWriter;
import firn.warehouse.result.Results;
import firn.warehouse.write.NewObjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The kernel inside the services, with little memory, little time and no files. It starts at its first use, which
/// like every other must be on a `DeepStack` thread.
public final class SmallKernel implements ConstantEvaluator, AutoCloseable {
    private static final long MEMORY_BYTES = 256L << 20;
    private static final Duration CONSTANT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(60);

    private final RunningTasks tasks = new RunningTasks();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("small-kernel-timer").daemon().factory());
    private @Nullable Kernel kernel;

    public SmallKernel() {
        timer.setRemoveOnCancelPolicy(true);
    }

    @Override
    public List<Value> evaluate(List<Expression> constants, Settings settings) {
        if (constants.isEmpty()) {
            return List.of();
        }
        List<Column> output = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        for (Expression constant : constants) {
            output.add(new Column(output.size(), constant.type()));
            columns.add(ResultColumn.of("", constant.type()));
        }
        QueryPlan plan = new QueryPlan(new Plan.Values(output, List.of(constants)), columns, settings);
        QueryResult result = inSession(
                kernel(),
                new Cancellation(),
                CONSTANT_TIMEOUT,
                session -> ResultWriter.run(session, emit(plan, Map.of()), columns, Variant::text, null));
        return Results.rows(result.inline().open()).getFirst();
    }

    /// Runs a plan that needs no warehouse, to an inline result.
    public QueryResult run(String taskId, QueryPlan plan, CounterSource counters) {
        return run(taskId, counters, session -> run(session, plan, Map.of(), null));
    }

    /// Runs a query that reads nothing but its inputs, as a warehouse would.
    public QueryResult run(String taskId, Task.Query query, ObjectStore store, CounterSource counters) {
        var objects = new NewObjects(store, query.key());
        try {
            return run(
                    taskId,
                    counters,
                    session -> run(
                            session,
                            query.plan(),
                            PlanRunner.stage(session, query.inputs(), store),
                            objects::putChunk));
        } catch (RuntimeException failure) {
            objects.discard(failure);
            throw failure;
        }
    }

    private QueryResult run(String taskId, CounterSource counters, Function<KernelSession, QueryResult> work) {
        return tasks.run(taskId, cancellation -> {
            Kernel current = kernel();
            return current.drawingFrom(
                    counters, cancellation, () -> inSession(current, cancellation, QUERY_TIMEOUT, work));
        });
    }

    /// Makes the task fail with `CANCELED`, also if it has not begun yet.
    public void cancel(String taskId) {
        tasks.cancel(taskId);
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        if (kernel != null) {
            kernel.close();
        }
    }

    private static QueryResult run(
            KernelSession session,
            QueryPlan plan,
            Map<String, StagedTable> inputs,
            ResultWriter.@Nullable ChunkStore chunks) {
        return ResultWriter.run(
                session, emit(plan, inputs), plan.columns(), ResultWriter.display(plan.settings()), chunks);
    }

    private static EmittedQuery emit(QueryPlan plan, Map<String, StagedTable> inputs) {
        return Emitter.emit(plan.root(), plan.settings(), PlanSources.of(inputs));
    }

    private QueryResult inSession(
            Kernel current, Cancellation cancellation, Duration limit, Function<KernelSession, QueryResult> work) {
        Future<?> timeout = timer.schedule(
                () -> cancellation.cancel(SqlException.timedOut(limit.toSeconds())),
                limit.toMillis(),
                TimeUnit.MILLISECONDS);
        try (KernelSession session = current.openSession(cancellation)) {
            return work.apply(session);
        } finally {
            timeout.cancel(false);
        }
    }

    private synchronized Kernel kernel() {
        if (kernel != null && kernel.isBroken()) {
            kernel.close();
            kernel = null;
        }
        if (kernel == null) {
            kernel = Kernel.withoutFiles(MEMORY_BYTES);
        }
        return kernel;
    }
}
