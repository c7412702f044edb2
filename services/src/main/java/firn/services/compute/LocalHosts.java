package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.catalog.WarehouseStates;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/// The warehouses that this server runs, and the processes that it runs outside any.
final class LocalHosts {
    private static final Definition.Warehouse ASIDE = Definition.Warehouse.of("X-Small", 60);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(20);

    private final Catalog catalog;
    private final InstantSource clock;
    private final Workers workers;
    private final Map<Long, LocalHost> hosts = new ConcurrentHashMap<>();
    private final Map<Long, HostedWarehouse> asides = new ConcurrentHashMap<>();
    private volatile boolean closed;

    LocalHosts(Catalog catalog, InstantSource clock, Workers workers) {
        this.catalog = catalog;
        this.clock = clock;
        this.workers = workers;
    }

    Optional<LocalHost> find(long warehouseId) {
        return Optional.ofNullable(hosts.get(warehouseId)).filter(host -> !host.isOver());
    }

    /// Runs a warehouse here from now on. Throws if it has been dropped.
    synchronized LocalHost open(long warehouseId) {
        requireOpen();
        LocalHost host = find(warehouseId).orElseGet(() -> new LocalHost(catalog, clock, workers, warehouseId));
        hosts.put(warehouseId, host);
        return host;
    }

    /// A process under some id that is not metered, and stops after a minute without work.
    synchronized HostedWarehouse aside(long id) {
        requireOpen();
        return asides.computeIfAbsent(
                id,
                _ -> new HostedWarehouse(
                        workers, InstantSource.system(), Meter.off(), ASIDE, WarehouseStates.State.NEW));
    }

    boolean isOpen() {
        return !closed;
    }

    void requireOpen() {
        if (closed) {
            throw new SqlException(ErrorCode.CANCELED, "SQL execution canceled: the server is stopping.");
        }
    }

    /// Suspends and scales what is due, and tops up the spare processes.
    void tick() {
        if (isBusy()) {
            workers.noteBusy();
        }
        workers.keepSpares(all().filter(HostedWarehouse::mayGrow).count());
        if (!hosts.isEmpty()) {
            Snapshot snapshot = catalog.snapshot();
            hosts.values().forEach(host -> host.refresh(snapshot));
            hosts.values().removeIf(host -> host.isOver() && !closed);
        }
    }

    void save() {
        hosts.values().forEach(LocalHost::save);
    }

    /// Takes no more tasks.
    synchronized void handOn() {
        closed = true;
        hosts.values().forEach(LocalHost::handOn);
        asides.values().forEach(HostedWarehouse::handOn);
    }

    void awaitIdle(Duration limit) {
        long start = System.nanoTime();
        while (isBusy() && System.nanoTime() - start < limit.toNanos()) {
            LockSupport.parkNanos(LOOK_AGAIN.toNanos());
        }
    }

    void stop() {
        all().forEach(HostedWarehouse::stop);
    }

    /// Looks at every one, which brings each up to the clock.
    private boolean isBusy() {
        return all().mapToInt(warehouse -> warehouse.status().running()).sum() > 0;
    }

    private Stream<HostedWarehouse> all() {
        return Stream.concat(asides.values().stream(), hosts.values().stream().map(LocalHost::warehouse));
    }
}
