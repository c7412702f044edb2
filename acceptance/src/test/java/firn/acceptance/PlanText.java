package firn.acceptance;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Reduction;
import firn.planner.plan.SortKey;
import firn.sql.Lists;
import firn.sql.value.Value;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// A plan as indented text, one operator a line, with each subquery under the operator that holds it.
final class PlanText {
    private PlanText() {}

    static List<String> lines(Plan plan) {
        List<String> lines = new ArrayList<>(List.of(operator(plan).strip()));
        for (Expression expression : Plans.expressions(plan)) {
            Expressions.mapSubqueries(expression, subquery -> {
                lines.add("  Subquery");
                lines(subquery).forEach(line -> lines.add("    " + line));
                return subquery;
            });
        }
        Plans.inputs(plan).forEach(input -> lines(input).forEach(line -> lines.add("  " + line)));
        return lines;
    }

    private static String operator(Plan plan) {
        return switch (plan) {
            case Plan.Scan scan ->
                "Scan %s (%s) partitions %s of %d %s"
                        .formatted(
                                scan.table(),
                                list(scan.fields(), field -> column(field.column()) + " = field " + field.fieldId()),
                                scan.partitions().stream()
                                        .map(partition -> partition.location())
                                        .toList(),
                                scan.partitionsTotal(),
                                conditions("where ", scan.predicates()));
            case Plan.Input input -> "Input " + input.name();
            case Plan.Values values ->
                "Values " + list(values.rows(), row -> "(" + list(row, PlanText::expression) + ")");
            case Plan.FileScan scan -> "FileScan " + scan.input();
            case Plan.Generate generate -> "Generate " + generate.rowCount();
            case Plan.Filter filter -> conditions("Filter ", filter.conjuncts());
            case Plan.Project project -> "Project " + list(project.assignments(), PlanText::assignment);
            case Plan.Join join -> "Join " + join.kind() + conditions(" on ", join.conjuncts());
            case Plan.Aggregate aggregate ->
                "Aggregate (%s) %s"
                        .formatted(
                                list(aggregate.keys(), PlanText::assignment),
                                list(
                                        aggregate.measures(),
                                        measure -> column(measure.column()) + " = " + reduction(measure.reduction())));
            case Plan.Unnest unnest ->
                "Unnest " + String.join(", ", Lists.map(unnest.lists(), list -> expression(list.expression())));
            case Plan.Window window ->
                "Window "
                        + list(
                                window.columns(),
                                column -> column(column.column()) + " = " + reduction(column.reduction()));
            case Plan.Sort sort -> "Sort " + list(sort.keys(), PlanText::sortKey);
            case Plan.Barrier barrier -> "Barrier " + barrier.name();
            case Plan.Limit limit -> "Limit " + limit.count() + " after " + limit.offset();
            case Plan.SetOperation set -> set.operator() + " " + list(set.output(), PlanText::column);
            case Plan.With with -> "With " + with.cteId();
            case Plan.Recursion recursion -> "Recursion " + recursion.cteId();
            case Plan.CteScan scan ->
                "CteScan %d (%s) as (%s)"
                        .formatted(
                                scan.cteId(),
                                list(scan.sources(), PlanText::column),
                                list(scan.output(), PlanText::column));
        };
    }

    private static String conditions(String lead, List<Expression> conjuncts) {
        return conjuncts.isEmpty() ? "" : lead + list(conjuncts, PlanText::expression);
    }

    private static String assignment(Plan.Assignment assignment) {
        return assignment.expression().equals(assignment.column().ref())
                ? column(assignment.column())
                : column(assignment.column()) + " = " + expression(assignment.expression());
    }

    private static String reduction(Reduction reduction) {
        return reduction.reducer() + "(" + list(reduction.arguments(), PlanText::expression) + ")";
    }

    private static String sortKey(SortKey key) {
        return expression(key.expression())
                + (key.descending() ? " desc" : "")
                + (key.nullsFirst() ? " nulls first" : "");
    }

    private static String column(Column column) {
        return "#" + column.id();
    }

    private static String expression(Expression expression) {
        String operands = "(" + list(Expressions.operands(expression), PlanText::expression) + ")";
        return switch (expression) {
            case Expression.Literal literal -> value(literal.value());
            case Expression.ColumnRef reference -> column(reference.column());
            case Expression.Call call -> call.function() + operands + ":" + call.type();
            case Expression.Cast cast -> "CAST" + operands + ":" + cast.type();
            case Expression.Operation operation -> operation.primitive() + operands;
            default -> expression.getClass().getSimpleName() + operands;
        };
    }

    private static String value(Value value) {
        return switch (value) {
            case Value.Null _ -> "NULL";
            case Value.Bool(boolean truth) -> Boolean.toString(truth);
            case Value.Decimal decimal -> decimal.value().toPlainString();
            case Value.Text(String text) -> "'" + text + "'";
            case Value.Date(long day) -> LocalDate.ofEpochDay(day).toString();
            default -> value.toString();
        };
    }

    private static <T> String list(List<T> items, Function<T, String> spelling) {
        return String.join(", ", Lists.map(items, spelling));
    }
}
