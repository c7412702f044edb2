package firn.planner.bind;

import firn.planner.function.Calls;
import firn.planner.function.Coercions;
import firn.planner.function.Collations;
import firn.planner.function.Functions;
import firn.planner.function.Invocation;
import firn.planner.function.Parameter;
import firn.planner.function.ParameterType;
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
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Binds function calls: scalar, aggregate and window.
record CallBinder(ExpressionBinder expressions) {
    Expression bind(Expr.Call call) {
        Environment environment = expressions.environment();
        String name = String.join(".", environment.nameParts(call.name()));
        if (name.equals("SYS_CONNECT_BY_PATH")) {
            refuseModifiers(name, call);
            return Hierarchy.around(expressions, name, call.position()).path(call, expressions);
        }
        SqlFunction function = Functions.find(name).orElse(null);
        if (function == null) {
            return new UserCallBinder(expressions, call).scalar();
        }
        checkModifiers(function, call);
        if (expressions.clause() == Clause.FORMULA && function.body() instanceof SqlFunction.FromSession) {
            throw FormulaBinder.refuse(function.name(), call.position());
        }
        if (expressions.clause() == Clause.DEFAULT && function.has(Trait.READS_PRIVATELY)) {
            throw SqlException.unsupported(call.position(), function.name() + " in a column default");
        }
        return switch (function.body()) {
            case SqlFunction.Scalar _
            when function.has(Trait.SEARCHES_LIST) && !call.arguments().isEmpty() -> searchEach(function, call);
            case SqlFunction.Scalar _ -> scalar(function, call);
            case SqlFunction.FromSession body ->
                body.value().apply(resolve(function, call, expressions), environment.session());
            case SqlFunction.OverRows body -> overRows(function, body, call);
            case SqlFunction.Expanding _ ->
                throw SqlException.compilation(
                        ErrorCode.MISPLACED_FUNCTION,
                        call.position(),
                        "Table function %s can stand only in FROM".formatted(name));
        };
    }

    private Expression scalar(SqlFunction function, Expr.Call call) {
        List<Expression> arguments = arguments(function, call, expressions);
        if (arguments.isEmpty() || !(arguments.getLast() instanceof Expression.Lambda lambda)) {
            return expressions.call(function, arguments, call.position());
        }
        return new LambdaCall(expressions.environment(), lambda, call.position()).bind(completed -> {
            arguments.set(arguments.size() - 1, completed);
            return expressions.call(function, arguments, call.position());
        });
    }

    private Expression searchEach(SqlFunction function, Expr.Call call) {
        List<Expr> written = NamedArguments.inOrder(function, call);
        List<Expression> data = switch (written.getFirst()) {
            case Expr.Star star -> Lists.map(Stars.expand(star, expressions), Field::value);
            case Expr.Row row -> expressions.bind(row.items());
            default -> List.of(expressions.bind(written.getFirst()));
        };
        List<Expression> rest =
                Lists.map(expressions.bind(written.subList(1, written.size())), expressions.environment()::fold);
        List<Expression> searches = data.stream()
                .filter(value -> value.type().kind().isSemiStructured()
                        || Coercions.concrete(value.type()).is(TypeKind.TEXT))
                .map(value -> expressions.call(
                        function, Stream.concat(Stream.of(value), rest.stream()).toList(), call.position()))
                .toList();
        if (searches.isEmpty()) {
            throw SqlException.compilation(
                    ErrorCode.NOTHING_TO_SEARCH,
                    call.position(),
                    "Expected non-empty set of columns supporting full-text search.");
        }
        return Terms.or(searches);
    }

    static void checkModifiers(SqlFunction function, Expr.Call call) {
        if (!call.namedArguments().isEmpty() && !function.has(Trait.TAKES_NAMED_ARGUMENTS)) {
            throw SqlException.unsupported(call.position(), "named arguments to " + function.name());
        }
        refuseIf(call.fromLast() != null && !function.has(Trait.TAKES_EDGE), "FROM FIRST or FROM LAST", function, call);
        refuseIf(call.distinct() && !function.has(Trait.TAKES_DISTINCT), "DISTINCT", function, call);
        refuseIf(
                !call.withinGroup().isEmpty() && !function.has(Trait.TAKES_WITHIN_GROUP),
                "WITHIN GROUP",
                function,
                call);
        refuseIf(
                call.ignoreNulls() != null && !function.has(Trait.TAKES_NULL_TREATMENT),
                "IGNORE or RESPECT NULLS",
                function,
                call);
        refuseIf(
                call.over() != null
                        && (!(function.body() instanceof SqlFunction.OverRows) || function.has(Trait.GROUPS_ONLY)),
                "OVER",
                function,
                call);
    }

