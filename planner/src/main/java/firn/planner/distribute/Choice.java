package firn.planner.distribute;

import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import java.util.List;
import java.util.function.Function;

/// One way to get a group's rows where they are needed.
sealed interface Choice {
    Cost cost();

    /// An operator over its inputs, in the same fragment.
    ///
    /// @param linear those of the inputs whose rows may be divided, so that the outputs add up
    record Compute(
            Cost cost,
            List<Choice> inputs,
            List<Integer> linear,
            boolean isRepeatable,
            Function<List<Plan>, Plan> build)
            implements Choice {}

    /// A task's share of a table.
    record Slice(Cost cost, Plan.Scan scan) implements Choice {}

    /// Rows that an exchange has.
    record Read(Cost cost, Exchange exchange, Fragment.Mode mode) implements Choice {}

    /// An exchange that has yet to run.
    ///
    /// @param keys none for one bucket
    record Move(Cost cost, Group group, Choice source, boolean isFromNodes, List<Expression> keys, boolean isToDriver)
            implements Choice {}
}
