package firn.warehouse;

import firn.kernel.Cancellation;
import firn.kernel.Kernel;
import firn.kernel.KernelSession;
import firn.kernel.emit.StagedTable;
import firn.planner.distribute.Prices;
import firn.planner.dml.Spread;
import firn.planner.plan.QueryPlan;
import firn.planner.table.CounterSource;
import firn.planner.table.TableColumn;
import firn.storage.ObjectStore;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.Usage;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.cache.PartitionCache;
import firn.warehouse.hot.HotTier;
import firn.warehouse.load.Inference;
import firn.warehouse.load.Loader;
import firn.warehouse.load.Validation;
import firn.warehouse.result.ResultWriter;
import firn.warehouse.spread.Coordinator;
import firn.warehouse.spread.Nodes;
import firn.warehouse.unload.Unloader;
import firn.warehouse.write.NewObjects;
import firn.warehouse.write.PartitionWriter;
import firn.warehouse.write.Sizes;
import firn.warehouse.write.Workshop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Runs tasks, each on its caller's `DeepStack` thread.
final class Warehouse implements AutoCloseable {
    private final Workshop workshop;
    private final HotTier hot;
    private final JoinKeys joinKeys = new JoinKeys();
    private volatile @Nullable Nodes nodes;
    private volatile Prices prices = Prices.measured(1);
    private volatile int nodeCount = 1;

    /// @param folder holds all the kernel's files, and is new, so that nothing unverified is in it
    Warehouse(WarehouseConfig config, Path folder, Sizes sizes) throws IOException {
        ObjectStore store = config.store().open();
        Path partitions = Files.createDirectories(folder.resolve("partitions"));
        Path scratch = Files.createDirectories(folder.resolve("scratch"));
        PartitionCache cache = new PartitionCache(store, partitions, config.cacheBytes());
        workshop = Workshop.of(Kernel.inFolder(folder, config.kernelBytes()), store, cache, scratch, sizes);
        hot = new HotTier(workshop, Files.createDirectories(folder.resolve("hot")));
    }

    /// Until this is called, one process is a warehouse of any size.
    void spreadOver(Nodes cluster, Prices costs) {
        prices = costs;
        nodes = cluster;
    }

    /// A warehouse of one node is this process alone.
    synchronized void resize(int count) {
        nodeCount = count;
        if (nodes != null) {
            nodes.resize(count > 1 ? count : 0);
        }
    }

    Workshop workshop() {
        return workshop;
    }

    HotTier hotTier() {
        return hot;
    }

    Reply run(Task task, Cancellation cancellation, CounterSource counters) {
        return measured(
                meter -> workshop.kernel().drawingFrom(counters, cancellation, () -> run(task, cancellation, meter)));
    }

    Reply measured(Function<Consumer<Usage>, Reply> work) {
        var usage = new AtomicReference<>(Usage.NONE);
        Reply reply = hot.during(() -> work.apply(more -> usage.accumulateAndGet(more, Usage::plus)));
        return new Reply.Measured(reply, Objects.requireNonNull(usage.get()));
    }

    Reply run(Task task, Cancellation cancellation, Consumer<Usage> meter) {
        Function<Task, Reply> here = own -> {
            try (var blobs = new BlobFiles(workshop)) {
                return runHere(own, cancellation, meter, blobs, 0, HotTier.Outlook.WHOLE);
            }
        };
        Nodes cluster = nodes;
        int count = nodeCount;
        return cluster == null || count == 1
                ? here.apply(task)
                : Coordinator.run(
                        task,
                        new Coordinator.Driver(here, workshop.store(), meter),
                        () -> cluster.begin(cancellation),
                        count,
                        prices);
    }

    /// @param roomBytes for blobs that stay on this node
    Reply runHere(
            Task task,
            Cancellation cancellation,
            Consumer<Usage> meter,
            BlobFiles blobs,
            long roomBytes,
            HotTier.Outlook outlook) {
        NewObjects objects = new NewObjects(workshop.store(), task.key());
        try {
            return switch (task) {
                case Task.Planned planned -> {
                    try (KernelSession session = workshop.kernel().openProfiledSession(cancellation)) {
                        var runner = new PlanRunner(
                                workshop,
                                hot,
                                outlook,
                                joinKeys,
                                session,
                                planned.plan().settings(),
                                meter,
                                new HashMap<>(),
                                blobs);
                        yield runPlan(planned, runner, objects, roomBytes);
                    }
                }
                case Task.Load load -> Loader.load(load, workshop, objects, cancellation);
                case Task.FindErrors find -> Validation.findErrors(find, workshop, objects, cancellation);
                case Task.Preview preview -> Validation.preview(preview, workshop, objects, cancellation);
                case Task.Infer infer -> Inference.infer(infer, workshop, cancellation);
            };
        } catch (RuntimeException e) {
            objects.discard(e);
            throw e;
        }
    }

    boolean isBroken() {
        return workshop.kernel().isBroken();
    }

    @Override
    public void close() {
        if (nodes != null) {
            nodes.close();
        }
        hot.close();
        workshop.kernel().close();
    }

    private Reply runPlan(Task.Planned task, PlanRunner runner, NewObjects objects, long roomBytes) {
        return switch (task) {
            case Task.Query query -> query(query, runner, objects);
            case Task.Write write ->
                write(write.plan(), runner.stage(write.inputs()), write.columns(), runner, objects);
            case Task.WriteMany many -> writeMany(many, runner, objects);
            case Task.Modify modify -> Modifier.modify(modify, runner, objects);
            case Task.Unload unload -> unload(unload, runner, objects);
            case Task.Export export ->
                new Reply.Exported(runner.run(
                        export.plan().root(),
                        runner.stage(export.inputs()),
                        query -> runner.blobs().write(export, runner.session(), query, objects, roomBytes)));
        };
    }

    private QueryResult query(Task.Query task, PlanRunner runner, NewObjects objects) {
        return runner.run(
                task.plan().root(),
                runner.stage(task.inputs()),
                query -> ResultWriter.run(
                        runner.session(),
                        query,
                        task.plan().columns(),
                        ResultWriter.display(task.plan().settings()),
                        objects::putChunk));
    }

    private Reply.Unloaded unload(Task.Unload task, PlanRunner runner, NewObjects objects) {
        return runner.run(
                task.plan().root(),
                runner.stage(task.inputs()),
                query -> Unloader.unload(task, runner.session(), query, workshop, objects));
    }

    private Reply.Written write(
            QueryPlan plan,
            Map<String, StagedTable> inputs,
            List<TableColumn> columns,
            PlanRunner runner,
            NewObjects objects) {
        var writer = new PartitionWriter(workshop, objects, columns);
        return new Reply.Written(runner.run(plan.root(), inputs, query -> writer.stage(runner.session(), query))
                .get());
    }

    private Reply.WrittenMany writeMany(Task.WriteMany task, PlanRunner runner, NewObjects objects) {
        Map<String, StagedTable> inputs = runner.stage(task.inputs());
        inputs.put(Spread.SOURCE, runner.run(task.spread().source().root(), inputs, runner.session()::stage));
        List<Reply.Written> written = new ArrayList<>();
        for (var target : task.spread().targets()) {
            NewObjects own = objects.under(task.keys().get(written.size()));
            written.add(write(target.rows(), inputs, target.table().columns(), runner, own));
        }
        return new Reply.WrittenMany(written);
    }
}
