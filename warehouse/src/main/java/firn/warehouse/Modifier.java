package firn.warehouse;

import firn.kernel.Batch;
import firn.kernel.Cuts;
import firn.kernel.KernelSession;
import firn.kernel.RowSink;
import firn.kernel.emit.StagedTable;
import firn.planner.dml.RowAction;
import firn.planner.dml.RowChanges;
import firn.planner.table.Partition;
import firn.planner.table.RowIds;
import firn.sql.Lists;
import firn.sql.value.Value;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.write.Jobs;
import firn.warehouse.write.NewObjects;
import firn.warehouse.write.PartitionWriter;
import firn.warehouse.write.Workshop;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// Runs an UPDATE, DELETE or MERGE: finds the changes, then rewrites only the partitions that have one.
final class Modifier implements RowSink {
    private final PlanRunner runner;
    private final Workshop workshop;
    private final RowChanges plan;
    private final PartitionWriter writer;
    private final Map<String, StagedTable> changes;
    private final Map<RowAction, Long> counts = new EnumMap<>(RowAction.class);

    /// For each touched partition, by its first row id, how many of its rows are deleted.
    private final Map<Long, Long> deletions = new HashMap<>();

    private Modifier(Task.Modify task, PlanRunner runner, NewObjects objects) {
        this.runner = runner;
        this.workshop = runner.workshop();
        this.plan = task.changes();
        this.writer = new PartitionWriter(workshop, objects, task.columns());
        this.changes = Map.of(
                RowChanges.CHANGES,
                runner.run(plan.query().root(), runner.stage(task.inputs()), runner.session()::stageShared));
    }

    static Reply.Modified modify(Task.Modify task, PlanRunner runner, NewObjects objects) {
        return new Modifier(task, runner, objects).apply();
    }

    private Reply.Modified apply() {
        KernelSession session = runner.session();
        runner.run(plan.summary(), changes, summary -> {
            session.query(summary, this);
            return this;
        });
        List<Partition> touched = plan.target().partitions().stream()
                .filter(partition -> deletions.containsKey(RowIds.first(partition)))
                .toList();
        List<Partition> added = new ArrayList<>();
        List<Supplier<List<Partition>>> jobs = Lists.map(batches(touched), batch -> () -> rewrite(batch));
        if (counts.containsKey(RowAction.INSERT)) {
            jobs.addAll(writer.jobs(session, runner.run(plan.inserted(), changes, session::stageShared)));
        }
        Jobs.each(workshop, session.cancellation(), jobs, Supplier::get, added::addAll);
        return new Reply.Modified(
                added, touched.stream().map(Partition::location).toList(), counts);
    }

    /// Each batch becomes one partition, so small ones are merged on the way. One with no row left is not read at all.
    private List<List<Partition>> batches(List<Partition> touched) {
        List<Partition> surviving = touched.stream()
                .filter(partition -> deletions.getOrDefault(RowIds.first(partition), 0L) != partition.rowCount())
                .toList();
        return Cuts.atMost(surviving, Partition::sizeBytes, workshop.sizes().partitionBytes() / 4);
    }

    private List<Partition> rewrite(List<Partition> batch) {
        try (KernelSession session =
                workshop.kernel().openSession(runner.session().cancellation())) {
            StagedTable rows = runner.in(session).run(plan.rewritten(batch), changes, session::stage);
            return writer.writeTogether(session, rows);
        }
    }

    @Override
    public void begin(long rowCount, BitSet wideNumbers) {}

    @Override
    public void accept(Batch summary) {
        for (int row = 0; row < summary.rowCount(); row++) {
            RowAction action = RowAction.withCode(summary.unscaled(1, row));
            long count = summary.unscaled(2, row);
            counts.merge(action, count, Long::sum);
            if (summary.value(0, row) instanceof Value.Decimal index) {
                deletions.merge(
                        index.value().longValueExact() * RowIds.STRIDE,
                        action == RowAction.DELETE ? count : 0,
                        Long::sum);
            }
        }
    }
}
