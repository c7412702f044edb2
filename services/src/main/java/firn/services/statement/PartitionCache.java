package firn.services.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import firn.catalog.PartitionChanges;
import firn.catalog.Snapshot;
import firn.planner.prune.PartitionList;
import firn.planner.table.Partition;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/// The partition list of each table's latest version. A newer version is made from it and the changes since, so a
/// statement reads no more of the catalog than what changed.
public final class PartitionCache {
    /// A column of a partition, with its bounds, takes about this much.
    private static final int BYTES_PER_COLUMN = 300;

    private static final Comparator<Version> OLDEST_FIRST =
            Comparator.comparingLong(Version::generation).thenComparingLong(Version::number);
    private static final Version EMPTY = new Version(0, 0, List.of());

    private final Cache<Long, Version> versions = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 4 / BYTES_PER_COLUMN)
            .<Long, Version>weigher((_, version) -> version.columnCount())
            .build();

    private record Version(long generation, long number, List<Partition> partitions) {
        int columnCount() {
            return 1
                    + partitions.stream()
                            .mapToInt(partition -> partition.columns().size())
                            .sum();
        }
    }

    public List<Partition> partitions(Snapshot snapshot, long tableId) {
        long generation = snapshot.keyGeneration(tableId);
        long number = snapshot.version(tableId).number();
        Version cached = versions.getIfPresent(tableId);
        Version base = cached == null || cached.generation() != generation || cached.number() > number ? EMPTY : cached;
        if (base.number() == number) {
            return base.partitions();
        }
        PartitionChanges changes = snapshot.changesSince(tableId, base.number());
        if (base.number() > 0 && base.number() < snapshot.oldestVersion(tableId)) {
            // Clean-up has forgotten some of the removals since.
            base = EMPTY;
            changes = snapshot.changesSince(tableId, 0);
        }
        Set<String> removed = changes.removed();
        List<Partition> partitions = new PartitionList(Stream.concat(
                        base.partitions().stream().filter(partition -> !removed.contains(partition.location())),
                        changes.added().stream())
                .toList());
        versions.asMap()
                .merge(tableId, new Version(generation, number, partitions), BinaryOperator.maxBy(OLDEST_FIRST));
        return partitions;
    }
}
