package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.sql.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A table's rows. Every task may read all of a small one for itself, which costs less than sending it.
final class ScanGroup extends Group {
    private final Plan.Scan scan;
    private final double rowCount;

    ScanGroup(Search search, Plan.Scan scan, List<Column> live) {
        super(search, live);
        this.scan = scan;
        this.rowCount = (double) scan.rowCount();
    }

    @Override
    double estimate() {
        return rowCount * search.estimates.selectivity(scan.predicates());
    }

    @Override
    void implement(Need need, List<@Nullable Choice> choices) {
        long searches = scan.predicates().stream()
                .filter(test -> Expressions.any(
                        test,
                        part -> part instanceof Expression.Call call
                                && call.arguments().stream()
                                        .anyMatch(value -> value.type().is(TypeKind.TEXT))))
                .count();
        double nanos = rowCount * (Prices.width(scan.output()) * Prices.SCAN_VALUE + searches * Prices.SEARCH_TEXT);
        if (need.equals(Need.SPREAD)) {
            int readers = Math.clamp(scan.partitions().size(), 1, search.nodes);
            choices.add(new Choice.Slice(Cost.of(need, nanos * search.nodes / readers), scan));
        } else if (!Need.isSplit(need)) {
            choices.add(compute(need, Cost.of(need, nanos), List.of(), List.of(), true, _ -> scan));
        }
    }
}
