package firn.services.compaction;

import firn.sql.value.Value;
import firn.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.List;

/// The stretch of a key's order that a partition's rows are known to span. It leaves out its two ends, so the
/// partitions of one sorted write never overlap.
record KeyRange(Point low, Point high) {
    /// What a partition holds of one part of the key. The bounds are exact, and NULL only if every value is.
    record Part(Value min, Value max, boolean hasNulls) {}

    /// A place among the keys: just below (-1) or just above (1) all that start with these values, or at a whole key
    /// (0).
    record Point(List<Value> values, int side) {
        static int compare(Point left, Point right) {
            int shared = Math.min(left.values.size(), right.values.size());
            for (int index = 0; index < shared; index++) {
                int order = order(left.values.get(index), right.values.get(index));
                if (order != 0) {
                    return order;
                }
            }
            return Integer.compare(
                    left.values.size() == shared ? left.side : 0, right.values.size() == shared ? right.side : 0);
        }
    }

    /// A later part counts only where those before it are constant.
    static KeyRange of(List<Part> parts) {
        List<Value> low = new ArrayList<>();
        List<Value> high = new ArrayList<>();
        for (Part part : parts) {
            low.add(part.min());
            high.add(part.max());
            if (order(part.min(), part.max()) < 0) {
                return new KeyRange(new Point(low, 1), new Point(high, -1));
            }
            if (part.hasNulls() && !part.min().equals(Value.NULL)) {
                return new KeyRange(new Point(low, 1), new Point(low, 1));
            }
        }
        return new KeyRange(new Point(low, 0), new Point(low, 0));
    }

    /// Whether all the rows have one key.
    boolean isConstant() {
        return low.side() == 0;
    }

    /// NULL is highest.
    private static int order(Value left, Value right) {
        return left instanceof Value.Null || right instanceof Value.Null
                ? Boolean.compare(left instanceof Value.Null, right instanceof Value.Null)
                : ValueOrder.compare(left, right);
    }
}