    /// For a function that has no declaration to say what it takes.
    static void refuseModifiers(String name, Expr.Call call) {
        if (call.hasModifiers()) {
            throw SqlException.compilation(
                    ErrorCode.MISPLACED_FUNCTION,
                    call.position(),
                    "Function %s is not an aggregate or window function".formatted(name));
        }
    }

    private static void refuseIf(boolean wrong, String modifier, SqlFunction function, Expr.Call call) {
        if (wrong) {
            throw SqlException.compilation(
                    ErrorCode.MISPLACED_FUNCTION,
                    call.position(),
                    "Function %s does not support %s".formatted(function.name(), modifier));
        }
    }

    static Invocation resolve(SqlFunction function, Expr.Call call, ExpressionBinder binder) {
        return Calls.resolve(
                function,
                arguments(function, call, binder),
                binder.environment().settings(),
                new Origin(call.position()));
    }

    private static List<Expression> arguments(SqlFunction function, Expr.Call call, ExpressionBinder binder) {
        List<Expression> arguments = new ArrayList<>();
        if (function.has(Trait.ROW_SEQUENCE)
                || (function.has(Trait.SEEDED) && !call.arguments().isEmpty())) {
            if (binder.select() == null) {
                throw SqlException.unsupported(call.position(), function.name() + " in " + binder.clause().description);
            }
            arguments.add(binder.select().rowNumber());
        }
        if (function.has(Trait.COUNTS_ROWS)
                && !call.distinct()
                && call.arguments().size() == 1
                && call.arguments().getFirst() instanceof Expr.Star star
                && star.isBare()) {
            return List.of(Terms.TRUE);
        }
        List<Expr> written = NamedArguments.inOrder(function, call);
        int count = arguments.size() + written.size();
        for (Expr argument : written) {
            List<Parameter> parameters = Calls.parametersAt(function, arguments.size(), count);
            if (argument instanceof Expr.Star star) {
                for (Field field : Stars.expand(star, binder)) {
                    if (function.has(Trait.NAMES_STAR)) {
                        arguments.add(Terms.text(field.name()));
                    }
                    arguments.add(field.value());
                }
            } else if (argument instanceof Expr.Lambda lambda
                    && !parameters.isEmpty()
                    && parameters.getFirst().type().isLambda()) {
                new LambdaBinder(binder, lambda)
                        .addTo(arguments, parameters.getFirst().type() == ParameterType.PREDICATE);
            } else if (argument instanceof Expr.Column column && isDatePart(column, parameters, binder)) {
                arguments.add(
                        Terms.text(binder.environment().nameParts(column.name()).getFirst()));
            } else {
                Expression bound = binder.bind(argument);
                boolean needsConstant = parameters.stream().anyMatch(Parameter::needsLiteral);
                arguments.add(needsConstant ? binder.environment().fold(bound) : bound);
            }
        }
        return arguments;
    }

    /// A bare word is a date part if nothing else can stand there, or if it spells one.
    private static boolean isDatePart(Expr.Column column, List<Parameter> parameters, ExpressionBinder binder) {
        long dateParts = parameters.stream()
                .filter(parameter -> parameter.type() == ParameterType.DATE_PART)
                .count();
        if (dateParts == 0) {
            return false;
        }
        List<String> name = binder.environment().nameParts(column.name());
        return name.size() == 1
                && (dateParts == parameters.size()
                        || binder.scope().findHere(name, column.position()).isEmpty());
    }

    private Expression overRows(SqlFunction function, SqlFunction.OverRows body, Expr.Call call) {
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
        List<Expression> arguments =
                arguments(function, call, function.has(Trait.TAKES_WINDOWS) ? expressions.in(Clause.EVENT) : inner);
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
    private void refuseOuterAggregate(Invocation invocation, Expr.Call call, SelectState select) {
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
