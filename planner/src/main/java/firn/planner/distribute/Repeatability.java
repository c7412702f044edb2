package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.WindowSpec;
import firn.sql.type.TypeKind;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Tells the operators that give the same rows whenever they get the same rows, in whatever order.
final class Repeatability {
    private static final Set<Reducer> EXACT = EnumSet.of(
            Reducer.COUNT,
            Reducer.MIN,
            Reducer.MAX,
            Reducer.BIT_AND,
            Reducer.BIT_OR,
            Reducer.BIT_XOR,
            Reducer.GROUPING,
            Reducer.RANK,
            Reducer.DENSE_RANK,
            Reducer.PERCENT_RANK,
            Reducer.CUME_DIST);

    private Repeatability() {}

    /// Of the node alone.
    static boolean of(Plan node) {
        return Plans.expressions(node).stream().noneMatch(Effects::varies)
                && switch (node) {
                    case Plan.Limit _, Plan.Recursion _, Plan.FileScan _ -> false;
                    case Plan.Join join -> join.kind() != Plan.JoinKind.ASOF;
                    case Plan.Unnest unnest -> unnest.sequence() == null;
                    case Plan.Aggregate aggregate ->
                        aggregate.measures().stream().allMatch(measure -> isExact(measure.reduction()));
                    case Plan.Window window ->
                        window.columns().stream()
                                .allMatch(column -> isExact(column.reduction())
                                        && ignoresTies(column.over().frame()));
                    default -> true;
                };
    }

    private static boolean isExact(Reduction reduction) {
        return EXACT.contains(reduction.reducer())
                || (reduction.reducer() == Reducer.SUM
                        && !reduction.arguments().getFirst().type().is(TypeKind.FLOAT));
    }

    private static boolean ignoresTies(WindowSpec.@Nullable Frame frame) {
        return frame == null || frame.byValue() || frame.equals(WindowSpec.Frame.WHOLE_PARTITION);
    }
}
