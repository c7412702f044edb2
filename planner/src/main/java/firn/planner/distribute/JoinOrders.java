package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Inner joins of several relations, with a group for each connected set of them. A set is a mask of their indexes.
final class JoinOrders {
    static final int MAX_RELATIONS = 60;

    /// Of more relations, only the order that a greedy choice finds is tried.
    private static final int MAX_EXHAUSTIVE = 8;

    private record Conjunct(Expression test, long relations) {}

    private final Search search;
    private final List<Group> relations;
    private final List<Conjunct> conjuncts = new ArrayList<>();
    private final Set<Column> needed;
    private final long all;
    private final Map<Long, Group> groups = new HashMap<>();
    private final Map<Long, Long> greedySplits = new HashMap<>();

    JoinOrders(List<Group> relations, List<Expression> tests, Set<Column> needed) {
        this.search = relations.getFirst().search;
        this.relations = relations;
        this.needed = needed;
        this.all = (1L << relations.size()) - 1;
        for (Expression test : tests) {
            Set<Column> read = Expressions.freeColumns(test);
            long mask = indexes(all)
                    .filter(index -> !Collections.disjoint(relations.get(index).live, read))
                    .mapToLong(index -> 1L << index)
                    .sum();
            conjuncts.add(new Conjunct(test, Long.bitCount(mask) < 2 ? all : mask));
        }
        indexes(all).forEach(index -> groups.put(1L << index, relations.get(index)));
        if (relations.size() > MAX_EXHAUSTIVE || !isConnected(all)) {
            orderGreedily();
        }
    }

    /// Whether a join's inputs may be joined in any order with those of its neighbours.
    static boolean isFree(Plan plan) {
        return plan instanceof Plan.Join join
                && join.kind() == Plan.JoinKind.INNER
                && !join.lateral()
                && join.conjuncts().stream()
                        .allMatch(test -> !Expressions.hasSubquery(test)
                                && !Effects.varies(test)
                                && (!Effects.canFail(test) || Expressions.isEquality(test)));
    }

    Group root() {
        return group(all);
    }

    private Group group(long mask) {
        Group known = groups.get(mask);
        if (known == null) {
            Set<Column> read = new HashSet<>(needed);
            conjuncts.stream()
                    .filter(conjunct -> !covers(mask, conjunct.relations()))
                    .forEach(conjunct -> read.addAll(Expressions.freeColumns(conjunct.test())));
            known = new Joined(
                    mask,
                    indexes(mask)
                            .boxed()
                            .flatMap(index -> relations.get(index).live.stream())
                            .filter(read::contains)
                            .toList());
            groups.put(mask, known);
        }
        return known;
    }

    /// Joins the pair with the fewest rows, again and again, and without a condition only if no pair has one.
    private void orderGreedily() {
        List<Long> parts = indexes(all).mapToObj(index -> 1L << index).collect(Collectors.toCollection(ArrayList::new));
        while (parts.size() > 1) {
            long bestLeft = 0;
            long bestRight = 0;
            double least = 0;
            for (long left : parts) {
                for (long right : parts) {
                    if (left < right) {
                        boolean isLinked = !between(left, right).isEmpty();
                        double rank = Math.log(guess(left | right)) + (isLinked ? 0 : 1e6);
                        if (bestLeft == 0 || rank < least) {
                            bestLeft = left;
                            bestRight = right;
                            least = rank;
                        }
                    }
                }
            }
            parts.removeAll(List.of(bestLeft, bestRight));
            parts.add(bestLeft | bestRight);
            greedySplits.put(bestLeft | bestRight, bestLeft);
        }
    }

    /// From the relations' rows alone. Of the conditions between the same relations, such as the parts of one key, no
    /// more is believed than that they leave the rows of the smaller table.
    private double guess(long mask) {
        double logarithm = indexes(mask)
                .mapToDouble(index -> Math.log(relations.get(index).rows()))
                .sum();
        Map<Long, List<Expression>> links = new HashMap<>();
        conjuncts.stream()
                .filter(conjunct -> covers(mask, conjunct.relations()))
                .forEach(conjunct -> links.computeIfAbsent(conjunct.relations(), _ -> new ArrayList<>())
                        .add(conjunct.test()));
        for (List<Expression> link : links.values()) {
            logarithm += Math.log(search.estimates.joinSelectivity(link));
        }
        return Math.clamp(Math.exp(logarithm), 1, Estimates.MAX_ROWS);
    }

    /// Corrected by the largest part whose real size is known.
    private double correction(long mask) {
        return groups.entrySet().stream()
                .filter(part -> Long.bitCount(part.getKey()) > 1
                        && covers(mask, part.getKey())
                        && part.getValue().isStored())
                .max(Comparator.comparingInt(part -> Long.bitCount(part.getKey())))
                .map(part -> part.getValue().rows() / guess(part.getKey()) * correction(mask & ~part.getKey()))
                .orElse(1.0);
    }

    private List<Expression> between(long left, long right) {
        return conjuncts.stream()
                .filter(conjunct -> covers(left | right, conjunct.relations())
                        && !covers(left, conjunct.relations())
                        && !covers(right, conjunct.relations()))
                .map(Conjunct::test)
                .toList();
    }

    /// By conditions on two relations each.
    private boolean isConnected(long mask) {
        long reached = Long.lowestOneBit(mask);
        for (long before = 0; before != reached; ) {
            before = reached;
            for (Conjunct conjunct : conjuncts) {
                long linked = conjunct.relations();
                reached |= Long.bitCount(linked) == 2 && covers(mask, linked) && (linked & reached) != 0 ? linked : 0;
            }
        }
        return reached == mask;
    }

    private IntStream indexes(long mask) {
        return IntStream.range(0, relations.size()).filter(index -> (mask >> index & 1) == 1);
    }

    private static boolean covers(long mask, long part) {
        return (mask & part) == part;
    }

    private record Split(Pairing pairing, List<Expression> tests) {}

    private final class Joined extends Group {
        private final long mask;
        private final List<Split> splits = new ArrayList<>();

        Joined(long mask, List<Column> live) {
            super(JoinOrders.this.search, live);
            this.mask = mask;
            Long greedy = greedySplits.get(mask);
            if (greedy != null) {
                addSplit(greedy);
                return;
            }
            for (long left = (mask - 1) & mask; left > 0; left = (left - 1) & mask) {
                if ((left & Long.lowestOneBit(mask)) != 0 && isConnected(left) && isConnected(mask ^ left)) {
                    addSplit(left);
                }
            }
        }

        private void addSplit(long leftMask) {
            Group left = group(leftMask);
            Group right = group(mask ^ leftMask);
            List<Expression> tests = between(leftMask, mask ^ leftMask);
            splits.add(new Split(
                    new Pairing(Plan.JoinKind.INNER, left, right, Equality.between(tests, left::has, right::has)),
                    tests));
        }

        @Override
        double estimate() {
            return guess(mask) * correction(mask);
        }

        @Override
        void implement(Need need, List<@Nullable Choice> choices) {
            for (Split split : splits) {
                Pairing sides = split.pairing();
                for (Pairing.Layout layout : sides.layouts(need)) {
                    choices.add(compute(
                            need,
                            sides.cost(layout).plus(Cost.of(need, rows() * Prices.ROW)),
                            Arrays.asList(
                                    sides.left().best(layout.left()),
                                    sides.right().best(layout.right())),
                            sides.linear(),
                            true,
                            inputs -> new Plan.Join(
                                    Plan.JoinKind.INNER, inputs.getFirst(), inputs.getLast(), split.tests(), false)));
                }
            }
        }
    }
}
