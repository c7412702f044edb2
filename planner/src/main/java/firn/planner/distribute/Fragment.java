package firn.planner.distribute;

import firn.planner.plan.Plan;
import java.util.List;
import java.util.Map;

/// A plan that runs once in the driver, or in each of some tasks on the nodes.
///
/// @param slices by the names under which the plan reads them, the scans whose partitions the tasks divide
/// @param isRepeatable whether a task gives the same rows each time
/// @param tasksPerNode more let idle nodes take work from slow ones, and repeat what each task does alike
public record Fragment(
        Plan plan,
        boolean isOnNodes,
        Map<String, Plan.Scan> slices,
        List<Read> reads,
        boolean isRepeatable,
        int tasksPerNode) {

    /// How much of an exchange each task reads.
    public enum Mode {
        ALL,
        /// The same buckets of each exchange that is read so.
        BUCKETS,
        /// Any part.
        PART
    }

    /// One reading of an exchange.
    ///
    /// @param input the name under which the plan reads it
    /// @param isDivisible whether a bucket's rows may be divided among tasks that each read all else of that bucket
    public record Read(String input, String exchange, Mode mode, boolean isDivisible) {}

    /// One that only gives an exchange's rows.
    public static Fragment reading(Exchange exchange, boolean isOnNodes, Mode mode) {
        var read = new Read("\0read", exchange.name(), mode, false);
        return new Fragment(
                new Plan.Input(read.input(), exchange.columns()), isOnNodes, Map.of(), List.of(read), true, 1);
    }

    public Fragment running(Plan other) {
        return new Fragment(other, isOnNodes, slices, reads, isRepeatable, tasksPerNode);
    }
}
