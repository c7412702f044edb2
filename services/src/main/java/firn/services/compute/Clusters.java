package firn.services.compute;

import firn.catalog.WarehouseUse.Measure;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A warehouse's running clusters: their processes, and what they cost. The warehouse's lock guards it.
final class Clusters {
    /// As in Snowflake, a cluster is metered for at least a minute each time that it starts.
    private static final long MIN_METERED_MILLIS = 60_000;

    private final NavigableMap<Integer, Cluster> byNumber = new TreeMap<>();
    private final Workers workers;
    private final Meter meter;
    private int nodes;

    Clusters(Workers workers, Meter meter, int nodes) {
        this.workers = workers;
        this.meter = meter;
        this.nodes = nodes;
    }

    Collection<Cluster> all() {
        return byNumber.values();
    }

    Collection<Cluster> upTo(int number) {
        return byNumber.headMap(number, true).values();
    }

    Stream<Turn> turns() {
        return all().stream().flatMap(cluster -> cluster.turns.stream());
    }

    /// Starts one under the lowest free number.
    ///
    /// @param cause null if it carries on for one that a server ran before
    void add(long now, Meter.@Nullable Cause cause) {
        int number = 1;
        while (byNumber.containsKey(number)) {
            number++;
        }
        var cluster = new Cluster(number, workers.kernelBytes());
        cluster.idleSinceMillis = now;
        byNumber.put(number, cluster);
        if (cause == null) {
            cluster.meteredMillis = MIN_METERED_MILLIS;
        } else {
            meter.ofCluster(now, number, cause);
        }
    }

    /// Stops its process, which wipes its cache.
    ///
    /// @param cause null if another server is to carry on for it
    void remove(Cluster cluster, long now, Meter.@Nullable Cause cause) {
        byNumber.remove(cluster.number);
        if (cluster.worker != null) {
            workers.stop(cluster.worker);
        }
        if (cause != null) {
            long owed = Math.max(MIN_METERED_MILLIS, Math.ceilDiv(cluster.meteredMillis, 1000) * 1000);
            meter.count(Measure.NODES, nodes, now, now + owed - cluster.meteredMillis);
            meter.ofCluster(now, cluster.number, cause);
        }
    }

    /// The cluster's process. It gets one if it has none, or a dead one.
    Worker provision(Cluster cluster) {
        Worker worker = cluster.worker;
        if (worker == null || worker.isDead()) {
            if (worker != null) {
                workers.stop(worker);
            }
            worker = workers.take();
            worker.resize(nodes);
            cluster.worker = worker;
        }
        return worker;
    }

    void resize(int newNodes, long now) {
        nodes = newNodes;
        for (Cluster cluster : all()) {
            if (cluster.worker != null) {
                cluster.worker.resize(nodes);
            }
            meter.ofCluster(now, cluster.number, new Meter.Cause(Meter.Reason.WAREHOUSE_RESIZE, null));
        }
    }

    /// Meters a stretch of time in which nothing changed.
    void pass(long fromMillis, long toMillis) {
        long busy = 0;
        long running = 0;
        long admitted = 0;
        for (Cluster cluster : all()) {
            cluster.meteredMillis += toMillis - fromMillis;
            busy += cluster.turns.isEmpty() ? 0 : 1;
            admitted += cluster.turns.size();
            running += cluster.turns.stream().filter(turn -> turn.isRunning).count();
        }
        meter.count(Measure.NODES, (long) nodes * byNumber.size(), fromMillis, toMillis);
        meter.count(Measure.BUSY_NODES, nodes * busy, fromMillis, toMillis);
        meter.count(Measure.RUNNING, running, fromMillis, toMillis);
        meter.count(Measure.QUEUED_PROVISIONING, admitted - running, fromMillis, toMillis);
    }
}
