package firn.planner.distribute;

import firn.planner.plan.Expression;
import java.util.List;

/// Where a parent wants a group's rows.
sealed interface Need {
    Need DRIVER = new Driver();
    Need EVERYWHERE = new Everywhere();
    Need SPREAD = new Spread();

    /// All of them in the warehouse's own process.
    record Driver() implements Need {}

    /// All of them in every task.
    record Everywhere() implements Need {}

    /// Each in exactly one task.
    record Spread() implements Need {}

    /// Likewise, in the task that has the bucket of these keys.
    record Hashed(List<Expression> keys) implements Need {}

    static boolean isSplit(Need need) {
        return need instanceof Spread || need instanceof Hashed;
    }
}
