package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.Definition;
import firn.planner.distribute.Prices;
import firn.warehouse.api.TaskRunner;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Takes statements' tasks and orders to their warehouses, on whichever server those run.
public final class WarehouseManager implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WarehouseManager.class);
    private static final long LARGE_UPKEEP_BYTES = 64L << 20;
    private static final Definition.Warehouse UPKEEP = Definition.Warehouse.of("X-Small", 60);

    /// On two nodes, sending rows to be sorted costs all that it saves.
    private static final Definition.Warehouse LARGE_UPKEEP = Definition.Warehouse.of("Medium", 60);

    /// No warehouse has this id.
    private static final long UPKEEP_ID = 0;

    private final Catalog catalog;
    private final InstantSource clock;
    private final Workers workers;
    private final Optional<Prices> clusterPrices;
    private final LocalHosts local;
    private final Hosts hosts;

    /// Throws if there can be other servers, and the address for them cannot be served.
    public WarehouseManager(ComputeConfig config, InetSocketAddress peerAddress, Catalog catalog, InstantSource clock)
            throws IOException {
        this.catalog = catalog;
        this.clock = clock;
        clusterPrices = config.launcher().clusterPrices();
        workers = new Workers(config, catalog.counters());
        local = new LocalHosts(catalog, clock, workers);
        hosts = catalog.servers().isShared()
                ? new LeasedHosts(catalog, local, peerAddress)
                : SoleHosts.open(catalog, local);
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
                .run(request, next -> hosts.claim(warehouseId).join(next, cancellation), attempt);
    }

    /// The same in a process of this server that is no account's, and stops after a minute without work.
    ///
    /// @param bytes of the partitions that it rewrites. In a cluster, so many as are worth it get four nodes.
    public <T> T runUpkeep(Cancellation cancellation, long bytes, Function<TaskRunner, T> attempt) {
        HostedWarehouse upkeep = local.aside(UPKEEP_ID);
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
        return new Attempts(clock, cancellation, 0, null)
                .reach(() -> hosts.claim(warehouseId).obey(order));
    }

    /// For what has been committed already, and so must not fail. The warehouse finds new settings by itself too.
    public void tell(long warehouseId, Order order) {
        try {
            ask(
                    () -> order.verb() == Order.Verb.REFRESH
                            ? hosts.find(warehouseId)
                            : Optional.of(hosts.claim(warehouseId)),
                    order);
        } catch (RuntimeException failure) {
            LOG.warn("Warehouse {} was not told to {}", warehouseId, order.verb(), failure);
        }
    }

    /// Empty without a cluster.
    public Optional<Prices> clusterPrices() {
        return clusterPrices;
    }

    /// A warehouse that is between two servers has no clusters.
    public Status status(long warehouseId) {
        return ask(() -> hosts.find(warehouseId), new Order(Order.Verb.REPORT, null))
                .orElseGet(() -> Status.idle(catalog.warehouseStates().of(warehouseId)));
    }

    /// Waits for no takeover, but the host that was remembered may have had a successor for some time.
    private static Optional<Status> ask(Supplier<Optional<Host>> host, Order order) {
        for (int tries = 0; tries < 2; tries++) {
            try {
                return host.get().map(found -> found.obey(order));
            } catch (HostLostException loss) {
                LOG.debug("A warehouse was not reached", loss);
            }
        }
        return Optional.empty();
    }

    /// To be called every second or so.
    public void tick() {
        local.tick();
        hosts.tick();
    }

    /// Writes the states of this server's warehouses, and their use until now.
    public void flush() {
        local.save();
        catalog.warehouseUse().flush();
    }

    /// Completes once the spare process, if there is one, takes tasks.
    public CompletableFuture<Void> spareStarted() {
        return workers.spareStarted();
    }

    /// Warehouses that are started stay so, for the next server. A failure of the catalog leaves no process running.
    @Override
    public void close() {
        Stream.<Runnable>of(
                        local::save,
                        local::handOn,
                        hosts::leave,
                        local::stop,
                        workers::close,
                        catalog.warehouseUse()::flush)
                .forEach(step -> {
                    try {
                        step.run();
                    } catch (RuntimeException failure) {
                        LOG.warn("A step in stopping the warehouses failed", failure);
                    }
                });
    }
}
