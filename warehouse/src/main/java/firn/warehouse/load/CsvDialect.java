package firn.warehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.warehouse.api.FileFormat;
import java.util.Arrays;

/// A CSV format's options as bytes.
final class CsvDialect {
    /// Equal to no byte.
    static final int NONE = Integer.MIN_VALUE;

    final FileFormat.Csv options;
    final byte[] fieldDelimiter;
    final byte[] recordDelimiter;

    /// Whether a record ends at a line feed, with or without a carriage return before it.
    final boolean endsAtNewline;

    final int enclosure;
    final int escape;
    final int escapeUnenclosed;
    final boolean trimSpace;
    final boolean multiLine;
    final boolean skipBlankLines;
    final boolean emptyFieldAsNull;
    private final byte[][] nullMarkers;
    private final boolean[] startsNullMarker = new boolean[256];

    CsvDialect(FileFormat.Csv options) {
        this.options = options;
        endsAtNewline = options.recordDelimiter().equals("\n")
                || options.recordDelimiter().equals("\r\n");
        fieldDelimiter = options.fieldDelimiter().getBytes(UTF_8);
        recordDelimiter = (endsAtNewline ? "\n" : options.recordDelimiter()).getBytes(UTF_8);
        enclosure = single(options.enclosedBy());
        // A doubled enclosure is always one, so naming it as the escape adds nothing.
        escape = options.escape().equals(options.enclosedBy()) ? NONE : single(options.escape());
        escapeUnenclosed = single(options.escapeUnenclosed());
        trimSpace = options.trimSpace();
        multiLine = options.multiLine();
        skipBlankLines = options.skipBlankLines();
        emptyFieldAsNull = options.emptyFieldAsNull();
        nullMarkers =
                options.nullIf().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
        for (byte[] marker : nullMarkers) {
            if (marker.length > 0) {
                startsNullMarker[Byte.toUnsignedInt(marker[0])] = true;
            }
        }
    }

    /// The length of the field delimiter at this place; 0 if none is there.
    int fieldDelimiterAt(byte[] bytes, int at, int end) {
        return lengthIfAt(fieldDelimiter, bytes, at, end);
    }

    int recordDelimiterAt(byte[] bytes, int at, int end) {
        if (endsAtNewline && at + 1 < end && bytes[at] == '\r' && bytes[at + 1] == '\n') {
            return 2;
        }
        return lengthIfAt(recordDelimiter, bytes, at, end);
    }

    /// Whether a field, as the file spells it, is one of NULL_IF's.
    boolean isNullMarker(byte[] bytes, int start, int end) {
        if (end > start && !mayBeNullMarker(bytes[start])) {
            return false;
        }
        for (byte[] marker : nullMarkers) {
            if (Arrays.equals(bytes, start, end, marker, 0, marker.length)) {
                return true;
            }
        }
        return false;
    }

    boolean mayBeNullMarker(byte first) {
        return startsNullMarker[Byte.toUnsignedInt(first)];
    }

    /// For a field without an enclosure.
    boolean isNull(byte[] bytes, int start, int end) {
        return (end == start && emptyFieldAsNull) || isNullMarker(bytes, start, end);
    }

    static boolean isSpace(byte next) {
        return next == ' ' || next == '\t';
    }

    private static int lengthIfAt(byte[] sought, byte[] bytes, int at, int end) {
        int length = sought.length;
        boolean found = length > 0
                && at + length <= end
                && bytes[at] == sought[0]
                && (length == 1 || Arrays.equals(bytes, at, at + length, sought, 0, length));
        return found ? length : 0;
    }

    private static int single(String option) {
        if (option.length() > 1 || (!option.isEmpty() && option.charAt(0) > Byte.MAX_VALUE)) {
            throw new IllegalArgumentException("Not one ASCII character: " + option);
        }
        return option.isEmpty() ? NONE : option.charAt(0);
    }
}
