package firn.services.compute;

import firn.catalog.WarehouseStates;

/// A warehouse at one moment.
///
/// @param provisioning those of its clusters whose process is starting
/// @param quiescing those that stop once their statements have ended
public record Status(
        WarehouseStates.State state, int clusters, int provisioning, int quiescing, int running, int queued) {
    /// Of one that no server runs.
    static Status idle(WarehouseStates.State state) {
        return new Status(state, 0, 0, 0, 0, 0);
    }
}
