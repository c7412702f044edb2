package firn.planner.plan;

import firn.sql.Lists;
import firn.sql.parser.Spelling;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A plan as EXPLAIN shows it: its operators from the root down, with columns under their tables' names.
public final class Explanation {
    /// A computed column is shown as its expression, which could otherwise double at each level.
    private static final int MAX_EXPRESSION_LENGTH = 500;

    private static final Map<Primitive, String> INFIX = Map.of(
            Primitive.AND,
            "AND",
            Primitive.OR,
            "OR",
            Primitive.EQUAL,
            "=",
            Primitive.NOT_EQUAL,
            "<>",
            Primitive.LESS,
            "<",
            Primitive.LESS_OR_EQUAL,
            "<=",
            Primitive.GREATER,
            ">",
            Primitive.GREATER_OR_EQUAL,
            ">=");

    private final Map<String, Boundary> boundaries;
    private final BiFunction<String, Integer, String> fieldNames;
    private final Map<Column, String> names = new HashMap<>();

    /// One operator.
    ///
    /// @param object the table that it reads or writes
    /// @param scan present for a scan
    public record Operator(
            String operation,
            @Nullable String object,
            List<String> expressions,
            Plan.@Nullable Scan scan,
            List<Operator> inputs) {}

    /// Where one fragment reads another's rows.
    ///
    /// @param source null if it is shown under another reader
    public record Boundary(
            String operation,
            String description,
            List<Expression> keys,
            List<Column> columns,
            @Nullable Plan source) {}

    private Explanation(Map<String, Boundary> boundaries, BiFunction<String, Integer, String> fieldNames) {
        this.boundaries = boundaries;
        this.fieldNames = fieldNames;
    }

    /// The plan under an operator that takes its result.
    ///
    /// @param boundaries by the names of the inputs that stand for them
    /// @param fieldNames gives a column's name from its table's name and its field id
    public static Operator of(
            String operation,
            @Nullable String object,
            Plan plan,
            Map<String, Boundary> boundaries,
            BiFunction<String, Integer, String> fieldNames) {
        var explanation = new Explanation(boundaries, fieldNames);
        List<Operator> inputs = explanation.operators(plan);
        return new Operator(operation, object, Lists.map(plan.output(), explanation::name), null, inputs);
    }

    /// A projection shows only in the expressions of the operators above it.
    private List<Operator> operators(Plan plan) {
        if (plan instanceof Plan.Barrier barrier) {
            return List.of(new Operator("SecureView", barrier.name(), List.of(), null, List.of()));
        }
        if (plan instanceof Plan.Input input && boundaries.containsKey(input.name())) {
            Boundary boundary = boundaries.get(input.name());
            List<Operator> source = boundary.source() == null ? List.of() : operators(boundary.source());
            var _ = alias(input.output(), boundary.columns());
            List<String> shown = new ArrayList<>(List.of(boundary.description()));
            if (!boundary.keys().isEmpty()) {
                shown.add("keys: " + Lists.map(boundary.keys(), this::text));
            }
            return List.of(new Operator(boundary.operation(), null, shown, null, source));
        }
        List<Operator> inputs = new ArrayList<>();
        Plans.inputs(plan).forEach(input -> inputs.addAll(operators(input)));
        for (Expression expression : Plans.expressions(plan)) {
            Expressions.mapSubqueries(expression, subquery -> {
                inputs.add(new Operator("Subquery", null, List.of(), null, operators(subquery)));
                return subquery;
            });
        }
        if (plan instanceof Plan.Project project) {
            project.assignments().forEach(this::define);
            return inputs;
        }
        List<String> expressions = expressions(plan);
        Plan.Scan scan = plan instanceof Plan.Scan table ? table : null;
        return List.of(new Operator(operation(plan), scan == null ? null : scan.table(), expressions, scan, inputs));
    }

    private static String operation(Plan plan) {
        return switch (plan) {
            case Plan.Scan _ -> "TableScan";
            case Plan.Input _ -> "ResultScan";
            case Plan.FileScan _ -> "ExternalScan";
            case Plan.Values _ -> "ValuesClause";
            case Plan.Generate _ -> "Generator";
            case Plan.Window _ -> "WindowFunction";
            case Plan.With _ -> "WithClause";
            case Plan.CteScan _ -> "WithReference";
            case Plan.SetOperation set -> camelCase(set.operator());
            case Plan.Join join
            when join.kind() == Plan.JoinKind.INNER -> join.conjuncts().isEmpty() ? "CartesianJoin" : "InnerJoin";
            case Plan.Join join -> camelCase(join.kind()) + "OuterJoin";
            default -> plan.getClass().getSimpleName();
        };
    }

