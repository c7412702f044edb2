package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One reading of rows that are computed once for all their readers, under ids of its own.
final class SharedGroup extends Group {
    private final Group source;
    private final Need layout;
    private final List<Column> fresh;
    private final List<Plan.Assignment> assignments = new ArrayList<>();

    /// @param layout in which the source is sent, unless it has been
    /// @param sources of the source's live columns, one for each of the output
    SharedGroup(Group source, Need layout, List<Column> sources, List<Column> output) {
        super(source.search, output);
        this.source = source;
        this.layout = layout;
        this.fresh = Lists.map(source.live, column -> search.newColumn(column.type()));
        for (Column column : output) {
            Column read = sources.get(assignments.size());
            assignments.add(new Plan.Assignment(
                    column, fresh.get(source.live.indexOf(read)).ref()));
            search.estimates.alias(column, read);
        }
    }

    @Override
    double estimate() {
        return source.rows();
    }

    @Override
    boolean isOrdered() {
        return source.isOrdered();
    }

    @Override
    void implement(Need need, List<@Nullable Choice> choices) {
        if (need instanceof Need.Hashed || (isOrdered() && Need.isSplit(need))) {
            return;
        }
        choices.add(compute(
                need,
                Cost.NONE,
                Collections.singletonList(source.shared(layout, need)),
                List.of(0),
                true,
                read -> new Plan.Project(new Plan.Input(((Plan.Input) read.getFirst()).name(), fresh), assignments)));
    }
}
