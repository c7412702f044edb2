package firn.services.compaction;

import firn.planner.table.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/// A partition's [KeyRange], with each end as its rank among the ends of all of them.
public record Span(Partition partition, int low, int high, boolean isConstant) {
    /// In the order of their low ends.
    static List<Span> of(List<Partition> partitions, Map<String, KeyRange> ranges) {
        TreeMap<KeyRange.Point, Integer> ranks = new TreeMap<>(KeyRange.Point::compare);
        for (KeyRange range : ranges.values()) {
            ranks.put(range.low(), 0);
            ranks.put(range.high(), 0);
        }
        int rank = 0;
        for (Map.Entry<KeyRange.Point, Integer> end : ranks.entrySet()) {
            end.setValue(rank++);
        }
        List<Span> spans = new ArrayList<>();
        for (Partition partition : partitions) {
            KeyRange range = ranges.get(partition.location());
            if (range != null) {
                spans.add(new Span(
                        partition,
                        Objects.requireNonNull(ranks.get(range.low())),
                        Objects.requireNonNull(ranks.get(range.high())),
                        range.isConstant()));
            }
        }
        spans.sort(Comparator.comparingInt(Span::low));
        return spans;
    }

    public int width() {
        return high - low;
    }
}
