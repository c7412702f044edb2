package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// A scan whose rows reach an operator through nothing but projections.
///
/// @param input the operator's
/// @param fields those of its columns that the scan gives unchanged
record ScanBelow(Plan input, Plan.Scan scan, Map<Column, Plan.Field> fields) {
    static Optional<ScanBelow> of(Plan input) {
        Map<Column, Plan.Field> fields = new HashMap<>();
        return switch (input) {
            case Plan.Scan scan -> {
                scan.fields().forEach(field -> fields.put(field.column(), field));
                yield Optional.of(new ScanBelow(input, scan, fields));
            }
            case Plan.Project project ->
                of(project.input()).map(below -> {
                    project.assignments()
                            .forEach(assignment -> below.origin(assignment.expression())
                                    .ifPresent(field -> fields.put(assignment.column(), field)));
                    return new ScanBelow(input, below.scan(), fields);
                });
            default -> Optional.empty();
        };
    }

    /// Only if the projections compute each row from that row alone, so that others can be left out below them.
    static Optional<ScanBelow> rowByRow(Plan input) {
        return of(input).filter(_ -> isRowByRow(input));
    }

    private static boolean isRowByRow(Plan plan) {
        return !(plan instanceof Plan.Project project)
                || (Plans.expressions(project).stream()
                                .noneMatch(value -> Effects.varies(value) || Expressions.hasSubquery(value))
                        && isRowByRow(project.input()));
    }

    /// The same input, over these rows in the scan's place.
    Plan over(Plan rows) {
        return replace(input, rows);
    }

    private static Plan replace(Plan plan, Plan rows) {
        return plan instanceof Plan.Scan ? rows : Plans.mapInputs(plan, below -> replace(below, rows));
    }

    /// Only a plain column of the table.
    Optional<Plan.Field> field(Expression value) {
        return origin(value).filter(field -> field.path() == null);
    }

    /// The column or shredded path that the test equates with another column of its type.
    Optional<Plan.Field> equatedWith(Column other, Expression test) {
        List<Expression> sides = Expressions.equated(test);
        if (!sides.contains(other.ref())) {
            return Optional.empty();
        }
        return sides.stream()
                .filter(side -> side.type().equals(other.type()))
                .flatMap(side -> origin(side).stream())
                .filter(field -> field.column().type().equals(other.type()))
                .findFirst();
    }

    private Optional<Plan.Field> origin(Expression value) {
        return value instanceof Expression.ColumnRef(Column column)
                ? Optional.ofNullable(fields.get(column))
                : Optional.empty();
    }
}
