package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Some rows, and the cheapest way found to get them for each need. Once an exchange has them, only that is read.
abstract class Group {
    private static final List<Expression> BY_CHANCE = List.of(Terms.integer(Primitive.RANDOM));

    final Search search;

    /// The columns that anything above reads.
    final List<Column> live;

    private final Set<Column> liveSet;
    private final double width;
    private final List<Stored> stored = new ArrayList<>();
    private final Map<Need, Optional<Choice>> best = new HashMap<>();
    private final Map<Need, Optional<Choice>> computed = new HashMap<>();
    private double rows = -1;

    private record Stored(Exchange exchange, List<Expression> keys, long rowCount) {}

    Group(Search search, List<Column> live) {
        this.search = search;
        this.live = live;
        this.liveSet = new HashSet<>(live);
        this.width = Prices.width(live);
        search.register(this);
    }

    abstract double estimate();

    /// Adds the ways in which this group's own operator can meet the need.
    abstract void implement(Need need, List<@Nullable Choice> choices);

    /// Whether the rows have an order, which only one process keeps.
    boolean isOrdered() {
        return false;
    }

    final double rows() {
        if (rows < 0) {
            rows = Math.max(1, isStored() ? stored.getFirst().rowCount() : estimate());
        }
        return rows;
    }

    final double values() {
        return rows() * width;
    }

    final boolean has(Expression value) {
        Set<Column> read = Expressions.freeColumns(value);
        return !read.isEmpty() && liveSet.containsAll(read);
    }

    final boolean isStored() {
        return !stored.isEmpty();
    }

    final void store(Exchange exchange, List<Expression> keys, long rowCount) {
        stored.add(new Stored(exchange, keys, rowCount));
    }

    final void forget() {
        best.clear();
        computed.clear();
        rows = -1;
    }

    final @Nullable Choice best(Need need) {
        return remembered(best, need, () -> {
            List<@Nullable Choice> choices = new ArrayList<>();
            choices.add(computed(need));
            if (!need.equals(Need.SPREAD)) {
                choices.add(moved(Need.SPREAD, need));
            }
            if (!need.equals(Need.DRIVER)) {
                choices.add(moved(Need.DRIVER, need));
            }
            return choices;
        });
    }

    /// Without an exchange on top.
    final @Nullable Choice computed(Need need) {
        return remembered(computed, need, () -> {
            List<@Nullable Choice> choices = new ArrayList<>();
            if (isStored()) {
                stored.forEach(each -> choices.add(read(each, need)));
            } else if (!(need instanceof Need.Hashed hashed
                    && hashed.keys().stream().anyMatch(Effects::canFail))) {
                // Further down, a key that can fail would see rows that its guards keep from it.
                implement(need, choices);
            }
            return choices;
        });
    }

    /// For a group that has several readers: through an exchange, whose cost is left to another of them.
    final @Nullable Choice shared(Need layout, Need need) {
        if (isStored()) {
            return best(need);
        }
        Choice.Move move = exchange(layout);
        return new Choice.Move(receiving(need), this, move.source(), move.isFromNodes(), move.keys(), false);
    }

    final Choice.Move exchange(Need layout) {
        return (Choice.Move) Objects.requireNonNull(
                search.cheapest(Arrays.asList(moved(Need.SPREAD, layout), moved(Need.DRIVER, layout))));
    }

    private @Nullable Choice remembered(
            Map<Need, Optional<Choice>> memo, Need need, Supplier<List<@Nullable Choice>> choices) {
        Optional<Choice> known = memo.get(need);
        if (known == null) {
            known = Optional.ofNullable(search.cheapest(choices.get()));
            memo.put(need, known);
        }
        return known.orElse(null);
    }

    private @Nullable Choice moved(Need from, Need to) {
        Choice source = computed(from);
        if (source == null || (isStored() && computed(to) != null)) {
            return null;
        }
        double sent =
                source.cost().plus(Cost.of(from, values() * Prices.SEND_VALUE)).total(search.nodes);
        List<Expression> keys = switch (to) {
            case Need.Hashed hashed -> hashed.keys();
            case Need.Spread _ -> BY_CHANCE;
            default -> List.of();
        };
        Cost cost = new Cost(sent + (Need.isSplit(from) ? search.prices.stage() : 0), 0, 0).plus(receiving(to));
        return new Choice.Move(cost, this, source, Need.isSplit(from), keys, to.equals(Need.DRIVER));
    }

    private @Nullable Choice read(Stored from, Need need) {
        Exchange exchange = from.exchange();
        Fragment.Mode mode = switch (need) {
            case Need.Driver _ -> exchange.isKept() ? Fragment.Mode.ALL : null;
            case Need.Everywhere _ -> Fragment.Mode.ALL;
            case Need.Hashed hashed -> hashed.keys().equals(from.keys()) ? Fragment.Mode.BUCKETS : null;
            // What the driver made in one piece cannot be divided.
            case Need.Spread _ ->
                !from.keys().isEmpty()
                        ? Fragment.Mode.BUCKETS
                        : exchange.fragment().isOnNodes() ? Fragment.Mode.PART : null;
        };
        return mode == null ? null : new Choice.Read(receiving(need), exchange, mode);
    }

    private Cost receiving(Need need) {
        return Cost.of(need, values() * Prices.RECEIVE_VALUE);
    }

    /// An operator over inputs; null if one of them cannot be had.
    final @Nullable Choice compute(
            Need need,
            Cost own,
            List<@Nullable Choice> inputs,
            List<Integer> linear,
            boolean isRepeatable,
            Function<List<Plan>, Plan> build) {
        Cost cost = need.equals(Need.DRIVER) ? own.plus(new Cost(search.prices.inDriver(), 0, 0)) : own;
        List<Choice> known = new ArrayList<>();
        for (Choice input : inputs) {
            if (input == null) {
                return null;
            }
            known.add(input);
            cost = cost.plus(input.cost());
        }
        return new Choice.Compute(cost, known, linear, isRepeatable, build);
    }
}
