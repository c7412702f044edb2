package firn.services.compute;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/// A task's place in a warehouse's queue, and then on one of its clusters. The warehouse's lock guards it.
final class Turn {
    final Appetite appetite;

    /// Whether it waits for a cluster to itself, and all later tasks wait for it to get one.
    final boolean isAlone;

    final Cancellation cancellation;
    final CompletableFuture<Cluster> cluster = new CompletableFuture<>();

    /// Whether another task has run beside it.
    boolean hadCompany;

    /// False until its cluster's process takes tasks.
    boolean isRunning;

    Turn(Appetite appetite, boolean isAlone, Cancellation cancellation) {
        this.appetite = appetite;
        this.isAlone = isAlone;
        this.cancellation = cancellation;
    }

    boolean isLong() {
        return !appetite.isShort();
    }

    boolean isAdmitted() {
        return cluster.state() == Future.State.SUCCESS;
    }
}
