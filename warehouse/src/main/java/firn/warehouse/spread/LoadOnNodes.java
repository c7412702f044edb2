package firn.warehouse.spread;

import firn.kernel.Cuts;
import firn.planner.function.Effects;
import firn.sql.Lists;
import firn.storage.FileContent;
import firn.storage.StoreLocation;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.Wire;
import java.util.List;
import java.util.Optional;

/// Divides a COPY's files among the nodes. A file is read by one node.
final class LoadOnNodes {
    private static final long MIN_TASK_BYTES = Drill.IS_ON ? 1 : 16L << 20;

    private LoadOnNodes() {}

    /// Empty if the driver should load them.
    static Optional<Reply> run(Task.Load task, StageRunner stages, int maxTasks) {
        long bytes = task.files().stream()
                .mapToLong(file -> file.content().sizeBytes())
                .sum();
        List<List<Task.StagedFile>> runs = Cuts.into(
                task.files(), file -> file.content().sizeBytes(), Math.clamp(bytes / MIN_TASK_BYTES, 1, maxTasks));
        if (runs.size() < 2 || needsDriver(task)) {
            return Optional.empty();
        }
        List<Reply> replies = stages.run(Lists.map(runs, files -> {
            var part = new Task.Load(files, task.format(), task.plan(), task.onError(), task.key());
            return new Nodes.Assignment(-1, Wire.encode(new Order(part, List.of(), List.of()), Order.class), List.of());
        }));
        return Optional.of(new Reply.Loaded(
                Reply.all(replies, Reply.Loaded.class, Reply.Loaded::partitions),
                Reply.all(replies, Reply.Loaded.class, Reply.Loaded::files)));
    }

    /// Only the driver reaches sequences, and the folders of the server's machine.
    private static boolean needsDriver(Task.Load task) {
        return task.plan().targets().stream().anyMatch(target -> Effects.drawsFromCounter(target.value()))
                || task.files().stream()
                        .anyMatch(file -> file.content() instanceof FileContent.External external
                                && external.store() instanceof StoreLocation.PlainFolder);
    }
}
