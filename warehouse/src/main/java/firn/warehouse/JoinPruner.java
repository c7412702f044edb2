package firn.warehouse;

import firn.kernel.emit.StagedTable;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.ResultColumn;
import firn.planner.prune.JoinFilter;
import firn.planner.prune.Sieve;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.variant.Variant;
import firn.warehouse.api.QueryResult;
import firn.warehouse.result.ResultWriter;
import firn.warehouse.result.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Reads the keys of a join's small side ahead of the query, and leaves out the partitions that cannot match them.
final class JoinPruner {
    /// Beyond so many keys, only the lowest and the highest count.
    private static final int MAX_KEYS = 10_000;

    /// The small side is read twice, which must cost little beside what may be saved.
    private static final int MIN_SIZE_RATIO = 8;

    private static final long CHEAP_ROWS = 10_000;

    private final PlanRunner runner;
    private final Map<String, StagedTable> inputs;
    private final Map<List<Column>, List<Partition>> spared = new HashMap<>();

    JoinPruner(PlanRunner runner, Map<String, StagedTable> inputs) {
        this.runner = runner;
        this.inputs = inputs;
    }

    Plan prune(Plan plan) {
        return JoinFilter.apply(plan, this::prune);
    }

    /// The partitions that were left out, by their scan's output.
    Map<List<Column>, List<Partition>> spared() {
        return spared;
    }

    private Plan.Scan prune(JoinFilter filter) {
        Plan.Scan scan = filter.probe();
        long probeRows = rowCount(scan);
        if (rowCount(filter.source()) > Math.max(probeRows / MIN_SIZE_RATIO, Math.min(probeRows, CHEAP_ROWS))
                || !Sieve.isTelling(scan, filter.probeKey())) {
            return scan;
        }
        var sieve = new Sieve(scan, List.of(condition(filter)), runner.settings());
        List<Partition> kept = new ArrayList<>();
        List<Partition> left = spared.computeIfAbsent(scan.output(), _ -> new ArrayList<>());
        scan.partitions().forEach(partition -> (sieve.mayPassAny(partition) ? kept : left).add(partition));
        return scan.of(kept);
    }

    private Expression condition(JoinFilter filter) {
        Column key = filter.sourceKey();
        Expression probe = filter.probeKey().ref();
        // An input has no filter left to shrink it, and its keys are not remembered.
        if (!(filter.source() instanceof Plan.Input) || rowCount(filter.source()) <= (long) MIN_SIZE_RATIO * MAX_KEYS) {
            List<Expression> keys = literals(new Plan.Limit(
                    new Plan.Aggregate(filter.source(), List.of(Plan.Assignment.keep(key)), List.of(), List.of()),
                    0,
                    MAX_KEYS + 1L));
            if (keys.size() <= MAX_KEYS) {
                return new Expression.InList(probe, keys);
            }
        }
        var columns = new FreshColumns(filter.source());
        List<Expression> ends = literals(new Plan.Aggregate(
                filter.source(),
                List.of(),
                List.of(),
                List.of(
                        new Plan.Measure(columns.next(key.type()), Reduction.of(Reducer.MIN, key.ref())),
                        new Plan.Measure(columns.next(key.type()), Reduction.of(Reducer.MAX, key.ref())))));
        return Terms.and(
                Terms.operation(Primitive.GREATER_OR_EQUAL, DataType.BOOLEAN, probe, ends.getFirst()),
                Terms.operation(Primitive.LESS_OR_EQUAL, DataType.BOOLEAN, probe, ends.getLast()));
    }

    private List<Expression> literals(Plan plan) {
        return runner.joinKeys().get(plan, runner.settings(), () -> read(plan));
    }

    private List<Expression> read(Plan plan) {
        DataType type = plan.output().getFirst().type();
        List<ResultColumn> columns = Lists.map(plan.output(), _ -> ResultColumn.of("", type));
        QueryResult result = runner.run(
                plan, inputs, query -> ResultWriter.run(runner.session(), query, columns, Variant::text, null));
        return Results.rows(result.inline().open()).stream()
                .flatMap(List::stream)
                .<Expression>map(value -> new Expression.Literal(type, value))
                .toList();
    }

    private long rowCount(Plan leaf) {
        return switch (leaf) {
            case Plan.Scan scan -> scan.rowCount();
            case Plan.Input input ->
                Objects.requireNonNull(inputs.get(input.name())).rowCount();
            default -> ((Plan.Values) leaf).rows().size();
        };
    }
}
