package firn.warehouse;

import firn.kernel.Cancellation;
import firn.planner.distribute.Prices;
import firn.planner.load.FileColumn;
import firn.planner.load.FileField;
import firn.planner.load.LoadPlan;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.ResultColumn;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.sql.FileKey;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.storage.ExpectedObject;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import firn.storage.crypto.EncryptedObject;
import firn.storage.crypto.Secret;
import firn.storage.crypto.WriteKey;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.OnError;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.Usage;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.hot.HotTier;
import firn.warehouse.result.Results;
import firn.warehouse.write.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// A warehouse inside the test's process, with an empty cache. Those in one folder share an object store.
public final class LocalWarehouse implements AutoCloseable {
    public static final Sizes SMALL_PIECES = new Sizes(3, 256 << 10, 768 << 10, 2 << 20, 1);
    public static final WriteKey TABLES = WriteKey.derive(1, Secret.random(), "tables/_");
    public static final WriteKey RESULTS = WriteKey.derive(2, Secret.random(), "results/_");
    private static final long LARGE_CACHE = 1L << 30;

    private final StoreLocation location;
    private final ObjectStore store;
    private final Path folder;
    private final Warehouse warehouse;
    private Usage usage = Usage.NONE;

    public LocalWarehouse(Path root, long cacheBytes) {
        this(root, cacheBytes, 1L << 30);
    }

    public LocalWarehouse(Path root, long cacheBytes, long memoryBytes) {
        location = StoreLocation.Folder.of(root.resolve("objects"));
        store = location.open();
        try {
            // Characters that mean something in SQL, in a glob or in a Hive path.
            folder = Files.createTempDirectory(root, "it's [a] o0=1 ");
            warehouse = new Warehouse(
                    new WarehouseConfig(location, folder.toString(), memoryBytes, cacheBytes), folder, SMALL_PIECES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public LocalWarehouse(Path root) {
        this(root, LARGE_CACHE);
    }

    /// Gives it three nodes, each with a cache of so many bytes.
    LocalNodes spread(Prices prices, long cacheBytes) {
        var nodes = new LocalNodes(new WarehouseConfig(location, "", 1L << 30, cacheBytes), folder, 3);
        warehouse.spreadOver(nodes, prices);
        warehouse.resize(3);
        return nodes;
    }

    void resize(int nodes) {
        warehouse.resize(nodes);
    }

    public ObjectStore store() {
        return store;
    }

    public byte[] read(Partition partition) {
        long size = partition.sizeBytes();
        try (InputStream content =
                EncryptedObject.of(store, partition.location(), partition.key()).open(size, 0, size)) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path cachedFiles() {
        return folder.resolve("partitions");
    }

    public Path scratch() {
        return folder.resolve("scratch");
    }

    /// Copies to the hot tier what has been read at least twice.
    public void heat() {
        warehouse.hotTier().fill();
    }

    /// Whether a plan would read nothing but the hot tier.
    public boolean isHot(Plan plan) {
        try (var lease =
                warehouse.hotTier().lease(plan, Map.of(), HotTier.Outlook.WHOLE, Settings.DEFAULTS, new HashMap<>())) {
            return !Plans.anyNode(lease.plan(), Plan.Scan.class::isInstance);
        }
    }

    /// That of the tasks since it was last taken.
    public Usage takeUsage() {
        Usage taken = usage;
        usage = Usage.NONE;
        return taken;
    }

    public Path hotFiles() {
        return folder.resolve("hot");
    }

    public Reply run(Task task) {
        return warehouse.run(task, new Cancellation(), (Usage more) -> usage = usage.plus(more));
    }

    public QueryResult query(Plan plan) {
        return (QueryResult) run(new Task.Query(Fixtures.query(plan), Map.of(), RESULTS));
    }

    public List<List<Value>> rows(Plan plan) {
        return Results.rows(query(plan), store);
    }

    public List<Partition> write(List<TableColumn> columns, Plan plan) {
        return ((Reply.Written) run(new Task.Write(Fixtures.query(plan), Map.of(), columns, TABLES))).partitions();
    }

    /// The rows go in as an earlier result.
    public List<Partition> write(List<TableColumn> columns, List<List<Value>> rows) {
        List<Column> output = Fixtures.scan(columns, List.of()).output();
        Plan input = new Plan.Input("rows", output);
        List<ResultColumn> described = Fixtures.query(input).columns();
        Task task = new Task.Write(Fixtures.query(input), Map.of("rows", Results.of(described, rows)), columns, TABLES);
        return ((Reply.Written) run(task)).partitions();
    }

    /// Stages the files as f0.csv, f1.csv and so on, and loads them into a table T.
    public Reply.Loaded load(List<TableColumn> columns, FileFormat format, List<byte[]> files) {
        return load(columns, format, files, OnError.ABORT);
    }

    public Reply.Loaded load(List<TableColumn> columns, FileFormat format, List<byte[]> files, OnError onError) {
        return (Reply.Loaded) run(new Task.Load(stage(files), format, plainLoad(columns, format), onError, TABLES));
    }

    public static LoadPlan plainLoad(List<TableColumn> columns, FileFormat format) {
        List<FileColumn> fields = new ArrayList<>();
        List<LoadPlan.Target> targets = new ArrayList<>();
        for (TableColumn column : columns) {
            Column field = new Column(
                    fields.size(), format instanceof FileFormat.Csv ? DataType.LONGEST_TEXT : DataType.VARIANT);
            fields.add(new FileColumn(new FileField.Positional(fields.size()), field));
            targets.add(new LoadPlan.Target(column, field.ref()));
        }
        return new LoadPlan("T", fields, targets, null, true, false, Settings.DEFAULTS, Settings.DEFAULTS);
    }

    public List<Task.StagedFile> stage(List<byte[]> files) {
        List<Task.StagedFile> staged = new ArrayList<>();
        for (byte[] content : files) {
            String name = "f" + staged.size() + ".csv";
            FileKey key = WriteKey.deriveFile(3, Secret.random(), name);
            staged.add(new Task.StagedFile(
                    ExpectedObject.put(store, "stage/" + UUID.randomUUID(), key, content), name, "", 0));
        }
        return staged;
    }

    @Override
    public void close() {
        warehouse.close();
    }
}
