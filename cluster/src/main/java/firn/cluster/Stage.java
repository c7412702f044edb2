package firn.cluster;

import firn.warehouse.Node;
import firn.warehouse.spread.Nodes;
import firn.warehouse.spread.Parcel;
import firn.warehouse.spread.TaskFailure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskInterruptListener;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;

/// Some assignments as an RDD. It gives each one's parcels by bucket or, if it is no shuffle's, its reply as one
/// parcel.
final class Stage extends RDD<Tuple2<Integer, Parcel>> {
    private static final long serialVersionUID = 1;

    private final transient Slots slots;
    private final transient List<Nodes.Assignment> assignments;
    private final String group;
    private final HashMap<Integer, ShuffleDependency<Integer, Parcel, Parcel>> shuffles;
    private final @Nullable CollectionAccumulator<Report> reports;

    @SuppressWarnings("ArrayRecordComponent")
    record Report(int index, byte[] reply) implements Serializable {}

    /// @param home the executor that had its slot when the stage began
    private record Part(
            int index,
            Nodes.Assignment assignment,
            @Nullable String home) implements Partition {}

    /// A task's failure, on its way to its job.
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1;

        final String group;
        final TaskFailure failure;

        Failed(String group, TaskFailure failure) {
            super("A statement has failed", null, false, false);
            this.group = group;
            this.failure = failure;
        }
    }

    static final class TakeReply extends AbstractFunction1<Iterator<Tuple2<Integer, Parcel>>, byte[]>
            implements Serializable {
        private static final long serialVersionUID = 1;

        @Override
        public byte[] apply(Iterator<Tuple2<Integer, Parcel>> only) {
            return only.next()._2().bytes();
        }
    }

    /// @param shuffles those that it reads, by their ids
    /// @param reports null unless it is shuffled
    Stage(
            Application application,
            String group,
            List<Nodes.Assignment> assignments,
            Map<Integer, ShuffleDependency<Integer, Parcel, Parcel>> shuffles,
            @Nullable CollectionAccumulator<Report> reports) {
        super(
                application.context,
                CollectionConverters.asScala(new ArrayList<Dependency<?>>(shuffles.values()))
                        .toSeq(),
                ClassTag.apply(Tuple2.class));
        this.slots = application.slots;
        this.group = group;
        this.assignments = assignments;
        this.shuffles = new HashMap<>(shuffles);
        this.reports = reports;
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, assignments.size())
                .mapToObj(index -> new Part(
                        index,
                        assignments.get(index),
                        slots.executorId(assignments.get(index).slot())))
                .toArray(Partition[]::new);
    }

    @Override
    public Seq<String> getPreferredLocations(Partition part) {
        return CollectionConverters.asScala(
                        slots.locations(((Part) part).assignment().slot()))
                .toSeq();
    }

    @Override
    public Iterator<Tuple2<Integer, Parcel>> compute(Partition part, TaskContext task) {
        Nodes.Assignment assignment = ((Part) part).assignment();
        Node node = NodePlugin.node();
        Node.Attempt attempt = node.attempt();
        task.addTaskCompletionListener((TaskCompletionListener) _ -> attempt.close());
        task.addTaskInterruptListener((TaskInterruptListener) (_, _) -> attempt.cancel());
        assignment.fetches().forEach(fetch -> fetch(fetch, attempt, task));
        byte[] reply;
        try {
            reply = attempt.run(
                    assignment.order(),
                    assignment.slot() >= 0 && !SparkEnv.get().executorId().equals(((Part) part).home()));
        } catch (TaskFailure failure) {
            if (node.isBroken()) {
                // It is then lost like any other, and its tasks run elsewhere.
                Runtime.getRuntime().halt(1);
            }
            // One that Spark stopped, because another attempt has won or its node is leaving, fails nothing.
            task.killTaskIfInterrupted();
            throw new Failed(group, failure);
        }
        if (reports == null) {
            return CollectionConverters.asScala(List.of(new Tuple2<>(0, new Parcel(0, new byte[0], 0, reply, 0)))
                    .iterator());
        }
        reports.add(new Report(part.index(), reply));
        return CollectionConverters.asScala(attempt.parcels()).map(parcel -> new Tuple2<>(parcel.bucket(), parcel));
    }

    private void fetch(Nodes.Fetch fetch, Node.Attempt attempt, TaskContext task) {
        ShuffleDependency<Integer, Parcel, Parcel> shuffle = Objects.requireNonNull(shuffles.get(fetch.shuffle()));
        ShuffleReader<Integer, Parcel> reader = SparkEnv.get()
                .shuffleManagerFor(shuffle)
                .getReader(
                        shuffle.shuffleHandle(),
                        fetch.fromTask(),
                        fetch.toTask(),
                        fetch.fromBucket(),
                        fetch.toBucket(),
                        task,
                        task.taskMetrics().createTempShuffleReadMetrics());
        CollectionConverters.asJava(reader.read()).forEachRemaining(sent -> attempt.receive(fetch.input(), sent._2()));
    }
}
