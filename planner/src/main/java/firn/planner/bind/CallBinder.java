package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Functions;
import firn.planner.function.SqlFunction;
import firn.planner.function.SqlFunction.Trait;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.type.TypeKind;
import java.util.List;
import java.util.stream.Stream;

/// Finds the function that a call names, checks its modifiers, and binds it as its kind of body needs.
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
                body.value().apply(Arguments.resolve(function, call, expressions), environment.session());
            case SqlFunction.OverRows body -> new ReductionBinder(expressions).bind(function, body, call);
            case SqlFunction.Expanding _ ->
                throw SqlException.compilation(
                        ErrorCode.MISPLACED_FUNCTION,
                        call.position(),
                        "Table function %s can stand only in FROM".formatted(name));
        };
    }

    private Expression scalar(SqlFunction function, Expr.Call call) {
        List<Expression> arguments = Arguments.bind(function, call, expressions);
        if (arguments.isEmpty() || !(arguments.getLast() instanceof Expression.Lambda lambda)) {
            return expressions.call(function, arguments, call.position());
        }
        return new LambdaCall(expressions.environment(), lambda, call.position()).bind(completed -> {
            arguments.set(arguments.size() - 1, completed);
            return expressions.call(function, arguments, call.position());
        });
    }

    private Expression searchEach(SqlFunction function, Expr.Call call) {
        List<Expr> written = Arguments.inOrder(function, call);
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
}
