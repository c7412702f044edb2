package firn.planner.rewrite;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Where each row of a table is outer-joined to many of another only to count or sum them, aggregates those by their
/// key first. The kernel does so for inner joins alone.
record AggregateBeforeJoin(FreshColumns columns) {
    private static final int MIN_ROWS_PER_KEY = 4;
    private static final Set<Reducer> DIVISIBLE = Set.of(Reducer.COUNT, Reducer.SUM, Reducer.MIN, Reducer.MAX);

    static Plan apply(Plan plan) {
        if (!Plans.anyNode(plan, node -> node instanceof Plan.Join join && join.kind() == Plan.JoinKind.LEFT)) {
            return plan;
        }
        var rewrite = new AggregateBeforeJoin(new FreshColumns(plan));
        return Plans.transform(
                plan,
                node -> node instanceof Plan.Aggregate aggregate && aggregate.input() instanceof Plan.Join join
                        ? key(aggregate, join)
                                .map(key -> rewrite.split(aggregate, join, key))
                                .orElse(node)
                        : node);
    }

    /// The right side's, if the rewrite is right and pays. A filter on the left would leave most groups unused.
    private static Optional<Column> key(Plan.Aggregate aggregate, Plan.Join join) {
        if (join.kind() != Plan.JoinKind.LEFT
                || join.lateral()
                || !aggregate.groupingSets().isEmpty()
                || !(join.left() instanceof Plan.Scan left && left.predicates().isEmpty())
                || !(join.right() instanceof Plan.Scan right)
                || join.conjuncts().size() != 1
                || !aggregate.keys().stream()
                        .allMatch(key -> field(left, key.expression()).isPresent())
                || !aggregate.measures().stream().allMatch(measure -> isDivisible(measure.reduction(), right))) {
            return Optional.empty();
        }
        List<Expression> sides = Expressions.equated(join.conjuncts().getFirst());
        if (sides.stream().noneMatch(side -> field(left, side).isPresent())) {
            return Optional.empty();
        }
        return sides.stream()
                .flatMap(side -> field(right, side).stream())
                .filter(field -> keyCount(right, field) * MIN_ROWS_PER_KEY
                        <= Math.min((double) right.rowCount(), 2.0 * MIN_ROWS_PER_KEY * left.rowCount()))
                .map(Plan.Field::column)
                .findFirst();
    }

    /// A sum of floats depends on its order, and one of the widest numbers could overflow in a group that nothing
    /// joins.
    private static boolean isDivisible(Reduction reduction, Plan.Scan right) {
        return DIVISIBLE.contains(reduction.reducer())
                && !reduction.distinct()
                && reduction.arguments().size() == 1
                && field(right, reduction.arguments().getFirst())
                        .filter(field -> reduction.reducer() != Reducer.SUM
                                || right.partitions().stream()
                                        .allMatch(partition -> partition
                                                        .statistics(field.fieldId(), field.backfill())
                                                        .sum()
                                                != null))
                        .isPresent();
    }

    /// At most; infinite unless they are whole numbers with known bounds.
    private static double keyCount(Plan.Scan scan, Plan.Field field) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        for (Partition partition : scan.partitions()) {
            ColumnStatistics known = partition.statistics(field.fieldId(), field.backfill());
            if (field.column().type().scale() > 0
                    || !(known.min() instanceof Value.Decimal min && known.max() instanceof Value.Decimal max)) {
                return Double.POSITIVE_INFINITY;
            }
            least = Math.min(least, min.value().doubleValue());
            greatest = Math.max(greatest, max.value().doubleValue());
        }
        return Math.abs(greatest - least) + 1;
    }

    private static Optional<Plan.Field> field(Plan.Scan scan, Expression value) {
        return scan.fields().stream()
                .filter(field -> field.column().ref().equals(value))
                .findFirst();
    }

    private Plan split(Plan.Aggregate aggregate, Plan.Join join, Column key) {
        Column grouped = columns.next(key.type());
        List<Plan.Measure> parts = new ArrayList<>();
        List<Plan.Measure> totals = new ArrayList<>();
        List<Plan.Assignment> output = Lists.map(aggregate.keys(), own -> Plan.Assignment.keep(own.column()));
        for (Plan.Measure measure : aggregate.measures()) {
            DataType type = measure.column().type();
            boolean counts = measure.reduction().reducer() == Reducer.COUNT;
            Column part = columns.next(type);
            Column total = columns.next(type);
            parts.add(new Plan.Measure(part, measure.reduction()));
            totals.add(new Plan.Measure(
                    total,
                    Reduction.of(counts ? Reducer.SUM : measure.reduction().reducer(), part.ref())));
            output.add(new Plan.Assignment(
                    measure.column(),
                    counts ? Terms.operation(Primitive.COALESCE, type, total.ref(), Terms.zero(type)) : total.ref()));
        }
        Plan right =
                new Plan.Aggregate(join.right(), List.of(new Plan.Assignment(grouped, key.ref())), List.of(), parts);
        Expression condition = Expressions.mapOperands(
                join.conjuncts().getFirst(), side -> side.equals(key.ref()) ? grouped.ref() : side);
        Plan joined = new Plan.Join(Plan.JoinKind.LEFT, join.left(), right, List.of(condition), false);
        return new Plan.Project(new Plan.Aggregate(joined, aggregate.keys(), List.of(), totals), output);
    }
}
