package firn.warehouse.load;

import firn.kernel.Cuts;
import firn.kernel.KernelSession;
import firn.kernel.PartitionFile;
import firn.kernel.PartitionRows;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.StagedTable;
import firn.kernel.fill.ColumnFiller;
import firn.kernel.fill.FilledRows;
import firn.kernel.fill.Words;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.sql.Lists;
import firn.sql.type.DataType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lines that a [PlainScan] has proved plain. They go from the Java heap to the kernel as columns.
///
/// @param spellings one for each field; null for one that stays text, to be cast
/// @param stretches in order
record PlainLines(
        CsvDialect dialect,
        Piece piece,
        List<TableColumn> targets,
        List<@Nullable SimpleSpelling> spellings,
        List<Stretch> stretches)
        implements PartitionRows {
    private static final int BYTES_PER_CELL = 4;
    private static final long LINE_FEEDS = Words.repeated('\n');
    private static final KernelColumn TEXT = KernelColumn.forAnyValue(DataType.LONGEST_TEXT);

    /// Some whole lines, which make one batch.
    ///
    /// @param widths of its fields, line by line, with their enclosures
    @SuppressWarnings("ArrayRecordComponent")
    record Stretch(int start, int end, int lines, byte[] widths) {
        /// Stands for any greater width too.
        static final int WIDE = Byte.MAX_VALUE;
    }

    /// The fields that become valid values of their columns.
    BitSet finished() {
        BitSet finished = new BitSet();
        for (int field = 0; field < spellings.size(); field++) {
            finished.set(field, spellings.get(field) != null);
        }
        return finished;
    }

    StagedTable stage(KernelSession session) {
        return session.stage(new Parser(session));
    }

    @Override
    public long bytes() {
        return stretches.stream().mapToLong(this::bytes).sum();
    }

    @Override
    public List<PartitionRows> cutInto(long bytesEach) {
        return Lists.map(
                Cuts.even(stretches, this::bytes, bytesEach),
                run -> new PlainLines(dialect, piece, targets, spellings, run));
    }

    @Override
    public boolean needsHeap() {
        return false;
    }

    /// Only if every field is finished.
    @Override
    public Partition write(KernelSession session, Path file, String location) throws IOException {
        return PartitionFile.write(session, new Parser(session), file, location);
    }

    private long bytes(Stretch stretch) {
        return Math.max(stretch.end() - stretch.start(), (long) stretch.lines() * targets.size() * BYTES_PER_CELL);
    }

    private final class Parser extends FilledRows {
        private final byte[] text = piece.bytes();
        private final List<ColumnFiller> columns = new ArrayList<>();
        private final int rowCount = stretches.stream().mapToInt(Stretch::lines).sum();
        private int batches;

        /// Where each field of a batch starts, line by line, and then where the batch ends.
        private int[] starts = {};

        Parser(KernelSession session) {
            super(session.allocator());
            for (SimpleSpelling spelling : spellings) {
                int fieldId = targets.get(columns.size()).fieldId();
                columns.add(new ColumnFiller(fieldId, spelling == null ? TEXT : spelling.parsed(), spelling != null));
            }
        }

        @Override
        public List<ColumnFiller> columns() {
            return columns;
        }

        @Override
        public int rowCount() {
            return rowCount;
        }

        @Override
        protected int batchEnd(int fromRow) {
            return fromRow + stretches.get(batches).lines();
        }

        @Override
        protected void fill(int fromRow, int toRow) {
            findFields(stretches.get(batches++));
            for (int field = 0; field < columns.size(); field++) {
                fill(field, fromRow, toRow);
            }
        }

        private void findFields(Stretch stretch) {
            byte[] widths = stretch.widths();
            starts = starts.length > widths.length ? starts : new int[widths.length + 1];
            int at = stretch.start();
            for (int cell = 0; cell < widths.length; ) {
                for (int lineEnd = cell + columns.size(); cell < lineEnd; cell++) {
                    starts[cell] = at;
                    at = (widths[cell] < Stretch.WIDE ? at + widths[cell] : passWide(at, stretch.end())) + 1;
                }
                at += at < stretch.end() && text[at - 1] == '\r' ? 1 : 0;
            }
            starts[widths.length] = at;
            if (at < stretch.end()) {
                throw new IllegalStateException("The lines have more than " + widths.length + " fields");
            }
        }

        private int passWide(int start, int end) {
            int inside =
                    text[start] == dialect.enclosure ? find(start + 1, end, Words.repeated(dialect.enclosure)) : start;
            return find(inside, end, Words.repeated(dialect.fieldDelimiter[0]));
        }

        /// The first such byte or line feed, or else the end.
        private int find(int start, int end, long sought) {
            int at = start;
            for (int passed = Long.BYTES; passed == Long.BYTES && at < end; at += passed) {
                long word = Words.at(text, at);
                passed = Words.before(Words.equalMask(word, sought) | Words.equalMask(word, LINE_FEEDS));
            }
            return Math.min(at, end);
        }

        private void fill(int field, int fromRow, int toRow) {
            ColumnFiller column = columns.get(field);
            SimpleSpelling spelling = column.column().encoding() == Encoding.TEXT ? null : spellings.get(field);
            int width = columns.size();
            for (int row = fromRow, cell = field; row < toRow; row++, cell += width) {
                int start = starts[cell];
                int end = starts[cell + 1] - 1;
                if (field == width - 1 && end > start && text[end - 1] == '\r') {
                    end--;
                }
                if (end > start && text[start] == dialect.enclosure) {
                    start++;
                    end--;
                } else if (dialect.isNull(text, start, end)) {
                    continue;
                }
                if (spelling == null) {
                    column.set(row, text, start, end);
                } else {
                    column.set(row, spelling.parse(text, start, end));
                }
            }
        }
    }
}
