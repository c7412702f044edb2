package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/// A join computes its keys for every row of a side, ahead of its other conditions. So a key that can fail takes along
/// the tests of its side, and is NULL where they do not hold.
final class GuardedKeys {
    private GuardedKeys() {}

    /// A conjunct of the join's condition. Only an equality changes.
    ///
    /// @param tests hold in every row for which the conjunct matters
    static Expression of(Plan.Join join, Expression conjunct, List<Expression> tests) {
        if (!isEquality(conjunct)) {
            return conjunct;
        }
        return Expressions.mapOperands(conjunct, key -> {
            if (!Effects.canFail(key)) {
                return key;
            }
            Set<Column> readable = Set.copyOf(side(join, key).output());
            List<Expression> guards = tests.stream()
                    .filter(test ->
                            !Expressions.hasSubquery(test) && !Effects.varies(test) && !Effects.needsGuard(test))
                    .filter(test -> !test.equals(conjunct) && readable.containsAll(Expressions.freeColumns(test)))
                    .toList();
            return guards.isEmpty()
                    ? key
                    : new Expression.Case(
                            List.of(new Expression.When(Terms.and(guards), key)), Terms.nullOf(key.type()), key.type());
        });
    }

    /// Whether a join can take its operands for keys.
    static boolean isEquality(Expression conjunct) {
        return Expressions.isEquality(conjunct) && !Expressions.hasSubquery(conjunct) && !Effects.varies(conjunct);
    }

    /// The join itself for a key that reads both inputs.
    private static Plan side(Plan.Join join, Expression key) {
        Set<Column> read = Expressions.freeColumns(key);
        if (Collections.disjoint(read, join.right().output())) {
            return join.left();
        }
        return Collections.disjoint(read, join.left().output()) ? join.right() : join;
    }
}
