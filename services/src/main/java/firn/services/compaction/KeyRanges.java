package firn.services.compaction;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.planner.plan.ClusteringKey;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.services.statement.Environment;
import firn.sql.Lists;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Gatherers;

/// Finds partitions' ranges under one key. Statistics give those of columns. Any other is read from the rows, and
/// remembered.
public final class KeyRanges {
    private static final int PARTITIONS_PER_QUERY = 32;

    /// A longer bound may have been cut short.
    private static final int MAX_EXACT_LENGTH = 48;

    private final ClusteringKey key;
    private final String identity;
    private final Map<ClusteringState.Measured, KeyRange> remembered;
    private final Map<String, KeyRange> known = new HashMap<>();
    private final List<Partition> partitions;

    public KeyRanges(Environment environment, CatalogObject table, List<Partition> partitions) {
        this.key = StoredKeys.bind(table, environment.kernel());
        this.partitions = partitions;
        var definition = (Definition.Table) table.definition();
        this.identity = Lists.map(
                        definition.clusterBy(), part -> part.text() + Lists.map(part.fieldIds(), definition::column))
                .toString();
        this.remembered = environment.clustering().ranges();
        List<Optional<Plan.Field>> columns = Lists.map(key.parts(), key::fieldOf);
        for (Partition partition : partitions) {
            fromStatistics(columns, partition)
                    .or(() -> Optional.ofNullable(
                            remembered.get(new ClusteringState.Measured(partition.location(), identity))))
                    .ifPresent(range -> known.put(partition.location(), range));
        }
    }

    QueryPlan readSorted(List<Partition> batch) {
        return key.readSorted(batch);
    }

    public List<Partition> unknown() {
        return Lists.without(partitions, partition -> known.containsKey(partition.location()));
    }

    /// Of the partitions whose ranges are known.
    public List<Span> spans() {
        return Span.of(partitions, known);
    }

    public void measure(List<Partition> chosen, Function<QueryPlan, List<List<Value>>> run) {
        for (List<Partition> batch : chosen.stream()
                .gather(Gatherers.windowFixed(PARTITIONS_PER_QUERY))
                .toList()) {
            for (List<Value> row : run.apply(key.measure(batch))) {
                Partition partition = batch.get((int) whole(row.getFirst()));
                List<KeyRange.Part> parts = new ArrayList<>();
                for (int at = 1; at < row.size(); at += 3) {
                    parts.add(new KeyRange.Part(
                            row.get(at), row.get(at + 1), whole(row.get(at + 2)) < partition.rowCount()));
                }
                KeyRange range = KeyRange.of(parts);
                known.put(partition.location(), range);
                remembered.put(new ClusteringState.Measured(partition.location(), identity), range);
            }
        }
    }

    private static Optional<KeyRange> fromStatistics(List<Optional<Plan.Field>> columns, Partition partition) {
        List<KeyRange.Part> parts = new ArrayList<>();
        for (Optional<Plan.Field> column : columns) {
            if (column.isEmpty()) {
                return Optional.empty();
            }
            ColumnStatistics statistics =
                    partition.statistics(column.get().fieldId(), column.get().backfill());
            Value min = statistics.min();
            Value max = statistics.max();
            if (statistics.nullCount() == partition.rowCount()) {
                parts.add(new KeyRange.Part(Value.NULL, Value.NULL, true));
            } else if (min != null && max != null && isExact(min) && isExact(max) && statistics.nanCount() == 0) {
                parts.add(new KeyRange.Part(min, max, statistics.nullCount() > 0));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(KeyRange.of(parts));
    }

    private static boolean isExact(Value bound) {
        return switch (bound) {
            case Value.Text(String text) -> text.length() <= MAX_EXACT_LENGTH;
            case Value.Binary(String hex) -> hex.length() <= 2 * MAX_EXACT_LENGTH;
            default -> true;
        };
    }

    private static long whole(Value number) {
        return ((Value.Decimal) number).value().longValueExact();
    }
}
