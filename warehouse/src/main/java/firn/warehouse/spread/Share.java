package firn.warehouse.spread;

import firn.kernel.Cuts;
import firn.planner.distribute.Fragment;
import firn.planner.table.Partition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The rows that one task of a fragment gets, beyond those that all get.
///
/// @param slot -1 for any node
/// @param slices by the names under which the plan reads them; likewise `portions`
record Share(int slot, Map<String, List<Partition>> slices, Map<String, Exchanged.Portion> portions) {
    static final Share NOTHING = new Share(-1, Map.of(), Map.of());

    /// A bucket with so many times a task's fair share of rows is divided, if it can be.
    private static final double HEAVY = 1.5;

    /// Scans, buckets and other parts meet only in a union, so each has tasks of its own.
    ///
    /// @param isInOrder whether neighbouring partitions stay together, wherever they are cached
    static List<Share> of(Fragment fragment, Function<String, Exchanged> exchanges, int nodes, boolean isInOrder) {
        int wanted = nodes * fragment.tasksPerNode();
        List<Share> shares =
                new ArrayList<>(isInOrder ? inOrder(fragment, nodes, wanted) : byPlacement(fragment, nodes));
        Map<Fragment.Read, Exchanged> bucketed = new LinkedHashMap<>();
        for (Fragment.Read read : fragment.reads()) {
            Exchanged exchanged = exchanges.apply(read.exchange());
            if (read.mode() == Fragment.Mode.BUCKETS) {
                bucketed.put(read, exchanged);
            } else if (read.mode() == Fragment.Mode.PART) {
                exchanged.all().divide(wanted).stream()
                        .filter(part -> part.rowCount() > 0)
                        .forEach(part -> shares.add(new Share(
                                exchanged.slots().get(part.fromTask()), Map.of(), Map.of(read.input(), part))));
            }
        }
        if (!bucketed.isEmpty()) {
            shares.addAll(byBuckets(bucketed, wanted));
        }
        return shares.isEmpty() ? List.of(NOTHING) : shares;
    }

    private static List<Share> byPlacement(Fragment fragment, int nodes) {
        Map<Integer, Share> shares = new TreeMap<>();
        fragment.slices()
                .forEach((name, scan) -> scan.partitions().stream()
                        .collect(Collectors.groupingBy(partition -> Placement.slot(partition.location(), nodes)))
                        .forEach((slot, own) -> {
                            int round = 0;
                            for (List<Partition> run : Cuts.into(own, Partition::rowCount, fragment.tasksPerNode())) {
                                shares.computeIfAbsent(
                                                round++ * nodes + slot, _ -> new Share(slot, new HashMap<>(), Map.of()))
                                        .slices()
                                        .put(name, run);
                            }
                        }));
        return List.copyOf(shares.values());
    }

    private static List<Share> inOrder(Fragment fragment, int nodes, int wanted) {
        List<Share> shares = new ArrayList<>();
        fragment.slices()
                .forEach((name, scan) -> Cuts.into(scan.partitions(), Partition::rowCount, wanted)
                        .forEach(run -> shares.add(new Share(
                                Placement.slot(run.getFirst().location(), nodes), Map.of(name, run), Map.of()))));
        return shares;
    }

    private static List<Share> byBuckets(Map<Fragment.Read, Exchanged> reads, int wanted) {
        long[] rows = new long[reads.values().iterator().next().buckets()];
        reads.values().forEach(each -> each.all().blobs().forEach(blob -> rows[blob.bucket()] += blob.rowCount()));
        double fair = Math.max(1, (double) Arrays.stream(rows).sum() / wanted);
        List<Share> shares = new ArrayList<>();
        for (List<Integer> run :
                Cuts.into(IntStream.range(0, rows.length).boxed().toList(), bucket -> rows[bucket], wanted)) {
            Map<String, Exchanged.Portion> portions = new HashMap<>();
            reads.forEach((read, each) -> portions.put(read.input(), each.buckets(run.getFirst(), run.getLast() + 1)));
            Optional<String> largest = reads.keySet().stream()
                    .filter(Fragment.Read::isDivisible)
                    .map(Fragment.Read::input)
                    .max(Comparator.comparingLong(
                            input -> Objects.requireNonNull(portions.get(input)).rowCount()));
            Exchanged.Portion heavy = largest.map(portions::get).orElse(null);
            if (heavy == null || heavy.rowCount() < HEAVY * fair) {
                shares.add(new Share(-1, Map.of(), portions));
                continue;
            }
            for (Exchanged.Portion part : heavy.divide((int) Math.ceil(heavy.rowCount() / fair))) {
                Map<String, Exchanged.Portion> own = new HashMap<>(portions);
                own.put(largest.orElseThrow(), part);
                shares.add(new Share(-1, Map.of(), own));
            }
        }
        return shares;
    }
}
