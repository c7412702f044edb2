package firn.services.compaction;

import firn.planner.table.Partition;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Chooses the partitions of a clustered table to rewrite in the key's order. A partition is merged only with others of
/// about its width, so new rows never cause a rewrite of the many narrow partitions that they span.
final class ClusteringPolicy {
    private static final int FAN_IN = 4;
    private static final int MAX_BATCH_PARTITIONS = 16;
    private static final long MAX_BATCH_BYTES = 256L << 20;

    /// Worth sorting, however well they compress.
    private static final long MANY_ROWS = 1 << 20;

    /// Cheaper to read as part of a wide partition than to keep apart.
    private static final long TINY_BYTES = 64 << 10;

    private final List<Span> large = new ArrayList<>();
    private final List<Span> small = new ArrayList<>();

    /// @param spans in the order of their low ends
    /// @param isFull whether a partition is known to be small only because it compresses well
    ClusteringPolicy(List<Span> spans, Predicate<Partition> isFull) {
        for (Span span : spans) {
            Partition partition = span.partition();
            boolean isSmall =
                    CompactionPolicy.isSmall(partition) && partition.rowCount() < MANY_ROWS && !isFull.test(partition);
            (isSmall ? small : large).add(span);
        }
    }

    /// Small partitions to merge. Narrow ones merge only with neighbours that no large partition parts them from.
    List<Partition> compaction() {
        // The lowest end of the large partitions that start at or above a rank.
        TreeMap<Integer, Integer> nextEnd = new TreeMap<>(Map.of(Integer.MAX_VALUE, Integer.MAX_VALUE));
        for (Span span : large.reversed()) {
            nextEnd.put(span.low(), Math.min(span.high(), nextEnd.firstEntry().getValue()));
        }
        List<Partition> loose = new ArrayList<>();
        Map<Integer, List<Partition>> neighbours = new TreeMap<>();
        for (Span span : small) {
            int end = Objects.requireNonNull(nextEnd.ceilingEntry(span.low())).getValue();
            if (end <= span.high() || span.partition().sizeBytes() < TINY_BYTES || large.isEmpty()) {
                loose.add(span.partition());
            } else {
                neighbours.computeIfAbsent(end, _ -> new ArrayList<>()).add(span.partition());
            }
        }
        return Stream.concat(Stream.of(loose), neighbours.values().stream())
                .map(CompactionPolicy::choose)
                .filter(batch -> !batch.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /// Large partitions that overlap; empty if no rewrite is worth its cost.
    List<Partition> reclustering() {
        List<Span> spans = large.stream().filter(span -> span.width() > 0).toList();
        return Lists.map(wholeGroup(spans).or(() -> pile(spans)).orElse(List.of()), Span::partition);
    }

    /// Partitions that overlap only each other and fit in one batch, if a third of them are out of order.
    private static Optional<List<Span>> wholeGroup(List<Span> spans) {
        List<List<Span>> groups = new ArrayList<>();
        int end = -1;
        for (Span span : spans) {
            if (span.low() > end) {
                groups.add(new ArrayList<>());
            }
            groups.getLast().add(span);
            end = Math.max(end, span.high());
        }
        return groups.stream()
                .filter(group -> batch(group).size() == group.size() && 3 * mostApart(group) <= 2 * group.size())
                .findFirst();
    }

    /// The size of the largest set in which no two overlap.
    private static int mostApart(List<Span> spans) {
        int count = 0;
        int end = -1;
        for (Span span :
                spans.stream().sorted(Comparator.comparingInt(Span::high)).toList()) {
            if (span.low() > end) {
                count++;
                end = span.high();
            }
        }
        return count;
    }

    /// Enough partitions that cover one point and whose widths are within a factor of four, the widest first.
    private static Optional<List<Span>> pile(List<Span> spans) {
        for (int widest = spans.stream().mapToInt(Span::width).max().orElse(0); widest > 0; widest /= 2) {
            int limit = widest;
            List<Span> peers = spans.stream()
                    .filter(span -> span.width() <= limit && span.width() > limit / FAN_IN)
                    .toList();
            var overlaps = new Overlaps(peers);
            Optional<Integer> deepest = peers.stream()
                    .map(Span::low)
                    .max(Comparator.comparingInt(overlaps::depthAt))
                    .filter(rank -> overlaps.depthAt(rank) >= FAN_IN);
            if (deepest.isPresent()) {
                int rank = deepest.get();
                return Optional.of(batch(peers.stream()
                        .filter(span -> span.low() <= rank && rank <= span.high())
                        .toList()));
            }
        }
        return Optional.empty();
    }

    /// As many as one round takes, and at least two.
    private static List<Span> batch(List<Span> spans) {
        int count = 0;
        long bytes = 0;
        while (count < Math.min(spans.size(), MAX_BATCH_PARTITIONS) && (count < 2 || bytes < MAX_BATCH_BYTES)) {
            bytes += spans.get(count++).partition().sizeBytes();
        }
        return spans.subList(0, count);
    }
}
