package firn.warehouse.hot;

import firn.kernel.Cancellation;
import firn.kernel.HotTable;
import firn.kernel.KernelSession;
import firn.kernel.PlanSources;
import firn.kernel.emit.Sources;
import firn.kernel.emit.StagedTable;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.Partition;
import firn.planner.table.RowIds;
import firn.sql.DeepStack;
import firn.sql.Settings;
import firn.sql.Traces;
import firn.warehouse.cache.Demand;
import firn.warehouse.cache.PartitionCache;
import firn.warehouse.write.Workshop;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Watches scans, makes copies of what they read again and again, and lets later scans read those.
public final class HotTier implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(HotTier.class.getName());
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration QUIET = Duration.ofMillis(400);

    /// A copy costs about as much as reading its values from files so many times.
    private static final double URGENT = 8;

    /// While nothing else runs, a copy is made for far less.
    private static final double WORTH_IDLE_TIME = 1.0 / 8;

    private static final int MAX_TABLES = 512;

    /// A copy that has been read within this time gives way to no other.
    private static final Duration TENURE = Duration.ofMinutes(5);

    private final Workshop workshop;
    private final Path folder;
    private final long budgetBytes;

    /// By table id, least recently used first.
    private final SequencedMap<Long, Heat> tables = new LinkedHashMap<>();

    private final List<Copy> retired = new ArrayList<>();
    private final Cancellation closing = new Cancellation();
    private final Thread filler = DeepStack.threads("hot").newThread(this::fillForever);
    private final AtomicInteger runningTasks = new AtomicInteger();
    private volatile long lastTaskEnd = System.nanoTime();
    private long copiesMade;

    /// @param folder exists, and is empty
    public HotTier(Workshop workshop, Path folder) {
        this.workshop = workshop;
        this.folder = folder;
        this.budgetBytes = workshop.cache().capacityBytes() / 2;
    }

    /// A plan that reads copies where it can. They stay until this is closed.
    public final class Lease implements AutoCloseable {
        private final List<Copy> held = new ArrayList<>();
        private Plan plan;

        private Lease(Plan plan) {
            this.plan = plan;
        }

        public Plan plan() {
            return plan;
        }

        /// For copies that may be damaged. Returns whether there were any.
        public boolean distrust() {
            synchronized (HotTier.this) {
                tables.values().stream()
                        .filter(heat -> held.contains(heat.copy))
                        .forEach(heat -> {
                            retire(heat);
                            heat.settle(false);
                        });
            }
            return !held.isEmpty();
        }

        @Override
        public void close() {
            synchronized (HotTier.this) {
                held.forEach(copy -> copy.readers--);
            }
        }
    }

    /// What a task's scans say of the scans to come.
    ///
    /// @param live partitions that are not gone though its scans lack them, since other nodes read them
    /// @param own partitions that it reads because they are this node's share
    /// @param recurs false for a task that was meant for another node
    public record Outlook(List<String> live, List<String> own, boolean recurs) {
        public static final Outlook WHOLE = new Outlook(List.of(), List.of(), true);
    }

    public void fillInBackground() {
        filler.start();
    }

    /// Copies are made mostly while no such work runs.
    public <T> T during(Supplier<T> task) {
        runningTasks.incrementAndGet();
        try {
            return task.get();
        } finally {
            lastTaskEnd = System.nanoTime();
            runningTasks.decrementAndGet();
        }
    }

    /// Also learns from the plan.
    ///
    /// @param spared by a scan's output, the partitions that it left out because none of their rows can matter
    /// @param inputs gains the tables that the new plan reads
    public synchronized Lease lease(
            Plan plan,
            Map<List<Column>, List<Partition>> spared,
            Outlook outlook,
            Settings settings,
            Map<String, StagedTable> inputs) {
        var lease = new Lease(plan);
        Map<Long, List<Plan.Scan>> whole = new HashMap<>();
        Map<Long, List<Plan.Scan>> cold = new HashMap<>();
        lease.plan = Plans.transform(plan, node -> {
            if (!(node instanceof Plan.Scan scan) || !isCopyable(scan)) {
                return node;
            }
            whole.computeIfAbsent(scan.tableId(), _ -> new ArrayList<>()).add(scan);
            Copy copy = heat(scan.tableId()).copy;
            Copy.Split split = copy == null
                    ? null
                    : copy.split(scan, spared.getOrDefault(scan.output(), List.of()), settings)
                            .orElse(null);
            Plan.Scan rest = split == null ? scan : scan.of(split.cold());
            if (!rest.partitions().isEmpty()) {
                cold.computeIfAbsent(scan.tableId(), _ -> new ArrayList<>()).add(rest);
            }
            if (copy == null || split == null) {
                return scan;
            }
            lease.held.add(copy);
            // No name of the services' can hold a NUL.
            String name = "\0hot" + inputs.size();
            inputs.put(name, split.hot());
            Plan hot = new Plan.Filter(new Plan.Input(name, scan.output()), scan.predicates());
            return rest.partitions().isEmpty()
                    ? hot
                    : new Plan.SetOperation(Plan.SetOperator.UNION_ALL, List.of(hot, rest), scan.output());
        });
        List<String> notGone = Stream.concat(
                        outlook.live().stream(),
                        spared.values().stream().flatMap(List::stream).map(Partition::location))
                .toList();
        if (outlook.recurs()) {
            whole.forEach((tableId, scans) -> {
                heat(tableId).readCold(cold.getOrDefault(tableId, List.of()));
                heat(tableId).observe(scans, notGone, settings);
                heat(tableId).noteOwn(outlook.own());
            });
        }
        lease.held.forEach(copy -> copy.readers++);
        while (tables.size() > MAX_TABLES) {
            retire(tables.pollFirstEntry().getValue());
        }
        return lease;
    }

    /// Makes every copy that is worth idle time, on this thread.
    public void fill() {
        while (fillOne(WORTH_IDLE_TIME, () -> {})) {}
    }

    @Override
    public void close() {
        closing.cancel();
        filler.interrupt();
        try {
            filler.join();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /// Rows that DML will rewrite are known by their place in a file.
    private static boolean isCopyable(Plan.Scan scan) {
        return !scan.fields().isEmpty()
                && !scan.partitions().isEmpty()
                && scan.partitions().size() <= Heat.MAX_PARTITIONS
                && scan.fields().stream().noneMatch(field -> field.fieldId() == RowIds.FIELD_ID);
    }

    private Heat heat(long tableId) {
        Heat heat = tables.computeIfAbsent(tableId, _ -> new Heat());
        tables.putLast(tableId, heat);
        heat.lastUsed = System.nanoTime();
        return heat;
    }

    private void fillForever() {
        while (!Thread.currentThread().isInterrupted()) {
            if (!fillOne(URGENT, () -> {}) && !(isQuiet() && fillOne(WORTH_IDLE_TIME, this::yieldToTasks))) {
                LockSupport.parkNanos(TICK.toNanos());
            }
        }
    }

    private boolean isQuiet() {
        return runningTasks.get() == 0 && System.nanoTime() - lastTaskEnd > QUIET.toNanos();
    }

    /// Not for ever, since the copy would also speed up those tasks.
    private void yieldToTasks() {
        for (int ticks = 0; ticks < 10 && runningTasks.get() > 0; ticks++) {
            LockSupport.parkNanos(TICK.toNanos());
        }
    }

    private boolean fillOne(double urgency, Runnable betweenPartitions) {
        dropRetired();
        Heat heat;
        Recipe wanted;
        long room;
        synchronized (this) {
            heat = tables.values().stream()
                    .filter(each -> each.urgency() >= urgency)
                    .max(Comparator.comparingDouble(Heat::urgency))
                    .orElse(null);
            if (heat == null) {
                return false;
            }
            wanted = heat.take();
            room = makeRoom(heat, wanted.compressedBytes());
        }
        Recipe recipe = wanted.within(room);
        Copy copy = recipe.members().isEmpty() ? null : build(recipe, room, betweenPartitions);
        synchronized (this) {
            heat.settle(
                    copy != null && recipe.members().size() == wanted.members().size());
            if (copy != null) {
                retire(heat);
                heat.copy = copy;
                if (!tables.containsValue(heat)) {
                    retire(heat);
                }
            }
        }
        dropRetired();
        return true;
    }

    /// Returns the bytes that the table's next copy may take.
    private long makeRoom(Heat own, long bytes) {
        long room = budgetBytes;
        List<Heat> others = tables.values().stream().filter(heat -> heat != own).toList();
        for (Heat other : others) {
            room -= other.copy == null ? 0 : other.copy.bytes;
        }
        for (Heat other : others) {
            if (room < bytes && other.copy != null && System.nanoTime() - other.lastUsed > TENURE.toNanos()) {
                room += other.copy.bytes;
                retire(other);
            }
        }
        return room;
    }

    /// Null if it fails, which only leaves scans as slow as they were.
    private @Nullable Copy build(Recipe recipe, long room, Runnable betweenPartitions) {
        long plainBytes = recipe.plainBytes();
        // Plain values are faster only while they stay in the kernel's memory.
        boolean compressed = plainBytes > Math.min(room, workshop.kernel().memoryBytes() / 4);
        boolean isSmall = !compressed && plainBytes < workshop.sizes().partitionBytes() / 16;
        Path file = isSmall ? null : folder.resolve(++copiesMade + ".db");
        var table = new HotTable(
                workshop.kernel(),
                recipe.scan(),
                new HotTable.Layout(file, isSmall ? -1 : recipe.sortedBy(), compressed));
        long expected = compressed ? recipe.compressedBytes() : plainBytes;
        workshop.cache().lend(expected);
        try (KernelSession session = workshop.kernel().openSession(closing)) {
            for (Sighting member : recipe.members()) {
                if (table.isSurveying()) {
                    read(member, betweenPartitions, sources -> table.survey(session, member.partition(), sources));
                }
            }
            for (Sighting member : recipe.members()) {
                read(member, betweenPartitions, sources -> table.append(session, member.partition(), sources));
            }
            long bytes = file == null ? plainBytes : Files.size(file);
            workshop.cache().lend(bytes - expected);
            return new Copy(table, recipe.members(), bytes);
        } catch (RuntimeException | IOException failure) {
            warn("A table could not be copied to the hot tier: ", failure);
            synchronized (this) {
                retired.add(new Copy(table, List.of(), expected));
            }
            return null;
        }
    }

    private void read(Sighting member, Runnable before, Consumer<Sources> reader) {
        before.run();
        try (PartitionCache.Pins pins = workshop.cache().pin(Demand.of(List.of(member.partition())), closing)) {
            reader.accept(new PlanSources(pins.files(), Map.of()));
        }
    }

    private void warn(String what, Exception failure) {
        if (!closing.isCancelled()) {
            LOG.log(Level.WARNING, what + Traces.withoutValues(failure));
        }
    }

    private void retire(Heat heat) {
        if (heat.copy != null) {
            retired.add(heat.copy);
            heat.copy = null;
        }
    }

    private void dropRetired() {
        List<Copy> unread;
        synchronized (this) {
            unread = retired.stream().filter(copy -> copy.readers == 0).toList();
            retired.removeAll(unread);
        }
        for (Copy copy : unread) {
            try (KernelSession session = workshop.kernel().openSession(closing)) {
                copy.table.drop(session);
            } catch (RuntimeException | IOException failure) {
                warn("A copy could not be dropped from the hot tier: ", failure);
            }
            workshop.cache().lend(-copy.bytes);
        }
    }
}
