package firn.services.compute;

import firn.catalog.Catalog;
import firn.catalog.Snapshot;
import java.util.Optional;

/// The only server of an embedded catalog runs every warehouse, and needs no lease and no port for that.
record SoleHosts(LocalHosts local) implements Hosts {
    static SoleHosts open(Catalog catalog, LocalHosts local) {
        Snapshot snapshot = catalog.snapshot();
        catalog.warehouseStates().orphans().stream().filter(snapshot::isLive).forEach(local::open);
        return new SoleHosts(local);
    }

    @Override
    public Host claim(long warehouseId) {
        return local.find(warehouseId).orElseGet(() -> local.open(warehouseId));
    }

    @Override
    public Optional<Host> find(long warehouseId) {
        return local.find(warehouseId).map(host -> host);
    }

    @Override
    public void tick() {}

    @Override
    public void leave() {}
}
