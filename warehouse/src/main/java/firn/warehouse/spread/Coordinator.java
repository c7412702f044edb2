package firn.warehouse.spread;

import firn.planner.distribute.Distribution;
import firn.planner.distribute.Fragment;
import firn.planner.distribute.Prices;
import firn.planner.dml.Spread;
import firn.sql.Settings;
import firn.storage.ObjectStore;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.Usage;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/// Spreads one task over the nodes as far as that pays, and puts their replies together.
public final class Coordinator {
    private static final System.Logger LOG = System.getLogger(Coordinator.class.getName());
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
        boolean mayGain = task instanceof Task.Planned planned
                ? Distribution.mayGain(planned.plan().root(), prices)
                : task instanceof Task.Load;
        if (mayGain) {
            try (StageRunner stages = task instanceof Task.Planned planned
                    ? new StageRunner(driver, jobs.get(), nodes, planned.plan().settings(), planned.inputs())
                    : new StageRunner(driver, jobs.get(), nodes, Settings.DEFAULTS, Map.of())) {
                return new Coordinator(driver, nodes, prices, stages).run(task);
            } catch (Nodes.Unavailable _) {
                LOG.log(Level.WARNING, "The cluster gives no node, so a statement runs in the driver");
            }
        }
        return driver.run(task);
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
            case Task.Modify modify -> new ModifyOnNodes(nodes, prices, stages, distribution).run(modify);
            case Task.Load load ->
                LoadOnNodes.run(load, stages, distribution.buckets()).orElseGet(() -> driver.run(load));
            case Task.Unload unload
            when hasManyFiles(unload) ->
                new Reply.Unloaded(Reply.all(scatter(unload), Reply.Unloaded.class, Reply.Unloaded::files));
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
        return new Reply.Written(Reply.all(scatter(task), Reply.Written.class, Reply.Written::partitions));
    }

    private List<Reply> scatter(Task.Planned task) {
        Fragment last = distribution.scatter(task.plan().root(), Prices.WRITE_VALUE);
        return stages.run(last, task, stages.shares(last, true));
    }
}
