package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// Turns a choice that has no exchange left to run into a fragment.
final class Cutter {
    private static final int MAX_TASKS_PER_NODE = 4;

    /// What tasks repeat may add one part in so many to the rest.
    private static final int OVERHEAD_RATIO = 6;

    private final Map<String, Plan.Scan> slices = new LinkedHashMap<>();
    private final Map<String, Fragment.Read> reads = new LinkedHashMap<>();
    private boolean isRepeatable = true;

    private Cutter() {}

    /// The smallest of the exchanges that wait for no other, since its real size may change what the rest should be.
    static Optional<Choice.Move> next(Choice choice) {
        return next(choice, new IdentityHashMap<>());
    }

    /// A chain of CTEs that each read the last twice would otherwise be walked once for every path.
    private static Optional<Choice.Move> next(Choice choice, IdentityHashMap<Choice, Optional<Choice.Move>> seen) {
        Optional<Choice.Move> next = seen.get(choice);
        if (next == null) {
            next = switch (choice) {
                case Choice.Move move -> next(move.source(), seen).or(() -> Optional.of(move));
                case Choice.Compute compute ->
                    Lists.map(compute.inputs(), input -> next(input, seen)).stream()
                            .flatMap(Optional::stream)
                            .min(Comparator.comparingDouble(move -> move.group().values()));
                case Choice.Slice _, Choice.Read _ -> Optional.empty();
            };
            seen.put(choice, next);
        }
        return next;
    }

    /// @param outputNanos for what is done with its rows
    static Fragment cut(Search search, Choice choice, boolean isOnNodes, List<Column> output, double outputNanos) {
        var cutter = new Cutter();
        Plan plan = Plans.exactly(cutter.plan(choice, true), output);
        Cost cost = choice.cost();
        double tasks =
                (cost.split() + outputNanos) / search.nodes / (OVERHEAD_RATIO * (cost.shared() + search.prices.task()));
        return new Fragment(
                plan,
                isOnNodes,
                cutter.slices,
                List.copyOf(cutter.reads.values()),
                cutter.isRepeatable,
                Math.clamp(1 + (long) tasks, 1, MAX_TASKS_PER_NODE));
    }

    private Plan plan(Choice choice, boolean isLinear) {
        return switch (choice) {
            case Choice.Compute compute -> {
                isRepeatable &= compute.isRepeatable();
                List<Plan> inputs = new ArrayList<>();
                for (Choice input : compute.inputs()) {
                    inputs.add(plan(input, isLinear && mayDivide(compute, inputs.size())));
                }
                yield compute.build().apply(inputs);
            }
            case Choice.Slice(var _, Plan.Scan scan) -> {
                // No name of the services' can hold a NUL.
                String name = "\0slice" + slices.size();
                slices.put(name, scan);
                yield new Plan.Input(name, scan.output());
            }
            case Choice.Read(var _, Exchange exchange, Fragment.Mode mode) -> {
                String name = "\0read" + reads.size();
                reads.put(name, new Fragment.Read(name, exchange.name(), mode, isLinear));
                yield new Plan.Input(name, exchange.columns());
            }
            case Choice.Move _ -> throw new IllegalArgumentException("An exchange has not run");
        };
    }

    /// Each task that has a part of one input computes the others for itself, and all must get the same rows.
    private static boolean mayDivide(Choice.Compute compute, int input) {
        return compute.linear().contains(input)
                && IntStream.range(0, compute.inputs().size())
                        .allMatch(other ->
                                other == input || repeats(compute.inputs().get(other)));
    }

    private static boolean repeats(Choice choice) {
        return !(choice instanceof Choice.Compute compute)
                || (compute.isRepeatable() && compute.inputs().stream().allMatch(Cutter::repeats));
    }
}
