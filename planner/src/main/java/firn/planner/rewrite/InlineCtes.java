package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Drops a CTE that nothing reads, and puts one that is read once in its reader's place, where filters can reach it.
final class InlineCtes {
    private final Map<Integer, Integer> reads = new HashMap<>();
    private final Set<Integer> readPerRow = new HashSet<>();
    private final Map<Integer, Plan> inlined = new HashMap<>();

    static Plan apply(Plan plan) {
        InlineCtes rewrite = new InlineCtes();
        rewrite.count(plan, false);
        return rewrite.inline(plan);
    }

    /// The body comes first, so that reads in a definition that is itself unread do not count.
    ///
    /// @param perRow whether the plan may be run for each row of another
    private Plan count(Plan plan, boolean perRow) {
        switch (plan) {
            case Plan.CteScan scan -> {
                reads.merge(scan.cteId(), 1, Integer::sum);
                if (perRow) {
                    readPerRow.add(scan.cteId());
                }
            }
            case Plan.With with -> {
                count(with.body(), perRow);
                if (reads.containsKey(with.cteId())) {
                    boolean repeats = reads.get(with.cteId()) == 1 && readPerRow.contains(with.cteId());
                    if (repeats && Effects.varies(with.definition())) {
                        // In its reader's place it would draw anew for each row.
                        reads.merge(with.cteId(), 1, Integer::sum);
                    }
                    count(with.definition(), perRow || repeats);
                }
            }
            default -> {
                Plans.mapExpressions(
                        plan, expression -> Expressions.mapSubqueries(expression, subquery -> count(subquery, true)));
                boolean repeats = plan instanceof Plan.Recursion || (plan instanceof Plan.Join join && join.lateral());
                List<Plan> inputs = Plans.inputs(plan);
                for (int i = 0; i < inputs.size(); i++) {
                    count(inputs.get(i), perRow || (repeats && i > 0));
                }
            }
        }
        return plan;
    }

    private Plan inline(Plan plan) {
        if (plan instanceof Plan.With with && reads.getOrDefault(with.cteId(), 0) <= 1) {
            inlined.put(with.cteId(), with.definition());
            return inline(with.body());
        }
        if (plan instanceof Plan.CteScan scan && inlined.containsKey(scan.cteId())) {
            Plan definition = inlined.get(scan.cteId());
            List<Plan.Assignment> columns = new ArrayList<>();
            scan.output()
                    .forEach(column -> columns.add(new Plan.Assignment(
                            column, scan.sources().get(columns.size()).ref())));
            return new Plan.Project(inline(definition), columns);
        }
        return Plans.mapChildren(plan, this::inline);
    }
}
