package firn.planner.rewrite;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.prune.Sieve;
import firn.sql.Lists;
import firn.sql.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Leaves out the partitions whose statistics prove that no row passes. A conjunct that can fail stays where it was
/// written, but still prunes the scans below it.
record PrunePartitions(Settings settings) {
    static Plan apply(Plan plan, Settings settings) {
        return new PrunePartitions(settings).prune(plan, List.of());
    }

    /// @param required hold for every row of the plan that matters
    private Plan prune(Plan original, List<Expression> required) {
        Plan plan = Plans.mapExpressions(
                original, expression -> Expressions.mapSubqueries(expression, inner -> prune(inner, List.of())));
        return switch (plan) {
            case Plan.Scan scan -> {
                List<Expression> conjuncts = Lists.both(scan.predicates(), about(scan, required));
                yield conjuncts.isEmpty()
                        ? scan
                        : scan.of(new Sieve(scan, conjuncts, settings).keep(scan.partitions()));
            }
            case Plan.Filter filter -> {
                List<Expression> own = filter.conjuncts().stream()
                        .filter(conjunct -> !Expressions.hasSubquery(conjunct))
                        .toList();
                yield new Plan.Filter(prune(filter.input(), Lists.both(required, own)), filter.conjuncts());
            }
            case Plan.Join join ->
                new Plan.Join(
                        join.kind(),
                        prune(join.left(), join.kind().padsLeft() ? List.of() : about(join.left(), required)),
                        prune(join.right(), join.kind().padsRight() ? List.of() : about(join.right(), required)),
                        join.conjuncts(),
                        join.lateral());
            case Plan.Project project -> {
                List<Expression> values = Lists.map(project.assignments(), Plan.Assignment::expression);
                yield Plans.mapInputs(plan, input -> prune(input, rename(required, project.output(), values)));
            }
            case Plan.SetOperation union
            when union.operator() == Plan.SetOperator.UNION_ALL ->
                Plans.mapInputs(
                        plan,
                        input ->
                                prune(input, rename(required, union.output(), Lists.map(input.output(), Column::ref))));
            default -> Plans.mapInputs(plan, input -> prune(input, List.of()));
        };
    }

    private static List<Expression> about(Plan plan, List<Expression> conjuncts) {
        return conjuncts.stream()
                .filter(conjunct -> !Collections.disjoint(Expressions.freeColumns(conjunct), plan.output()))
                .toList();
    }

    /// Drops a conjunct that reads a column computed at length, whose copies could multiply from level to level.
    private static List<Expression> rename(List<Expression> conjuncts, List<Column> columns, List<Expression> values) {
        if (conjuncts.isEmpty()) {
            return conjuncts;
        }
        Map<Column, Expression> renames = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            Expression value = values.get(index);
            if (Expressions.operands(value).stream().allMatch(Terms::isAtom)
                    && Expressions.operands(value).stream()
                                    .filter(Expression.ColumnRef.class::isInstance)
                                    .count()
                            <= 1
                    && !Expressions.hasSubquery(value)) {
                renames.put(columns.get(index), value);
            }
        }
        return conjuncts.stream()
                .filter(conjunct -> renames.keySet().containsAll(Expressions.freeColumns(conjunct)))
                .map(conjunct -> Expressions.substitute(conjunct, renames))
                .toList();
    }
}
