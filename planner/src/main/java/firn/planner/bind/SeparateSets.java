package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Reducer;
import firn.sql.Lists;
import firn.sql.Position;
import java.util.ArrayList;
import java.util.List;

/// Plans correlated grouping sets as a union of plain groupings, because the kernel decorrelates them wrongly.
record SeparateSets(Environment environment, Plan.Aggregate aggregate) {
    /// @param outer the scope around the grouping query
    static Plan whereCorrelated(Plan plan, Scope outer, Environment environment, Position position) {
        if (!(plan instanceof Plan.Aggregate aggregate)
                || aggregate.groupingSets().isEmpty()
                || !outer.hasAnyField()) {
            return plan;
        }
        // A CTE's own correlation does not show where it is read.
        boolean correlated = !Plans.freeColumns(plan).isEmpty() || Plans.anyNode(plan, Plan.CteScan.class::isInstance);
        return correlated ? new SeparateSets(environment, aggregate).union(position) : plan;
    }

    private Plan union(Position position) {
        List<Plan.Assignment> columns = Lists.map(aggregate.input().output(), Plan.Assignment::keep);
        columns.addAll(aggregate.keys());
        Plan keyed = new Plan.Project(aggregate.input(), columns);
        int cteId = environment.budget().nextCteId(position);
        Plan rows = new Plan.CteScan(cteId, keyed.output(), keyed.output());
        List<Plan> branches = Lists.map(aggregate.groupingSets(), set -> branch(rows, set, position));
        return new Plan.With(
                cteId, keyed, new Plan.SetOperation(Plan.SetOperator.UNION_ALL, branches, aggregate.output()));
    }

    private Plan branch(Plan rows, List<Column> set, Position position) {
        List<Expression> values = Lists.map(
                aggregate.keys(),
                key -> set.contains(key.column())
                        ? key.column().ref()
                        : Terms.nullOf(key.column().type()));
        List<Plan.Measure> measures = new ArrayList<>();
        for (Plan.Measure measure : aggregate.measures()) {
            List<Expression> arguments = measure.reduction().arguments();
            arguments.forEach(argument -> environment.budget().copy(argument, 1, position));
            if (measure.reduction().reducer() == Reducer.GROUPING) {
                boolean isKey = set.containsAll(Expressions.freeColumns(arguments.getFirst()));
                values.add(Coercions.cast(
                        Terms.number(isKey ? 0 : 1), measure.column().type(), false, Origin.UNKNOWN));
            } else {
                measures.add(measure);
                values.add(measure.column().ref());
            }
        }
        List<Plan.Assignment> keys = Lists.map(set.stream().distinct().toList(), Plan.Assignment::keep);
        return new Plan.Project(
                new Plan.Aggregate(rows, keys, List.of(), measures), Lists.map(values, environment::assign));
    }
}
