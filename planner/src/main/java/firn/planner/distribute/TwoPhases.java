package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.sql.Lists;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/// Splits an aggregate into one that each task applies to its own rows, and one that combines those.
///
/// @param whole has the original's output
/// @param first the aggregate in it that reads the original's input
/// @param isPartial false if that one must see whole groups, which makes the values that were DISTINCT so
record TwoPhases(Plan whole, Plan.Aggregate first, boolean isPartial) {
    static Optional<TwoPhases> of(Plan.Aggregate aggregate, Search search) {
        Set<Column> available = new HashSet<>(aggregate.input().output());
        boolean divides = Plans.expressions(aggregate).stream().noneMatch(Expressions::hasSubquery)
                && Plans.expressions(aggregate).stream().noneMatch(Effects::drawsFromCounter)
                && aggregate.measures().stream()
                        .map(Plan.Measure::reduction)
                        .allMatch(reduction -> divides(reduction, available));
        return divides ? Optional.of(new Builder(aggregate, search).build()) : Optional.empty();
    }

    private static boolean divides(Reduction reduction, Set<Column> available) {
        if (reduction.reducer() == Reducer.GROUPING) {
            return true;
        }
        return reduction.orderBy().isEmpty()
                && reduction.arguments().stream()
                        .allMatch(value -> available.containsAll(Expressions.freeColumns(value)))
                && switch (reduction.reducer()) {
                    case COUNT, SUM, MIN, MAX, BIT_AND, BIT_OR -> true;
                    case BIT_XOR, ANY -> !reduction.distinct();
                    case MIN_BY, MAX_BY -> !Effects.varies(reduction.arguments().getLast());
                    default -> false;
                };
    }

    private static boolean countsValues(Reduction reduction) {
        return reduction.distinct() && (reduction.reducer() == Reducer.COUNT || reduction.reducer() == Reducer.SUM);
    }

    private static final class Builder {
        private final Plan.Aggregate aggregate;
        private final Search search;
        private final List<Plan.Assignment> keys = new ArrayList<>();
        private final List<Plan.Measure> parts = new ArrayList<>();
        private final Map<List<Expression>, List<Expression>> distinct = new HashMap<>();

        Builder(Plan.Aggregate aggregate, Search search) {
            this.aggregate = aggregate;
            this.search = search;
        }

        TwoPhases build() {
            List<Plan.Assignment> finalKeys =
                    Lists.map(aggregate.keys(), key -> new Plan.Assignment(key.column(), key(key.expression())));
            aggregate.measures().stream()
                    .map(Plan.Measure::reduction)
                    .filter(TwoPhases::countsValues)
                    .forEach(reduction ->
                            distinct.computeIfAbsent(reduction.arguments(), values -> Lists.map(values, this::key)));
            boolean isPartial =
                    distinct.size() != 1 || !aggregate.groupingSets().isEmpty();

            List<Plan.Measure> totals = new ArrayList<>();
            List<Plan.Assignment> output = Lists.map(finalKeys, key -> Plan.Assignment.keep(key.column()));
            for (Plan.Measure measure : aggregate.measures()) {
                DataType type = measure.column().type();
                Reduction own = measure.reduction();
                Column total = search.newColumn(type);
                totals.add(new Plan.Measure(total, total(own, type, isPartial)));
                output.add(new Plan.Assignment(
                        measure.column(),
                        own.reducer() == Reducer.COUNT
                                ? Terms.operation(Primitive.COALESCE, type, total.ref(), Terms.zero(type))
                                : total.ref()));
            }
            // Without keys a task that has no rows still gives one, whose NULL must not be taken for a value.
            List<Expression> hasRows = keys.isEmpty()
                    ? List.of(Terms.greater(
                            part(Reduction.of(Reducer.COUNT, Terms.TRUE), DataType.INTEGER), Terms.number(0)))
                    : List.of();
            var first = new Plan.Aggregate(aggregate.input(), keys, List.of(), parts);
            Plan combined = new Plan.Aggregate(
                    hasRows.isEmpty() ? first : new Plan.Filter(first, hasRows),
                    finalKeys,
                    aggregate.groupingSets(),
                    totals);
            return new TwoPhases(new Plan.Project(combined, output), first, isPartial);
        }

        private Reduction total(Reduction own, DataType type, boolean isPartial) {
            if (countsValues(own)) {
                return new Reduction(
                        own.reducer(),
                        Objects.requireNonNull(distinct.get(own.arguments())),
                        isPartial,
                        List.of(),
                        false);
            }
            return switch (own.reducer()) {
                case GROUPING -> own;
                case COUNT -> Reduction.of(Reducer.SUM, part(own, type));
                case MIN_BY, MAX_BY -> {
                    Expression key = own.arguments().getLast();
                    Reducer extreme = own.reducer() == Reducer.MIN_BY ? Reducer.MIN : Reducer.MAX;
                    yield Reduction.of(own.reducer(), part(own, type), part(Reduction.of(extreme, key), key.type()));
                }
                default -> Reduction.of(own.reducer(), part(own, type));
            };
        }

        private Expression key(Expression value) {
            keys.add(new Plan.Assignment(search.newColumn(value.type()), value));
            return keys.getLast().column().ref();
        }

        private Expression part(Reduction reduction, DataType type) {
            parts.add(new Plan.Measure(search.newColumn(type), reduction));
            return parts.getLast().column().ref();
        }
    }
}
