package firn.services.compute;

import firn.catalog.Event.Figure;
import firn.catalog.Servers;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.warehouse.api.TaskRunner;
import firn.warehouse.api.WarehouseDiedException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs a task on a warehouse until it has an outcome. It runs again if its process or that one's server dies, and with
/// a cluster to itself if it ran out of memory among other tasks.
///
/// @param queueTimeoutSeconds 0 for no limit
record Attempts(
        InstantSource clock,
        Cancellation cancellation,
        long queueTimeoutSeconds,
        @Nullable Progress progress) {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);
    private static final int MAX_ATTEMPTS = 3;

    /// A rolling restart can take one host after another from under a long task.
    private static final int MAX_HOSTS = 10;

    /// Well beyond the time in which a dead server loses its leases.
    private static final Duration TAKEOVER_LIMIT = Servers.LEASE.multipliedBy(3);

    private static final long MAX_PAUSE_MILLIS = 200;

    <T> T run(Request first, Function<Request, Seat> join, Function<TaskRunner, T> attempt) {
        Request request = first;
        int hosts = 1;
        for (int deaths = 0; deaths < MAX_ATTEMPTS; ) {
            Request next = request;
            Seat seat = reach(() -> join.apply(next));
            try (seat) {
                return attempt.apply(await(seat, deaths > 0 || hosts > 1));
            } catch (HostLostException loss) {
                if (++hosts > MAX_HOSTS) {
                    throw outOfReach(loss);
                }
                request = request.again(request.isAlone());
            } catch (WarehouseDiedException death) {
                LOG.warn("A warehouse lost its process on attempt {}", ++deaths, death);
                request = request.again(request.isAlone() || deaths == MAX_ATTEMPTS - 1);
            } catch (SqlException failure) {
                if (failure.errorCode() != ErrorCode.OUT_OF_RESOURCES || !seat.hadCompany()) {
                    throw failure;
                }
                request = request.again(true);
            }
        }
        throw new SqlException(
                ErrorCode.INTERNAL_ERROR,
                "The warehouse's process ended each of the %d times that it ran this statement.".formatted(MAX_ATTEMPTS)
                        + " It may need more memory; logs/warehouse.log has the cause.");
    }

    /// Makes a call to a warehouse's host, and again until there is one that takes it.
    <T> T reach(Supplier<T> call) {
        long start = System.nanoTime();
        for (long pauseMillis = 0; ; pauseMillis = Math.min(pauseMillis + 10, MAX_PAUSE_MILLIS)) {
            cancellation.check();
            try {
                return call.get();
            } catch (HostLostException loss) {
                if (pauseMillis > 0 && System.nanoTime() - start > TAKEOVER_LIMIT.toNanos()) {
                    throw outOfReach(loss);
                }
                var pause =
                        new CompletableFuture<Boolean>().completeOnTimeout(true, pauseMillis, TimeUnit.MILLISECONDS);
                timed(Figure.QUEUED_REPAIR_TIME, () -> cancellation.await(pause));
            }
        }
    }

    private static SqlException outOfReach(HostLostException loss) {
        return new SqlException(
                ErrorCode.INTERNAL_ERROR,
                "The warehouse is out of reach: %s.".formatted(loss.getMessage()),
                null,
                loss);
    }

    private TaskRunner await(Seat seat, boolean isRepair) {
        int cluster = seat.isQueued()
                ? timed(Figure.QUEUED_OVERLOAD_TIME, () -> cancellation.within(queueTimeoutSeconds, seat::awaitCluster))
                : seat.awaitCluster();
        if (progress != null) {
            progress.reachCluster(cluster);
        }
        return seat.isProvisioning()
                ? timed(isRepair ? Figure.QUEUED_REPAIR_TIME : Figure.QUEUED_PROVISIONING_TIME, seat::awaitRunner)
                : seat.awaitRunner();
    }

    private <T> T timed(Figure wait, Supplier<T> waiting) {
        long start = clock.millis();
        if (progress != null) {
            progress.beginWait(wait);
        }
        try {
            return waiting.get();
        } finally {
            if (progress != null) {
                progress.waited(wait, Math.max(0, clock.millis() - start));
            }
        }
    }
}
