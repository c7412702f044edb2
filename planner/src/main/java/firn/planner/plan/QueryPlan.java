package firn.planner.plan;

import firn.planner.function.Effects;
import firn.sql.Settings;
import java.util.List;

/// A query ready to run: everything that its answer depends on, but the bytes of its partitions and inputs.
///
/// @param columns match the root's output by position; none has the type of a bare NULL
public record QueryPlan(Plan root, List<ResultColumn> columns, Settings settings) {
    public QueryPlan of(Plan other) {
        return new QueryPlan(other, columns, settings);
    }

    /// False for a query that only computes a few constants, which the services' own kernel can answer.
    public boolean needsWarehouse() {
        return Plans.anyNode(root, node -> switch (node) {
            case Plan.Scan _, Plan.Input _, Plan.Generate _, Plan.Join _, Plan.With _ -> true;
            case Plan.Recursion _, Plan.FileScan _ -> true;
            case Plan.Values values -> values.rows().size() > 1 || mayBeHuge(node);
            default -> mayBeHuge(node);
        });
    }

    private static boolean mayBeHuge(Plan node) {
        return Plans.expressions(node).stream().anyMatch(Effects::mayBeHuge);
    }
}
