package firn.planner.plan;

import firn.sql.type.DataType;
import java.util.List;

/// Makes columns whose ids a plan does not have.
public final class FreshColumns {
    private static final int FIRST_ID = 1 << 28;

    private final int firstId;
    private int nextId;

    public FreshColumns(Plan plan) {
        int[] last = {FIRST_ID};
        Plans.forEachNode(plan, node -> node.output().forEach(column -> last[0] = Math.max(last[0], column.id())));
        firstId = last[0] + 1;
        nextId = firstId;
    }

    public Column next(DataType type) {
        return new Column(nextId++, type);
    }

    /// Those of a plan's output that were made here.
    public List<Column> among(Plan plan) {
        return plan.output().stream().filter(column -> column.id() >= firstId).toList();
    }
}
