package firn.warehouse.spread;

import firn.planner.distribute.Distribution;
import firn.planner.distribute.Exchange;
import firn.planner.distribute.Fragment;
import firn.planner.distribute.Prices;
import firn.planner.dml.RowAction;
import firn.planner.dml.RowChanges;
import firn.planner.dml.Spread;
import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.plan.QueryPlan;
import firn.planner.table.Partition;
import firn.planner.table.RowIds;
import firn.sql.Settings;
import firn.storage.FileContent;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.TaskInput;
import firn.warehouse.api.Usage;
import firn.warehouse.api.Wire;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/// Spreads one task over the nodes as far as that pays, and puts their replies together.
public final class Coordinator {
    /// Files of fewer bytes than this for each node are loaded by the driver.
    private static final long MIN_LOAD_BYTES = 16L << 20;

    private static final int BYTES_PER_VALUE = 4;

    /// The warehouse's own process.
    ///
    /// @param tasks runs one there
    public record Driver(Function<Task, Reply> tasks, ObjectStore store, Consumer<Usage> meter) {
        Reply run(Task task) {
            return tasks.apply(task);
        }
    }

    private final Driver driver;
    private final int nodes;
    private final Prices prices;
    private final StageRunner stages;
    private final Distribution distribution;

    private Coordinator(Driver driver, int nodes, Prices prices, StageRunner stages) {
        this.driver = driver;
        this.nodes = nodes;
        this.prices = prices;
        this.stages = stages;
        this.distribution = new Distribution(nodes, prices, stages);
    }

    public static Reply run(Task task, Driver driver, Supplier<Nodes.Job> jobs, int nodes, Prices prices) {
        QueryPlan plan = task instanceof Task.WriteMany many
                ? many.spread().source()
                : task instanceof Task.Planned one ? one.plan() : null;
        if (plan == null ? !(task instanceof Task.Load) : !Distribution.mayGain(plan.root(), prices)) {
            return driver.run(task);
        }
        Map<String, TaskInput> inputs = task instanceof Task.WriteMany many
                ? many.inputs()
                : task instanceof Task.Planned one ? one.inputs() : Map.of();
        try (var stages = new StageRunner(
                driver, jobs.get(), nodes, plan == null ? Settings.DEFAULTS : plan.settings(), inputs)) {
            return new Coordinator(driver, nodes, prices, stages).run(task);
        }
    }

    private Reply run(Task task) {
        return switch (task) {
            case Task.Write write -> write(write);
            case Task.WriteMany many -> {
                distribution.share(Spread.SOURCE, many.spread().source().root());
                List<Reply.Written> tables = new ArrayList<>();
                for (Spread.Target target : many.spread().targets()) {
                    tables.add(write(new Task.Write(
                            target.rows(),
                            Map.of(),
                            target.table().columns(),
                            many.keys().get(tables.size()))));
                }
                yield new Reply.WrittenMany(tables);
            }
            case Task.Modify modify -> modify(modify);
            case Task.Load load -> load(load);
            case Task.Unload unload
            when hasManyFiles(unload) ->
                new Reply.Unloaded(all(scatter(unload), Reply.Unloaded.class, Reply.Unloaded::files));
            case Task.Planned other ->
                stages.run(distribution.gather(other.plan().root()), other, List.of())
                        .getFirst();
            default -> driver.run(task);
        };
    }

    /// Otherwise spreading it would make more files than one node does.
    private boolean hasManyFiles(Task.Unload task) {
        return !task.single()
                && distribution.estimateValues(task.plan().root()) * BYTES_PER_VALUE
                        >= (double) nodes * task.maxFileBytes();
    }

    private Reply.Written write(Task.Write task) {
        return new Reply.Written(all(scatter(task), Reply.Written.class, Reply.Written::partitions));
    }

    private List<Reply> scatter(Task.Planned task) {
        Fragment last = distribution.scatter(task.plan().root(), Prices.WRITE_VALUE);
        return stages.run(last, task, stages.shares(last, true));
    }

    /// All changes to one partition meet in one task, which rewrites it. New rows have the last bucket.
    private Reply modify(Task.Modify task) {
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
        for (int bucket = 0; bucket <= buckets; bucket++) {
            int own = bucket;
            List<Partition> candidates = target.partitions().stream()
                    .filter(each -> RowIds.first(each) / RowIds.STRIDE % buckets == own)
                    .toList();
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
                all(replies, Reply.Modified.class, Reply.Modified::added),
                all(replies, Reply.Modified.class, Reply.Modified::removed),
                counts);
    }

    /// Each leaves a partition that is not full.
    private int writers(Exchanged.Portion rows, Plan.Scan target) {
        return Math.clamp(
                (long) (rows.rowCount() * Prices.width(target.output()) * Prices.WRITE_VALUE / prices.stage()),
                1,
                nodes);
    }

    /// A file is read by one node. Only the driver reaches sequences, and the folders of the server's machine.
    private Reply load(Task.Load task) {
        long bytes = task.files().stream()
                .mapToLong(file -> file.content().sizeBytes())
                .sum();
        long tasks = prices.inDriver() > 0 ? nodes : Math.min(bytes / MIN_LOAD_BYTES, distribution.buckets());
        List<List<Task.StagedFile>> runs =
                Runs.of(task.files(), file -> file.content().sizeBytes(), (int) Math.max(1, tasks));
        if (runs.size() < 2
                || task.plan().targets().stream().anyMatch(target -> Effects.drawsFromCounter(target.value()))
                || task.files().stream()
                        .anyMatch(file -> file.content() instanceof FileContent.External external
                                && external.store() instanceof StoreLocation.PlainFolder)) {
            return driver.run(task);
        }
        List<Reply> replies = stages.run(Expressions.map(
                runs,
                files -> new Nodes.Assignment(
                        -1,
                        Wire.encode(
                                new Order(
                                        new Task.Load(files, task.format(), task.plan(), task.onError(), task.key()),
                                        List.of()),
                                Order.class),
                        List.of())));
        return new Reply.Loaded(
                all(replies, Reply.Loaded.class, Reply.Loaded::partitions),
                all(replies, Reply.Loaded.class, Reply.Loaded::files));
    }

    private static <R, T> List<T> all(List<Reply> replies, Class<R> kind, Function<R, List<T>> items) {
        return replies.stream().map(kind::cast).map(items).flatMap(List::stream).toList();
    }
}
