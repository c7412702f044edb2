package firn.planner.rewrite;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plan.JoinKind;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/// Moves conjuncts toward the scans, where they prune. Only one that neither fails nor varies moves, except that an
/// equality between two sides of an inner join always becomes that join's condition.
final class PushDownFilters {
    private static final Set<Primitive> NULL_TESTS = EnumSet.of(Primitive.IS_NULL, Primitive.NOT, Primitive.AND);

    private PushDownFilters() {}

    static Plan apply(Plan plan) {
        return push(plan, List.of());
    }

    /// The plan, filtered by conjuncts that can move and that read only its columns.
    private static Plan push(Plan original, List<Expression> conjuncts) {
        Plan plan = Plans.mapExpressions(
                original, expression -> Expressions.mapSubqueries(expression, PushDownFilters::apply));
        return switch (plan) {
            case Plan.Scan scan -> scan.where(Lists.both(scan.predicates(), conjuncts));
            case Plan.Filter filter -> filter(filter.input(), filter.conjuncts(), conjuncts);
            case Plan.Join join
            when join.kind() == JoinKind.INNER && !join.conjuncts().isEmpty() ->
                filter(
                        new Plan.Join(JoinKind.INNER, join.left(), join.right(), List.of(), join.lateral()),
                        join.conjuncts(),
                        conjuncts);
            case Plan.Join join -> join(join, conjuncts);
            case Plan.Project project -> throughRenames(project, project.assignments(), conjuncts);
            case Plan.Aggregate aggregate
            when aggregate.groupingSets().isEmpty() && !aggregate.keys().isEmpty() ->
                throughRenames(aggregate, aggregate.keys(), conjuncts);
            case Plan.Unnest unnest ->
                throughRenames(unnest, Lists.map(unnest.input().output(), Plan.Assignment::keep), conjuncts);
            case Plan.Barrier barrier -> new Plan.Barrier(push(barrier.input(), conjuncts), barrier.name());
            case Plan.Sort sort -> new Plan.Sort(push(sort.input(), conjuncts), sort.keys());
            case Plan.With with -> new Plan.With(with.cteId(), apply(with.definition()), push(with.body(), conjuncts));
            case Plan.SetOperation set when set.operator() == Plan.SetOperator.UNION_ALL -> union(set, conjuncts);
            default -> keep(Plans.mapInputs(plan, PushDownFilters::apply), conjuncts);
        };
    }

    private static Plan filter(Plan input, List<Expression> own, List<Expression> fromAbove) {
        List<Expression> staying = new ArrayList<>(own);
        Plan pushed = push(input, Lists.both(take(staying, movableInto(input)), fromAbove));
        List<Expression> left = new ArrayList<>();
        for (Expression conjunct : staying) {
            Optional<Plan> joined =
                    GuardedKeys.isEquality(conjunct) ? asJoinCondition(pushed, conjunct, staying) : Optional.empty();
            pushed = joined.orElse(pushed);
            if (joined.isEmpty()) {
                left.add(conjunct);
            }
        }
        return keep(pushed, left);
    }

    /// @param tests the conjuncts beside the equality, which may guard its keys
    private static Optional<Plan> asJoinCondition(Plan plan, Expression equality, List<Expression> tests) {
        if (plan instanceof Plan.Filter filter) {
            return asJoinCondition(filter.input(), equality, tests)
                    .map(input -> new Plan.Filter(input, filter.conjuncts()));
        }
        if (!(plan instanceof Plan.Join join) || !readsOnly(join).test(equality)) {
            return Optional.empty();
        }
        boolean inner = join.kind() == JoinKind.INNER;
        if (readsOnly(join.left()).test(equality)) {
            return (inner || join.kind() == JoinKind.LEFT
                            ? asJoinCondition(join.left(), equality, tests)
                            : Optional.<Plan>empty())
                    .map(left -> new Plan.Join(join.kind(), left, join.right(), join.conjuncts(), join.lateral()));
        }
        if (!inner) {
            return Optional.empty();
        }
        if (readsOnly(join.right()).test(equality)) {
            return asJoinCondition(join.right(), equality, tests)
                    .map(right -> new Plan.Join(join.kind(), join.left(), right, join.conjuncts(), join.lateral()));
        }
        boolean bothSidesRead = Expressions.operands(equality).stream()
                .noneMatch(side -> Expressions.freeColumns(side).isEmpty());
        return bothSidesRead
                ? Optional.of(new Plan.Join(
                        join.kind(),
                        join.left(),
                        join.right(),
                        Lists.plus(join.conjuncts(), GuardedKeys.of(join, equality, tests)),
                        join.lateral()))
                : Optional.empty();
    }

