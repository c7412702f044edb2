package firn.warehouse.spread;

import firn.planner.distribute.Distribution;
import firn.planner.distribute.Exchange;
import firn.planner.distribute.Fragment;
import firn.planner.distribute.Prices;
import firn.planner.dml.RowAction;
import firn.planner.dml.RowChanges;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.table.Partition;
import firn.planner.table.RowIds;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Runs an UPDATE, DELETE or MERGE. All changes to one partition meet in one task, which rewrites it. New rows have the
/// last bucket.
record ModifyOnNodes(int nodes, Prices prices, StageRunner stages, Distribution distribution) {
    Reply run(Task.Modify task) {
        RowChanges changes = task.changes();
        Plan.Scan target = changes.target();
        Fragment finding = distribution.scatter(task.plan().root(), Prices.WRITE_VALUE);
        double rewriting = target.rowCount() * Prices.width(target.output()) * Prices.WRITE_VALUE;
        if (!finding.isOnNodes()
                && (target.partitions().size() < 2 || rewriting + prices.inDriver() < nodes * prices.stage())) {
            return stages.run(finding, task, List.of()).getFirst();
        }
        int buckets = distribution.buckets();
        Expression rowId = finding.plan().output().getFirst().ref();
        Expression partition = Terms.integer(Primitive.FLOOR_DIVIDE, rowId, Terms.number(RowIds.STRIDE));
        Exchange found = distribution.exchange(
                finding,
                Terms.choose(
                        Terms.isNull(rowId),
                        Terms.number(buckets),
                        Terms.integer(Primitive.FLOOR_MODULO, partition, Terms.number(buckets))),
                buckets + 1);
        Fragment applying = Fragment.reading(found, true, Fragment.Mode.BUCKETS);
        Exchanged rows = stages.exchanged(found.name());
        List<Nodes.Assignment> assignments = new ArrayList<>();
        Map<Long, List<Partition>> byBucket = target.partitions().stream()
                .collect(Collectors.groupingBy(each -> RowIds.first(each) / RowIds.STRIDE % buckets));
        for (int bucket = 0; bucket <= buckets; bucket++) {
            List<Partition> candidates = byBucket.getOrDefault((long) bucket, List.of());
            var part = new Task.Modify(
                    new RowChanges(
                            changes.query(), changes.valueFields(), changes.updatedFields(), target.of(candidates)),
                    Map.of(),
                    task.columns(),
                    task.key());
            Exchanged.Portion portion = rows.buckets(bucket, bucket + 1);
            int slot = candidates.isEmpty()
                    ? -1
                    : Placement.slot(candidates.getLast().location(), nodes);
            for (Exchanged.Portion each : portion.divide(bucket == buckets ? writers(portion, target) : 1)) {
                if (each.rowCount() > 0) {
                    assignments.add(stages.assign(
                            applying,
                            part,
                            new Share(
                                    slot,
                                    Map.of(),
                                    Map.of(applying.reads().getFirst().input(), each))));
                }
            }
        }
        List<Reply> replies = stages.run(assignments);
        Map<RowAction, Long> counts = new EnumMap<>(RowAction.class);
        replies.forEach(reply ->
                ((Reply.Modified) reply).counts().forEach((action, count) -> counts.merge(action, count, Long::sum)));
        return new Reply.Modified(
                Reply.all(replies, Reply.Modified.class, Reply.Modified::added),
                Reply.all(replies, Reply.Modified.class, Reply.Modified::removed),
                counts);
    }

    /// Each leaves a partition that is not full.
    private int writers(Exchanged.Portion rows, Plan.Scan target) {
        return Math.clamp(
                (long) (rows.rowCount() * Prices.width(target.output()) * Prices.WRITE_VALUE / prices.stage()),
                1,
                nodes);
    }
}
