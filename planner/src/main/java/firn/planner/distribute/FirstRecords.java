package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A limit on staged files. It stays in one piece, so that no record beyond it is read, and none there can fail.
final class FirstRecords extends Group {
    private final Plan.Limit limit;

    FirstRecords(Search search, Plan.Limit limit, List<Column> live) {
        super(search, live);
        this.limit = limit;
    }

    static boolean suits(Plan.Limit limit) {
        Plan below = limit.input();
        while (below instanceof Plan.Project project
                && Plans.expressions(project).stream().noneMatch(Expressions::hasSubquery)) {
            below = project.input();
        }
        return limit.count() != null && below instanceof Plan.FileScan;
    }

    @Override
    double estimate() {
        return (double) Objects.requireNonNull(limit.count());
    }

    @Override
    void implement(Need need, List<@Nullable Choice> choices) {
        if (need.equals(Need.DRIVER)) {
            choices.add(compute(need, Cost.NONE, List.of(), List.of(), false, _ -> limit));
        }
    }
}
