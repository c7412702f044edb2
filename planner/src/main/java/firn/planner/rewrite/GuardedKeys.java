package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.sql.type.TypeKind;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/// A join computes its keys for every row of a side, ahead of its other conditions. So a key that can fail takes along
/// the tests of its side, and is NULL where they do not hold.
final class GuardedKeys {
    private GuardedKeys() {}

    /// @param tests hold in every row for which the equality matters
    /// @param side gives the columns that a key's guards may read
    static Expression of(Expression equality, List<Expression> tests, Function<Expression, Collection<Column>> side) {
        return Expressions.mapOperands(equality, key -> {
            if (!Effects.canFail(key)) {
                return key;
            }
            Collection<Column> readable = side.apply(key);
            List<Expression> guards = tests.stream()
                    .filter(test -> !Expressions.hasSubquery(test) && !Effects.varies(test) && takesAnyRow(test))
                    .filter(test -> !test.equals(equality) && readable.containsAll(Expressions.freeColumns(test)))
                    .toList();
            return guards.isEmpty()
                    ? key
                    : new Expression.Case(
                            List.of(new Expression.When(Terms.and(guards), key)), Terms.nullOf(key.type()), key.type());
        });
    }

    /// Whether it needs no guard of its own.
    private static boolean takesAnyRow(Expression value) {
        return !Effects.canFail(value)
                || (Expressions.operands(value).stream().allMatch(GuardedKeys::takesAnyRow)
                        && (failsOnlyByConstant(value) || !Effects.canFailItself(value)));
    }

    /// A lenient conversion fails only by its format, and a match only by its pattern.
    private static boolean failsOnlyByConstant(Expression value) {
        return switch (value) {
            case Expression.Cast cast -> cast.lenient();
            case Expression.Call call ->
                call.arguments().stream().skip(1).allMatch(Effects::isConstant)
                        && (call.function().startsWith("TRY_")
                                || (call.type().is(TypeKind.BOOLEAN)
                                        && call.arguments().size() > 1));
            default -> false;
        };
    }
}