    /// Also names the columns that the operator defines.
    private List<String> expressions(Plan plan) {
        return switch (plan) {
            case Plan.Scan scan -> {
                List<String> shown = new ArrayList<>();
                for (Plan.Field field : scan.fields()) {
                    Plan.Field.Path path = field.path();
                    shown.add(
                            path == null
                                    ? fieldNames.apply(scan.table(), field.fieldId())
                                    : fieldNames.apply(scan.table(), path.fieldId()) + ":" + path.spelling());
                    names.put(
                            field.column(),
                            scan.table().substring(scan.table().lastIndexOf('.') + 1) + "." + shown.getLast());
                }
                shown.addAll(labelled("filter", scan.predicates()));
                yield shown;
            }
            case Plan.FileScan scan -> {
                scan.fields()
                        .forEach(
                                field -> names.put(field.column(), field.field().spelling()));
                yield Lists.map(scan.assignments(), this::define);
            }
            case Plan.Join join -> labelled("joinKey", join.conjuncts());
            case Plan.Aggregate aggregate -> {
                List<String> measures =
                        Lists.map(aggregate.measures(), measure -> define(measure.column(), measure.reduction()));
                yield List.of("aggExprs: " + measures, "groupKeys: " + Lists.map(aggregate.keys(), this::define));
            }
            case Plan.Window window ->
                Lists.map(window.columns(), column -> define(column.column(), column.reduction()));
            case Plan.Sort sort ->
                Lists.map(
                        sort.keys(),
                        key -> text(key.expression())
                                + (key.descending() ? " DESC" : " ASC")
                                + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
            case Plan.Limit limit ->
                List.of("rowCount: " + Objects.toString(limit.count(), "ALL"), "offset: " + limit.offset());
            case Plan.Unnest unnest -> Lists.map(unnest.lists(), list -> text(list.expression()));
            case Plan.Generate generate -> List.of("rowCount: " + generate.rowCount());
            case Plan.Values values -> List.of("rowCount: " + values.rows().size());
            case Plan.SetOperation set ->
                alias(set.output(), set.inputs().getFirst().output());
            case Plan.CteScan scan -> alias(scan.output(), scan.sources());
            default -> Lists.map(Plans.expressions(plan), this::text);
        };
    }

    private List<String> labelled(String label, List<Expression> conjuncts) {
        return conjuncts.isEmpty()
                ? List.of()
                : List.of(label + ": " + String.join(" AND ", Lists.map(conjuncts, this::text)));
    }

    private List<String> alias(List<Column> columns, List<Column> sources) {
        for (int index = 0; index < columns.size(); index++) {
            names.put(columns.get(index), name(sources.get(index)));
        }
        return Lists.map(columns, this::name);
    }

    private String define(Plan.Assignment assignment) {
        names.put(assignment.column(), text(assignment.expression()));
        return name(assignment.column());
    }

    private String define(Column column, Reduction reduction) {
        names.put(column, call(reduction.reducer().name(), reduction.arguments()));
        return name(column);
    }

    private String name(Column column) {
        return names.getOrDefault(column, "#" + column.id());
    }

    private String text(Expression expression) {
        List<Expression> operands = Expressions.operands(expression);
        String text = switch (expression) {
            case Expression.ColumnRef reference -> name(reference.column());
            case Expression.Literal literal -> text(literal.value());
            case Expression.Cast cast -> "CAST(%s AS %s)".formatted(text(cast.operand()), cast.type());
            case Expression.Call call
            when operands.size() == 2 && !Character.isLetter(call.function().charAt(0)) ->
                infix(call.function(), operands);
            case Expression.Call call -> call(call.function(), operands);
            case Expression.Operation operation
            when INFIX.containsKey(operation.primitive()) -> infix(INFIX.get(operation.primitive()), operands);
            case Expression.Operation operation -> call(operation.primitive().name(), operands);
            default -> call(expression.getClass().getSimpleName(), operands);
        };
        return text.length() <= MAX_EXPRESSION_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, text.codePointCount(0, MAX_EXPRESSION_LENGTH) - 1))
                        + "…";
    }

    private String call(String name, List<Expression> operands) {
        return name + "(" + String.join(", ", Lists.map(operands, this::text)) + ")";
    }

    private String infix(String operator, List<Expression> operands) {
        return "(" + String.join(" " + operator + " ", Lists.map(operands, this::text)) + ")";
    }

    private static String text(Value value) {
        return switch (value) {
            case Value.Null _ -> "NULL";
            case Value.Bool(boolean truth) -> truth ? "TRUE" : "FALSE";
            case Value.Decimal(BigDecimal number) -> number.toPlainString();
            case Value.Real(double real) -> String.valueOf(real);
            case Value.Text(String text) -> Spelling.string(text);
            case Value.Binary(String hex) -> "X'" + hex + "'";
            case Value.Date(long day) -> "'" + LocalDate.ofEpochDay(day) + "'";
            case Value.Time(long nanos) -> "'" + LocalTime.ofNanoOfDay(nanos) + "'";
            case Value.Timestamp(long second, int nano, int _) -> "'" + Instant.ofEpochSecond(second, nano) + "'";
            default -> value.toString();
        };
    }

    private static String camelCase(Enum<?> constant) {
        return Arrays.stream(constant.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
    }
}