    /// A filter above a join reaches a side that is never padded; the join's own condition reaches a side whose
    /// unmatched rows are dropped.
    private static Plan join(Plan.Join join, List<Expression> conjuncts) {
        List<Expression> above = new ArrayList<>(conjuncts);
        List<Expression> condition = new ArrayList<>(join.conjuncts());
        List<Expression> left = switch (join.kind()) {
            case INNER, LEFT, ASOF -> take(above, readsOnly(join.left()));
            case RIGHT -> take(condition, movableInto(join.left()));
            case FULL -> List.of();
        };
        List<Expression> right = switch (join.kind()) {
            case INNER, RIGHT -> take(above, readsOnly(join.right()));
            case LEFT -> take(condition, movableInto(join.right()));
            case FULL, ASOF -> List.of();
        };
        if (join.kind() == JoinKind.INNER) {
            condition.addAll(take(above, _ -> true));
        }
        return keep(
                new Plan.Join(
                        join.kind(),
                        push(join.left(), left),
                        push(join.right(), right),
                        Lists.map(condition, conjunct -> GuardedKeys.of(join, conjunct, condition)),
                        join.lateral()),
                above);
    }

    private static Plan throughRenames(Plan plan, List<Plan.Assignment> assignments, List<Expression> conjuncts) {
        Map<Column, Expression> renames = new HashMap<>();
        Predicate<Expression> belowPlan = readsOnly(Plans.inputs(plan).getFirst());
        for (Plan.Assignment assignment : assignments) {
            if (!conjuncts.isEmpty() && isRename(assignment.expression()) && belowPlan.test(assignment.expression())) {
                renames.put(assignment.column(), assignment.expression());
            }
        }
        List<Expression> staying = new ArrayList<>(conjuncts);
        List<Expression> moving =
                take(staying, conjunct -> renames.keySet().containsAll(Expressions.freeColumns(conjunct)));
        return keep(Plans.mapInputs(plan, input -> push(input, renamed(moving, renames))), staying);
    }

    /// A column, perhaps in a wider type, as the branches of a UNION have; or NULL, or a test for it, as shreds give.
    private static boolean isRename(Expression expression) {
        return expression instanceof Expression.ColumnRef
                || (expression instanceof Expression.Literal(DataType _, Value value)
                        && (value instanceof Value.Null || value instanceof Value.Bool))
                || (expression instanceof Expression.Operation test
                        && NULL_TESTS.contains(test.primitive())
                        && test.arguments().stream().allMatch(PushDownFilters::isRename))
                || (expression instanceof Expression.Cast cast
                        && Terms.isAtom(cast.operand())
                        && !Effects.canFail(cast));
    }

    private static Plan union(Plan.SetOperation union, List<Expression> conjuncts) {
        return Plans.mapInputs(union, input -> {
            Map<Column, Expression> renames = new HashMap<>();
            List<Column> columns = input.output();
            union.output()
                    .forEach(column ->
                            renames.put(column, columns.get(renames.size()).ref()));
            return push(input, renamed(conjuncts, renames));
        });
    }

    private static List<Expression> renamed(List<Expression> conjuncts, Map<Column, Expression> renames) {
        return Lists.map(conjuncts, conjunct -> Expressions.substitute(conjunct, renames));
    }

    private static Predicate<Expression> movableInto(Plan plan) {
        return readsOnly(plan)
                .and(conjunct ->
                        !Expressions.hasSubquery(conjunct) && !Effects.canFail(conjunct) && !Effects.varies(conjunct));
    }

    private static Predicate<Expression> readsOnly(Plan plan) {
        Set<Column> columns = new HashSet<>(plan.output());
        return conjunct -> columns.containsAll(Expressions.freeColumns(conjunct));
    }

    /// Removes the conjuncts that pass a test from the list, and returns them.
    private static List<Expression> take(List<Expression> conjuncts, Predicate<Expression> test) {
        List<Expression> taken = new ArrayList<>();
        conjuncts.removeIf(conjunct -> test.test(conjunct) && taken.add(conjunct));
        return taken;
    }

    private static Plan keep(Plan plan, List<Expression> conjuncts) {
        return conjuncts.isEmpty() ? plan : new Plan.Filter(plan, conjuncts);
    }
}
