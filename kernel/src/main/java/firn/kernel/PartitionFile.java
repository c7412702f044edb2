package firn.kernel;

import firn.kernel.emit.Literals;
import firn.kernel.fill.ColumnFiller;
import firn.kernel.fill.FilledRows;
import firn.kernel.shred.ShreddedRows;
import firn.planner.table.ByteRange;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.planner.table.Shredding;
import firn.sql.Lists;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/// Writes rows as one micro-partition, and describes the file as `docs/storage-format.md` says.
public final class PartitionFile {
    private static final String FORMAT_VERSION = "{'firn.format': '1'}";
    private static final int BUFFER_BYTES = 256 << 10;

    /// The kernel holds a row group in memory, at up to 16 bytes a cell beside its texts.
    private static final long MAX_ROW_GROUP_CELLS = 8 << 20;

    /// @param statistics asked for once the file is written
    private record Output(int fieldId, String sql, Encoding encoding, Supplier<ColumnStatistics> statistics) {}

    private final KernelSession session;
    private final long rowCount;
    private final Path file;
    private final String location;
    private final List<Output> outputs = new ArrayList<>();

    PartitionFile(KernelSession session, long rowCount, Path file, String location) {
        this.session = session;
        this.rowCount = rowCount;
        this.file = file;
        this.location = location;
    }

    /// Writes the stream's columns, and closes it.
    public static Partition write(KernelSession session, FilledRows rows, Path file, String location)
            throws IOException {
        var partition = new PartitionFile(session, rows.rowCount(), file, location);
        partition.add(rows);
        session.reading(rows, stream -> partition.copy(stream, ""));
        return partition.describe(List.of());
    }

    private void add(FilledRows rows) {
        for (ColumnFiller column : rows.columns()) {
            add(
                    column.fieldId(),
                    FilledRows.value(column),
                    column.column().encoding(),
                    () -> ShortBounds.of(column.statistics(rowCount)));
        }
    }

    void add(int fieldId, String sql, Encoding encoding, Supplier<ColumnStatistics> statistics) {
        outputs.add(new Output(fieldId, sql, encoding, statistics));
    }

    /// @param source what the columns' SQL reads from
    Partition write(String source) throws IOException {
        copy(source, "");
        return describe(List.of());
    }

    /// Adds the stream's columns, and closes it.
    ///
    /// @param source from the stream's name, which is empty if it has no column
    Partition write(ShreddedRows shreds, UnaryOperator<String> source) throws IOException {
        add(shreds);
        long groups = Math.ceilDiv(rowCount * outputs.size(), MAX_ROW_GROUP_CELLS);
        String option = ", ROW_GROUP_SIZE " + Math.ceilDiv(rowCount, groups);
        if (shreds.columns().isEmpty()) {
            copy(source.apply(""), option);
        } else {
            session.reading(shreds, stream -> copy(source.apply(stream), option));
        }
        return describe(shreds.describe());
    }

    private void copy(String source, String options) {
        StringJoiner values = new StringJoiner(", ");
        StringJoiner ids = new StringJoiner(", ");
        for (Output output : outputs) {
            values.add(output.sql() + " AS c" + output.fieldId());
            ids.add("c" + output.fieldId() + ": " + output.fieldId());
        }
        long written = session.export(
                "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, PARQUET_VERSION v2, COMPRESSION lz4, FIELD_IDS {%s}, KV_METADATA %s%s)"
                        .formatted(values, source, Literals.text(file.toString()), ids, FORMAT_VERSION, options));
        if (written != rowCount) {
            throw new IllegalStateException("Wrote " + written + " rows of " + rowCount);
        }
    }

    private Partition describe(List<Shredding> shreddings) throws IOException {
        try (FileChannel bytes = FileChannel.open(file)) {
            ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, bytes.size()));
            List<List<ByteRange>> ranges = columnRanges(bytes, buffer);
            List<PartitionColumn> columns = new ArrayList<>();
            for (Output output : outputs) {
                columns.add(new PartitionColumn(
                        output.fieldId(),
                        output.encoding(),
                        List.copyOf(ranges.get(columns.size())),
                        output.statistics().get()));
            }
            return new Partition(location, rowCount, bytes.size(), frame(ranges, bytes, buffer), columns, shreddings);
        }
    }

    private List<List<ByteRange>> columnRanges(FileChannel bytes, ByteBuffer buffer) throws IOException {
        List<List<ByteRange>> ranges = Lists.map(outputs, _ -> new ArrayList<>());
        for (RowGroup group : footer(bytes).getRow_groups()) {
            for (int index = 0; index < ranges.size(); index++) {
                ColumnMetaData chunk = group.getColumns().get(index).getMeta_data();
                long start = chunk.isSetDictionary_page_offset()
                        ? chunk.getDictionary_page_offset()
                        : chunk.getData_page_offset();
                ranges.get(index).add(checksummed(start, chunk.getTotal_compressed_size(), bytes, buffer));
                if (chunk.getBloom_filter_length() > 0) {
                    ranges.get(index)
                            .add(checksummed(
                                    chunk.getBloom_filter_offset(), chunk.getBloom_filter_length(), bytes, buffer));
                }
            }
        }
        return ranges;
    }

    /// A file ends with its footer, the footer's length and a magic number.
    static FileMetaData footer(FileChannel bytes) throws IOException {
        long tail = bytes.size() - 2 * Integer.BYTES;
        InputStream stream = Channels.newInputStream(bytes.position(tail));
        int length = ByteBuffer.wrap(stream.readNBytes(Integer.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        bytes.position(tail - length);
        return Util.readFileMetaData(new ByteArrayInputStream(stream.readNBytes(length)), length);
    }

    /// Every byte that belongs to no column.
    private static List<ByteRange> frame(List<List<ByteRange>> columns, FileChannel bytes, ByteBuffer buffer)
            throws IOException {
        TreeMap<Long, Long> taken = new TreeMap<>();
        columns.forEach(ranges -> ranges.forEach(range -> taken.put(range.offset(), range.length())));
        taken.put(bytes.size(), 0L);
        List<ByteRange> frame = new ArrayList<>();
        long covered = 0;
        for (var range : taken.entrySet()) {
            if (range.getKey() < covered) {
                throw new IllegalStateException("A partition's columns overlap at byte " + range.getKey());
            }
            if (range.getKey() > covered) {
                frame.add(checksummed(covered, range.getKey() - covered, bytes, buffer));
            }
            covered = range.getKey() + range.getValue();
        }
        return frame;
    }

    private static ByteRange checksummed(long offset, long length, FileChannel bytes, ByteBuffer buffer)
            throws IOException {
        CRC32C checksum = new CRC32C();
        for (long done = 0; done < length; done += buffer.limit()) {
            buffer.clear().limit((int) Math.min(buffer.capacity(), length - done));
            if (bytes.read(buffer, offset + done) < 0) {
                throw new IOException("the file ends inside a column");
            }
            checksum.update(buffer.flip());
        }
        return new ByteRange(offset, length, (int) checksum.getValue());
    }
}
