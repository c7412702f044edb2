package firn.services.compute;

import firn.warehouse.api.TaskRunner;

/// A task's [Turn], as the task sees it. Its cancellation ends each wait.
interface Seat extends AutoCloseable {
    boolean isQueued();

    /// Gives the cluster's number.
    int awaitCluster();

    /// Whether that cluster's process is still starting.
    boolean isProvisioning();

    TaskRunner awaitRunner();

    /// Whether another task has run beside it.
    boolean hadCompany();

    @Override
    void close();
}
