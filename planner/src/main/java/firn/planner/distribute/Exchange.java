package firn.planner.distribute;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import firn.sql.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A fragment whose rows later ones read.
///
/// @param bucket a whole number below `buckets` for each row; null if there is one bucket
/// @param isKept whether its rows outlive the nodes, and so are never computed again
public record Exchange(
        String name,
        Fragment fragment,
        List<Column> columns,
        @Nullable Expression bucket,
        int buckets,
        boolean isKept,
        double estimatedRows) {

    /// Gives the columns, and then the bucket.
    public Plan plan() {
        List<Plan.Assignment> output = Lists.map(columns, Plan.Assignment::keep);
        output.add(new Plan.Assignment(
                new Column(Search.FIRST_COLUMN_ID - 1, DataType.INTEGER), bucket == null ? Terms.number(0) : bucket));
        return new Plan.Project(fragment.plan(), output);
    }
}
