package firn.planner.rewrite;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.rewrite.PathLayout.Stored;
import firn.planner.table.Partition;
import firn.sql.variant.Variant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A semi-structured column of a scan, and the reads of paths that are asked of it.
final class ShreddedColumn {
    private final Plan.Field field;
    private final List<Partition> partitions;
    private final Map<List<Variant>, PathLayout> layouts = new HashMap<>();
    private final Map<PathRead, Column> reads = new LinkedHashMap<>();

    ShreddedColumn(Plan.Field field, List<Partition> partitions) {
        this.field = field;
        this.partitions = partitions;
    }

    Plan.Field field() {
        return field;
    }

    /// For each partition.
    List<Stored> stored(List<Variant> steps) {
        return layouts.computeIfAbsent(steps, _ -> new PathLayout(field, steps, partitions))
                .stored();
    }

    Expression read(PathRead read, FreshColumns columns) {
        return reads.computeIfAbsent(read, _ -> columns.next(read.resultType())).ref();
    }

    Map<PathRead, Column> reads() {
        return reads;
    }
}
