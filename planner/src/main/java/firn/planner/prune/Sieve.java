package firn.planner.prune;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Judges partitions by a condition on a scan's columns. For one thread.
public final class Sieve {
    private final Estimator.Rule condition;

    /// Columns that are not the scan's may be anything.
    public Sieve(Plan.Scan scan, List<Expression> conjuncts, Settings settings) {
        this.condition =
                new Estimator(scan.fields(), settings).of(conjuncts.isEmpty() ? Terms.TRUE : Terms.and(conjuncts));
    }

    /// By the scan's own predicates.
    public Sieve(Plan.Scan scan, Settings settings) {
        this(scan, scan.predicates(), settings);
    }

    public boolean mayPassAny(Partition partition) {
        return condition.over(field -> Interval.of(field, partition)).mayBe(true);
    }

    public boolean passesAll(Partition partition) {
        return condition.over(field -> Interval.of(field, partition)).isAlwaysTrue();
    }

    /// Whether a column's ranges differ enough from partition to partition for a few values to rule some out.
    public static boolean isTelling(Plan.Scan scan, Column column) {
        Plan.Field field = scan.fields().get(scan.output().indexOf(column));
        List<Interval> ranges = Lists.map(scan.partitions(), partition -> Interval.of(field, partition));
        int step = Math.ceilDiv(ranges.size(), 2);
        long apart = IntStream.range(0, ranges.size() - step)
                .filter(index -> !ranges.get(index).mayCompare(Primitive.EQUAL, ranges.get(index + step)))
                .count();
        return apart > 0 && apart >= ranges.size() / 8;
    }

    /// Those that may have a row that passes, in their order.
    public List<Partition> keep(List<Partition> partitions) {
        if (!(partitions instanceof PartitionList indexed)) {
            return partitions.stream().filter(this::mayPassAny).toList();
        }
        List<Partition> kept = new ArrayList<>();
        descend(indexed, indexed.height(), 0, kept);
        return kept;
    }

    /// Looks at the runs or partitions that make up one run of the level above.
    private void descend(PartitionList all, int level, int parent, List<Partition> kept) {
        long count = Math.ceilDiv(all.size(), Math.powExact((long) PartitionList.FAN_OUT, level));
        int first = parent * PartitionList.FAN_OUT;
        for (int index = first; index < Math.min(count, first + PartitionList.FAN_OUT); index++) {
            int run = index;
            if (level == 0) {
                if (mayPassAny(all.get(index))) {
                    kept.add(all.get(index));
                }
            } else if (condition.over(field -> all.interval(field, level, run)).mayBe(true)) {
                descend(all, level - 1, run, kept);
            }
        }
    }
}
