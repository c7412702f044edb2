package firn.kernel;

import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.StagedTable;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// Consecutive rows of a staged table, measured finely enough to be cut by size however their widths vary.
public final class RowRun {
    private static final int BLOCK_ROWS = 2048;
    private static final int BLOCKS_PER_CUT = 4;

    /// Rows that are never parted: a block of narrow ones, or a single wide one.
    private record Grain(long firstRow, long rowCount, long bytes) {}

    private final List<Grain> grains;

    private RowRun(List<Grain> grains) {
        this.grains = grains;
    }

    /// All the rows of a table that has some.
    ///
    /// @param finestCutBytes the smallest size that the run will be cut into
    public static RowRun measure(KernelSession session, StagedTable table, long finestCutBytes) {
        long fixedBytes = 0;
        List<String> lengths = new ArrayList<>();
        for (int index = 0; index < table.columns().size(); index++) {
            KernelColumn column = table.columns().get(index);
            fixedBytes += fixedBytes(column);
            String length = lengthFunction(column);
            if (!length.isEmpty()) {
                lengths.add(length + "(" + StagedTable.columnName(index) + ")");
            }
        }
        String rows = "SELECT rowid, 1%s FROM %s".formatted(items(lengths, "%s"), table.name());
        if (table.rowCount() <= KernelSession.SMALL_RESULT_ROWS) {
            return new RowRun(grains(session, rows, fixedBytes));
        }
        TreeMap<Long, Grain> grains = new TreeMap<>();
        StringJoiner heavyBlocks = new StringJoiner(", ").setEmptyValue("");
        String blocks = "SELECT min(rowid), count(*)%s FROM %s GROUP BY rowid // %d"
                .formatted(items(lengths, "CAST(sum(%s) AS BIGINT)"), table.name(), BLOCK_ROWS);
        for (Grain block : grains(session, blocks, fixedBytes)) {
            if (block.bytes() > finestCutBytes / BLOCKS_PER_CUT && block.rowCount() > 1) {
                heavyBlocks.add(Long.toString(block.firstRow() / BLOCK_ROWS));
            } else {
                grains.put(block.firstRow(), block);
            }
        }
        if (heavyBlocks.length() > 0) {
            grains(session, "%s WHERE rowid // %d IN (%s)".formatted(rows, BLOCK_ROWS, heavyBlocks), fixedBytes)
                    .forEach(row -> grains.put(row.firstRow(), row));
        }
        return new RowRun(List.copyOf(grains.values()));
    }

    private static String items(List<String> lengths, String form) {
        return lengths.stream().map(length -> ", " + form.formatted(length)).collect(Collectors.joining());
    }

    /// @param sql gives each one's first row, its count of rows, and the bytes of each column that varies in length
    private static List<Grain> grains(KernelSession session, String sql, long fixedBytes) {
        return Lists.map(
                session.fetchIntegers(sql),
                row -> new Grain(
                        row[0],
                        row[1],
                        row[1] * fixedBytes + Arrays.stream(row, 2, row.length).sum()));
    }

    public long rowCount() {
        return grains.stream().mapToLong(Grain::rowCount).sum();
    }

    /// The size of the values, uncompressed.
    public long bytes() {
        return grains.stream().mapToLong(Grain::bytes).sum();
    }

    /// Runs of about so many bytes each.
    public List<RowRun> cutInto(long bytesEach) {
        return Lists.map(Cuts.even(grains, Grain::bytes, bytesEach), RowRun::new);
    }

    String condition() {
        Grain last = grains.getLast();
        return "rowid >= " + grains.getFirst().firstRow() + " AND rowid < " + (last.firstRow() + last.rowCount());
    }

    private static int fixedBytes(KernelColumn column) {
        return switch (column.encoding()) {
            case BOOLEAN -> 1;
            case INT32, DATE, TEXT, BINARY -> 4;
            case INT64, DECIMAL64, DOUBLE, TIME_NANOS, TIMESTAMP_MICROS -> 8;
            case DECIMAL128, TIMESTAMP_PACKED -> 16;
        };
    }

    private static String lengthFunction(KernelColumn column) {
        return switch (column.encoding()) {
            case TEXT -> "strlen";
            case BINARY -> "octet_length";
            default -> "";
        };
    }
}
