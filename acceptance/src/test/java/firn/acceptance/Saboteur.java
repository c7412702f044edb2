package firn.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/// Runs in a warehouse's process, and kills the node that begins a chosen stage. A test writes the stage's number and
/// its own process id into a file, which is deleted once the node is dead.
public final class Saboteur extends SparkListener {
    static final String PROPERTY = "firn.saboteur";

    private final Path orders = Path.of(System.getProperty(PROPERTY));
    private final Set<Integer> stages = new HashSet<>();
    private String last = "";

    @Override
    public void onTaskStart(SparkListenerTaskStart start) {
        try {
            String order = Files.exists(orders) ? Files.readString(orders) : "";
            if (!order.equals(last)) {
                stages.clear();
                last = order;
            }
            String[] words = order.split(" ", -1);
            if (words.length > 1 && stages.add(start.stageId()) && stages.size() == Integer.parseInt(words[0])) {
                ProcessHandle node = ProcessHandle.of(Long.parseLong(words[1]))
                        .orElseThrow()
                        .descendants()
                        .filter(process -> Cluster.commandOf(process)
                                .contains("--executor-id " + start.taskInfo().executorId() + " "))
                        .findFirst()
                        .orElseThrow();
                node.destroyForcibly();
                Files.delete(orders);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
