package firn.planner.distribute;

import firn.planner.plan.Explanation;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/// The fragments that a plan would have if every estimate were right, as one plan for EXPLAIN.
public final class Forecast implements Stages {
    private final Map<String, Exchange> exchanges = new HashMap<>();
    private final List<String> order = new ArrayList<>();
    private final Set<String> shown = new HashSet<>();
    private final Map<String, Explanation.Boundary> boundaries = new HashMap<>();
    private final Plan plan;

    /// @param writes whether the rows go into a table
    public Forecast(Plan root, boolean writes, int nodes, Prices prices) {
        var distribution = new Distribution(nodes, prices, this);
        plan = nodes == 1 || !Distribution.mayGain(root, prices)
                ? root
                : link(writes ? distribution.scatter(root, Prices.WRITE_VALUE) : distribution.gather(root));
    }

    /// The last fragment, which reads the others as inputs.
    public Plan plan() {
        return plan;
    }

    /// By the names of those inputs.
    public Map<String, Explanation.Boundary> boundaries() {
        return boundaries;
    }

    @Override
    public long run(Exchange exchange) {
        exchanges.put(exchange.name(), exchange);
        order.add(exchange.name());
        return (long) exchange.estimatedRows();
    }

    @Override
    public List<Value> fetch(Fragment fragment) {
        return List.of();
    }

    @Override
    public long rowCount(String input) {
        return 0;
    }

    private Plan link(Fragment fragment) {
        Map<String, String> names = new HashMap<>();
        for (Fragment.Read read : fragment.reads()) {
            Exchange exchange = Objects.requireNonNull(exchanges.get(read.exchange()));
            Plan source = shown.add(exchange.name()) ? link(exchange.fragment()) : null;
            String how = switch (read.mode()) {
                case ALL -> fragment.isOnNodes() ? "Broadcast" : "Gather";
                case BUCKETS -> "Shuffle";
                case PART -> "Reread";
            };
            String name = "\0boundary" + boundaries.size();
            names.put(read.input(), name);
            boundaries.put(
                    name,
                    new Explanation.Boundary(
                            how,
                            "fragment: %d, on: %s, estimatedRows: %.0f"
                                    .formatted(
                                            order.indexOf(exchange.name()) + 1,
                                            exchange.fragment().isOnNodes() ? "nodes" : "driver",
                                            exchange.estimatedRows()),
                            read.mode() == Fragment.Mode.BUCKETS
                                            && exchange.bucket() instanceof Expression.Operation hash
                                    ? hash.arguments()
                                            .subList(1, hash.arguments().size())
                                    : List.of(),
                            exchange.columns(),
                            source));
        }
        return Plans.transform(fragment.plan(), node -> {
            if (!(node instanceof Plan.Input input)) {
                return node;
            }
            Plan whole = fragment.slices().get(input.name());
            return whole != null
                    ? whole
                    : new Plan.Input(names.getOrDefault(input.name(), input.name()), input.output());
        });
    }
}
