package firn.services.compute;

import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.CounterSource;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.storage.Leftovers;
import firn.storage.crypto.Secret;
import firn.storage.crypto.WriteKey;
import firn.warehouse.api.Task;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.api.WarehouseProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/// One warehouse process with its cache folder, from the moment it is asked for.
final class Worker {
    private final Path cacheFolder;
    private final CompletableFuture<WarehouseProcess> process;
    private volatile CompletableFuture<WarehouseProcess> sized;

    Worker(ComputeConfig config, CounterSource counters) {
        cacheFolder = config.cacheFolder().resolve(UUID.randomUUID().toString());
        var settings =
                new WarehouseConfig(config.store(), cacheFolder.toString(), config.memoryBytes(), config.cacheBytes());
        process = CompletableFuture.supplyAsync(
                () -> warm(WarehouseProcess.start(settings, config.launcher(), counters)),
                start -> Thread.ofPlatform().name("warehouse-start").daemon().start(start));
        sized = process;
    }

    /// Loads the code that every task goes through, on both sides.
    private static WarehouseProcess warm(WarehouseProcess started) {
        var root = new Plan.Generate(new Column(1, DataType.INTEGER), 1);
        var plan = new QueryPlan(root, List.of(ResultColumn.of("N", DataType.INTEGER)), Settings.DEFAULTS);
        try {
            started.run(
                    "warm-up", new Task.Query(plan, Map.of(), WriteKey.derive(0, Secret.random(), "results/warm-up_")));
            return started;
        } catch (RuntimeException failure) {
            started.close();
            throw failure;
        }
    }

    CompletableFuture<WarehouseProcess> process() {
        return process;
    }

    /// Does not wait. The process is told its sizes in the order of the calls.
    synchronized void resize(int nodes) {
        sized = sized.thenApplyAsync(
                started -> {
                    started.resize(nodes);
                    return started;
                },
                Thread::startVirtualThread);
    }

    /// The process, once it has been told its latest size.
    CompletableFuture<WarehouseProcess> sized() {
        return sized;
    }

    /// False while it is still starting. A process whose folder has been deleted is as good as dead.
    boolean isDead() {
        return process.isDone()
                && (process.isCompletedExceptionally() || !process.join().isAlive() || !Files.isDirectory(cacheFolder));
    }

    /// A process that was killed has not emptied its own folder.
    CompletableFuture<Void> stop() {
        return process.handleAsync(
                (started, _) -> {
                    if (started != null) {
                        started.close();
                    }
                    Leftovers.delete(cacheFolder);
                    return null;
                },
                Thread::startVirtualThread);
    }
}
