package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.SqlFunction;
import firn.planner.function.SqlFunction.Trait;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Primitive;
import firn.planner.plan.SortKey;
import firn.planner.plan.WindowSpec;
import firn.planner.plan.WindowSpec.Bound;
import firn.planner.plan.WindowSpec.Frame;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Window;
import firn.sql.tree.Window.BoundKind;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Binds what follows OVER.
record WindowBinder(ExpressionBinder expressions, SelectState select) {
    private static final int MAX_OFFSET_DIGITS = 18;

    WindowSpec bind(Window written, SqlFunction function) {
        Window window = withBase(written, new HashSet<>());
        List<Expression> partitionBy =
                Lists.map(window.partitionBy(), key -> Terms.comparisonKey(expressions.bind(key)));
        List<SortKey> values = Lists.map(
                window.orderBy(),
                item -> Ordering.directed(expressions.bind(item.key()), item, expressions.environment()));
        List<SortKey> orderBy = Lists.map(values, key -> key.by(Terms.comparisonKey(key.expression())));
        if (orderBy.isEmpty() && function.has(Trait.ORDERED_WINDOW)) {
            throw invalid(
                    written.position(),
                    "Window function type [%s] requires ORDER BY in window specification.".formatted(function.name()));
        }
        Frame usual =
                orderBy.isEmpty() || function.has(Trait.WHOLE_PARTITION) ? Frame.WHOLE_PARTITION : Frame.CUMULATIVE;
        WindowSpec bound = new WindowSpec(partitionBy, orderBy, usual);
        if (window.frame() != null) {
            bound = framed(bound, window.frame(), values);
        }
        return function.has(Trait.FRAMELESS) ? bound.withFrame(null) : bound;
    }

    private Window withBase(Window window, Set<String> visited) {
        if (window.base() == null) {
            return window;
        }
        String name = window.base().text();
        Position position = window.base().position();
        Window named = select.namedWindow(name)
                .filter(_ -> visited.add(name))
                .orElseThrow(() -> invalid(position, "Window '%s' is not defined.".formatted(name)));
        Window base = withBase(named, visited);
        if (!window.partitionBy().isEmpty()
                || (!window.orderBy().isEmpty() && !base.orderBy().isEmpty())
                || (window.frame() != null && base.frame() != null)) {
            throw invalid(position, "A window cannot override a clause of window '%s'.".formatted(name));
        }
        return new Window(
                window.position(),
                null,
                base.partitionBy(),
                window.orderBy().isEmpty() ? base.orderBy() : window.orderBy(),
                window.frame() == null ? base.frame() : window.frame());
    }

    /// @param values what the window orders by, rather than the comparison keys
    private WindowSpec framed(WindowSpec window, Window.Frame written, List<SortKey> values) {
        Window.Bound start = written.start();
        Window.Bound end = written.end();
        if (values.isEmpty()) {
            throw invalid(written.position(), "Window frame requires an ORDER BY clause.");
        }
        if (start.kind() == BoundKind.UNBOUNDED_FOLLOWING
                || end.kind() == BoundKind.UNBOUNDED_PRECEDING
                || start.kind().compareTo(end.kind()) > 0) {
            throw endsBeforeStart(written);
        }
        boolean byValue = written.unit() == Window.Unit.RANGE;
        if (!byValue || (start.offset() == null && end.offset() == null)) {
            return window.withFrame(new Frame(byValue, bound(start, byValue), bound(end, byValue)));
        }
        SortKey key = values.getFirst();
        Expression value = key.expression();
        TypeKind kind = value.type().kind();
        boolean byInterval = start.offset() instanceof Expr.Interval || end.offset() instanceof Expr.Interval;
        if (values.size() > 1 || !(kind == TypeKind.DATE || (byInterval ? kind.isTimestamp() : kind.isNumeric()))) {
            throw invalid(
                    written.position(),
                    byInterval
                            ? "A RANGE frame with an INTERVAL offset needs one date or timestamp ORDER BY key."
                            : "A RANGE frame with a numeric offset needs one numeric or date ORDER BY key.");
        }
        if (byInterval && kind == TypeKind.DATE) {
            key = key.by(Coercions.cast(value, DataType.TIMESTAMP_NTZ, false, new Origin(written.position())));
        }
        Frame frame = byInterval
                ? new Frame(true, intervalBound(start, key), intervalBound(end, key))
                : new Frame(true, bound(start, true), bound(end, true));
        if (isReversed(frame)) {
            throw endsBeforeStart(written);
        }
        if (!byInterval && kind != TypeKind.FLOAT) {
            int scale = value.type().scale();
            frame = new Frame(
                    true,
                    inward(frame.start(), BoundKind.PRECEDING, scale),
                    inward(frame.end(), BoundKind.FOLLOWING, scale));
        }
        return new WindowSpec(
                window.partitionBy(), List.of(kind.isNumeric() ? key : key.by(epoch(key.expression()))), frame);
    }

