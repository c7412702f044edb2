package firn.services.compaction;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.ClusteringErrors;
import firn.catalog.Definition;
import firn.catalog.PartitionChanges;
import firn.catalog.Snapshot;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.services.compute.Cancellation;
import firn.services.statement.Environment;
import firn.services.statement.PlannerForms;
import firn.services.statement.StoreKeys;
import firn.services.statement.Tasks;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.value.Value;
import firn.storage.crypto.WriteKey;
import firn.warehouse.api.Task;
import firn.warehouse.result.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Merges small partitions and reclusters large ones, in a warehouse process of its own so that it takes no user's
/// memory or place in a queue.
public final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);

    /// How much of a table is read in one round to find the ranges of its key.
    private static final int MAX_MEASURED_PARTITIONS = 1024;

    private static final long MAX_MEASURED_BYTES = 1L << 30;

    private final Environment environment;
    private final Catalog catalog;
    private final Cancellation cancellation = new Cancellation();
    private final Set<Long> waiting = new LinkedHashSet<>();

    /// Files that are small only because they compress well. Merging them would give as many again.
    private final Set<String> full = new HashSet<>();

    /// By table, what its latest reclustering wrote. Sorting that again would gain nothing, whatever its bounds say.
    private final Map<Long, Set<String>> lastSorted = new HashMap<>();

    private long seenCommit;

    public Compactor(Environment environment) {
        this.environment = environment;
        this.catalog = environment.catalog();
    }

    /// Merges one batch in each table that has changed. A table that is busy, or fails, waits for the next round.
    public synchronized void runRound() {
        long latest = catalog.snapshot().number();
        waiting.addAll(catalog.rewrites().tablesChangedAfter(seenCommit));
        seenCommit = latest;
        waiting.removeIf(this::compact);
    }

    /// Stops the round in progress, and all later ones.
    public void stop() {
        cancellation.cancel(SqlException.canceled());
    }

    /// Whether the table needs no more until it changes again.
    private boolean compact(long tableId) {
        if (cancellation.isCanceled()) {
            return false;
        }
        try (var _ = catalog.pins().pin()) {
            Snapshot snapshot = catalog.snapshot();
            if (!snapshot.isLive(tableId)) {
                lastSorted.remove(tableId);
                return true;
            }
            CatalogObject table = snapshot.find(tableId).orElseThrow();
            List<Partition> partitions = environment.partitions().partitions(snapshot, tableId);
            if (partitions.size() < 2) {
                return true;
            }
            return ((Definition.Table) table.definition()).clusterBy().isEmpty()
                    ? compactUnsorted(table, partitions)
                    : cluster(table, partitions);
        } catch (RuntimeException failure) {
            if (!cancellation.isCanceled()) {
                LOG.warn("Table {} was not compacted", tableId, failure);
            }
            return false;
        }
    }

    private boolean compactUnsorted(CatalogObject table, List<Partition> partitions) {
        List<Partition> batch = CompactionPolicy.choose(Lists.without(partitions, this::isFull));
        return batch.isEmpty() || merge(table, batch, readAll(table, columns(table), batch));
    }

    private boolean cluster(CatalogObject table, List<Partition> partitions) {
        try {
            return compactSorted(table, partitions);
        } catch (SqlException failure) {
            cancellation.check();
            catalog.clusteringErrors()
                    .add(
                            table.id(),
                            new ClusteringErrors.Failure(
                                    environment.clock().instant(),
                                    "(%s) %s".formatted(failure.errorCode().code(), failure.getMessage())));
            if (!isOfKey(failure.errorCode())) {
                throw failure;
            }
            // Trying again would fail again, and small partitions must not pile up meanwhile.
            return compactUnsorted(table, partitions);
        }
    }

    /// Whether the key itself fails, as a division by zero does.
    private static boolean isOfKey(ErrorCode code) {
        return code.sqlState().startsWith("22") || code == ErrorCode.UNSUPPORTED_FEATURE;
    }

    private boolean compactSorted(CatalogObject table, List<Partition> partitions) {
        var ranges = new KeyRanges(environment, table, partitions);
        ranges.measure(toMeasure(ranges.unknown()), plan -> query(table, plan));
        var policy = new ClusteringPolicy(ranges.spans(), this::isFull);
        List<Partition> small = policy.compaction();
        boolean done = small.isEmpty() || merge(table, small, ranges.readSorted(small));
        List<Partition> overlapping =
                ((Definition.Table) table.definition()).reclusters() ? policy.reclustering() : List.of();
        if (!lastSorted.getOrDefault(table.id(), Set.of()).containsAll(locations(overlapping))) {
            done &= rewrite(table, overlapping, ranges.readSorted(overlapping), sorted -> {
                if (sorted.size() > 1) {
                    full.addAll(locations(
                            sorted.stream().filter(CompactionPolicy::isSmall).toList()));
                }
                lastSorted.put(table.id(), locations(sorted));
                return true;
            });
        }
        return done && ranges.unknown().isEmpty();
    }

    /// The newest first, since compaction waits for those.
    private static List<Partition> toMeasure(List<Partition> unknown) {
        List<Partition> chosen = new ArrayList<>();
        long bytes = 0;
        for (Partition partition : unknown.reversed()) {
            if (chosen.size() < MAX_MEASURED_PARTITIONS && bytes < MAX_MEASURED_BYTES) {
                chosen.add(partition);
                bytes += partition.sizeBytes();
            }
        }
        return chosen;
    }

    private boolean isFull(Partition partition) {
        return full.contains(partition.location());
    }

    private boolean merge(CatalogObject table, List<Partition> batch, QueryPlan rows) {
        return rewrite(table, batch, rows, merged -> {
            if (merged.size() * 2 > batch.size()) {
                full.addAll(locations(batch));
                return false;
            }
            return true;
        });
    }

    /// Whether the batch was replaced.
    ///
    /// @param accepts says whether the new partitions are worth committing
    private boolean rewrite(
            CatalogObject table, List<Partition> batch, QueryPlan rows, Predicate<List<Partition>> accepts) {
        if (!catalog.rewrites().isAllowed(table, locations(batch))) {
            return false;
        }
        return onWarehouse(
                table,
                batch.stream().mapToLong(Partition::sizeBytes).sum(),
                (process, taskId, key) -> process.run(taskId, new Task.Write(rows, Map.of(), columns(table), key))
                        .partitions(),
                (written, prefix) -> accepts.test(written)
                        && catalog.rewrites().commit(table, prefix, new PartitionChanges(written, locations(batch))));
    }

    /// A large result has files, which are written as if for the table and then discarded.
    private List<List<Value>> query(CatalogObject table, QueryPlan plan) {
        return onWarehouse(
                table,
                0,
                (process, taskId, key) -> process.run(taskId, new Task.Query(plan, Map.of(), key)),
                (result, _) -> Results.rows(result, environment.store()));
    }

    /// Hands the task's outcome and its files' prefix to `use`, and then deletes the files unless that committed them.
    private <T, R> R onWarehouse(CatalogObject table, long bytes, Tasks.Attempt<T> task, BiFunction<T, String, R> use) {
        List<String> prefixes = new ArrayList<>();
        try {
            T outcome = environment.warehouses().runUpkeep(cancellation, bytes, process -> {
                String taskId = UUID.randomUUID().toString();
                prefixes.add(StoreKeys.partitions(taskId));
                WriteKey key = catalog.writesInFlight().begin(prefixes.getLast(), table.id());
                return cancellation.during(() -> process.cancel(taskId), () -> task.run(process, taskId, key));
            });
            return use.apply(outcome, prefixes.getLast());
        } finally {
            prefixes.forEach(prefix -> Tasks.discard(environment, prefix));
        }
    }

    private static List<TableColumn> columns(CatalogObject table) {
        return Lists.map(
                ((Definition.Table) table.definition()).columns(), column -> PlannerForms.column(table.id(), column));
    }

    private static QueryPlan readAll(CatalogObject table, List<TableColumn> columns, List<Partition> partitions) {
        List<Plan.Field> fields = columns.stream()
                .map(column -> Plan.Field.of(column, new Column(column.fieldId(), column.type())))
                .toList();
        List<ResultColumn> described = columns.stream()
                .map(column -> ResultColumn.of(column.name(), column.type()))
                .toList();
        return new QueryPlan(
                new Plan.Scan(table.id(), table.name(), fields, List.of(), partitions, partitions.size()).narrowed(),
                described,
                Settings.DEFAULTS);
    }

    private static Set<String> locations(List<Partition> partitions) {
        return partitions.stream().map(Partition::location).collect(Collectors.toSet());
    }
}
