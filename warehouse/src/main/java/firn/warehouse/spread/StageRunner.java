package firn.warehouse.spread;

import firn.planner.distribute.Exchange;
import firn.planner.distribute.Fragment;
import firn.planner.distribute.Stages;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.Traces;
import firn.sql.value.Value;
import firn.storage.crypto.Secret;
import firn.storage.crypto.WriteKey;
import firn.warehouse.api.Blob;
import firn.warehouse.api.Blobs;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.TaskInput;
import firn.warehouse.api.Wire;
import firn.warehouse.result.Results;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/// Runs one statement's fragments, in the driver or on the nodes, and keeps track of what they exchange.
final class StageRunner implements Stages, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(StageRunner.class.getName());

    /// A list of more would not fit a hot tier, for whose sake it is sent.
    private static final int MAX_LIVE_PARTITIONS = 16_384;

    private final Coordinator.Driver driver;
    private final Nodes.Job job;
    private final int nodes;
    private final Settings settings;
    private final Map<String, TaskInput> given;
    private final Map<String, Exchanged> exchanges = new HashMap<>();

    /// Among results, which are deleted by their age if this process dies.
    private final WriteKey key =
            WriteKey.derive(0, Secret.random(), "results/ex/" + UUID.randomUUID() + WriteKey.SEPARATOR);

    private boolean hasStored;

    StageRunner(Coordinator.Driver driver, Nodes.Job job, int nodes, Settings settings, Map<String, TaskInput> given) {
        this.driver = driver;
        this.job = job;
        this.nodes = nodes;
        this.settings = settings;
        this.given = given;
    }

    @Override
    public long run(Exchange exchange) {
        Fragment fragment = exchange.fragment().running(exchange.plan());
        var task = new Task.Export(
                new QueryPlan(fragment.plan(), List.of(), settings),
                Map.of(),
                exchange.buckets(),
                exchange.isKept(),
                key);
        List<Share> shares = fragment.isOnNodes() ? shares(fragment, false) : List.of(Share.NOTHING);
        int shuffle = -1;
        List<Reply> replies;
        boolean hadStored = hasStored;
        hasStored = true;
        if (exchange.isKept()) {
            replies = run(fragment, task, shares);
        } else {
            Nodes.Shuffle made =
                    job.shuffle(Lists.map(shares, share -> assign(fragment, task, share)), exchange.buckets());
            shuffle = made.id();
            replies = Lists.map(made.replies(), this::read);
        }
        var exchanged = new Exchanged(
                Lists.map(exchange.columns(), Column::type),
                exchange.buckets(),
                shuffle,
                Lists.map(replies, reply -> ((Reply.Exported) reply).blobs()),
                Lists.map(shares, Share::slot));
        hasStored = hadStored || exchanged.all().blobs().anyMatch(blob -> blob.content() instanceof Blob.Stored);
        exchanges.put(exchange.name(), exchanged);
        return exchanged.all().rowCount();
    }

    @Override
    public List<Value> fetch(Fragment fragment) {
        List<ResultColumn> columns = Lists.map(fragment.plan().output(), column -> ResultColumn.of("", column.type()));
        var task = new Task.Query(new QueryPlan(fragment.plan(), columns, settings), Map.of(), key);
        var result = (QueryResult) run(fragment, task, List.of(Share.NOTHING)).getFirst();
        hasStored |= !result.chunks().isEmpty();
        return Lists.map(Results.rows(result, driver.store()), List::getFirst);
    }

    @Override
    public long rowCount(String input) {
        return given.get(input) instanceof QueryResult result ? result.rowCount() : 0;
    }

    Exchanged exchanged(String name) {
        return Objects.requireNonNull(exchanges.get(name));
    }

    List<Share> shares(Fragment fragment, boolean isInOrder) {
        return Share.of(fragment, this::exchanged, nodes, isInOrder);
    }

    /// Does a task's work on each share's rows, and returns the replies in that order.
    List<Reply> run(Fragment fragment, Task.Planned task, List<Share> shares) {
        return fragment.isOnNodes()
                ? run(Lists.map(shares, share -> assign(fragment, task, share)))
                : List.of(driver.run(prepare(fragment, task, Share.NOTHING, new ArrayList<>())));
    }

    List<Reply> run(List<Nodes.Assignment> assignments) {
        return assignments.isEmpty() ? List.of() : Lists.map(job.run(assignments), this::read);
    }

    Nodes.Assignment assign(Fragment fragment, Task.Planned task, Share share) {
        List<Nodes.Fetch> fetches = new ArrayList<>();
        Task prepared = prepare(fragment, task, share, fetches);
        List<String> live = fragment.slices().values().stream()
                .filter(scan -> scan.partitions().size() <= MAX_LIVE_PARTITIONS)
                .flatMap(scan -> scan.partitions().stream())
                .map(Partition::location)
                .toList();
        List<String> own = share.slices().values().stream()
                .flatMap(List::stream)
                .map(Partition::location)
                .toList();
        return new Nodes.Assignment(share.slot(), Wire.encode(new Order(prepared, live, own), Order.class), fetches);
    }

    private Task prepare(Fragment fragment, Task.Planned task, Share share, List<Nodes.Fetch> fetches) {
        Map<String, TaskInput> inputs = new HashMap<>();
        for (Fragment.Read read : fragment.reads()) {
            Exchanged from = exchanged(read.exchange());
            Exchanged.Portion portion = read.mode() == Fragment.Mode.ALL
                    ? from.all()
                    : share.portions().getOrDefault(read.input(), from.buckets(0, 0));
            boolean isKept = from.shuffle() < 0;
            inputs.put(
                    read.input(),
                    new Blobs(from.types(), isKept ? portion.blobs().toList() : List.of()));
            if (!isKept && portion.rowCount() > 0) {
                fetches.add(new Nodes.Fetch(
                        read.input(),
                        from.shuffle(),
                        portion.fromTask(),
                        portion.toTask(),
                        portion.fromBucket(),
                        portion.toBucket()));
            }
        }
        Plan root = Plans.transform(fragment.plan(), node -> {
            String name = node instanceof Plan.Input input
                    ? input.name()
                    : node instanceof Plan.FileScan files ? files.input() : "";
            Optional.ofNullable(given.get(name)).ifPresent(input -> inputs.put(name, input));
            Plan.Scan whole = fragment.slices().get(name);
            return whole == null ? node : whole.of(share.slices().getOrDefault(name, List.of()));
        });
        return task.from(root, inputs);
    }

    private Reply read(byte[] reply) {
        Reply decoded = Wire.decode(reply, Reply.class);
        if (decoded instanceof Reply.Failed failed) {
            throw failed.exception();
        }
        var measured = (Reply.Measured) decoded;
        driver.meter().accept(measured.usage());
        return measured.reply();
    }

    @Override
    public void close() {
        job.close();
        try {
            if (hasStored) {
                driver.store().list(key.prefix()).forEach(blob -> driver.store().delete(blob.key()));
            }
        } catch (SqlException failure) {
            LOG.log(Level.WARNING, "An exchange's blobs are left to clean-up: " + Traces.withoutValues(failure));
        }
    }
}
