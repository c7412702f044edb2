package firn.warehouse.load;

import firn.kernel.KernelSession;
import firn.kernel.emit.KernelColumn;
import firn.kernel.fill.ColumnFiller;
import firn.kernel.fill.FilledRows;
import firn.kernel.fill.Words;
import firn.planner.table.Encoding;
import firn.sql.type.DataType;
import firn.warehouse.load.PlainLines.Stretch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// Turns [PlainLines] into columns, a stretch at a time.
final class PlainParser extends FilledRows {
    private static final long LINE_FEEDS = Words.repeated('\n');
    private static final KernelColumn TEXT = KernelColumn.forAnyValue(DataType.LONGEST_TEXT);

    private final PlainLines lines;
    private final CsvDialect dialect;
    private final byte[] text;
    private final List<ColumnFiller> columns = new ArrayList<>();
    private final int rowCount;
    private int batches;

    /// Of a batch's values, by field and then by line.
    private final int[][] starts;

    private final int[][] ends;

    PlainParser(PlainLines lines, KernelSession session) {
        super(session.allocator());
        this.lines = lines;
        dialect = lines.dialect();
        text = lines.piece().bytes();
        rowCount = lines.stretches().stream().mapToInt(Stretch::lines).sum();
        for (SimpleSpelling spelling : lines.spellings()) {
            int fieldId = lines.targets().get(columns.size()).fieldId();
            columns.add(new ColumnFiller(fieldId, spelling == null ? TEXT : spelling.parsed(), spelling != null));
        }
        int batchRows =
                lines.stretches().stream().mapToInt(Stretch::lines).max().orElse(0);
        starts = new int[columns.size()][batchRows];
        ends = new int[columns.size()][batchRows];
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
        return fromRow + lines.stretches().get(batches).lines();
    }

    @Override
    protected void fill(int fromRow, int toRow) {
        findFields(lines.stretches().get(batches++));
        int count = toRow - fromRow;
        for (int field = 0; field < columns.size(); field++) {
            BitSet nulls = lines.bare().get(field) ? new BitSet() : strip(starts[field], ends[field], count);
            ColumnFiller column = columns.get(field);
            SimpleSpelling spelling = lines.spellings().get(field);
            if (spelling == null || column.column().encoding() == Encoding.TEXT) {
                column.setAll(text, starts[field], ends[field]);
            } else {
                spelling.parse(text, starts[field], ends[field], count, column.setAll());
            }
            nulls.stream().forEach(line -> column.setNull(fromRow + line));
        }
    }

    private void findFields(Stretch stretch) {
        byte[] widths = stretch.widths();
        int at = stretch.start();
        for (int line = 0, cell = 0; line < stretch.lines(); line++) {
            for (int field = 0; field < starts.length; field++) {
                int width = widths[cell++];
                starts[field][line] = at;
                at = width < Stretch.WIDE ? at + width : passWide(at, stretch.end());
                ends[field][line] = at++;
            }
            at += at < stretch.end() && text[at - 1] == '\r' ? 1 : 0;
        }
        if (at < stretch.end()) {
            throw new IllegalStateException("The lines have more than " + widths.length + " fields");
        }
    }

    private int passWide(int start, int end) {
        int inside = text[start] == dialect.enclosure ? find(start + 1, end, Words.repeated(dialect.enclosure)) : start;
        int after = find(inside, end, Words.repeated(dialect.fieldDelimiter[0]));
        return text[after - 1] == '\r' ? after - 1 : after;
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

    /// Takes the enclosures off one field's values, and empties its NULLs. Returns the lines of those.
    private BitSet strip(int[] from, int[] to, int count) {
        BitSet nulls = new BitSet();
        for (int line = 0; line < count; line++) {
            if (to[line] > from[line] && text[from[line]] == dialect.enclosure) {
                from[line]++;
                to[line]--;
            } else if (dialect.isNull(text, from[line], to[line])) {
                to[line] = from[line];
                nulls.set(line);
            }
        }
        return nulls;
    }
}
