package firn.planner.distribute;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.SortKey;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/// Plans one statement for some nodes while it runs. After each exchange it searches again, with that one's real size,
/// so that join orders and the choice between broadcasting and shuffling rest on what is known by then.
public final class Distribution {
    private static final int SAMPLES_PER_BUCKET = 100;

    private final Search search;
    private final Stages stages;
    private final Groups groups;
    private int exchanges;

    public Distribution(int nodes, Prices prices, Stages stages) {
        this.search = new Search(nodes, prices);
        this.stages = stages;
        this.groups = new Groups(search, stages::rowCount);
    }

    /// Whether even the slowest work on a plan's rows could pay for scheduling it.
    public static boolean mayGain(Plan plan, Prices prices) {
        double[] values = {0};
        Plans.forEachNode(
                plan,
                node -> values[0] += switch (node) {
                    case Plan.Scan scan -> scan.rowCount() * Prices.width(scan.output());
                    case Plan.Generate generate -> (double) generate.rowCount();
                    case Plan.Join join when join.conjuncts().isEmpty() -> prices.stage() / Prices.WRITE_VALUE;
                    default -> 0;
                });
        return values[0] * Prices.WRITE_VALUE + prices.inDriver() > prices.stage();
    }

    public int buckets() {
        return search.buckets;
    }

    /// The size of a plan's rows, as [Prices#width] counts it.
    public double estimateValues(Plan plan) {
        return groups.of(plan).values();
    }

    /// Runs exchanges until one fragment in the driver can give the plan's rows.
    public Fragment gather(Plan plan) {
        Fragment last = sortInRanges(plan, 0).orElseGet(() -> finish(plan, false, 0));
        if (!last.isOnNodes()) {
            return last;
        }
        Exchange sorted = new Exchange(newName(), last, plan.output(), null, 1, true, 0);
        stages.run(sorted);
        return Fragment.reading(sorted, false, Fragment.Mode.ALL);
    }

    /// Likewise, but the last fragment is on the nodes if that is faster. Its tasks' rows follow each other in order.
    ///
    /// @param nanosPerValue for what is done with the rows
    public Fragment scatter(Plan plan, double nanosPerValue) {
        return sortInRanges(plan, nanosPerValue).orElseGet(() -> finish(plan, true, nanosPerValue));
    }

    /// Computes a plan once, at the latest when a later one reads it as an input of this name.
    public void share(String input, Plan plan) {
        groups.name(input, groups.of(plan), plan.output());
    }

    /// Runs a fragment into buckets of the caller's choice.
    public Exchange exchange(Fragment fragment, Expression bucket, int buckets) {
        var exchange =
                new Exchange(newName(), fragment, fragment.plan().output(), bucket, buckets, mustBeKept(fragment), 0);
        stages.run(exchange);
        return exchange;
    }

    private Fragment finish(Plan plan, boolean mayScatter, double nanosPerValue) {
        Group root = groups.of(plan);
        while (true) {
            double output = root.values() * nanosPerValue;
            Choice gathered = Objects.requireNonNull(root.best(Need.DRIVER));
            Choice spread = mayScatter && !root.isOrdered() ? root.best(Need.SPREAD) : null;
            boolean scatters = spread != null
                    && spread.cost().total(search.nodes) + output / search.nodes + search.prices.stage()
                            < gathered.cost().total(search.nodes) + output + search.prices.inDriver();
            Choice choice = scatters ? Objects.requireNonNull(spread) : gathered;
            Optional<Choice.Move> next = Cutter.next(choice);
            if (next.isEmpty()) {
                return Cutter.cut(search, choice, scatters, plan.output(), output);
            }
            run(next.get());
        }
    }

    private void run(Choice.Move move) {
        Group group = move.group();
        Fragment fragment =
                Cutter.cut(search, move.source(), move.isFromNodes(), group.live, group.values() * Prices.SEND_VALUE);
        List<Expression> operands = Lists.both(List.of(Terms.number(search.buckets)), move.keys());
        var exchange = new Exchange(
                newName(),
                fragment,
                group.live,
                move.keys().isEmpty() ? null : new Expression.Operation(Primitive.BUCKET, operands, DataType.INTEGER),
                move.keys().isEmpty() ? 1 : search.buckets,
                move.isToDriver() || mustBeKept(fragment) || group.values() <= search.prices.keptValues(),
                group.rows());
        group.store(exchange, move.keys(), stages.run(exchange));
        search.forget();
    }

