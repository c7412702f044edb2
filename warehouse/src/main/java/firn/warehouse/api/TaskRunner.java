package firn.warehouse.api;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// Runs tasks in a warehouse process, whether this server started it or another did.
///
/// Running a task blocks until it ends, and needs a `DeepStack` thread if its plan is deep. It throws `SqlException`
/// when the statement fails, and [WarehouseDiedException] when the process does.
public abstract class TaskRunner {
    private final Map<String, Consumer<Usage>> meters = new ConcurrentHashMap<>();

    /// Runs an encoded [Task], and gives a [Reply.Measured] or a [Reply.Failed].
    public abstract Reply exchange(String taskId, byte[] request);

    /// Makes the task fail with `CANCELED`, also if it has not arrived yet. Does not wait for it, and never throws.
    public abstract void cancel(String taskId);

    /// Gives the meter the usage of a task that the work runs.
    public <T> T metering(String taskId, Consumer<Usage> meter, Supplier<T> work) {
        meters.put(taskId, meter);
        try {
            return work.get();
        } finally {
            meters.remove(taskId);
        }
    }

    public QueryResult run(String taskId, Task.Query task) {
        return (QueryResult) send(taskId, task);
    }

    public Reply.Written run(String taskId, Task.Write task) {
        return (Reply.Written) send(taskId, task);
    }

    public Reply.WrittenMany run(String taskId, Task.WriteMany task) {
        return (Reply.WrittenMany) send(taskId, task);
    }

    public Reply.Modified run(String taskId, Task.Modify task) {
        return (Reply.Modified) send(taskId, task);
    }

    public QueryResult run(String taskId, Task.FindErrors task) {
        return (QueryResult) send(taskId, task);
    }

    public QueryResult run(String taskId, Task.Preview task) {
        return (QueryResult) send(taskId, task);
    }

    public Reply.Inferred run(String taskId, Task.Infer task) {
        return (Reply.Inferred) send(taskId, task);
    }

    public Reply.Loaded run(String taskId, Task.Load task) {
        return (Reply.Loaded) send(taskId, task);
    }

    public Reply.Unloaded run(String taskId, Task.Unload task) {
        return (Reply.Unloaded) send(taskId, task);
    }

    private Reply send(String taskId, Task task) {
        Reply reply = exchange(taskId, Wire.encode(task, Task.class));
        if (reply instanceof Reply.Failed failed) {
            throw failed.exception();
        }
        var measured = (Reply.Measured) reply;
        meters.getOrDefault(taskId, _ -> {}).accept(measured.usage());
        return measured.reply();
    }
}
