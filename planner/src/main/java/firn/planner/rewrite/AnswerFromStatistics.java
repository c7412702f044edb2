package firn.planner.rewrite;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.prune.Sieve;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.value.ValueOrder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Takes COUNT, MIN, MAX and exact SUM from the statistics of the partitions whose rows all pass a scan's predicates,
/// and reads only the others.
record AnswerFromStatistics(Settings settings, FreshColumns columns) {
    static Plan apply(Plan plan, Settings settings) {
        var rewrite = new AnswerFromStatistics(settings, new FreshColumns(plan));
        return Plans.transform(
                plan,
                node -> node instanceof Plan.Aggregate aggregate
                                && aggregate.keys().isEmpty()
                                && aggregate.groupingSets().isEmpty()
                        ? ScanBelow.of(aggregate.input())
                                .map(below -> rewrite.answer(aggregate, below))
                                .orElse(node)
                        : node);
    }

    private Plan answer(Plan.Aggregate aggregate, ScanBelow below) {
        var sieve = new Sieve(below.scan(), settings);
        List<Plan.Measure> measures = aggregate.measures();
        List<Value> totals = Lists.map(measures, measure -> isCount(measure) ? Value.of(0) : Value.NULL);
        List<Partition> unanswered = new ArrayList<>();
        for (Partition partition : below.scan().partitions()) {
            List<Optional<Value>> parts = Lists.map(measures, measure -> part(measure.reduction(), below, partition));
            if (parts.contains(Optional.empty()) || !sieve.passesAll(partition)) {
                unanswered.add(partition);
                continue;
            }
            for (int index = 0; index < totals.size(); index++) {
                totals.set(
                        index,
                        merge(
                                measures.get(index),
                                totals.get(index),
                                parts.get(index).orElseThrow()));
            }
        }
        if (unanswered.size() == below.scan().partitions().size()
                || IntStream.range(0, totals.size())
                        .anyMatch(index -> overflows(
                                totals.get(index), measures.get(index).column().type()))) {
            return aggregate;
        }
        List<Expression> known = new ArrayList<>();
        measures.forEach(measure -> known.add(new Literal(measure.column().type(), totals.get(known.size()))));
        if (unanswered.isEmpty()) {
            return new Plan.Values(aggregate.output(), List.of(known));
        }
        List<Plan.Measure> rest = new ArrayList<>();
        List<Plan.Assignment> whole = new ArrayList<>();
        for (Plan.Measure measure : measures) {
            Column partial = columns.next(measure.column().type());
            whole.add(new Plan.Assignment(measure.column(), combine(measure, partial.ref(), known.get(rest.size()))));
            rest.add(new Plan.Measure(partial, measure.reduction()));
        }
        return new Plan.Project(
                new Plan.Aggregate(below.over(below.scan().of(unanswered)), List.of(), List.of(), rest), whole);
    }

    /// One partition's own answer, if its statistics have it.
    private static Optional<Value> part(Reduction reduction, ScanBelow below, Partition partition) {
        if (reduction.distinct() || reduction.arguments().size() != 1) {
            return Optional.empty();
        }
        Expression argument = reduction.arguments().getFirst();
        Optional<ColumnStatistics> known = argument instanceof Literal literal
                ? Optional.of(ColumnStatistics.ofConstant(literal.value(), partition.rowCount()))
                : below.field(argument).map(field -> partition.statistics(field.fieldId(), field.backfill()));
        return known.flatMap(statistics -> {
            long count = partition.rowCount() - statistics.nullCount();
            Optional<Value> found = switch (reduction.reducer()) {
                case COUNT -> Optional.of(Value.of(count));
                case SUM ->
                    count == 0
                            ? Optional.of(Value.NULL)
                            : Optional.ofNullable(statistics.sum()).map(Value.Decimal::new);
                case MIN, MAX ->
                    count == 0
                            ? Optional.of(Value.NULL)
                            : Optional.ofNullable(
                                            reduction.reducer() == Reducer.MIN ? statistics.min() : statistics.max())
                                    .filter(bound -> statistics.nanCount() == 0 && ColumnStatistics.isExact(bound));
                default -> Optional.empty();
            };
            return found;
        });
    }

    private static Value merge(Plan.Measure measure, Value total, Value part) {
        if (total instanceof Value.Null || part instanceof Value.Null) {
            return total instanceof Value.Null ? part : total;
        }
        return switch (measure.reduction().reducer()) {
            case MIN -> ValueOrder.compare(total, part) <= 0 ? total : part;
            case MAX -> ValueOrder.compare(total, part) >= 0 ? total : part;
            default -> new Value.Decimal(((Value.Decimal) total).value().add(((Value.Decimal) part).value()));
        };
    }

    private static Expression combine(Plan.Measure measure, Expression partial, Expression known) {
        DataType type = partial.type();
        return known.equals(Terms.nullOf(type))
                ? partial
                : switch (measure.reduction().reducer()) {
                    case MIN -> Terms.operation(Primitive.LEAST, type, partial, known);
                    case MAX -> Terms.operation(Primitive.GREATEST, type, partial, known);
                    default ->
                        Terms.operation(
                                Primitive.ADD,
                                type,
                                Terms.operation(Primitive.COALESCE, type, partial, Terms.zero(type)),
                                known);
                };
    }

    /// The kernel then raises the error, or finds that the other partitions make up for it.
    private static boolean overflows(Value total, DataType type) {
        return total instanceof Value.Decimal(BigDecimal number)
                && number.precision() - number.scale() > type.leadingDigits();
    }

    private static boolean isCount(Plan.Measure measure) {
        return measure.reduction().reducer() == Reducer.COUNT;
    }
}
