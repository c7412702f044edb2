package firn.warehouse.hot;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.prune.Sieve;
import firn.planner.table.Partition;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// How one table has been read of late, which decides whether it gets a new copy, and of what.
final class Heat {
    /// A table with more partitions in use than this would not fit the tier.
    static final int MAX_PARTITIONS = 4096;

    /// Opening a file costs as much as reading so many values.
    private static final long CELLS_PER_FILE = 100_000;

    /// A field that so many queries of its table have done without is left out.
    private static final long FIELD_MEMORY = 1000;

    private final Map<Integer, Use> fields = new TreeMap<>();

    /// Those that the table seems to have now, in the order in which they were first seen.
    private final SequencedMap<String, Sighting> partitions = new LinkedHashMap<>();

    /// A node's share of them. A copy has these first, since the kernel skips a range of partitions and no other set.
    private final Set<String> own = new HashSet<>();

    private long queries;
    private long coldQueries;
    private long coldCells;

    /// Grows with each copy that fails or holds too little.
    private long patience = 1;

    @Nullable
    Copy copy;

    long lastUsed;

    private static final class Use {
        final Plan.Field field;
        long lastQuery;
        long rangeFilters;

        Use(Plan.Field seen) {
            // Parts of shreds have narrower types in some partitions than in others.
            DataType type = seen.column().type();
            DataType widest = type.is(TypeKind.NUMBER) ? DataType.number(DataType.MAX_PRECISION, type.scale()) : type;
            field = new Plan.Field(seen.fieldId(), new Column(seen.fieldId(), widest), Value.NULL);
        }
    }

    /// Takes one query's scans of the table. A partition that none of them has, and that they did not prune, is gone.
    void observe(List<Plan.Scan> scans, List<String> notGone, Settings settings) {
        queries++;
        Set<String> unseen = new HashSet<>(partitions.keySet());
        notGone.forEach(unseen::remove);
        for (Plan.Scan scan : scans) {
            for (Plan.Field field : scan.fields()) {
                Use use = fields.computeIfAbsent(field.fieldId(), _ -> new Use(field));
                use.lastQuery = queries;
                use.rangeFilters += scan.predicates().stream().anyMatch(test -> isRange(test, field.column())) ? 1 : 0;
            }
            for (Partition partition : scan.partitions()) {
                unseen.remove(partition.location());
                Sighting known = partitions.get(partition.location());
                if (known == null || !known.covers(partition, scan.fields())) {
                    partitions.merge(partition.location(), Sighting.of(partition, scan.fields()), Sighting::and);
                }
            }
        }
        for (Plan.Scan scan : unseen.isEmpty() ? List.<Plan.Scan>of() : scans) {
            if (scan.partitionsTotal() == scan.partitions().size()
                    || scan.predicates().isEmpty()) {
                // With no predicate, it is a LIMIT or statistics that have spared the rest.
                unseen.removeIf(_ -> scan.partitionsTotal() > scan.partitions().size());
                continue;
            }
            var sieve = new Sieve(scan, settings);
            unseen.removeIf(location -> {
                Sighting known = Objects.requireNonNull(partitions.get(location));
                return !known.serves(scan.fields())
                        || !sieve.mayPassAny(known.partition())
                        || sieve.passesAll(known.partition());
            });
        }
        partitions.keySet().removeAll(unseen);
        while (partitions.size() > MAX_PARTITIONS) {
            partitions.pollFirstEntry();
        }
    }

    void noteOwn(List<String> locations) {
        own.retainAll(partitions.keySet());
        locations.stream().filter(partitions::containsKey).forEach(own::add);
    }

    /// Takes the parts of one query's scans that were read from files, before [#observe]. What is read for the first
    /// time may never be read again, and does not count.
    void readCold(List<Plan.Scan> scans) {
        long before = coldCells;
        for (Plan.Scan scan : scans) {
            for (Partition partition : scan.partitions()) {
                Sighting known = partitions.get(partition.location());
                if (known != null && known.serves(scan.fields())) {
                    coldCells += CELLS_PER_FILE
                            + partition.rowCount() * scan.fields().size();
                }
            }
        }
        coldQueries += coldCells > before ? 1 : 0;
    }

    /// What has been read from files since the last copy, over what a new one would hold.
    double urgency() {
        if (coldQueries < patience || partitions.isEmpty()) {
            return 0;
        }
        long cells = partitions.values().stream()
                .mapToLong(known -> CELLS_PER_FILE + known.partition().rowCount() * fields.size())
                .sum();
        return (double) coldCells / cells / patience;
    }

    /// Starts to count anew, and gives what the next copy should hold.
    Recipe take() {
        coldQueries = 0;
        coldCells = 0;
        fields.values().removeIf(use -> queries - use.lastQuery > FIELD_MEMORY);
        partitions.replaceAll((_, known) -> known.keeping(fields.keySet()));
        return new Recipe(
                fields.values().stream().map(use -> use.field).toList(),
                partitions.values().stream()
                        .sorted(Comparator.comparing(
                                known -> !own.contains(known.partition().location())))
                        .toList(),
                fields.values().stream()
                        .filter(use -> use.rangeFilters > 0)
                        .max(Comparator.comparingLong(use -> use.rangeFilters))
                        .map(use -> use.field)
                        .orElse(null));
    }

    void settle(boolean isWhole) {
        patience = isWhole ? 1 : Math.min(4 * patience, 1 << 20);
    }

    private static boolean isRange(Expression predicate, Column column) {
        return predicate instanceof Expression.Operation test
                && switch (test.primitive()) {
                    case AND -> test.arguments().stream().anyMatch(part -> isRange(part, column));
                    case EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                        test.arguments().contains(column.ref())
                                && test.arguments().stream().anyMatch(Expression.Literal.class::isInstance)
                                && (column.type().is(TypeKind.NUMBER)
                                        || column.type().is(TypeKind.DATE)
                                        || column.type().kind().isTimestamp());
                    default -> false;
                };
    }
}
