package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Servers;
import firn.catalog.WarehouseLeases;
import firn.catalog.WarehouseLeases.Lease;
import firn.storage.crypto.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/// Among several servers, the first that needs a warehouse takes a lease on it, and the others go there. Where a
/// warehouse is stays remembered, so a statement reads no lease. Should two servers run one warehouse for a moment,
/// that costs only processes: neither commits anything.
final class LeasedHosts implements Hosts {
    /// For other servers' tasks to finish here, after which they run again on the next host.
    private static final Duration HANDOVER_LIMIT = Duration.ofSeconds(10);

    private final Catalog catalog;
    private final WarehouseLeases leases;
    private final LocalHosts local;
    private final String ownHost;

    /// By lease.
    private final Map<Long, PeerPort.Held> held = new ConcurrentHashMap<>();

    /// By warehouse.
    private final Map<Long, RemoteHost> remote = new ConcurrentHashMap<>();

    private final PeerPort port;

    LeasedHosts(Catalog catalog, LocalHosts local, InetSocketAddress address) throws IOException {
        this.catalog = catalog;
        this.leases = catalog.warehouseLeases();
        this.local = local;
        this.ownHost = address.getHostString();
        this.port = new PeerPort(address, catalog.servers(), id -> Optional.ofNullable(held.get(id)));
    }

    @Override
    public Host claim(long warehouseId) {
        return find(warehouseId).orElseGet(() -> take(warehouseId));
    }

    @Override
    public Optional<Host> find(long warehouseId) {
        return local.find(warehouseId)
                .<Host>map(host -> host)
                .or(() -> Optional.ofNullable(remote.get(warehouseId)).filter(host -> !host.isLost()))
                .or(() -> leases.ofAnother(warehouseId).map(lease -> remember(warehouseId, lease)));
    }

    private synchronized Host take(long warehouseId) {
        local.requireOpen();
        Optional<LocalHost> taken = local.find(warehouseId);
        if (taken.isPresent()) {
            return taken.get();
        }
        CatalogObject warehouse =
                LocalHost.find(catalog.snapshot(), warehouseId).orElseThrow(LocalHost::dropped);
        long leaseId = ThreadLocalRandom.current().nextLong();
        Secret key = Secret.random();
        Lease lease = leases.claim(warehouse, leaseId, new WarehouseLeases.Contact(ownHost, port.port(), key.base64()))
                .orElseThrow(HostLostException::handedOn);
        if (lease.id() != leaseId) {
            return remember(warehouseId, lease);
        }
        LocalHost host = local.open(warehouseId);
        held.put(leaseId, new PeerPort.Held(key, host));
        return host;
    }

    private RemoteHost remember(long warehouseId, Lease lease) {
        var host = new RemoteHost(lease, port::call, () -> local.aside(warehouseId));
        RemoteHost earlier = remote.put(warehouseId, host);
        if (earlier != null) {
            earlier.forget();
        }
        return host;
    }

    @Override
    public void tick() {
        port.cutOffTheDead();
        followLeases();
        List<Long> orphans = catalog.warehouseStates().orphans();
        if (!orphans.isEmpty() && mayAdopt()) {
            orphans.stream().filter(catalog.snapshot()::isLive).forEach(this::take);
        }
    }

    private boolean mayAdopt() {
        Servers servers = catalog.servers();
        return local.isOpen()
                && servers.alive().stream().anyMatch(server -> server.id() == servers.id() && !server.isDraining());
    }

    private synchronized void followLeases() {
        Map<Long, Long> holding = leases.holding();
        remote.values().stream()
                .filter(host -> !holding.containsKey(host.leaseId()))
                .forEach(RemoteHost::forget);
        remote.values().removeIf(RemoteHost::isLost);
        held.forEach((id, lease) -> {
            if (!holding.containsKey(id)) {
                lease.host().handOn();
            }
        });
        held.values().removeIf(lease -> lease.host().isOver());
        // Those of warehouses that were dropped, or that failed to open.
        holding.forEach((id, serverId) -> {
            if (serverId == catalog.servers().id() && !held.containsKey(id)) {
                leases.giveUp(id);
            }
        });
    }

    @Override
    public void leave() {
        try (port) {
            held.keySet().forEach(leases::giveUp);
            local.awaitIdle(HANDOVER_LIMIT);
        }
    }
}
