package firn.services.compute;

import firn.catalog.Event.Figure;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.warehouse.api.TaskRunner;
import firn.warehouse.api.WarehouseDiedException;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs a task on a warehouse until it has an outcome. It runs again on a new process if the process dies, and with a
/// cluster to itself if it ran out of memory among other tasks.
///
/// @param queueTimeoutSeconds 0 for no limit
record Attempts(
        InstantSource clock,
        Cancellation cancellation,
        long queueTimeoutSeconds,
        @Nullable Progress progress) {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);
    private static final int MAX_ATTEMPTS = 3;

    <T> T run(Request first, Function<Request, Seat> join, Function<TaskRunner, T> attempt) {
        Request request = first;
        for (int deaths = 0; deaths < MAX_ATTEMPTS; ) {
            cancellation.check();
            Seat seat = join.apply(request);
            try (seat) {
                return attempt.apply(await(seat, deaths > 0));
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
        try {
            return waiting.get();
        } finally {
            if (progress != null) {
                progress.waited(wait, Math.max(0, clock.millis() - start));
            }
        }
    }
}
