package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// What each task can do to its own rows to send fewer: aggregate them, or keep only the first.
final class PartialGroup extends Group {
    /// Ranges overstate the values of sparse keys, so an aggregate is taken to shrink its input in any case.
    static final int LEAST_SHRINKING = 3;

    private final Group input;
    private final Plan shape;
    private final UnaryOperator<Plan> build;

    /// @param shape an aggregate, or a limit, which its parent applies again
    PartialGroup(Group input, Plan shape, List<Column> live, UnaryOperator<Plan> build) {
        super(input.search, live);
        this.input = input;
        this.shape = shape;
        this.build = build;
    }

    @Override
    double estimate() {
        return shape instanceof Plan.Limit limit
                ? Math.min(input.rows(), (double) Objects.requireNonNull(limit.count()) * search.nodes)
                : Math.min(input.rows() / LEAST_SHRINKING, groups() * search.nodes);
    }

    @Override
    boolean isOrdered() {
        return shape instanceof Plan.Limit && input.isOrdered();
    }

    @Override
    void implement(Need need, List<@Nullable Choice> choices) {
        boolean aggregates = shape instanceof Plan.Aggregate;
        if (need.equals(Need.SPREAD) && !isOrdered()) {
            choices.add(compute(
                    need,
                    // Every task may meet every group.
                    new Cost(0, rows() / search.nodes * Prices.NEW_GROUP, input.rows() * Prices.GROUP_ROW),
                    Collections.singletonList(input.best(need)),
                    List.of(0),
                    Repeatability.of(shape),
                    inputs -> build.apply(inputs.getFirst())));
        } else if (!aggregates && !Need.isSplit(need)) {
            choices.add(input.computed(need));
        }
    }

    private double groups() {
        return search.estimates.groups((Plan.Aggregate) shape, input.rows());
    }
}
