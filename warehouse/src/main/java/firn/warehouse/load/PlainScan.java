package firn.warehouse.load;

import firn.kernel.fill.Words;
import firn.planner.table.TableColumn;
import firn.sql.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One pass over a piece's bytes that proves it plain: valid UTF-8, every field on every line,
/// and no escape, control character or space to trim. It also finds the columns whose every value is in the simplest
/// spelling, which then need no cast.
final class PlainScan {
    private static final int NOT_PLAIN = -1;

    private static final int MAX_LINE_BYTES = 1 << 20;

    private final CsvDialect dialect;
    private final byte delimiter;
    private final SimpleSpelling[] spellings;
    private final boolean[] simple;
    private final boolean[] bare;
    private final boolean trimSpace;
    private final List<TableColumn> columns;
    private final int stretchBytes;
    private final List<PlainLines.Stretch> stretches = new ArrayList<>();
    private final long delimiters;
    private final long enclosures;
    private final long escapes;
    private final long unenclosedEscapes;

    /// Of the stretch that is being scanned.
    private byte[] widths = {};

    private int cells;

    PlainScan(CsvDialect dialect, List<TableColumn> columns, Settings settings, int stretchBytes) {
        this.columns = columns;
        this.stretchBytes = stretchBytes;
        this.dialect = dialect;
        delimiter = dialect.fieldDelimiter[0];
        spellings = columns.stream()
                .map(column -> new SimpleSpelling(column, settings))
                .toArray(SimpleSpelling[]::new);
        simple = new boolean[spellings.length];
        for (int column = 0; column < simple.length; column++) {
            simple[column] = spellings[column].exists();
        }
        bare = new boolean[spellings.length];
        Arrays.fill(bare, true);
        trimSpace = dialect.options.trimSpace();
        delimiters = Words.repeated(delimiter);
        enclosures = Words.repeated(dialect.enclosure);
        escapes = Words.repeated(dialect.escape);
        unenclosedEscapes = Words.repeated(dialect.escapeUnenclosed);
    }

    static boolean supports(CsvDialect dialect) {
        return dialect.endsAtNewline
                && dialect.fieldDelimiter.length == 1
                && ",|;\t~^".indexOf(dialect.fieldDelimiter[0]) >= 0
                && (dialect.escapeUnenclosed == CsvDialect.NONE || dialect.escapeUnenclosed == '\\')
                && (dialect.enclosure == CsvDialect.NONE || dialect.enclosure == '"' || dialect.enclosure == '\'');
    }

    /// Negative if the lines are not plain.
    int countPlainLines(byte[] bytes, int start, int end) {
        int lines = 0;
        for (int at = start; at < end; at = stretches.getLast().end()) {
            PlainLines.Stretch stretch = scanStretch(bytes, at, end);
            if (stretch == null) {
                return NOT_PLAIN;
            }
            stretches.add(stretch);
            lines += stretch.lines();
        }
        return lines;
    }

    /// All that have been scanned.
    PlainLines lines(Piece piece) {
        List<@Nullable SimpleSpelling> kept = new ArrayList<>();
        BitSet bareFields = new BitSet();
        for (int column = 0; column < simple.length; column++) {
            kept.add(simple[column] ? spellings[column] : null);
            bareFields.set(column, bare[column]);
        }
        return new PlainLines(dialect, piece, columns, kept, bareFields, stretches);
    }

    private PlainLines.@Nullable Stretch scanStretch(byte[] bytes, int start, int end) {
        int lines = 0;
        int at = start;
        cells = 0;
        while (at < end && at - start < stretchBytes) {
            int lineEnd = scanLine(bytes, at, end);
            if (lineEnd <= at || lineEnd - at > MAX_LINE_BYTES) {
                return null;
            }
            at = lineEnd + dialect.recordDelimiterAt(bytes, lineEnd, end);
            if (at == lineEnd && at < end) {
                return null;
            }
            lines++;
        }
        return new PlainLines.Stretch(start, at, lines, Arrays.copyOf(widths, cells));
    }

