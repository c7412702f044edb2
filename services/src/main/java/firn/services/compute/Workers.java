package firn.services.compute;

import firn.planner.table.CounterSource;
import firn.sql.SqlException;
import firn.warehouse.api.WarehouseConfig;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/// Starts and stops warehouse processes, and keeps warmed ones for the clusters that need one next.
final class Workers implements AutoCloseable {
    private static final int MAX_SPARES_FOR_GROWTH = 2;
    private static final Duration QUIET_BEFORE_SPARE = Duration.ofSeconds(2);
    private static final Duration PAUSE_AFTER_FAILED_START = Duration.ofSeconds(30);
    private static final long STOP_TIMEOUT_SECONDS = 10;

    private final ComputeConfig config;
    private final CounterSource counters;
    private final Deque<Worker> spares = new ArrayDeque<>();
    private final Queue<CompletableFuture<Void>> stopping = new ConcurrentLinkedQueue<>();
    private volatile long lastBusyNanos = System.nanoTime() - QUIET_BEFORE_SPARE.toNanos();
    private long pausedUntilNanos = System.nanoTime();
    private boolean closed;

    Workers(ComputeConfig config, CounterSource counters) {
        this.config = config;
        this.counters = counters;
    }

    long kernelBytes() {
        return WarehouseConfig.kernelBytes(config.memoryBytes());
    }

    synchronized Worker take() {
        if (closed) {
            throw SqlException.canceled();
        }
        stopDeadSpares();
        return spares.isEmpty() ? new Worker(config, counters) : spares.removeFirst();
    }

    /// Does not wait.
    void stop(Worker worker) {
        stopping.removeIf(CompletableFuture::isDone);
        stopping.add(worker.stop());
    }

    /// Returns once the processes that were told to stop have, and their caches are gone.
    void awaitStopped() {
        CompletableFuture.allOf(stopping.toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    void noteBusy() {
        lastBusyNanos = System.nanoTime();
    }

    /// Starting a process takes a core for a while, so the spare for a resume waits for a lull. Those for further
    /// clusters do not, since it is under load that they are needed.
    ///
    /// @param growing how many warehouses may need a process for a further cluster
    synchronized void keepSpares(long growing) {
        stopDeadSpares();
        long forGrowth = Math.min(growing, MAX_SPARES_FOR_GROWTH);
        boolean isQuiet = System.nanoTime() - lastBusyNanos >= QUIET_BEFORE_SPARE.toNanos();
        if (spares.size() > forGrowth + 1) {
            stop(spares.removeLast());
        } else if (!closed
                && System.nanoTime() - pausedUntilNanos >= 0
                && spares.size() < forGrowth + (isQuiet ? 1 : 0)
                && spareStarted().isDone()) {
            spares.add(new Worker(config, counters));
        }
    }

    /// Completes once the newest spare, if there is one, takes tasks.
    synchronized CompletableFuture<Void> spareStarted() {
        return spares.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : CompletableFuture.allOf(spares.getLast().process());
    }

    private void stopDeadSpares() {
        for (Worker spare : List.copyOf(spares)) {
            if (spare.isDead()) {
                spares.remove(spare);
                stop(spare);
                if (spare.process().isCompletedExceptionally()) {
                    pausedUntilNanos = System.nanoTime() + PAUSE_AFTER_FAILED_START.toNanos();
                }
            }
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            spares.forEach(this::stop);
            spares.clear();
        }
        awaitStopped();
    }
}
