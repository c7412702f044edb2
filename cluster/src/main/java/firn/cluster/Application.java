package firn.cluster;

import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.spread.TaskFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.ExceptionFailure;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import scala.collection.immutable.Map$;
import scala.jdk.javaapi.CollectionConverters;

/// One Spark application, from its start until it stops or loses its cluster.
final class Application extends SparkListener {
    final SparkContext context;
    final Slots slots = new Slots();

    /// For each open job, by its group. Spark would try a failed task again and again.
    final Map<String, CompletableFuture<TaskFailure>> failures = new ConcurrentHashMap<>();

    Application(ClusterConfig cluster, WarehouseConfig node) {
        SparkSettings.makeHome();
        NodePlugin.offer(node);
        context = new SparkContext(SparkSettings.application(cluster, node));
        context.addSparkListener(this);
    }

    void resize(int count) {
        var cluster = (ExecutorAllocationClient) context.schedulerBackend();
        context.requestTotalExecutors(count, 0, Map$.MODULE$.empty());
        List<String> surplus = slots.shrinkTo(count);
        if (!surplus.isEmpty()) {
            cluster.killExecutors(CollectionConverters.asScala(surplus).toSeq(), false, false, true);
        }
    }

    @Override
    public void onExecutorAdded(SparkListenerExecutorAdded added) {
        slots.add(added.executorId(), added.executorInfo().executorHost());
    }

    @Override
    public void onExecutorRemoved(SparkListenerExecutorRemoved removed) {
        slots.remove(removed.executorId());
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
        if (end.reason() instanceof ExceptionFailure failed
                && failed.exception().isDefined()
                && failed.exception().get() instanceof Stage.Failed own) {
            Optional.ofNullable(failures.get(own.group)).ifPresent(waiting -> waiting.complete(own.failure));
        }
    }
}
