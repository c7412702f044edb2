package firn.bench;

import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.prune.PartitionList;
import firn.planner.table.Partition;
import firn.warehouse.SmallKernel;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/// Plans a selective query, in this process, on tables whose partitions are only statistics.
public final class PlanningBenchmark implements Benchmark {
    private static final int FEW = 100;
    private static final int MANY_PER_SCALE = 100_000;
    private static final int SAMPLES = 1000;

    private boolean isRight = true;

    @Override
    public boolean run(Trial trial) {
        return SyntheticTable.onDeepStack(() -> measure(trial));
    }

    private boolean measure(Trial trial) {
        List<Partition> few = partitions(FEW);
        List<Partition> many = partitions((int) Math.max(FEW, MANY_PER_SCALE * trial.scale()));
        try (var kernel = new SmallKernel()) {
            double first = 0;
            Race.Times best = Race.Times.UNBEATEN;
            for (int run = 0; run < trial.warmUps() + trial.runs(); run++) {
                double[] onFew = seconds(few, kernel);
                double[] onMany = seconds(many, kernel);
                first = run == 0 ? onMany[SAMPLES - 1] : first;
                best = run < trial.warmUps()
                        ? best
                        : best.best(new Race.Times(onMany[SAMPLES / 2], onFew[SAMPLES / 2]));
            }
            trial.out()
                    .printf(
                            Locale.ROOT,
                            "%d partitions take %.3f ms and %d take %.3f ms: %.2f times. The first round's slowest took %.0f ms.%n",
                            many.size(),
                            best.ours() * 1e3,
                            FEW,
                            best.theirs() * 1e3,
                            best.ratio(),
                            first * 1e3);
        }
        return isRight;
    }

    /// In ascending order.
    private double[] seconds(List<Partition> partitions, SmallKernel kernel) {
        var table = new SyntheticTable(partitions);
        var random = new SplittableRandom(1);
        double[] seconds = new double[SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            int index = random.nextInt(partitions.size());
            String sql = "SELECT SUM(amount) FROM d.s.t WHERE id BETWEEN %d AND %<d + 1000 AND amount > 5"
                    .formatted(index * SyntheticTable.ROWS_PER_PARTITION);
            long start = System.nanoTime();
            QueryPlan plan = table.plan(sql, kernel);
            seconds[sample] = (System.nanoTime() - start) / 1e9;
            isRight &= Plans.anyNode(
                    plan.root(),
                    node -> node instanceof Plan.Scan scan && scan.partitions().equals(List.of(partitions.get(index))));
        }
        Arrays.sort(seconds);
        return seconds;
    }

    private static List<Partition> partitions(int count) {
        return new PartitionList(LongStream.range(0, count)
                .mapToObj(index -> SyntheticTable.partition(index, 2))
                .toList());
    }
}
