package firn.planner.rewrite;

import firn.planner.ConstantEvaluator;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.sql.Settings;
import java.util.Set;

/// The rewrites, in their order.
public final class Rewrites {
    private Rewrites() {}

    public static Plan withoutUnreadColumns(Plan plan) {
        return PruneColumns.apply(plan);
    }

    public static QueryPlan apply(QueryPlan query, ConstantEvaluator evaluator) {
        return apply(query, evaluator, Shortcut.IN_USE);
    }

    public static QueryPlan apply(QueryPlan query, ConstantEvaluator evaluator, Set<Shortcut> shortcuts) {
        if (!query.needsWarehouse()) {
            return query;
        }
        Plan plan = withPrunedScans(query.root(), evaluator, query.settings());
        if (shortcuts.contains(Shortcut.PRUNE_FOR_LIMIT)) {
            plan = PruneForLimit.apply(plan, query.settings());
        }
        if (shortcuts.contains(Shortcut.ANSWER_FROM_STATISTICS)) {
            plan = AnswerFromStatistics.apply(plan, query.settings());
        }
        plan = RenameInScans.apply(PruneColumns.apply(plan));
        if (shortcuts.contains(Shortcut.AGGREGATE_BEFORE_JOIN)) {
            plan = AggregateBeforeJoin.apply(plan);
        }
        if (shortcuts.contains(Shortcut.SHARE_CORRELATED_SCAN)) {
            plan = ShareCorrelatedScan.apply(plan);
        }
        plan = PruneColumns.apply(plan);
        plan = NarrowPartitions.apply(plan);
        return new QueryPlan(plan, query.columns(), query.settings());
    }

    /// The first rewrites, after which a scan still has every partition that may hold a row that passes.
    public static Plan withPrunedScans(Plan root, ConstantEvaluator evaluator, Settings settings) {
        Plan plan = InlineCtes.apply(root);
        if (Plans.anyNode(plan, node -> node instanceof Plan.Unnest)) {
            plan = FlattenPaths.apply(plan);
        }
        if (Plans.anyNode(plan, node -> !ReadShreds.variantsOf(node).isEmpty())) {
            // A path that nothing reads would divide the partitions into needless groups.
            plan = ReadShreds.apply(PruneColumns.apply(plan), settings);
        }
        plan = FoldConstants.apply(plan, evaluator, settings);
        plan = PushDownFilters.apply(plan);
        return PrunePartitions.apply(plan, settings);
    }
}
