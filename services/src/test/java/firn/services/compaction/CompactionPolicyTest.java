package firn.services.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.table.Partition;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompactionPolicyTest {
    private static Partition partition(int id, long rowCount, long sizeBytes) {
        return new Partition("p" + id, rowCount, sizeBytes, List.of(), List.of());
    }

    @Test
    void keepsFewPartitionsAndRewritesEachRowFewTimes() {
        List<Partition> table = new ArrayList<>();
        long rowsRewritten = 0;
        for (int insert = 0; insert < 4096; insert++) {
            table.add(partition(insert, 1, 500));
            List<Partition> batch = CompactionPolicy.choose(table);
            while (!batch.isEmpty()) {
                long rows = batch.stream().mapToLong(Partition::rowCount).sum();
                table.removeAll(batch);
                table.add(partition(-insert, rows, 500 + 10 * rows));
                rowsRewritten += rows;
                batch = CompactionPolicy.choose(table);
            }
            assertThat(table).hasSizeLessThan(4 * CompactionPolicy.FAN_IN);
        }
        // 4,096 is eight to the fourth power.
        assertThat(table).hasSize(1);
        assertThat(rowsRewritten).isEqualTo(4 * 4096);
    }

    @Test
    void leavesLargePartitionsAlone() {
        List<Partition> table = new ArrayList<>();
        for (int id = 0; id < 20; id++) {
            table.add(partition(id, 3, 16 << 20));
        }
        assertThat(CompactionPolicy.choose(table)).isEmpty();
    }
}
