package firn.cluster;

import firn.kernel.Cancellation;
import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.spread.Nodes;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// Keeps an application with as many executors as the warehouse should have nodes. It starts with the first of them,
/// and again if it has lost its cluster.
final class SparkNodes implements Nodes {
    private static final System.Logger LOG = System.getLogger(SparkNodes.class.getName());
    private static final int CHECK_SECONDS = 2;
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration MAX_WAIT_FOR_NODES = Duration.ofSeconds(45);

    private final ClusterConfig cluster;
    private final WarehouseConfig node;
    private final ScheduledExecutorService keeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("nodes").daemon().factory());
    private final AtomicInteger jobs = new AtomicInteger();
    private long lastServed;
    private volatile long lastContent = System.nanoTime();
    private volatile int wanted;
    private volatile int lastPositive;
    private volatile @Nullable Application application;

    SparkNodes(ClusterConfig cluster, WarehouseConfig node) {
        this.cluster = cluster;
        this.node = node;
        var _ = keeper.scheduleWithFixedDelay(this::keep, CHECK_SECONDS, CHECK_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void resize(int count) {
        lastPositive = count > 0 ? count : lastPositive;
        wanted = count;
        keeper.execute(this::keep);
    }

    @Override
    public Job begin(Cancellation cancellation) {
        jobs.incrementAndGet();
        return new SparkJob(this::running, this::isStarved, cancellation, jobs::decrementAndGet);
    }

    private boolean isStarved() {
        return System.nanoTime() - lastContent > MAX_WAIT_FOR_NODES.toNanos() && !hasNodes();
    }

    private boolean hasNodes() {
        return running().filter(started -> !started.slots.isEmpty()).isPresent();
    }

    private Optional<Application> running() {
        return Optional.ofNullable(application).filter(started -> !started.context.isStopped());
    }

    /// Statements that began on nodes end on nodes.
    private void keep() {
        try {
            int count = wanted == 0 && jobs.get() > 0 ? lastPositive : wanted;
            if (count == 0 || hasNodes()) {
                lastContent = System.nanoTime();
            }
            if (count == 0
                    || running().filter(started -> started.slots.isEmpty()).isEmpty()) {
                lastServed = System.nanoTime();
            } else if (System.nanoTime() - lastServed > PATIENCE.toNanos()) {
                // A master that was restarted knows nothing of the application, and tells it nothing.
                running().ifPresent(started -> started.context.stop());
                lastServed = System.nanoTime();
            }
            if (count > 0 && running().isEmpty()) {
                application = new Application(cluster, node);
            }
            running().ifPresent(started -> started.resize(count));
        } catch (Exception failure) {
            LOG.log(Level.WARNING, "The cluster %s gave no nodes, and will be asked again".formatted(cluster), failure);
        }
    }

    @Override
    public void close() {
        keeper.shutdownNow();
        running().ifPresent(started -> started.context.stop());
    }
}
