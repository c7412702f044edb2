package firn.cluster;

import firn.kernel.Cancellation;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.warehouse.spread.Nodes;
import firn.warehouse.spread.Parcel;
import firn.warehouse.spread.TaskFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.concurrent.Await;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/// One statement's stages, as a group of Spark's jobs that takes turns with the others.
final class SparkJob implements Nodes.Job {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(20);

    /// Spark never forgets a pool, so statements share so many.
    private static final int POOLS = 64;

    private static final AtomicInteger JOBS = new AtomicInteger();

    private final Supplier<Optional<Application>> running;
    private final BooleanSupplier isStarved;
    private final Cancellation cancellation;
    private final Runnable whenClosed;
    private final int number = JOBS.incrementAndGet();
    private final String group = "job" + number;
    private final CompletableFuture<TaskFailure> failure = new CompletableFuture<>();
    private final Map<Integer, ShuffleDependency<Integer, Parcel, Parcel>> shuffles = new HashMap<>();
    private @Nullable Application application;
    private boolean isRunning;

    SparkJob(
            Supplier<Optional<Application>> running,
            BooleanSupplier isStarved,
            Cancellation cancellation,
            Runnable whenClosed) {
        this.isStarved = isStarved;
        this.running = running;
        this.cancellation = cancellation;
        this.whenClosed = whenClosed;
    }

    @Override
    public List<byte[]> run(List<Nodes.Assignment> assignments) {
        var replies = new AtomicReferenceArray<byte[]>(assignments.size());
        Stage stage = stage(assignments, null);
        List<Object> all = IntStream.range(0, assignments.size())
                .<Object>mapToObj(index -> index)
                .toList();
        await(stage.context()
                .<scala.Tuple2<Integer, Parcel>, byte[], Boolean>submitJob(
                        stage,
                        new Stage.TakeReply(),
                        CollectionConverters.asScala(all).toSeq(),
                        (index, reply) -> {
                            replies.set((Integer) index, reply);
                            return BoxedUnit.UNIT;
                        },
                        () -> true));
        return IntStream.range(0, assignments.size()).mapToObj(replies::get).toList();
    }

    @Override
    @SuppressWarnings("unchecked")
    public Nodes.Shuffle shuffle(List<Nodes.Assignment> assignments, int buckets) {
        SparkContext context = application().context;
        CollectionAccumulator<Stage.Report> reports = context.collectionAccumulator();
        var shuffle = (ShuffleDependency<Integer, Parcel, Parcel>) new ShuffledRDD<Integer, Parcel, Parcel>(
                        stage(assignments, reports),
                        new HashPartitioner(buckets),
                        ClassTag.apply(Integer.class),
                        ClassTag.apply(Parcel.class),
                        ClassTag.apply(Parcel.class))
                .dependencies()
                .head();
        shuffles.put(shuffle.shuffleId(), shuffle);
        await(context.submitMapStage(shuffle));
        // An assignment that ran twice gave the same rows both times.
        Map<Integer, byte[]> replies = new TreeMap<>();
        reports.value().forEach(report -> replies.put(report.index(), report.reply()));
        if (replies.size() != assignments.size()) {
            throw new IllegalStateException(
                    "%d of %d tasks have reported".formatted(replies.size(), assignments.size()));
        }
        return new Nodes.Shuffle(shuffle.shuffleId(), List.copyOf(replies.values()));
    }

    private Stage stage(List<Nodes.Assignment> assignments, @Nullable CollectionAccumulator<Stage.Report> reports) {
        Application own = application();
        own.context.setJobGroup(group, "", true);
        own.context.setLocalProperty("spark.scheduler.pool", "pool" + number % POOLS);
        // Otherwise Spark walks the stack for a name.
        own.context.setCallSite(group);
        Map<Integer, ShuffleDependency<Integer, Parcel, Parcel>> read = new HashMap<>();
        assignments.forEach(each -> each.fetches()
                .forEach(fetch -> read.put(fetch.shuffle(), Objects.requireNonNull(shuffles.get(fetch.shuffle())))));
        return new Stage(own, group, assignments, read, reports);
    }

    private Application application() {
        while (application == null) {
            application = running.get().orElse(null);
            if (application == null) {
                check();
                LockSupport.parkNanos(CHECK_INTERVAL.toNanos());
            } else {
                application.failures.put(group, failure);
            }
        }
        if (application.context.isStopped()) {
            throw new Nodes.Unavailable();
        }
        return application;
    }

    private void await(SimpleFutureAction<?> job) {
        isRunning = true;
        while (!job.isCompleted()) {
            check();
            try {
                Await.ready(job, scala.concurrent.duration.Duration.fromNanos(CHECK_INTERVAL.toNanos()));
            } catch (TimeoutException _) {
                // Time to look for a reason to stop.
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                cancellation.cancel();
            }
        }
        isRunning = false;
        if (job.value().get().isFailure()) {
            Throwable cause = job.value().get().failed().get();
            if (Objects.requireNonNull(application).context.isStopped()) {
                throw new Nodes.Unavailable();
            }
            throw cause.getCause() instanceof Stage.Failed failed
                    ? failed.failure.toException()
                    : new SqlException(
                            ErrorCode.INTERNAL_ERROR,
                            "The warehouse's nodes failed again and again. The server's incidents.log has the cause.",
                            null,
                            cause);
        }
    }

    private void check() {
        cancellation.check();
        if (failure.isDone()) {
            throw failure.join().toException();
        }
        if (isStarved.getAsBoolean()) {
            throw new Nodes.Unavailable();
        }
    }

    @Override
    public void close() {
        whenClosed.run();
        Application own = application;
        if (own != null) {
            own.failures.remove(group);
            if (!own.context.isStopped()) {
                if (isRunning) {
                    own.context.cancelJobGroup(group);
                }
                shuffles.keySet().forEach(id -> own.context.cleaner().get().doCleanupShuffle(id, false));
            }
        }
    }
}
