package firn.warehouse.spread;

import firn.warehouse.api.Task;
import java.util.List;

/// What a node is asked to do.
///
/// @param live partitions that the statement reads, here or on other nodes
/// @param own those of them that are this task's share
public record Order(Task task, List<String> live, List<String> own) {
    /// A load's failure is a reply like any other, so that the statement can report the first in the files' order.
    public boolean failsAtOnce() {
        return !(task instanceof Task.Load);
    }
}
