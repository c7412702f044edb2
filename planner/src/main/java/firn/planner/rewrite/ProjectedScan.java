package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.List;
import java.util.Optional;

/// A scan, perhaps below values that are computed from each of its rows alone, as a view or a cast of a path gives.
///
/// @param top the scan, or the last of the projections above it
record ProjectedScan(Plan top, Plan.Scan scan) {
    static Optional<ProjectedScan> of(Plan top) {
        Plan below = top;
        while (below instanceof Plan.Project project
                && Plans.expressions(project).stream()
                        .noneMatch(value -> Effects.varies(value) || Expressions.hasSubquery(value))) {
            below = project.input();
        }
        return below instanceof Plan.Scan scan ? Optional.of(new ProjectedScan(top, scan)) : Optional.empty();
    }

    /// The same values, from some of the scan's rows.
    Plan over(Plan rows) {
        return Plans.transform(top, node -> node instanceof Plan.Scan ? rows : node);
    }

    /// The field that the test equates with another column of its type, if the projections pass it on unchanged.
    Optional<Plan.Field> equatedWith(Column other, Expression test) {
        List<Expression> sides = Expressions.equated(test);
        return sides.stream()
                .filter(_ -> sides.contains(other.ref()))
                .flatMap(side -> origin(top, side).stream())
                .filter(field -> field.column().type().equals(other.type()))
                .findFirst();
    }

    private Optional<Plan.Field> origin(Plan plan, Expression value) {
        return plan instanceof Plan.Project project
                ? project.assignments().stream()
                        .filter(assignment -> assignment.column().ref().equals(value)
                                && assignment.expression().type().equals(value.type()))
                        .findFirst()
                        .flatMap(assignment -> origin(project.input(), assignment.expression()))
                : scan.fields().stream()
                        .filter(field -> field.column().ref().equals(value))
                        .findFirst();
    }
}
