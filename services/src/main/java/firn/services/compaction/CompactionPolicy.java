package firn.services.compaction;

import firn.planner.table.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// Chooses the small partitions to merge. They fall into tiers by their rows, each eight times the one before, and a
/// tier is merged once it has eight. So a table keeps few, and a row is rewritten only a few times.
final class CompactionPolicy {
    static final int FAN_IN = 8;
    private static final long SMALL_BYTES = 4L << 20;
    private static final long MAX_BATCH_BYTES = 64L << 20;
    private static final int MAX_BATCH_PARTITIONS = 1000;

    private CompactionPolicy() {}

    /// The highest full tier and all below it, in the table's order; empty if no tier is full.
    static List<Partition> choose(List<Partition> partitions) {
        List<Partition> small =
                partitions.stream().filter(CompactionPolicy::isSmall).toList();
        Map<Integer, Long> tiers = small.stream()
                .collect(Collectors.groupingBy(CompactionPolicy::tier, TreeMap::new, Collectors.counting()));
        int highestFull = tiers.entrySet().stream()
                .filter(tier -> tier.getValue() >= FAN_IN)
                .mapToInt(Map.Entry::getKey)
                .max()
                .orElse(-1);
        List<Partition> batch = new ArrayList<>();
        long bytes = 0;
        for (Partition partition : small) {
            if (tier(partition) <= highestFull && bytes < MAX_BATCH_BYTES && batch.size() < MAX_BATCH_PARTITIONS) {
                batch.add(partition);
                bytes += partition.sizeBytes();
            }
        }
        return batch;
    }

    static boolean isSmall(Partition partition) {
        return partition.sizeBytes() < SMALL_BYTES;
    }

    private static int tier(Partition partition) {
        int tier = 0;
        for (long rows = partition.rowCount(); rows >= FAN_IN; rows /= FAN_IN) {
            tier++;
        }
        return tier;
    }
}
