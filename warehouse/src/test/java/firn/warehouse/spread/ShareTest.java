package firn.warehouse.spread;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.distribute.Fragment;
import firn.planner.plan.Plan;
import firn.warehouse.api.Blob;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShareTest {
    private static final int BUCKETS = 12;
    private static final int TASKS = 6;

    @Test
    void aHeavyBucketIsDividedAndItsMatchesGoToEachPart() {
        List<Share> shares = shares(true);
        assertThat(shares.stream()
                        .mapToLong(share -> share.portions().get("heavy").rowCount())
                        .sum())
                .isEqualTo(heavy().all().rowCount());
        assertThat(shares).allSatisfy(share -> {
            Exchanged.Portion own = share.portions().get("heavy");
            assertThat(own.rowCount()).isLessThan(heavy().all().rowCount() / 2);
            assertThat(share.portions().get("other")).isEqualTo(even().buckets(own.fromBucket(), own.toBucket()));
        });
    }

    @Test
    void aBucketStaysWholeIfItsRowsMustMeet() {
        assertThat(shares(false))
                .allSatisfy(share ->
                        assertThat(share.portions().get("heavy").toTask()).isEqualTo(TASKS))
                .anySatisfy(share ->
                        assertThat(share.portions().get("heavy").rowCount()).isGreaterThanOrEqualTo(TASKS * 1000));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 8, 127})
    void aNewNodeTakesItsShareOfThePartitionsAndNoOtherMoves(int nodes) {
        int count = 100_000;
        int moved = 0;
        for (int index = 0; index < count; index++) {
            String location = "partitions/ab/write%d-%d.parquet".formatted(index / 50, index % 50);
            int after = Placement.slot(location, nodes + 1);
            assertThat(after).isIn(Placement.slot(location, nodes), nodes);
            moved += after == nodes ? 1 : 0;
        }
        assertThat((double) moved * (nodes + 1) / count).isBetween(0.9, 1.1);
    }

    @Test
    void thePartitionsOfOneWriteAreSpreadEvenly() {
        for (int write = 0; write < 100; write++) {
            String prefix = "partitions/ab/" + write + "-";
            assertThat(IntStream.range(0, 30)
                            .filter(index -> Placement.slot(prefix + index + ".parquet", 2) == 0)
                            .count())
                    .isBetween(13L, 17L);
        }
    }

    private static List<Share> shares(boolean isDivisible) {
        var fragment = new Fragment(
                new Plan.Values(List.of(), List.of()),
                true,
                Map.of(),
                List.of(
                        new Fragment.Read("heavy", "heavy", Fragment.Mode.BUCKETS, isDivisible),
                        new Fragment.Read("other", "other", Fragment.Mode.BUCKETS, false)),
                true,
                1);
        return Share.of(fragment, name -> name.equals("heavy") ? heavy() : even(), 3, false);
    }

    private static Exchanged heavy() {
        return exchanged(bucket -> bucket == 5 ? 1000 : 10);
    }

    private static Exchanged even() {
        return exchanged(_ -> 1);
    }

    private static Exchanged exchanged(IntUnaryOperator rows) {
        List<Blob> blobs = IntStream.range(0, BUCKETS)
                .mapToObj(bucket ->
                        new Blob(bucket, rows.applyAsInt(bucket), 1, List.of(), List.of(), new Blob.Local("")))
                .toList();
        return new Exchanged(List.of(), BUCKETS, 0, Collections.nCopies(TASKS, blobs), Collections.nCopies(TASKS, -1));
    }
}
