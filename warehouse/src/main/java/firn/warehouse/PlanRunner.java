package firn.warehouse;

import firn.kernel.KernelSession;
import firn.kernel.PlanSources;
import firn.kernel.RowStager;
import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.StagedTable;
import firn.planner.plan.Plan;
import firn.planner.rewrite.ReadOuterKeys;
import firn.planner.table.Partition;
import firn.sql.ErrorCode;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.Traces;
import firn.sql.value.Value;
import firn.sql.variant.VariantPrinter;
import firn.storage.ObjectStore;
import firn.warehouse.api.Blobs;
import firn.warehouse.api.FileSet;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.TaskInput;
import firn.warehouse.api.Usage;
import firn.warehouse.cache.Demand;
import firn.warehouse.cache.PartitionCache;
import firn.warehouse.hot.HotTier;
import firn.warehouse.load.FileScans;
import firn.warehouse.result.Results;
import firn.warehouse.write.Workshop;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/// Runs plans in one kernel session, and keeps what each reads in place meanwhile.
record PlanRunner(
        Workshop workshop,
        HotTier hot,
        HotTier.Outlook outlook,
        JoinKeys joinKeys,
        KernelSession session,
        Settings settings,
        Consumer<Usage> meter,
        Map<String, FileSet> files,
        BlobFiles blobs) {
    private static final System.Logger LOG = System.getLogger(PlanRunner.class.getName());
    private static final Set<ErrorCode> SIGNS_OF_DAMAGE = Set.of(ErrorCode.INTERNAL_ERROR, ErrorCode.STORAGE_FAILURE);

    /// One in another session, whose work goes unmeasured.
    PlanRunner in(KernelSession other) {
        return new PlanRunner(workshop, hot, outlook, joinKeys, other, settings, _ -> {}, new HashMap<>(), blobs);
    }

    <T> T run(Plan plan, Map<String, StagedTable> given, Function<EmittedQuery, T> run) {
        Map<String, StagedTable> inputs = new HashMap<>(given);
        var joins = new JoinPruner(this, inputs);
        Plan read = files.isEmpty() ? plan : new FileScans(workshop, session, settings, inputs).stage(plan, files);
        Plan root = joins.prune(ReadOuterKeys.apply(new SubqueryStager(this, inputs).stage(read)));
        joins.spared().values().forEach(spared -> meter.accept(Usage.ofSparing(spared)));
        try (HotTier.Lease lease = hot.lease(root, joins.spared(), outlook, settings, inputs)) {
            try {
                return runFromCache(lease.plan(), inputs, run);
            } catch (SqlException failure) {
                if (!SIGNS_OF_DAMAGE.contains(failure.errorCode()) || !lease.distrust()) {
                    throw failure;
                }
                LOG.log(
                        Level.WARNING,
                        "A query on the hot tier failed, and runs again from files: " + Traces.withoutValues(failure));
            }
        }
        return runFromCache(root, inputs, run);
    }

    private <T> T runFromCache(Plan plan, Map<String, StagedTable> inputs, Function<EmittedQuery, T> run) {
        PartitionCache cache = workshop.cache();
        Plan root = plan;
        Demand demand = ScanWindows.demand(root);
        if (demand.bytes() > cache.capacityBytes()) {
            root = new ScanWindows(this, inputs).fit(root);
            demand = ScanWindows.demand(root);
        }
        return runPinned(root, demand, inputs, run);
    }

    <T> T runPinned(Plan plan, Demand demand, Map<String, StagedTable> inputs, Function<EmittedQuery, T> run) {
        try (PartitionCache.Pins pins = workshop.cache().pin(demand, session.cancellation())) {
            meter.accept(Usage.ofFetch(pins.fetchedBytes()));
            EmittedQuery query = Emitter.emit(plan, settings, new PlanSources(pins.files(), inputs));
            session.prepareFor(query, profile -> meter.accept(Profile.read(profile, tables(plan, pins, inputs))));
            return run.apply(query);
        }
    }

    private static Map<String, String> tables(Plan plan, PartitionCache.Pins pins, Map<String, StagedTable> inputs) {
        Map<String, String> tables = new HashMap<>();
        inputs.values().forEach(input -> {
            if (input.excerpt() != null) {
                tables.put(
                        input.name().replaceFirst("\\..*", ""), input.excerpt().table());
            }
        });
        for (Plan.Scan scan : ScanWindows.scans(plan)) {
            for (Partition partition : scan.partitions()) {
                tables.put(
                        String.valueOf(Objects.requireNonNull(pins.files().get(partition.location()))
                                .getFileName()),
                        scan.table());
            }
        }
        return tables;
    }

    /// Earlier results, as inputs. Files are only noted, and read when a plan scans them.
    Map<String, StagedTable> stage(Map<String, TaskInput> results) {
        Map<String, StagedTable> inputs = stage(session, results, workshop.store());
        results.forEach((name, input) -> {
            if (input instanceof FileSet set) {
                files.put(name, set);
            } else if (input instanceof Blobs exchanged) {
                inputs.put(name, blobs.read(exchanged));
            }
        });
        return inputs;
    }

    static Map<String, StagedTable> stage(KernelSession session, Map<String, TaskInput> results, ObjectStore store) {
        Map<String, StagedTable> inputs = new HashMap<>();
        results.forEach((name, input) -> {
            if (input instanceof QueryResult result) {
                inputs.put(name, stage(session, result, store));
            }
        });
        return inputs;
    }

    private static StagedTable stage(KernelSession session, QueryResult result, ObjectStore store) {
        List<KernelColumn> columns = result.columns().stream()
                .map(column -> KernelColumn.forAnyValue(column.type()))
                .toList();
        try (RowStager stager = session.stager(columns)) {
            Results.forEachRow(result, store, row -> {
                for (int index = 0; index < row.size(); index++) {
                    boolean shown = columns.get(index).type().kind().isSemiStructured();
                    stager.set(
                            index,
                            shown && row.get(index) instanceof Value.Text(String text)
                                    ? VariantPrinter.undisplay(text).toValue()
                                    : row.get(index));
                }
                stager.endRow();
            });
            return stager.finish();
        }
    }
}
