package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// Two keys, one of each side, that are equal in every pair of rows that matters.
record Equality(Expression left, Expression right) {
    /// The hash takes six digits of a fraction, for which a wider one leaves no room.
    private static final int MAX_SCALE = 30;

    static List<Equality> between(List<Expression> conjuncts, Predicate<Expression> left, Predicate<Expression> right) {
        List<Equality> found = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            if (conjunct instanceof Expression.Operation(Primitive test, List<Expression> sides, var _)
                    && test == Primitive.EQUAL) {
                for (List<Expression> keys : List.of(sides, sides.reversed())) {
                    if (left.test(keys.getFirst()) && right.test(keys.getLast())) {
                        of(keys.getFirst(), keys.getLast()).ifPresent(found::add);
                    }
                }
            }
        }
        return found;
    }

    static Optional<Equality> of(Expression left, Expression right) {
        return isHashable(left)
                        && isHashable(right)
                        && left.type().kind() == right.type().kind()
                ? Optional.of(new Equality(left, right))
                : Optional.empty();
    }

    static boolean isHashable(Expression key) {
        return key.type().scale() <= MAX_SCALE
                && !Expressions.hasSubquery(key)
                && !Expressions.freeColumns(key).isEmpty()
                && !Effects.varies(key);
    }
}
