package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/// One operator, with holes for the plans below it that can run by themselves: its inputs, and the largest parts of its
/// subqueries that read no outer column. What is correlated stays, and each task's kernel joins it to those parts.
final class Template {
    private static final String HOLE = "\0hole";

    /// @param needed those of its columns that the rest reads
    /// @param conjuncts that filter it first of all
    record Part(Plan plan, Set<Column> needed, List<Expression> conjuncts) {}

    private final IntPredicate isShared;
    private final List<Part> parts = new ArrayList<>();
    private final Plan shape;
    private final int inputCount;

    /// @param isShared tells the CTEs that are computed ahead of their readers
    Template(Plan node, Set<Column> needed, IntPredicate isShared) {
        this.isShared = isShared;
        this.inputCount =
                (int) Plans.inputs(node).stream().takeWhile(this::isClosed).count();
        this.shape = open(node, needed);
    }

    Plan shape() {
        return shape;
    }

    /// The operator's own inputs come first.
    List<Part> parts() {
        return parts;
    }

    int inputCount() {
        return inputCount;
    }

    /// Whether this is the hole of the part at an index.
    static boolean isHole(Plan plan, int index) {
        return plan instanceof Plan.Input hole && hole.name().equals(HOLE + index);
    }

    Plan fill(List<Plan> plans) {
        return Plans.transform(shape, node -> {
            if (!(node instanceof Plan.Input hole && hole.name().startsWith(HOLE))) {
                return node;
            }
            int index = Integer.parseInt(hole.name().substring(HOLE.length()));
            return parts.get(index).needed().containsAll(hole.output())
                    ? Plans.exactly(plans.get(index), hole.output())
                    : plans.get(index);
        });
    }

    private Plan open(Plan node, Set<Column> needed) {
        Set<Column> read = new HashSet<>(needed);
        Plans.expressions(node).forEach(expression -> read.addAll(Expressions.freeColumns(expression)));
        if (node instanceof Plan.Join join && join.lateral()) {
            read.addAll(Plans.freeColumns(join.right()));
        }
        boolean isByPosition =
                node instanceof Plan.SetOperation || node instanceof Plan.With || node instanceof Plan.Recursion;
        List<Expression> conjuncts = node instanceof Plan.Filter filter ? filter.conjuncts() : List.of();
        Plan opened = Plans.mapInputs(
                node, input -> below(input, isByPosition ? new HashSet<>(input.output()) : read, conjuncts));
        return Plans.mapExpressions(
                opened,
                expression -> Expressions.mapSubqueries(
                        expression, subquery -> below(subquery, new HashSet<>(subquery.output()), List.of())));
    }

    private Plan below(Plan plan, Set<Column> needed, List<Expression> conjuncts) {
        if (!isClosed(plan)) {
            return open(plan, needed);
        }
        parts.add(new Part(plan, needed, conjuncts));
        return new Plan.Input(HOLE + (parts.size() - 1), plan.output());
    }

    private boolean isClosed(Plan plan) {
        Set<Integer> open = new HashSet<>();
        Plans.forEachNode(plan, node -> {
            switch (node) {
                case Plan.CteScan scan when !isShared.test(scan.cteId()) -> open.add(scan.cteId());
                case Plan.With with -> open.remove(with.cteId());
                case Plan.Recursion recursion -> open.remove(recursion.cteId());
                default -> {}
            }
        });
        return open.isEmpty() && Plans.freeColumns(plan).isEmpty();
    }
}
