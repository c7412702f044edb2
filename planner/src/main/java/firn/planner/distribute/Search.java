package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What the groups of one statement share.
final class Search {
    /// Above those of the binder and of the rewrites.
    static final int FIRST_COLUMN_ID = 1 << 29;

    private static final int BUCKETS_PER_NODE = 4;
    private static final int MANY_BUCKETS = 64;

    final int nodes;
    final int buckets;
    final Prices prices;
    final Estimates estimates = new Estimates();
    private final RandomGenerator chance = new SplittableRandom(0);
    private final List<Group> groups = new ArrayList<>();
    private int nextColumnId = FIRST_COLUMN_ID;

    Search(int nodes, Prices prices) {
        this.nodes = nodes;
        this.buckets = Math.max(nodes, Math.min(BUCKETS_PER_NODE * nodes, MANY_BUCKETS));
        this.prices = prices;
    }

    Column newColumn(DataType type) {
        return new Column(nextColumnId++, type);
    }

    void register(Group group) {
        groups.add(group);
    }

    /// For when a real size has replaced an estimate.
    void forget() {
        groups.forEach(Group::forget);
    }

    @Nullable
    Choice cheapest(List<@Nullable Choice> choices) {
        Choice best = null;
        double least = 0;
        for (Choice choice : choices) {
            if (choice != null) {
                double total = choice.cost().total(nodes) + prices.jitter() * chance.nextDouble();
                if (best == null || total < least) {
                    best = choice;
                    least = total;
                }
            }
        }
        return best;
    }

    /// The subsets of some keys that are worth hashing on, as their indexes: each that has enough values, and all.
    List<List<Integer>> keyChoices(List<Expression> keys) {
        List<Integer> usable = IntStream.range(0, keys.size())
                .filter(index -> Equality.isHashable(keys.get(index)))
                .boxed()
                .toList();
        List<List<Integer>> choices = new ArrayList<>();
        if (usable.size() > 1) {
            usable.stream()
                    .filter(index -> estimates.distinct(keys.get(index)) >= (double) MANY_BUCKETS * buckets)
                    .forEach(index -> choices.add(List.of(index)));
        }
        if (!usable.isEmpty() && (choices.isEmpty() || prices.jitter() > 0)) {
            choices.add(usable);
        }
        return choices;
    }
}
