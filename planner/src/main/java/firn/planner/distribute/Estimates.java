package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.table.ByteRange;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Guesses how many rows pass, from what every partition records: its rows, bounds, NULLs and bytes for each column.
final class Estimates {
    static final double MAX_ROWS = 1e18;

    private static final double UNKNOWN_DISTINCT = 1000;
    private static final double UNKNOWN_SELECTIVITY = 0.25;

    /// A text that takes more bits than this in its files has no dictionary there.
    private static final int MAX_DICTIONARY_BITS = 12;

    /// @param least NaN if its values have no place on a line; likewise `greatest`
    /// @param groups how many of its values an aggregate is taken to meet
    private record Facts(
            double distinct, double groups, double tableRows, double nullShare, double least, double greatest) {}

    private final Map<Column, Facts> facts = new HashMap<>();

    void learn(Plan plan) {
        Plans.forEachNode(plan, node -> {
            switch (node) {
                case Plan.Scan scan -> scan.fields().forEach(field -> facts.put(field.column(), facts(scan, field)));
                case Plan.Project project -> project.assignments().forEach(this::define);
                case Plan.Aggregate aggregate -> learnKeys(aggregate);
                case Plan.SetOperation set ->
                    alias(set.output(), set.inputs().getFirst().output());
                case Plan.CteScan scan -> alias(scan.output(), scan.sources());
                default -> {}
            }
        });
    }

    void learnKeys(Plan.Aggregate aggregate) {
        aggregate.keys().forEach(this::define);
    }

    void alias(Column column, Column source) {
        define(new Plan.Assignment(column, source.ref()));
    }

    double distinct(Expression value) {
        return facts(value).map(Facts::distinct).orElse(value instanceof Expression.Literal ? 1 : UNKNOWN_DISTINCT);
    }

    double groups(Plan.Aggregate aggregate, double inputRows) {
        double groups = 1;
        for (Plan.Assignment key : aggregate.keys()) {
            groups = Math.min(
                    inputRows,
                    groups * facts(key.expression()).map(Facts::groups).orElseGet(() -> distinct(key.expression())));
        }
        return groups;
    }

    /// Equalities between two tables are taken to be the parts of one key, of which the smaller has each value once.
    double joinSelectivity(List<Expression> conjuncts) {
        double keyed = 1;
        double smallerTable = 1;
        double rest = 1;
        for (Expression conjunct : conjuncts) {
            if (conjunct instanceof Expression.Operation(Primitive test, List<Expression> sides, var _)
                    && test == Primitive.EQUAL) {
                double rows = sides.stream()
                        .mapToDouble(side -> facts(side).map(Facts::tableRows).orElse(MAX_ROWS))
                        .min()
                        .orElseThrow();
                smallerTable = Math.max(smallerTable, rows);
                keyed *= selectivity(conjunct);
            } else {
                rest *= selectivity(conjunct);
            }
        }
        return Math.max(keyed, 1 / smallerTable) * Math.max(rest, 1 / MAX_ROWS);
    }

    /// Two bounds on one column leave what lies between them.
    double selectivity(List<Expression> conjuncts) {
        Map<Expression, Double> bounded = new HashMap<>();
        double share = 1;
        for (Expression conjunct : conjuncts) {
            if (conjunct instanceof Expression.Operation test
                    && boundedShare(test).isPresent()) {
                Expression column =
                        test.arguments().get(test.arguments().getFirst() instanceof Expression.Literal ? 1 : 0);
                bounded.merge(column, boundedShare(test).getAsDouble(), (one, other) -> one + other - 1);
            } else {
                share *= selectivity(conjunct);
            }
        }
        for (var column : bounded.entrySet()) {
            share *= Math.max(column.getValue(), 1 / distinct(column.getKey()));
        }
        return share;
    }

