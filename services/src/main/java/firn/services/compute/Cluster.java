package firn.services.compute;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One of a warehouse's clusters: the tasks that it has room for, and its process. The warehouse's lock guards it.
final class Cluster {
    /// The kernel spills, so no task claims more than one of so many shares of the memory.
    private static final int SHARES = 3;

    final int number;
    final List<Turn> turns = new ArrayList<>();
    long idleSinceMillis;
    long meteredMillis;

    /// Null until it has work, so that a cluster that is never used costs the machine nothing.
    @Nullable
    Worker worker;

    private final long memoryBytes;

    Cluster(int number, long memoryBytes) {
        this.number = number;
        this.memoryBytes = memoryBytes;
    }

    /// It takes `level` long tasks, and twice as many in all. Short ones have one more share of the memory among them,
    /// since they give it back soon.
    boolean hasRoomFor(Turn next, long level) {
        if (turns.isEmpty()) {
            return true;
        }
        if (next.isAlone || turns.getFirst().isAlone || turns.size() >= 2 * level) {
            return false;
        }
        List<Turn> peers =
                turns.stream().filter(turn -> turn.isLong() == next.isLong()).toList();
        long bytes = claim(next) + peers.stream().mapToLong(this::claim).sum();
        return next.isLong() ? peers.size() < level && bytes <= memoryBytes : bytes <= memoryBytes / SHARES;
    }

    private long claim(Turn turn) {
        return Math.min(turn.appetite.bytes(), memoryBytes / SHARES);
    }

    void admit(Turn turn) {
        turns.add(turn);
        turns.forEach(each -> each.hadCompany |= turns.size() > 1);
        turn.cluster.complete(this);
    }

    boolean isProvisioning() {
        return worker != null && !worker.process().isDone();
    }
}