    private static boolean mustBeKept(Fragment fragment) {
        return !fragment.isOnNodes() || !fragment.isRepeatable();
    }

    /// A final sort of many rows: a sample gives each bucket a range of the first key, and each task sorts its buckets.
    private Optional<Fragment> sortInRanges(Plan plan, double nanosPerValue) {
        Plan below = plan;
        while (below instanceof Plan.Project project && isPlain(project)) {
            below = project.input();
        }
        if (!(below instanceof Plan.Sort sort) || !isPlain(sort) || sort.keys().isEmpty()) {
            return Optional.empty();
        }
        Group rows = groups.of(sort.input());
        double work = rows.rows() * Prices.SORT_ROW + rows.values() * nanosPerValue;
        double extra = 2 * rows.values() * (Prices.SEND_VALUE + Prices.RECEIVE_VALUE) / search.nodes
                + 3 * search.prices.stage();
        if (rows.isOrdered() || work - work / search.nodes + search.prices.inDriver() < extra) {
            return Optional.empty();
        }
        String name = newName();
        groups.name(name, rows, rows.live);
        var input = new Plan.Input(name, rows.live);
        SortKey first = sort.keys().getFirst();
        List<Expression.When> ranges = ranges(first, sample(input, rows, first));
        Expression bucket = new Expression.Case(ranges, number(search.buckets - 1), DataType.INTEGER);
        Group again = groups.of(input);
        Choice unsorted = Objects.requireNonNull(again.best(Need.SPREAD));
        while (Cutter.next(unsorted).isPresent()) {
            run(Cutter.next(unsorted).get());
            unsorted = Objects.requireNonNull(again.best(Need.SPREAD));
        }
        Exchange ranged = exchange(Cutter.cut(search, unsorted, true, rows.live, 0), bucket, search.buckets);
        Fragment buckets = Fragment.reading(ranged, true, Fragment.Mode.BUCKETS);
        return Optional.of(new Fragment(over(plan, buckets.plan()), true, Map.of(), buckets.reads(), false, 1));
    }

    private static boolean isPlain(Plan node) {
        return Plans.expressions(node).stream()
                .noneMatch(value -> Effects.varies(value) || Expressions.hasSubquery(value));
    }

    private static Plan over(Plan plan, Plan rows) {
        return Plans.mapInputs(plan, input -> plan instanceof Plan.Sort ? rows : over(input, rows));
    }

    private List<Value> sample(Plan.Input input, Group rows, SortKey key) {
        while (!rows.isStored()) {
            run(Cutter.next(rows.exchange(Need.EVERYWHERE)).orElseThrow());
        }
        long step = Math.max(1, (long) rows.rows() / ((long) SAMPLES_PER_BUCKET * search.buckets));
        Expression isDrawn = Terms.isZero(
                Terms.integer(Primitive.FLOOR_MODULO, Terms.integer(Primitive.RANDOM), Terms.number(step)));
        var value = new Plan.Assignment(search.newColumn(key.expression().type()), key.expression());
        Plan drawn = new Plan.Project(new Plan.Filter(input, List.of(isDrawn)), List.of(value));
        return stages.fetch(
                finish(new Plan.Sort(drawn, List.of(key.by(value.column().ref()))), false, 0));
    }

    private List<Expression.When> ranges(SortKey key, List<Value> sample) {
        List<Value> known =
                sample.stream().filter(value -> !(value instanceof Value.Null)).toList();
        List<Expression.When> ranges = new ArrayList<>();
        ranges.add(
                new Expression.When(Terms.isNull(key.expression()), number(key.nullsFirst() ? 0 : search.buckets - 1)));
        for (int bucket = 0; bucket < search.buckets - 1 && !known.isEmpty(); bucket++) {
            Value end = known.get((int) ((bucket + 1L) * known.size() / search.buckets));
            ranges.add(new Expression.When(
                    Terms.operation(
                            key.descending() ? Primitive.GREATER : Primitive.LESS,
                            DataType.BOOLEAN,
                            key.expression(),
                            new Expression.Literal(key.expression().type(), end)),
                    number(bucket)));
        }
        return ranges;
    }

    private static Expression number(int value) {
        return new Expression.Literal(DataType.INTEGER, Value.of(value));
    }

    private String newName() {
        return "\0exchange" + ++exchanges;
    }
}