    private double selectivity(Expression test) {
        if (test instanceof Expression.InList in) {
            return Math.min(1, in.candidates().size() / distinct(in.operand()));
        }
        if (!(test instanceof Expression.Operation operation)) {
            return UNKNOWN_SELECTIVITY;
        }
        List<Expression> operands = operation.arguments();
        return switch (operation.primitive()) {
            case AND -> selectivity(operands);
            case OR ->
                Math.min(1, operands.stream().mapToDouble(this::selectivity).sum());
            case NOT -> Math.max(1 - selectivity(operands.getFirst()), 0.01);
            case EQUAL, NOT_DISTINCT -> 1 / Math.max(distinct(operands.getFirst()), distinct(operands.getLast()));
            case NOT_EQUAL -> 0.9;
            case IS_NULL -> facts(operands.getFirst()).map(Facts::nullShare).orElse(UNKNOWN_SELECTIVITY);
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->

                // Hope costs little here: an exchange that turns out large is planned around.
                boundedShare(operation)
                        .orElse(operands.stream().anyMatch(Expression.Literal.class::isInstance) ? 0.1 : 0.5);
            default -> UNKNOWN_SELECTIVITY;
        };
    }

    private OptionalDouble boundedShare(Expression.Operation test) {
        if (test.primitive().mirrored() == test.primitive()) {
            return OptionalDouble.empty();
        }
        boolean isSwapped = test.arguments().getFirst() instanceof Expression.Literal;
        List<Expression> sides = isSwapped ? test.arguments().reversed() : test.arguments();
        Primitive comparison = isSwapped ? test.primitive().mirrored() : test.primitive();
        double below = sides.getLast() instanceof Expression.Literal bound
                ? facts(sides.getFirst())
                        .map(known -> (place(bound.value()) - known.least()) / (known.greatest() - known.least()))
                        .orElse(Double.NaN)
                : Double.NaN;
        boolean isUpper = comparison == Primitive.LESS || comparison == Primitive.LESS_OR_EQUAL;
        return Double.isFinite(below)
                ? OptionalDouble.of(Math.clamp(isUpper ? below : 1 - below, 0, 1))
                : OptionalDouble.empty();
    }

    private void alias(List<Column> columns, List<Column> sources) {
        for (int index = 0; index < columns.size(); index++) {
            alias(columns.get(index), sources.get(index));
        }
    }

    private void define(Plan.Assignment assignment) {
        facts(assignment.expression()).ifPresent(known -> facts.put(assignment.column(), known));
    }

    /// A function of one column has no more values than that. One that is grouped by has far fewer, as a rule.
    private Optional<Facts> facts(Expression value) {
        if (value instanceof Expression.ColumnRef(Column column)) {
            return Optional.ofNullable(facts.get(column));
        }
        Set<Column> read = Expressions.hasSubquery(value) ? Set.of() : Expressions.freeColumns(value);
        return read.size() != 1
                ? Optional.empty()
                : facts(read.iterator().next().ref())
                        .map(known -> new Facts(
                                known.distinct(),
                                value instanceof Expression.Cast ? known.groups() : Math.sqrt(known.groups()),
                                known.tableRows(),
                                known.nullShare(),
                                Double.NaN,
                                Double.NaN));
    }

    private static Facts facts(Plan.Scan scan, Plan.Field field) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        double nulls = 0;
        double bytes = 0;
        for (Partition partition : scan.partitions()) {
            ColumnStatistics known = partition.statistics(field.fieldId(), field.backfill());
            if (known.nullCount() < partition.rowCount()) {
                least = Math.min(least, place(known.min()));
                greatest = Math.max(greatest, place(known.max()));
            }
            nulls += known.nullCount();
            for (ByteRange range : partition
                    .column(field.fieldId())
                    .map(PartitionColumn::ranges)
                    .orElse(List.of())) {
                bytes += range.length();
            }
        }
        double rows = Math.max(1, scan.rowCount());
        DataType type = field.column().type();
        double bits = Byte.SIZE * bytes / rows;
        double distinct = (type.is(TypeKind.NUMBER) || type.is(TypeKind.DATE)) && least <= greatest
                ? (greatest - least) * Math.pow(10, type.scale()) + 1
                : bits < MAX_DICTIONARY_BITS ? Math.pow(2, bits) : rows;
        distinct = Math.clamp(distinct, 1, rows);
        return new Facts(distinct, distinct, rows, nulls / rows, least, greatest);
    }

    private static double place(@Nullable Value value) {
        return switch (value) {
            case Value.Decimal(BigDecimal number) -> number.doubleValue();
            case Value.Real(double real) -> real;
            case Value.Date(long day) -> (double) day;
            case Value.Timestamp timestamp -> (double) timestamp.epochSecond();
            case null, default -> Double.NaN;
        };
    }
}
