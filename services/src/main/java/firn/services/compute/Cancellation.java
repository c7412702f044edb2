package firn.services.compute;

import firn.sql.SqlException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Stops a request, whatever it is doing. Threads are never interrupted, since that closes the files they are using:
/// the request's one thread checks between steps, and names a way to stop each long one.
public final class Cancellation {
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("timeouts").daemon().factory());

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private volatile @Nullable SqlException reason;
    private @Nullable Runnable stopStep;

    /// Does not wait. The first reason stands.
    public synchronized void cancel(SqlException why) {
        if (reason == null) {
            reason = why;
            if (stopStep != null) {
                Thread.startVirtualThread(stopStep);
            }
        }
    }

    public boolean isCanceled() {
        return reason != null;
    }

    public void check() {
        SqlException why = reason;
        if (why != null) {
            throw why;
        }
    }

    /// Runs a step that `stop` makes fail. Steps do not nest.
    public <T> T during(Runnable stop, Supplier<T> step) {
        synchronized (this) {
            check();
            stopStep = stop;
        }
        try {
            return step.get();
        } catch (RuntimeException failure) {
            check();
            throw failure;
        } finally {
            synchronized (this) {
                stopStep = null;
            }
        }
    }

    /// Waits for something that others may be waiting for too.
    public <T> T await(CompletableFuture<T> future) {
        CompletableFuture<T> own = future.copy();
        try {
            return during(() -> own.cancel(false), own::join);
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /// Cancels the request if `work` takes longer. 0 seconds is no limit.
    public <T> T within(long seconds, Supplier<T> work) {
        return within(seconds, System.nanoTime(), work);
    }

    /// The same for a limit that has been running since an earlier reading of `System.nanoTime`.
    public <T> T within(long seconds, long startNanos, Supplier<T> work) {
        if (seconds <= 0) {
            return work.get();
        }
        long nanosLeft = TimeUnit.SECONDS.toNanos(seconds) - (System.nanoTime() - startNanos);
        Future<?> alarm = TIMER.schedule(() -> cancel(SqlException.timedOut(seconds)), nanosLeft, TimeUnit.NANOSECONDS);
        try {
            return work.get();
        } finally {
            alarm.cancel(false);
        }
    }
}
