package firn.planner.distribute;

import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Groups a table by a number in whose order its partitions are, with no exchange. A task then has whole groups, but
/// for those at which two partitions touch.
final class AggregateInPlace extends Group {
    private static final int MAX_SHARED_KEYS = 4096;

    private final Plan.Aggregate aggregate;
    private final Group scan;

    /// The values of a key that more than one partition may have.
    record Seams(Plan.Assignment key, List<Expression> values) {}

    AggregateInPlace(Search search, Plan.Aggregate aggregate) {
        super(search, aggregate.output());
        this.aggregate = aggregate;
        this.scan = new ScanGroup(
                search, (Plan.Scan) aggregate.input(), aggregate.input().output());
    }

    static Optional<Seams> seams(Plan.Aggregate aggregate) {
        if (!(aggregate.input() instanceof Plan.Scan scan)
                || !aggregate.groupingSets().isEmpty()) {
            return Optional.empty();
        }
        for (Plan.Assignment key : aggregate.keys()) {
            for (Plan.Field field : scan.fields()) {
                if (field.column().ref().equals(key.expression()) && field.path() == null) {
                    Optional<List<Expression>> values = seams(scan.partitions(), field);
                    if (values.isPresent()) {
                        return Optional.of(new Seams(key, values.get()));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<List<Expression>> seams(List<Partition> partitions, Plan.Field field) {
        record Span(BigDecimal least, BigDecimal greatest) {}
        List<Span> spans = new ArrayList<>();
        for (Partition partition : partitions) {
            ColumnStatistics known = partition.statistics(field.fieldId(), field.backfill());
            if (known.nullCount() > 0
                    || !(known.min() instanceof Value.Decimal min && known.max() instanceof Value.Decimal max)) {
                return Optional.empty();
            }
            spans.add(new Span(min.value(), max.value()));
        }
        spans.sort(Comparator.comparing(Span::least).thenComparing(Span::greatest));
        List<Expression> values = new ArrayList<>();
        for (int index = 1; index < spans.size(); index++) {
            int order =
                    spans.get(index - 1).greatest().compareTo(spans.get(index).least());
            if (order > 0 || values.size() > MAX_SHARED_KEYS) {
                return Optional.empty();
            }
            if (order == 0) {
                values.add(new Expression.Literal(
                        field.column().type(),
                        new Value.Decimal(spans.get(index).least())));
            }
        }
        return Optional.of(values);
    }

    @Override
    double estimate() {
        return search.estimates.groups(aggregate, scan.rows() / PartialGroup.LEAST_SHRINKING);
    }

    @Override
    void implement(Need need, List<@Nullable Choice> choices) {
        if (need.equals(Need.SPREAD)) {
            choices.add(compute(
                    need,
                    Cost.of(need, scan.rows() * Prices.GROUP_ROW + rows() * Prices.NEW_GROUP),
                    Collections.singletonList(scan.computed(need)),
                    List.of(),
                    Repeatability.of(aggregate),
                    inputs -> Plans.mapInputs(aggregate, _ -> inputs.getFirst())));
        }
    }
}
