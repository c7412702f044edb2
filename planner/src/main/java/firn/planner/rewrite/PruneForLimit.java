package firn.planner.rewrite;

import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.SortKey;
import firn.planner.prune.Sieve;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.value.ValueOrder;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Leaves out the partitions that a LIMIT cannot reach, since others surely have enough rows that come first.
record PruneForLimit(Settings settings) {
    static Plan apply(Plan plan, Settings settings) {
        var rewrite = new PruneForLimit(settings);
        return Plans.transform(plan, node -> {
            if (!(node instanceof Plan.Limit(Plan input, long offset, Long count))
                    || count == null
                    || count > Long.MAX_VALUE - offset) {
                return node;
            }
            return new Plan.Limit(rewrite.first(input, offset + count), offset, count);
        });
    }

    private Plan first(Plan plan, long rowCount) {
        return switch (plan) {
            case Plan.Project _ -> Plans.mapInputs(plan, input -> first(input, rowCount));
            case Plan.Scan scan -> scan.of(earliest(scan, rowCount));
            case Plan.Sort sort
            when !sort.keys().isEmpty() ->
                ScanBelow.of(sort.input())
                        .flatMap(below -> below.field(sort.keys().getFirst().expression())
                                .map(field ->
                                        best(below.scan(), field, sort.keys().getFirst(), rowCount))
                                .<Plan>map(kept ->
                                        new Plan.Sort(below.over(below.scan().of(kept)), sort.keys())))
                        .orElse(plan);
            default -> plan;
        };
    }

    private List<Partition> earliest(Plan.Scan scan, long rowCount) {
        var sieve = new Sieve(scan, settings);
        long found = 0;
        int taken = 0;
        while (found < rowCount && taken < scan.partitions().size()) {
            Partition partition = scan.partitions().get(taken++);
            found += sieve.passesAll(partition) ? partition.rowCount() : 0;
        }
        return List.copyOf(scan.partitions().subList(0, taken));
    }

    /// Finds a value that enough rows surely reach, and keeps the partitions that may reach it too.
    private List<Partition> best(Plan.Scan scan, Plan.Field field, SortKey key, long rowCount) {
        Comparator<Value> rising = ValueOrder::compare;
        Comparator<Value> order = key.descending() ? rising.reversed() : rising;
        var sieve = new Sieve(scan, settings);
        NavigableMap<Value, Long> rowsByWorst = new TreeMap<>(order);
        for (Partition partition : scan.partitions()) {
            ColumnStatistics statistics = partition.statistics(field.fieldId(), field.backfill());
            Value worst = key.descending() ? statistics.min() : statistics.max();
            if (worst != null && sieve.passesAll(partition)) {
                rowsByWorst.merge(
                        worst, partition.rowCount() - statistics.nullCount() - statistics.nanCount(), Long::sum);
            }
        }
        long found = 0;
        for (var rows : rowsByWorst.entrySet()) {
            found += rows.getValue();
            if (found >= rowCount) {
                Expression value = field.column().ref();
                Expression reaches = Terms.operation(
                        key.descending() ? Primitive.GREATER_OR_EQUAL : Primitive.LESS_OR_EQUAL,
                        DataType.BOOLEAN,
                        value,
                        new Expression.Literal(value.type(), rows.getKey()));
                Expression wanted = key.nullsFirst() ? Terms.or(reaches, Terms.isNull(value)) : reaches;
                return new Sieve(scan, List.of(wanted), settings).keep(scan.partitions());
            }
        }
        return scan.partitions();
    }
}
