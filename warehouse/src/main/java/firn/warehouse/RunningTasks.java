package firn.warehouse;

import firn.kernel.Cancellation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Function;

/// Finds a task's [Cancellation] by its id. A cancel can overtake its task, so recent ones are remembered.
final class RunningTasks {
    private static final int REMEMBERED_CANCELS = 10_000;

    private final Map<Cancellation, String> running = new HashMap<>();
    private final SequencedSet<String> cancelled = new LinkedHashSet<>();
    private boolean isStopped;

    <T> T run(String taskId, Function<Cancellation, T> work) {
        Cancellation cancellation = begin(taskId);
        try {
            cancellation.check();
            return work.apply(cancellation);
        } finally {
            end(cancellation);
        }
    }

    synchronized void cancel(String taskId) {
        cancelled.add(taskId);
        if (cancelled.size() > REMEMBERED_CANCELS) {
            cancelled.removeFirst();
        }
        running.forEach((cancellation, id) -> {
            if (id.equals(taskId)) {
                cancellation.cancel();
            }
        });
    }

    /// Those that begin later too.
    synchronized void cancelAll() {
        isStopped = true;
        running.keySet().forEach(Cancellation::cancel);
    }

    private synchronized Cancellation begin(String taskId) {
        Cancellation cancellation = new Cancellation();
        running.put(cancellation, taskId);
        if (isStopped || cancelled.contains(taskId)) {
            cancellation.cancel();
        }
        return cancellation;
    }

    private synchronized void end(Cancellation cancellation) {
        running.remove(cancellation);
    }
}
