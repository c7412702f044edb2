package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.catalog.WarehouseStates;
import firn.planner.distribute.Prices;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.warehouse.api.TaskRunner;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Takes statements' tasks and orders to their warehouses.
public final class WarehouseManager implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WarehouseManager.class);
    private static final long LARGE_UPKEEP_BYTES = 64L << 20;
    private static final Definition.Warehouse UPKEEP = Definition.Warehouse.of("X-Small", 60);
    private static final Definition.Warehouse LARGE_UPKEEP = Definition.Warehouse.of("Small", 60);

    private final Catalog catalog;
    private final InstantSource clock;
    private final Workers workers;
    private final Optional<Prices> clusterPrices;
    private final HostedWarehouse upkeep;
    private final Map<Long, LocalHost> hosted = new ConcurrentHashMap<>();
    private boolean closed;

    public WarehouseManager(ComputeConfig config, Catalog catalog, InstantSource clock) {
        this.catalog = catalog;
        this.clock = clock;
        clusterPrices = config.launcher().clusterPrices();
        workers = new Workers(config, catalog.counters());
        upkeep = new HostedWarehouse(workers, InstantSource.system(), Meter.off(), UPKEEP, WarehouseStates.State.NEW);
        Snapshot snapshot = catalog.snapshot();
        catalog.warehouseStates().started().stream().filter(snapshot::isLive).forEach(this::host);
    }

    /// Calls `attempt` once the warehouse has room, and again as [Attempts] says.
    ///
    /// @param queueTimeoutSeconds 0 for no limit
    public <T> T run(
            long warehouseId,
            Request request,
            Cancellation cancellation,
            long queueTimeoutSeconds,
            @Nullable Progress progress,
            Function<TaskRunner, T> attempt) {
        return new Attempts(clock, cancellation, queueTimeoutSeconds, progress)
                .run(request, next -> host(warehouseId).join(next, cancellation), attempt);
    }

    /// The same in a process that is no account's, and stops after a minute without work.
    ///
    /// @param bytes of the partitions that it rewrites. In a cluster, so many as are worth it get two nodes.
    public <T> T runUpkeep(Cancellation cancellation, long bytes, Function<TaskRunner, T> attempt) {
        if (bytes >= LARGE_UPKEEP_BYTES || !upkeep.status().state().started()) {
            upkeep.configure("", bytes >= LARGE_UPKEEP_BYTES ? LARGE_UPKEEP : UPKEEP);
        }
        return new Attempts(clock, cancellation, 0, null)
                .run(
                        new Request(Appetite.STREAMING, null, false, false),
                        next -> upkeep.join(next, cancellation),
                        attempt);
    }

    /// Gives the status from before the order.
    public Status order(long warehouseId, Order order, Cancellation cancellation) {
        return host(warehouseId).obey(order);
    }

    /// For what has been committed already, and so must not fail. The warehouse finds a change by itself too.
    public void tell(long warehouseId, Order order) {
        try {
            if (order.verb() != Order.Verb.REFRESH || hosted.containsKey(warehouseId)) {
                host(warehouseId).obey(order);
            }
        } catch (RuntimeException failure) {
            LOG.warn("Warehouse {} was not told to {}", warehouseId, order.verb(), failure);
        }
    }

    /// Empty without a cluster.
    public Optional<Prices> clusterPrices() {
        return clusterPrices;
    }

    public Status status(long warehouseId) {
        LocalHost host = hosted.get(warehouseId);
        return host == null
                ? Status.idle(catalog.warehouseStates().of(warehouseId))
                : host.warehouse().status();
    }

    /// To be called every second or so: suspends and scales what is due, and tops up the spare processes.
    public void tick() {
        List<HostedWarehouse> all = Stream.concat(
                        Stream.of(upkeep), hosted.values().stream().map(LocalHost::warehouse))
                .toList();
        if (all.stream().mapToInt(warehouse -> warehouse.status().running()).sum() > 0) {
            workers.noteBusy();
        }
        workers.keepSpares(all.stream().filter(HostedWarehouse::mayGrow).count());
        if (!hosted.isEmpty()) {
            Snapshot snapshot = catalog.snapshot();
            hosted.values().forEach(host -> host.refresh(snapshot));
            hosted.values().removeIf(LocalHost::isOver);
        }
    }

    /// Writes the warehouses' states, and their use until now.
    public void flush() {
        hosted.values().forEach(LocalHost::save);
        catalog.warehouseUse().flush();
    }

    /// Completes once the spare process, if there is one, takes tasks.
    public CompletableFuture<Void> spareStarted() {
        return workers.spareStarted();
    }

    private LocalHost host(long warehouseId) {
        LocalHost known = hosted.get(warehouseId);
        return known != null ? known : load(warehouseId);
    }

    private synchronized LocalHost load(long warehouseId) {
        if (closed) {
            throw stopped();
        }
        return hosted.computeIfAbsent(warehouseId, id -> new LocalHost(catalog, clock, workers, id));
    }

    private static SqlException stopped() {
        return new SqlException(ErrorCode.CANCELED, "SQL execution canceled: the server is stopping.");
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        try {
            flush();
        } catch (RuntimeException failure) {
            LOG.warn("The warehouses' latest use is not recorded", failure);
        }
        for (LocalHost host : hosted.values()) {
            host.handOn(WarehouseManager::stopped);
            host.warehouse().stop();
        }
        upkeep.handOn(WarehouseManager::stopped);
        upkeep.stop();
        workers.close();
    }
}
