package firn.services.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.table.Partition;
import firn.sql.value.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The policy, on a simulated table whose partitions hold a sample of their keys.
class ClusteringPolicyTest {
    private static final int KEYS_EACH = 200;
    private static final long FULL_BYTES = 16 << 20;

    private final Random random = new Random(1);
    private final Map<Partition, int[]> table = new LinkedHashMap<>();
    private int written;

    private void add(long bytes, int... sortedKeys) {
        table.put(new Partition("p" + written++, sortedKeys.length, bytes, List.of(), List.of()), sortedKeys);
    }

    private void insert(int from, int to) {
        add(FULL_BYTES, random.ints(KEYS_EACH, from, to).sorted().toArray());
    }

    private ClusteringPolicy policy() {
        Map<String, KeyRange> ranges = new HashMap<>();
        table.forEach((partition, keys) -> ranges.put(
                partition.location(),
                KeyRange.of(List.of(new KeyRange.Part(Value.of(keys[0]), Value.of(keys[keys.length - 1]), false)))));
        return new ClusteringPolicy(Span.of(List.copyOf(table.keySet()), ranges), _ -> false);
    }

    private void settle() {
        for (List<Partition> batch = policy().reclustering(); !batch.isEmpty(); batch = policy().reclustering()) {
            assertThat(batch).hasSizeBetween(2, 16);
            assertThat(written).isLessThan(20_000);
            int[] keys = batch.stream()
                    .map(table::remove)
                    .flatMapToInt(Arrays::stream)
                    .sorted()
                    .toArray();
            for (int from = 0; from < keys.length; from += KEYS_EACH) {
                add(FULL_BYTES, Arrays.copyOfRange(keys, from, from + KEYS_EACH));
            }
        }
    }

    /// How many partitions a look-up of one key reads, on average.
    private double reads(int keyCount) {
        return table.values().stream()
                        .mapToLong(keys -> keys[keys.length - 1] - keys[0] + 1)
                        .sum()
                / (double) keyCount;
    }

    private double rewrites() {
        return (double) written / table.size() - 1;
    }

    /// 256 partitions are four tiers of four, so a row is rewritten about once in each, and each stays under four deep.
    @ParameterizedTest
    @CsvSource({"true, 1000000", "false, 1000000", "true, 1000", "false, 1000"})
    void randomKeysSettleAfterAFewRewrites(boolean steadily, int keyCount) {
        for (int count = 0; count < 256; count++) {
            insert(0, keyCount);
            if (steadily) {
                settle();
            }
        }
        settle();
        assertThat(rewrites()).isLessThan(6);
        assertThat(reads(keyCount)).isLessThan(12);
    }

    @Test
    void rowsThatArriveInOrderAreLeftAlone() {
        for (int count = 0; count < 50; count++) {
            insert(10 * count, 10 * count + 11);
            settle();
        }
        assertThat(rewrites()).isZero();
    }

    @Test
    void oneWidePartitionDoesNotRewriteThoseThatItSpans() {
        for (int count = 0; count < 10; count++) {
            insert(1000 * count, 1000 * count + 1000);
        }
        insert(0, 10_000);
        assertThat(policy().reclustering()).isEmpty();
    }

    @Test
    void compactionMergesOnlyNeighbours() {
        for (int count = 0; count < 20; count++) {
            add(count % 2 == 0 ? FULL_BYTES : 1 << 20, 10 * count, 10 * count + 9);
        }
        assertThat(policy().compaction()).isEmpty();
        for (int count = 20; count < 27; count++) {
            add(1 << 20, 10 * count, 10 * count + 9);
        }
        assertThat(policy().compaction())
                .extracting(Partition::location)
                .containsExactly("p19", "p20", "p21", "p22", "p23", "p24", "p25", "p26");
    }
}