    /// Returns where the last field ends.
    private int scanLine(byte[] bytes, int start, int end) {
        int count = simple.length;
        if (widths.length - cells < count) {
            widths = Arrays.copyOf(widths, 2 * (cells + count));
        }
        int first = cells;
        cells += count;
        int at = start;
        for (int column = 0; column < count; column++) {
            byte follower = column == count - 1 ? (byte) '\n' : delimiter;
            int field = at;
            at = passUsual(column, bytes, field, end);
            if (at <= field || at >= end || bytes[at] != follower || dialect.mayBeNullMarker(bytes[field])) {
                at = field < end && bytes[field] == dialect.enclosure
                        ? scanEnclosed(column, bytes, field + 1, end)
                        : scanUnenclosed(column, bytes, field, end);
                if (at < 0 || (column < count - 1 && (at == end || bytes[at] != delimiter))) {
                    return NOT_PLAIN;
                }
            }
            widths[first + column] = (byte) Math.min(at - field, PlainLines.Stretch.WIDE);
            at++;
        }
        return at - 1;
    }

    /// Where a value in the simplest spelling ends, if it is quick to see that one starts here; otherwise negative.
    private int passUsual(int column, byte[] bytes, int start, int end) {
        SimpleSpelling spelling = spellings[column];
        if (spelling.maxTextBytes() < 0) {
            return spelling.pass(bytes, start, end);
        }
        int at = passAscii(bytes, start, end);
        return at - start <= spelling.maxTextBytes() && !trimSpace ? at : NOT_PLAIN;
    }

    private int scanUnenclosed(int column, byte[] bytes, int start, int end) {
        int at = passText(bytes, start, end);
        if (at < end && bytes[at] == dialect.escapeUnenclosed) {
            // Only a marker such as \N may hold an escape, which must then escape nothing.
            int escape = at;
            at = passText(bytes, at + 1, end);
            if (at == escape + 1 || !dialect.isNullMarker(bytes, start, at)) {
                return NOT_PLAIN;
            }
        }
        if (trimSpace && at > start && (CsvDialect.isSpace(bytes[start]) || CsvDialect.isSpace(bytes[at - 1]))) {
            return NOT_PLAIN;
        }
        boolean isNull = dialect.isNull(bytes, start, at);
        bare[column] &= !isNull;
        if (simple[column]) {
            simple[column] = isNull ? spellings[column].allowsNull() : spellings[column].matches(bytes, start, at);
        }
        return at;
    }

    private int scanEnclosed(int column, byte[] bytes, int start, int end) {
        int at = passText(bytes, start, end);
        while (at < end && bytes[at] == delimiter) {
            at = passText(bytes, at + 1, end);
        }
        if (at == end || bytes[at] != dialect.enclosure || dialect.isNullMarker(bytes, start, at)) {
            return NOT_PLAIN;
        }
        bare[column] = false;
        simple[column] = simple[column] && spellings[column].matches(bytes, start, at);
        return at + 1;
    }

    /// Passes ordinary bytes, and valid characters beyond ASCII.
    private int passText(byte[] bytes, int start, int end) {
        int at = start;
        while (true) {
            at = passAscii(bytes, at, end);
            if (at == end) {
                return end;
            }
            boolean isTab = bytes[at] == '\t' && delimiter != '\t' && dialect.escape != '\t';
            int length = bytes[at] < 0 ? Utf8.characterLength(bytes, at, end) : isTab ? 1 : 0;
            if (length == 0) {
                return at;
            }
            at += length;
        }
    }

    private int passAscii(byte[] bytes, int start, int end) {
        for (int at = start; at < end; at += Long.BYTES) {
            long stops = Words.unusualMask(Words.at(bytes, at), delimiters, enclosures, escapes, unenclosedEscapes);
            if (stops != 0) {
                return Math.min(at + Words.before(stops), end);
            }
        }
        return end;
    }
}
