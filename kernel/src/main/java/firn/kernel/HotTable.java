package firn.kernel;

import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.Literals;
import firn.kernel.emit.Range;
import firn.kernel.emit.Sources;
import firn.kernel.emit.StagedTable;
import firn.planner.plan.Plan;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Some columns of some partitions, in the kernel's own storage. It is filled once, and never changes after that. Each
/// row has its partition's index.
public final class HotTable {
    /// Sorting into few buckets lets the kernel skip rows, and leaves other columns much of their order.
    private static final int SORT_BUCKETS = 64;

    /// A text with no more than one value in so many rows is left to the kernel's dictionaries.
    private static final int ROWS_PER_CODE = 50;

    /// A quarter of the kernel's usual size, so that it can skip more of a sorted partition.
    private static final int ROW_GROUP_ROWS = 30_720;

    private static final double MAX_ORDERED_OVERLAP = 1.25;

    private final Plan.Scan scan;
    private final Layout layout;
    private final StagedTable held;
    private final String database;
    private final String name;
    private final Set<Integer> ordered;
    private final FewTexts fewTexts;
    private Map<Integer, String> enums = Map.of();
    private int filled;

    /// How it is kept.
    ///
    /// @param file null for a table that is small enough for the kernel's memory
    /// @param sortedBy the index of the field by which each partition's rows are ordered; -1 for none
    public record Layout(@Nullable Path file, int sortedBy, boolean compressed) {}

    /// @param scan has no predicates
    public HotTable(Kernel kernel, Plan.Scan scan, Layout layout) {
        this.scan = scan;
        this.layout = layout;
        this.held = Emitter.describe(scan);
        this.ordered = IntStream.range(0, scan.fields().size())
                .filter(this::isOrdered)
                .boxed()
                .collect(Collectors.toSet());
        this.fewTexts = new FewTexts(held.columns());
        this.database = kernel.newName();
        this.name = layout.file() == null ? database : database + ".rows";
    }

    /// Whether [#survey] needs to see any more partitions.
    public boolean isSurveying() {
        return fewTexts.hasCandidates();
    }

    /// Takes each of the scan's partitions, before any is appended.
    public void survey(KernelSession session, Partition partition, Sources sources) {
        fewTexts.add(session, Emitter.emit(scan.of(List.of(partition)), Settings.DEFAULTS, sources));
    }

    /// Takes each of the scan's partitions in turn, in one session.
    public void append(KernelSession session, Partition partition, Sources sources) {
        EmittedQuery rows = Emitter.emit(scan.of(List.of(partition)), Settings.DEFAULTS, sources);
        if (filled == 0) {
            create(session, rows);
        }
        StringJoiner values = new StringJoiner(", ").add(Integer.toString(filled++));
        for (int index = 0; index < rows.columns().size(); index++) {
            values.add(rows.columns()
                    .get(index)
                    .convert(
                            StagedTable.columnName(index),
                            held.columns().get(index).encoding()));
        }
        session.update("INSERT INTO %s SELECT %s FROM (%s)%s".formatted(name, values, rows.sql(), order()));
        if (filled == scan.partitions().size()) {
            session.update("COMMIT");
            if (layout.file() != null) {
                session.update("CHECKPOINT " + database);
            }
        }
    }

    /// The columns that a scan reads.
    ///
    /// @param wanted the partitions whose rows must be there
    /// @param unwanted those whose rows must not
    public StagedTable read(Plan.Scan reader, BitSet wanted, BitSet unwanted, long rowCount) {
        List<Integer> all = Lists.map(scan.fields(), Plan.Field::fieldId);
        List<Integer> indexes = Lists.map(reader.fields(), field -> all.indexOf(field.fieldId()));
        return new StagedTable(
                name,
                Lists.map(indexes, held.columns()::get),
                rowCount,
                Lists.map(indexes, held.ranges()::get),
                new StagedTable.Excerpt(
                        reader.table(),
                        indexes,
                        enums.keySet(),
                        index -> spans(index, wanted),
                        Lists.map(choice(wanted, unwanted), test -> alias -> alias + ".part " + test)));
    }

    /// Also after a failed filling, once that session has been closed.
    public void drop(KernelSession session) throws IOException {
        Path file = layout.file();
        if (file == null) {
            session.update("DROP TABLE IF EXISTS " + name);
            return;
        }
        try {
            session.update("DETACH DATABASE IF EXISTS " + database);
        } finally {
            Files.deleteIfExists(file);
            Files.deleteIfExists(Path.of(file + ".wal"));
        }
    }

