package firn.kernel.emit;

import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.RowIds;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/// Emits the reading of partitions, whose columns are named after their field ids.
record ScanEmitter(LeafEmitter leaves, Sources sources) {
    Block scan(Plan.Scan scan) {
        if (scan.partitions().isEmpty()) {
            return leaves.empty(scan.output());
        }
        long rowCount = scan.rowCount();
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        if (scan.fields().isEmpty()) {
            return leaves.table("range(" + rowCount + ")", columns, rowCount);
        }
        List<Fragment> wanted = Lists.map(scan.fields(), field -> describe(field, scan.partitions()));
        for (Column column : scan.output()) {
            columns.put(column, wanted.get(columns.size()).named(Block.name(column)));
        }
        StringJoiner union = new StringJoiner(" UNION ALL ", "(", ")");
        groups(scan).forEach(group -> union.add(read(scan.fields(), group, wanted)));
        return leaves.table(union.toString(), columns, rowCount);
    }

    /// Partitions that store their timestamps alike, since no cast leads from one form to the other, and that lack the
    /// same backfilled columns, since the kernel would read those as NULL.
    private static List<List<Partition>> groups(Plan.Scan scan) {
        List<Plan.Field> telling = scan.fields().stream()
                .filter(field ->
                        field.column().type().kind().isTimestamp() || !(field.backfill() instanceof Value.Null))
                .toList();
        Map<List<Form>, List<Partition>> groups = new LinkedHashMap<>();
        for (Partition partition : scan.partitions()) {
            List<Form> forms = Lists.map(telling, field -> form(field, partition));
            groups.computeIfAbsent(forms, _ -> new ArrayList<>()).add(partition);
        }
        return List.copyOf(groups.values());
    }

    private enum Form {
        ABSENT,
        PLAIN,
        PACKED
    }

    private static Form form(Plan.Field field, Partition partition) {
        return partition
                .column(field.fieldId())
                .map(column -> column.encoding() == Encoding.TIMESTAMP_PACKED ? Form.PACKED : Form.PLAIN)
                .orElse(Form.ABSENT);
    }

    /// By default the kernel reads every file with the types of the first. Naming the types with `schema=` mends that,
    /// but makes it plan every table as one row; `union_by_name` takes the widest type and counts the rows.
    private String read(List<Plan.Field> fields, List<Partition> partitions, List<Fragment> wanted) {
        StringJoiner items = new StringJoiner(", ");
        for (int i = 0; i < fields.size(); i++) {
            Plan.Field field = fields.get(i);
            KernelColumn target = wanted.get(i).column();
            if (field.fieldId() == RowIds.FIELD_ID) {
                items.add(rowId(partitions));
                continue;
            }
            boolean absent = partitions.stream()
                    .allMatch(partition -> partition.column(field.fieldId()).isEmpty());
            items.add(
                    absent
                            ? Literals.of(field.backfill(), target)
                            : describe(field, partitions).as(target).text());
        }
        List<String> files = Lists.map(
                partitions, partition -> Literals.text(sources.file(partition).toString()));
        return "SELECT %s FROM read_parquet([%s], union_by_name = true, hive_partitioning = false)"
                .formatted(items, String.join(", ", files));
    }

    private static String rowId(List<Partition> partitions) {
        List<String> firstIds = Lists.map(partitions, partition -> Long.toString(RowIds.first(partition)));
        return "([" + String.join(", ", firstIds) + "]::BIGINT[])[CAST(file_index AS BIGINT) + 1] + file_row_number";
    }

    /// The column in the widest type that any of the partitions stores, and its range over them all.
    static Fragment describe(Plan.Field field, List<Partition> partitions) {
        DataType type = field.column().type();
        List<Fragment> stored = new ArrayList<>();
        for (Partition partition : partitions) {
            partition.column(field.fieldId()).ifPresent(column -> {
                KernelColumn held = new KernelColumn(type, column.encoding());
                stored.add(Fragment.of("", held, range(column.statistics(), held, partition.rowCount()), List.of()));
            });
        }
        if (stored.size() < partitions.size()) {
            stored.add(Fragment.literal(field.backfill(), type));
        }
        return Fragment.of("c" + field.fieldId(), Unifier.column(stored, type), Unifier.range(stored), List.of());
    }

    private static Range range(ColumnStatistics statistics, KernelColumn column, long rowCount) {
        if (statistics.min() != null && statistics.max() != null) {
            return Range.of(statistics.min()).union(Range.of(statistics.max()));
        }
        return statistics.nullCount() == rowCount ? Range.ZERO : Range.of(column);
    }
}
