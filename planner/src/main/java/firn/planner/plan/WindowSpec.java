package firn.planner.plan;

import firn.sql.Lists;
import firn.sql.tree.Window.BoundKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows that a window function sees. The frame is null only for functions that take none, such as RANK.
public record WindowSpec(
        List<Expression> partitionBy,
        List<SortKey> orderBy,
        @Nullable Frame frame) {
    public WindowSpec withFrame(@Nullable Frame other) {
        return new WindowSpec(partitionBy, orderBy, other);
    }

    public WindowSpec wholePartition() {
        return new WindowSpec(partitionBy, List.of(), Frame.WHOLE_PARTITION);
    }

    /// The same frames, each read from its end.
    public WindowSpec reversed() {
        return new WindowSpec(
                partitionBy,
                Lists.map(orderBy, key -> new SortKey(key.expression(), !key.descending(), !key.nullsFirst())),
                frame == null ? null : new Frame(frame.byValue, frame.end.mirrored(), frame.start.mirrored()));
    }

    /// The rows around the current one.
    ///
    /// @param byValue RANGE rather than ROWS
    public record Frame(boolean byValue, Bound start, Bound end) {
        public static final Frame WHOLE_PARTITION =
                new Frame(false, Bound.of(BoundKind.UNBOUNDED_PRECEDING), Bound.of(BoundKind.UNBOUNDED_FOLLOWING));
        public static final Frame CUMULATIVE =
                new Frame(true, Bound.of(BoundKind.UNBOUNDED_PRECEDING), Bound.of(BoundKind.CURRENT_ROW));
        public static final Frame ROWS_SO_FAR = new Frame(false, CUMULATIVE.start, CUMULATIVE.end);

        public boolean hasOffset() {
            return start.offset != null || end.offset != null;
        }
    }

    /// One end of a frame.
    ///
    /// @param offset a number that is not negative; a constant, unless the frame is by value. It has no more
    ///     fraction digits than a NUMBER key
    public record Bound(BoundKind kind, @Nullable Expression offset) {
        public static Bound of(BoundKind kind) {
            return new Bound(kind, null);
        }

        private Bound mirrored() {
            return new Bound(
                    switch (kind) {
                        case UNBOUNDED_PRECEDING -> BoundKind.UNBOUNDED_FOLLOWING;
                        case PRECEDING -> BoundKind.FOLLOWING;
                        case CURRENT_ROW -> BoundKind.CURRENT_ROW;
                        case FOLLOWING -> BoundKind.PRECEDING;
                        case UNBOUNDED_FOLLOWING -> BoundKind.UNBOUNDED_PRECEDING;
                    },
                    offset);
        }
    }
}
