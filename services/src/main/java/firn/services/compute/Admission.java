package firn.services.compute;

import firn.catalog.Definition;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A warehouse's one queue for all its clusters. Long and short tasks each start in the order in which they came, and
/// do not wait for the other kind's memory. The warehouse's lock guards it.
final class Admission {
    final SequencedSet<Turn> waiting = new LinkedHashSet<>();

    /// Moves the tasks that fit onto clusters.
    ///
    /// @param clusters by their numbers
    void admit(Collection<Cluster> clusters, Definition.Warehouse settings) {
        Set<Boolean> blockedLanes = new HashSet<>();
        for (var turns = waiting.iterator(); turns.hasNext() && blockedLanes.size() < 2; ) {
            Turn next = turns.next();
            Cluster cluster = blockedLanes.contains(next.isLong()) ? null : choose(next, clusters, settings);
            if (cluster != null) {
                turns.remove();
                cluster.admit(next);
            } else if (next.isAlone) {
                return;
            } else {
                blockedLanes.add(next.isLong());
            }
        }
    }

    /// The clusters that always run share the load. A further one gets only what those before it have no room for, so
    /// it falls idle once it is not needed.
    private static @Nullable Cluster choose(Turn next, Collection<Cluster> clusters, Definition.Warehouse settings) {
        long level =
                Objects.requireNonNullElse(settings.concurrencyLevel(), Definition.Warehouse.DEFAULT_CONCURRENCY_LEVEL);
        Cluster best = null;
        for (Cluster cluster : clusters) {
            boolean isBetter = best == null
                    || (cluster.number <= settings.minClusters() && cluster.turns.size() < best.turns.size());
            if (isBetter && cluster.hasRoomFor(next, level)) {
                best = cluster;
            }
        }
        return best;
    }
}
