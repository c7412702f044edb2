package firn.planner.function;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.sql.Lists;
import firn.sql.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// Turns a call or cast into simpler expressions, one level at a time.
public final class Lowering {
    private Lowering() {}

    /// The result may hold other calls and casts, but holds each of this one's arguments only once.
    public static Expression lower(Expression expression, Settings settings) {
        return switch (expression) {
            case Expression.Call call -> {
                SqlFunction function = Functions.get(call.function());
                var body = (SqlFunction.Scalar) function.body();
                boolean seesCollations = function.has(SqlFunction.Trait.SEES_COLLATION)
                        || function.has(SqlFunction.Trait.SEARCHES_COLLATED);
                yield withVariables(
                        seesCollations ? call.arguments() : Lists.map(call.arguments(), Collations::removed),
                        arguments -> body.lowering()
                                .apply(new Invocation(
                                        call.function(), arguments, call.type(), settings, call.origin())));
            }
            case Expression.Cast cast ->
                Terms.let(
                        Collations.removed(cast.operand()),
                        operand -> Casts.lower(
                                new Expression.Cast(operand, cast.type().collated(null), cast.lenient(), cast.origin()),
                                settings));
            default -> throw new IllegalArgumentException("nothing to lower in " + expression);
        };
    }

    /// The value of a literal, or of casts of one that need no kernel.
    public static Optional<Literal> foldInJava(Expression expression, Settings settings) {
        if (expression instanceof Literal literal) {
            return Optional.of(literal);
        }
        if (!(expression instanceof Expression.Cast cast)) {
            return Optional.empty();
        }
        return foldInJava(cast.operand(), settings)
                .map(operand -> Coercions.cast(operand, cast.type(), cast.lenient(), cast.origin()))
                .map(folded -> folded instanceof Expression.Cast ? lower(folded, settings) : folded)
                .flatMap(folded -> folded instanceof Literal literal
                        ? Optional.of(new Literal(cast.type(), literal.value()))
                        : Optional.empty());
    }

    private static Expression withVariables(List<Expression> arguments, Function<List<Expression>, Expression> body) {
        List<Expression> bound = Lists.map(
                arguments, argument -> Terms.isAtom(argument) ? argument : new Expression.Variable(argument.type()));
        Expression lowered = body.apply(bound);
        List<Expression.Let> repeated = new ArrayList<>();
        Uses uses = Uses.in(lowered);
        for (int i = 0; i < arguments.size(); i++) {
            if (!Terms.isAtom(arguments.get(i))) {
                Expression.Variable variable = (Expression.Variable) bound.get(i);
                if (uses.count(variable) > 1) {
                    repeated.add(new Expression.Let(variable, arguments.get(i), variable));
                } else {
                    uses.inline(variable, arguments.get(i));
                }
            }
        }
        Expression result = uses.substitute(lowered);
        for (Expression.Let let : repeated.reversed()) {
            result = new Expression.Let(let.variable(), let.value(), result);
        }
        return result;
    }
}
