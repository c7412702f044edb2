package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Divides operators whose parts may want their rows in different places.
final class Steps {
    private Steps() {}

    static Plan divide(Plan node) {
        return switch (node) {
            case Plan.Filter filter
            when filter.conjuncts().stream().anyMatch(Expressions::hasSubquery) -> divide(filter);
            case Plan.Window window -> divide(window);
            default -> node;
        };
    }

    /// Each subquery gets a filter of its own. A conjunct that can fail still comes after all that guard it.
    private static Plan divide(Plan.Filter filter) {
        List<Expression> ordered = new ArrayList<>(filter.conjuncts());
        ordered.sort(
                Comparator.comparingInt(test -> Effects.canFail(test) ? 2 : Expressions.hasSubquery(test) ? 1 : 0));
        Plan plan = filter.input();
        for (Expression test : ordered) {
            plan = isMovable(test) ? push(plan, test) : new Plan.Filter(plan, List.of(test));
        }
        return plan;
    }

    private static boolean isMovable(Expression test) {
        return test instanceof Expression.AnySubquery in
                && Plans.freeColumns(in.plan()).isEmpty()
                && !Effects.canFail(test)
                && !Effects.varies(test);
    }

    /// Down to the side of the inner joins that it tests.
    private static Plan push(Plan plan, Expression test) {
        Set<Column> read = Expressions.freeColumns(test);
        if (JoinOrders.isFree(plan)
                && !read.isEmpty()
                && Plans.inputs(plan).stream().anyMatch(side -> side.output().containsAll(read))) {
            return Plans.mapInputs(plan, side -> side.output().containsAll(read) ? push(side, test) : side);
        }
        return new Plan.Filter(plan, List.of(test));
    }

    /// Functions that partition alike stay together.
    private static Plan divide(Plan.Window window) {
        Map<List<Expression>, List<Plan.WindowColumn>> alike = new LinkedHashMap<>();
        window.columns()
                .forEach(column -> alike.computeIfAbsent(column.over().partitionBy(), _ -> new ArrayList<>())
                        .add(column));
        if (alike.size() < 2) {
            return window;
        }
        Plan plan = window.input();
        for (List<Plan.WindowColumn> columns : alike.values()) {
            plan = new Plan.Window(plan, columns);
        }
        return Plans.exactly(plan, window.output());
    }
}
