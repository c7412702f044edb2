package firn.warehouse;

import firn.kernel.Cuts;
import firn.kernel.emit.StagedTable;
import firn.planner.plan.Column;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.Partition;
import firn.warehouse.cache.Demand;
import firn.warehouse.cache.PartitionCache;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/// Makes a plan's scans fit the cache. The largest run ahead of the query, a window of files at a time, into tables
/// that can spill.
final class ScanWindows {
    private final PartitionCache cache;
    private final PlanRunner runner;
    private final Map<String, StagedTable> inputs;

    /// @param inputs gains the windows' tables
    ScanWindows(PlanRunner runner, Map<String, StagedTable> inputs) {
        this.cache = runner.workshop().cache();
        this.runner = runner;
        this.inputs = inputs;
    }

    static Demand demand(Plan plan) {
        Demand demand = new Demand();
        scans(plan).forEach(scan -> scan.partitions().forEach(demand::add));
        return demand;
    }

    /// The same rows, from a plan whose remaining scans fit the cache together.
    Plan fit(Plan plan) {
        var columns = new FreshColumns(plan);
        long tooLarge = smallestScanToStage(plan);
        return Plans.transform(
                plan, node -> node instanceof Plan.Scan scan && bytes(scan) >= tooLarge ? stage(scan, columns) : node);
    }

    private long smallestScanToStage(Plan plan) {
        List<Plan.Scan> scans = scans(plan);
        scans.sort(Comparator.comparingLong(ScanWindows::bytes));
        Demand kept = new Demand();
        for (Plan.Scan scan : scans) {
            scan.partitions().forEach(kept::add);
            if (kept.bytes() > cache.capacityBytes()) {
                return bytes(scan);
            }
        }
        return Long.MAX_VALUE;
    }

    private Plan stage(Plan.Scan scan, FreshColumns columns) {
        List<Plan> windows = new ArrayList<>();
        for (List<Partition> files : windows(scan.partitions())) {
            Plan.Scan window = scan.of(files);
            // No name of the services' can hold a NUL.
            String name = "\0window" + inputs.size();
            inputs.put(name, runner.runPinned(window, Demand.of(files), inputs, runner.session()::stage));
            List<Column> output = scan.output().stream()
                    .map(column -> columns.next(column.type()))
                    .toList();
            windows.add(new Plan.Input(name, output));
        }
        return windows.size() == 1 && windows.getFirst() instanceof Plan.Input only
                ? new Plan.Input(only.name(), scan.output())
                : new Plan.SetOperation(Plan.SetOperator.UNION_ALL, windows, scan.output());
    }

    /// Each takes up to half the cache, which leaves room for other queries.
    private List<List<Partition>> windows(List<Partition> partitions) {
        return Cuts.atMost(
                partitions, partition -> Demand.of(List.of(partition)).bytes(), cache.capacityBytes() / 2);
    }

    private static long bytes(Plan.Scan scan) {
        return scan.fields().isEmpty() ? 0 : Demand.of(scan.partitions()).bytes();
    }

    /// A scan of no column reads no file.
    static List<Plan.Scan> scans(Plan plan) {
        List<Plan.Scan> scans = new ArrayList<>();
        Plans.forEachNode(plan, node -> {
            if (node instanceof Plan.Scan scan && !scan.fields().isEmpty()) {
                scans.add(scan);
            }
        });
        return scans;
    }
}