    private List<StagedTable.Span> spans(int index, BitSet wanted) {
        if (!ordered.contains(index)) {
            return List.of();
        }
        Plan.Scan column = scan.reading(List.of(scan.fields().get(index)));
        return wanted.stream()
                .mapToObj(part ->
                        Emitter.describe(column.of(List.of(scan.partitions().get(part)))))
                .map(part -> new StagedTable.Span(part.ranges().getFirst(), part.rowCount()))
                .toList();
    }

    private boolean isOrdered(int index) {
        Plan.Field field = scan.fields().get(index);
        Encoding encoding = held.columns().get(index).encoding();
        return (encoding == Encoding.INT32 || encoding == Encoding.INT64)
                && scan.partitions().size() > 1
                && scan.partitions().stream()
                        .allMatch(partition -> partition
                                        .statistics(field.fieldId(), field.backfill())
                                        .nullCount()
                                == 0)
                && Emitter.overlap(scan.reading(List.of(field))) <= MAX_ORDERED_OVERLAP;
    }

    private void create(KernelSession session, EmittedQuery sample) {
        Path file = layout.file();
        StringJoiner columns = new StringJoiner(", ").add("part INTEGER");
        BitSet repetitive = file == null || layout.compressed() ? null : repetitiveTexts(session, sample);
        enums = fewTexts.types();
        for (int index = 0; index < held.columns().size(); index++) {
            boolean isPlain = repetitive != null && (enums.containsKey(index) || !repetitive.get(index));
            columns.add(StagedTable.columnName(index) + " "
                    + enums.getOrDefault(index, held.columns().get(index).sqlType())
                    + (isPlain ? " USING COMPRESSION uncompressed" : ""));
        }
        if (file != null) {
            session.update("ATTACH %s AS %s (STORAGE_VERSION 'latest', ROW_GROUP_SIZE %d)"
                    .formatted(Literals.text(file.toString()), database, ROW_GROUP_ROWS));
        }
        session.update("CREATE TABLE %s (%s)".formatted(name, columns));
        session.update("BEGIN");
    }

    private static BitSet repetitiveTexts(KernelSession session, EmittedQuery sample) {
        StringJoiner tests = new StringJoiner(", ");
        for (int index = 0; index < sample.columns().size(); index++) {
            tests.add(
                    sample.columns().get(index).encoding() == Encoding.TEXT
                            ? "(approx_count_distinct(%s) * %d <= count(*))::INTEGER"
                                    .formatted(StagedTable.columnName(index), ROWS_PER_CODE)
                            : "count(*) * 0");
        }
        long[] answers = session.fetchIntegers("SELECT %s FROM (%s)".formatted(tests, sample.sql()))
                .getFirst();
        BitSet repetitive = new BitSet();
        IntStream.range(0, answers.length).filter(index -> answers[index] == 1).forEach(repetitive::set);
        return repetitive;
    }

    private String order() {
        if (layout.sortedBy() < 0) {
            return "";
        }
        Range range = held.ranges().get(layout.sortedBy());
        String column = StagedTable.columnName(layout.sortedBy());
        Encoding encoding = held.columns().get(layout.sortedBy()).encoding();
        String number = switch (encoding) {
            case DATE -> "(%s - DATE '1970-01-01')".formatted(column);
            case TIMESTAMP_MICROS -> "epoch_us(%s) * 1e3".formatted(column);
            default -> column;
        };
        double width = Math.max(range.max().subtract(range.min()).doubleValue() / SORT_BUCKETS, Double.MIN_NORMAL);
        return " ORDER BY floor(CAST(%s AS DOUBLE) / %s::DOUBLE), row_number() OVER ()"
                .formatted(number, Literals.text(Double.toString(width)));
    }

    /// A range costs least, and a long list of either kind misleads the join order.
    private static List<String> choice(BitSet wanted, BitSet unwanted) {
        if (unwanted.isEmpty()) {
            return List.of();
        }
        int first = wanted.nextSetBit(0);
        int last = wanted.length() - 1;
        BitSet holes = (BitSet) unwanted.clone();
        holes.clear(0, first);
        holes.clear(last, Integer.MAX_VALUE);
        Function<BitSet, String> list =
                parts -> parts.stream().mapToObj(Integer::toString).collect(Collectors.joining(", ", "(", ")"));
        if (holes.cardinality() > wanted.cardinality()) {
            return List.of("IN " + list.apply(wanted));
        }
        String range = "BETWEEN %d AND %d".formatted(first, last);
        return holes.isEmpty() ? List.of(range) : List.of(range, "NOT IN " + list.apply(holes));
    }
}
