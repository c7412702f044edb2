package firn.warehouse;

import firn.kernel.emit.StagedTable;
import firn.planner.function.Effects;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import java.util.Map;

/// Runs `IN (SELECT … HAVING …)` ahead of its query. The kernel takes a large table's groups for many, whatever HAVING
/// leaves of them, and hashes the outer table instead. Once counted, their keys also prune that table.
///
/// @param inputs gains the subqueries' rows
record SubqueryStager(PlanRunner runner, Map<String, StagedTable> inputs) {
    /// Below this, one more statement costs as much as a wrong guess.
    private static final long MIN_ROWS = 500_000;

    Plan stage(Plan plan) {
        if (!(plan instanceof Plan.Filter filter && filter.conjuncts().stream().anyMatch(SubqueryStager::suits))
                || isNarrowed(filter.input())) {
            return Plans.mapInputs(plan, this::stage);
        }
        return new Plan.Filter(
                filter.input(),
                Lists.map(filter.conjuncts(), test -> suits(test) ? staged((Expression.AnySubquery) test) : test));
    }

    /// Then the kernel may group only the keys that the outer rows have.
    private static boolean isNarrowed(Plan outer) {
        return Plans.anyNode(outer, node -> switch (node) {
            case Plan.Scan scan -> !scan.predicates().isEmpty() || scan.rowCount() == 0;
            case Plan.Project _, Plan.Join _ -> false;
            default -> true;
        });
    }

    private static boolean suits(Expression conjunct) {
        return conjunct instanceof Expression.AnySubquery in
                && in.comparison() == Primitive.EQUAL
                && endsInHaving(in.plan())
                && Plans.anyNode(in.plan(), node -> node instanceof Plan.Scan scan && scan.rowCount() >= MIN_ROWS)
                && Plans.freeColumns(in.plan()).isEmpty()
                && !Plans.anyNode(
                        in.plan(),
                        node -> node instanceof Plan.CteScan
                                || Plans.expressions(node).stream().anyMatch(Effects::canFail));
    }

    private static boolean endsInHaving(Plan plan) {
        return belowProjections(plan) instanceof Plan.Filter filter
                && belowProjections(filter.input()) instanceof Plan.Aggregate;
    }

    private static Plan belowProjections(Plan plan) {
        return plan instanceof Plan.Project project ? belowProjections(project.input()) : plan;
    }

    private Expression staged(Expression.AnySubquery in) {
        StagedTable rows = runner.run(in.plan(), inputs, runner.session()::stage);
        // No name of the services' can hold a NUL.
        String name = "\0" + rows.name();
        inputs.put(name, rows);
        return new Expression.AnySubquery(
                in.operands(), in.comparison(), new Plan.Input(name, in.plan().output()));
    }
}
