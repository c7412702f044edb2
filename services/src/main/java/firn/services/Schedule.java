package firn.services;

import firn.sql.DeepStack;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Repeats jobs in the background, whether or not they fail.
final class Schedule implements Executor, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Schedule.class);

    private final ScheduledExecutorService threads;

    Schedule(String name, int threadCount) {
        this.threads = Executors.newScheduledThreadPool(threadCount, DeepStack.threads(name));
    }

    /// A job that runs often is logged at most once a second.
    void repeat(Duration interval, Runnable job) {
        var quietUntilNanos = new AtomicLong(System.nanoTime());
        Runnable guarded = () -> {
            try {
                job.run();
            } catch (RuntimeException | Error failure) {
                // The executor would never run the job again, and say nothing.
                if (System.nanoTime() - quietUntilNanos.get() >= 0) {
                    quietUntilNanos.set(System.nanoTime() + TimeUnit.SECONDS.toNanos(1));
                    LOG.warn("A background job failed, and will be tried again", failure);
                }
            }
        };
        var _ = threads.scheduleWithFixedDelay(guarded, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void execute(Runnable job) {
        threads.execute(job);
    }

    /// Waits for the jobs that are running.
    @Override
    public void close() {
        threads.close();
    }
}
