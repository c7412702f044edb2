package firn.planner.rewrite;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.RowIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Lets a scan give its columns the ids that a projection above it would, as views and shredded paths have. The
/// rewrites that follow then find bare scans.
final class RenameInScans {
    private RenameInScans() {}

    /// A scan keeps the columns that only its predicates read, so this is done only where more columns do no harm.
    static Plan apply(Plan plan) {
        return apply(plan, false);
    }

    private static Plan apply(Plan plan, boolean mayWiden) {
        boolean picksById = plan instanceof Plan.Project || plan instanceof Plan.Aggregate;
        boolean passesOn = plan instanceof Plan.Join || plan instanceof Plan.Filter;
        Plan changed = Plans.mapExpressions(
                Plans.mapInputs(plan, input -> apply(input, picksById || (passesOn && mayWiden))),
                expression -> Expressions.mapSubqueries(expression, RenameInScans::apply));
        return mayWiden && changed instanceof Plan.Project(Plan.Scan scan, List<Plan.Assignment> assignments)
                ? renamed(scan, assignments).orElse(changed)
                : changed;
    }

    /// Empty unless the assignments give each of the scan's columns at most one new id.
    private static Optional<Plan> renamed(Plan.Scan scan, List<Plan.Assignment> assignments) {
        Map<Column, Column> ids = new HashMap<>();
        for (Plan.Assignment assignment : assignments) {
            if (!(assignment.expression() instanceof Expression.ColumnRef(Column source))
                    || !scan.output().contains(source)
                    || !source.type().equals(assignment.column().type())
                    || ids.put(source, assignment.column()) != null) {
                return Optional.empty();
            }
        }
        if (scan.fields().stream().anyMatch(field -> field.fieldId() == RowIds.FIELD_ID)) {
            return Optional.empty();
        }
        return Optional.of(scan.renaming(ids));
    }
}
