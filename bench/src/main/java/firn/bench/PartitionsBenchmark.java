package firn.bench;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Owner;
import firn.catalog.PartitionChanges;
import firn.planner.distribute.Forecast;
import firn.planner.distribute.Prices;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.prune.PartitionList;
import firn.planner.table.Partition;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.storage.crypto.RootKeyFile;
import firn.storage.crypto.Secret;
import firn.storage.crypto.WriteKey;
import firn.warehouse.SmallKernel;
import firn.warehouse.api.Task;
import firn.warehouse.api.Wire;
import firn.warehouse.spread.Placement;
import java.lang.management.ManagementFactory;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Measures each step whose cost grows with a table's count of partitions, on a real catalog and synthetic statistics.
public final class PartitionsBenchmark implements Benchmark {
    private static final int PARTITIONS_PER_SCALE = 100_000;
    private static final int COLUMNS = 16;
    private static final int NODES = 128;

    @Override
    public boolean run(Trial trial) {
        return SyntheticTable.onDeepStack(() -> measure(trial));
    }

    private static boolean measure(Trial trial) {
        int count = (int) Math.max(1, PARTITIONS_PER_SCALE * trial.scale());
        var meter = new Meter(trial, count);
        trial.out().printf("For each of %d partitions of %d columns:%n", count, COLUMNS);
        try (var kernel = new SmallKernel();
                Catalog catalog = Catalog.open(
                        trial.folder().resolve("catalog.db"),
                        InstantSource.system(),
                        new RootKeyFile(trial.folder().resolve("root.key")))) {
            CatalogObject table = meter.once("committing it", () -> fill(catalog, count));
            long before = heapBytes();
            List<Partition> stored = meter.once(
                    "reading it from the catalog",
                    () -> catalog.snapshot().changesSince(table.id(), 0).added());
            meter.size("its place in the server's heap", heapBytes() - before);
            meter.best(
                    "a lookup after a commit",
                    () -> new SyntheticTable(new PartitionList(stored))
                            .plan("SELECT amount FROM d.s.t WHERE id = 7", kernel));
            var whole = new SyntheticTable(new PartitionList(stored));
            QueryPlan plan = meter.best(
                    "planning a scan of all",
                    () -> whole.plan("SELECT MOD(id, 7), SUM(amount) FROM d.s.t GROUP BY 1", kernel));
            var task = new Task.Query(
                    plan, Map.of(), WriteKey.derive(0, Secret.random(), "results/" + WriteKey.SEPARATOR));
            byte[] sent = meter.best("encoding that plan", () -> Wire.encode(task, Task.class));
            meter.size("its place in that plan", sent.length);
            Task received = meter.best("decoding it", () -> Wire.decode(sent, Task.class));
            meter.best(
                    "the search for " + NODES + " nodes",
                    () -> new Forecast(plan.root(), false, NODES, Prices.measured(1)));
            meter.best(
                    "placing it on one of them",
                    () -> stored.stream()
                            .collect(Collectors.groupingBy(partition -> Placement.slot(partition.location(), NODES))));
            return Plans.anyNode(
                    ((Task.Query) received).plan().root(),
                    node -> node instanceof Plan.Scan scan && scan.partitions().size() == count);
        }
    }

    private record Meter(Trial trial, int count) {
        <T> T once(String what, Supplier<T> work) {
            return time(what, 1, work);
        }

        <T> T best(String what, Supplier<T> work) {
            return time(what, trial.warmUps() + trial.runs(), work);
        }

        void size(String what, long bytes) {
            trial.out().printf(Locale.ROOT, "%-32s %8d bytes%n", what, bytes / count);
        }

        private <T> T time(String what, int runs, Supplier<T> work) {
            long least = Long.MAX_VALUE;
            for (int run = 1; ; run++) {
                long start = System.nanoTime();
                T result = work.get();
                least = Math.min(least, System.nanoTime() - start);
                if (run == runs) {
                    trial.out().printf(Locale.ROOT, "%-32s %8.2f microseconds%n", what, least / 1e3 / count);
                    return result;
                }
            }
        }
    }

    private static CatalogObject fill(Catalog catalog, int count) {
        CatalogObject table = catalog.commit(null, commit -> {
            long account = commit.create(
                            CatalogObject.ORGANIZATION, "A", Owner.NOBODY, null, new Definition.Account(null))
                    .id();
            long database = commit.create(
                            account, "D", Owner.NOBODY, null, new Definition.Database(Definition.Retention.DEFAULT))
                    .id();
            long schema = commit.create(
                            database, "S", Owner.NOBODY, null, new Definition.Schema(Definition.Retention.DEFAULT))
                    .id();
            List<Definition.Column> columns = IntStream.rangeClosed(1, COLUMNS)
                    .mapToObj(field -> new Definition.Column(
                            field, "C" + field, DataType.INTEGER, true, null, null, null, null, Value.NULL))
                    .toList();
            return commit.create(
                    schema,
                    "T",
                    Owner.NOBODY,
                    null,
                    new Definition.Table(
                            columns,
                            COLUMNS,
                            List.of(),
                            List.of(),
                            List.of(),
                            Definition.Retention.DEFAULT,
                            null,
                            null,
                            null));
        });
        WriteKey key = catalog.writesInFlight().begin(SyntheticTable.PREFIX, table.id());
        List<Partition> partitions = IntStream.range(0, count)
                .mapToObj(index -> SyntheticTable.partition(index, COLUMNS))
                .map(partition -> partition.under(key.file(partition.location())))
                .toList();
        return catalog.commit(null, commit -> {
            commit.change(table, PartitionChanges.adding(partitions));
            return table;
        });
    }

    private static long heapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
