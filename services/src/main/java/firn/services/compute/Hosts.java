package firn.services.compute;

import java.util.Optional;

/// Finds the server that runs a warehouse.
interface Hosts {
    /// Makes this server the one if there is none. Throws if the warehouse has been dropped.
    Host claim(long warehouseId);

    Optional<Host> find(long warehouseId);

    /// Follows the other servers, and starts again what was started when its server went.
    void tick();

    /// Lets the others take over what [LocalHosts#handOn] has left to them, and ends.
    void leave();
}
