package firn.planner.bind;

import firn.planner.function.Calls;
import firn.planner.function.Collations;
import firn.planner.function.Invocation;
import firn.planner.function.SqlFunction;
import firn.planner.function.SqlFunction.Trait;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.SortKey;
import firn.planner.plan.WindowSpec;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.type.DataType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds the call of an aggregate or window function, whose reductions become columns of the enclosing SELECT.
record ReductionBinder(ExpressionBinder expressions) {
    Expression bind(SqlFunction function, SqlFunction.OverRows body, Expr.Call call) {
        Clause clause = expressions.clause();
        SelectState select = expressions.select();
        boolean isWindow = call.over() != null;
        if (select == null || !(isWindow ? clause.allowsWindows : clause.allowsAggregates)) {
            throw SelectState.misplaced(isWindow ? "window" : "aggregate", clause, call.position());
        }
        if (!isWindow && (function.has(Trait.ORDERED_WINDOW) || function.has(Trait.WINDOW_ONLY))) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_WINDOW,
                    call.position(),
                    "Missing window specification for function [%s].".formatted(function.name()));
        }
        ExpressionBinder inner = expressions.in(isWindow ? Clause.WINDOW : Clause.AGGREGATE);
        List<Expression> arguments = Arguments.bind(
                function, call, function.has(Trait.TAKES_WINDOWS) ? expressions.in(Clause.EVENT) : inner);
        // A lowering may reduce an argument several times, and must see one random value each time.
        Invocation invocation = Calls.resolve(
                function,
                Lists.map(arguments, select::drawOnce),
                expressions.environment().settings(),
                new Origin(call.position()));
        if (!isWindow) {
            refuseOuterAggregate(invocation, call, select);
        }
        WindowSpec over = call.over() == null ? null : new WindowBinder(inner, select).bind(call.over(), function);
        if (over != null && Boolean.TRUE.equals(call.fromLast())) {
            over = over.reversed();
        }
        List<SortKey> withinGroup = Lists.map(
                call.withinGroup(), item -> Ordering.directed(inner.bind(item.key()), item, inner.environment()));
        if (call.distinct()) {
            requireOrderedByValue(withinGroup, invocation, call);
            // These keep the values themselves, which the kernel tells apart by their bytes.
            if (function.has(Trait.TAKES_WITHIN_GROUP)
                    && Collations.matters(arguments.getFirst().type())) {
                throw invocation.unsupported(function.name() + " with DISTINCT under a collation");
            }
        }
        return body.lowering().apply(invocation, new CallRows(select, call, withinGroup, over));
    }

    /// With DISTINCT only the aggregated value can order the rows.
    private static void requireOrderedByValue(List<SortKey> keys, Invocation invocation, Expr.Call call) {
        for (SortKey key : keys) {
            Expression value = invocation.argument(0);
            if (!key.expression().equals(value)
                    && !(value instanceof Expression.Cast cast
                            && key.expression().equals(cast.operand()))) {
                throw SqlException.compilation(
                        ErrorCode.NOT_A_GROUP_BY_EXPRESSION,
                        call.position(),
                        "With DISTINCT, WITHIN GROUP can order only by the aggregated value");
            }
        }
    }

    /// The standard hands such an aggregate to the enclosing query.
    private static void refuseOuterAggregate(Invocation invocation, Expr.Call call, SelectState select) {
        Set<Column> read = new HashSet<>();
        invocation.arguments().forEach(argument -> read.addAll(Expressions.freeColumns(argument)));
        if (!read.isEmpty() && read.stream().noneMatch(select::isOwn)) {
            throw SqlException.unsupported(call.position(), "an aggregate of only an enclosing query's columns");
        }
    }

    private record CallRows(
            SelectState select,
            Expr.Call call,
            List<SortKey> withinGroup,
            @Nullable WindowSpec over) implements SqlFunction.Rows {
        @Override
        public Expression reduce(Reducer reducer, DataType type, Expression... arguments) {
            List<SortKey> keys = Lists.map(withinGroup, key -> key.by(Terms.comparisonKey(key.expression())));
            boolean ignoreNulls = Boolean.TRUE.equals(call.ignoreNulls());
            return reduce(new Reduction(reducer, List.of(arguments), call.distinct(), keys, ignoreNulls), type);
        }

        @Override
        public Expression reduce(Reduction reduction, DataType type) {
            return over == null ? select.measure(reduction, type) : select.window(reduction, over, type);
        }

        @Override
        public boolean isDistinct() {
            return call.distinct();
        }

        @Override
        public Optional<WindowSpec> window() {
            return Optional.ofNullable(over);
        }

        @Override
        public SqlFunction.Rows over(WindowSpec window) {
            return new CallRows(select, call, withinGroup, window);
        }
    }
}