    /// The kernel rounds a frame's edge to the key's scale, which would take in rows that lie just outside it.
    ///
    /// @param widening the direction in which a greater offset makes the frame larger
    private static Bound inward(Bound bound, BoundKind widening, int scale) {
        if (!(bound.offset() instanceof Expression.Literal(DataType _, Value.Decimal(BigDecimal offset)))) {
            return bound;
        }
        RoundingMode mode = bound.kind() == widening ? RoundingMode.FLOOR : RoundingMode.CEILING;
        return new Bound(bound.kind(), Terms.number(offset.setScale(scale, mode)));
    }

    private static boolean isReversed(Frame frame) {
        return frame.start().kind() == frame.end().kind()
                && frame.start().offset() instanceof Expression.Literal(DataType _, Value.Decimal(BigDecimal start))
                && frame.end().offset() instanceof Expression.Literal(DataType _, Value.Decimal(BigDecimal end))
                && start.compareTo(end) == (frame.start().kind() == BoundKind.PRECEDING ? -1 : 1);
    }

    private static SqlException endsBeforeStart(Window.Frame frame) {
        return invalid(frame.position(), "Invalid window frame: it ends before it starts.");
    }

    /// Months, and days in a time zone, differ in length, so each row measures the interval from its own timestamp.
    private Bound intervalBound(Window.Bound bound, SortKey key) {
        BoundKind kind = bound.kind();
        if (bound.offset() == null) {
            return Bound.of(kind);
        }
        if (!(bound.offset() instanceof Expr.Interval interval)
                || interval.parts().stream().anyMatch(part -> part.amount() < 0)) {
            throw invalid(
                    bound.position(), "Invalid window frame: each offset must be an INTERVAL that is not negative.");
        }
        boolean backwards = (kind == BoundKind.PRECEDING) != key.descending();
        Expression edge = expressions.shift(key.expression(), interval, backwards, bound.position());
        return new Bound(
                kind,
                Terms.integer(Primitive.ABS, Terms.integer(Primitive.SUBTRACT, epoch(edge), epoch(key.expression()))));
    }

    private static Expression epoch(Expression value) {
        return Terms.integer(Primitive.TO_EPOCH, value);
    }

    private Bound bound(Window.Bound bound, boolean byValue) {
        BoundKind kind = bound.kind();
        if (bound.offset() == null) {
            return Bound.of(kind);
        }
        if (!(bound.offset() instanceof Expr.Interval)
                && expressions.environment().evaluate(bound.offset(), "a window frame's offset")
                        instanceof Value.Decimal(BigDecimal offset)) {
            Expression.Literal literal = Terms.number(offset);
            if (offset.signum() >= 0
                    && literal.type().precision() <= MAX_OFFSET_DIGITS
                    && (byValue || literal.type().scale() == 0)) {
                return new Bound(kind, literal);
            }
        }
        throw invalid(bound.position(), "Invalid window frame: an offset must be a number that is not negative.");
    }

    private static SqlException invalid(Position position, String detail) {
        return SqlException.compilation(ErrorCode.INVALID_WINDOW, position, detail);
    }
}
