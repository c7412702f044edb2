package firn.warehouse.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.Range;
import firn.kernel.fill.Words;
import firn.planner.table.Encoding;
import firn.planner.table.TableColumn;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/// The spellings of a column's values that can be read without a cast, since they need no rounding and pass every
/// check.
final class SimpleSpelling {
    /// Numbers of so many digits fit the kernel's 64-bit types.
    private static final int MAX_DIGITS = Range.DECIMAL64_DIGITS;

    private static final int MAX_FLOAT_DIGITS = 40;
    private static final int TIMESTAMP_LENGTH = "2000-01-01 00:00:00".length();
    private static final int MICROSECOND_DIGITS = 6;
    private static final byte[] WIDEST_INT32 =
            Integer.toString(Integer.MAX_VALUE).getBytes(UTF_8);

    /// Whole numbers of so many digits, and their powers of ten, are exact as FLOATs.
    private static final int EXACT_FLOAT_DIGITS = 15;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();

    private final DataType type;
    private final boolean isNumber;
    private final boolean isDate;
    private final int scale;
    private final boolean nullable;
    private final boolean exists;
    private final int wholeDigits;
    private final int maxTextBytes;

    /// Whether a number that has matched may need more than 32 bits.
    private boolean sawWide;

    SimpleSpelling(TableColumn column, Settings settings) {
        type = column.type();
        isNumber = type.is(TypeKind.NUMBER);
        isDate = type.is(TypeKind.DATE);
        scale = type.scale();
        nullable = column.nullable();
        wholeDigits = Math.min(type.precision(), MAX_DIGITS) - type.scale();
        maxTextBytes = type.is(TypeKind.TEXT) ? type.length() : -1;
        exists = switch (type.kind()) {
            case TEXT, BOOLEAN, FLOAT -> true;
            case NUMBER -> wholeDigits > 0;
            case DATE -> isAuto(settings, SessionParameter.DATE_INPUT_FORMAT);
            case TIMESTAMP_NTZ -> isAuto(settings, SessionParameter.TIMESTAMP_INPUT_FORMAT);
            case NULL, BINARY, TIME, TIMESTAMP_LTZ, TIMESTAMP_TZ, VARIANT, OBJECT, ARRAY -> false;
        };
    }

    /// False for a column whose values always go through a cast.
    boolean exists() {
        return exists;
    }

    boolean allowsNull() {
        return nullable;
    }

    /// Negative unless it is a text's. A text has no more characters than bytes.
    int maxTextBytes() {
        return maxTextBytes;
    }

    /// The narrowest that holds the values that have matched.
    KernelColumn parsed() {
        Encoding encoding = switch (type.kind()) {
            case NUMBER -> type.scale() > 0 ? Encoding.DECIMAL64 : sawWide ? Encoding.INT64 : Encoding.INT32;
            case TIMESTAMP_NTZ -> Encoding.TIMESTAMP_MICROS;
            default -> KernelColumn.forAnyValue(type).encoding();
        };
        return new KernelColumn(type, encoding);
    }

    /// Where a short number or a date ends, if one that matches starts here; otherwise negative. This is quicker than
    /// finding the field's end first.
    int pass(byte[] bytes, int start, int limit) {
        if (isNumber) {
            int digits = Words.before(Words.nonDigitMask(Words.at(bytes, start)));
            int end = start + digits;
            if (digits == 0 || digits > wholeDigits || end >= limit) {
                return -1;
            }
            if (bytes[end] != '.') {
                return end;
            }
            int fraction = Words.before(Words.nonDigitMask(Words.at(bytes, end + 1)));
            return fraction > 0 && fraction <= scale ? end + 1 + fraction : -1;
        }
        return isDate && start + IsoDates.LENGTH <= limit && IsoDates.isAt(bytes, start) ? start + IsoDates.LENGTH : -1;
    }

    boolean matches(byte[] bytes, int start, int end) {
        return switch (type.kind()) {
            case TEXT -> end - start <= maxTextBytes;
            case NUMBER -> {
                sawWide |= end - start >= WIDEST_INT32.length
                        && isWide(bytes, bytes[start] == '-' ? start + 1 : start, end);
                yield isDecimal(bytes, start, end, wholeDigits, type.scale());
            }
            case FLOAT -> isDecimal(bytes, start, end, MAX_FLOAT_DIGITS, MAX_FLOAT_DIGITS);
            case BOOLEAN -> isWord("true", bytes, start, end) || isWord("false", bytes, start, end);
            case DATE -> end - start == IsoDates.LENGTH && IsoDates.isAt(bytes, start);
            case TIMESTAMP_NTZ -> end - start >= TIMESTAMP_LENGTH && isTimestamp(bytes, start, end);
            case NULL, BINARY, TIME, TIMESTAMP_LTZ, TIMESTAMP_TZ, VARIANT, OBJECT, ARRAY -> false;
        };
    }

    /// Gives values that match and are no texts as a `ColumnFiller` takes them. An empty one is left out.
    void parse(byte[] bytes, int[] starts, int[] ends, int count, long[] values) {
        // Loops of their own are compiled to tighter code.
        if (isNumber) {
            parseNumbers(bytes, starts, ends, count, values);
        } else if (isDate) {
            parseDates(bytes, starts, ends, count, values);
        } else {
            for (int index = 0; index < count; index++) {
                if (ends[index] > starts[index]) {
                    values[index] = parseOther(bytes, starts[index], ends[index]);
                }
            }
        }
    }

    private void parseNumbers(byte[] bytes, int[] starts, int[] ends, int count, long[] values) {
        for (int index = 0; index < count; index++) {
            int length = ends[index] - starts[index];
            long word = Words.at(bytes, starts[index]);
            if (length == 0) {
                continue;
            }
            if (length > Long.BYTES || (byte) word == '-') {
                values[index] = unscaled(bytes, starts[index], ends[index], scale);
                continue;
            }
            int whole = scale == 0 ? length : Words.before(Words.nonDigitMask(word));
            values[index] = whole >= length
                    ? Words.digits(word, length) * POWERS_OF_TEN[scale]
                    : Words.digits(Words.without(word, whole), length - 1)
                            * POWERS_OF_TEN[scale - (length - 1 - whole)];
        }
    }

    private static void parseDates(byte[] bytes, int[] starts, int[] ends, int count, long[] values) {
        for (int index = 0; index < count; index++) {
            if (ends[index] > starts[index]) {
                values[index] = IsoDates.epochDay(bytes, starts[index]);
            }
        }
    }

    private long parseOther(byte[] bytes, int start, int end) {
        return switch (type.kind()) {
            case FLOAT -> Double.doubleToRawLongBits(real(bytes, start, end));
            case BOOLEAN -> end - start == "true".length() ? 1 : 0;
            default -> epochMicros(bytes, start, end);
        };
    }

    private static long unscaled(byte[] bytes, int start, int end, int scale) {
        boolean isNegative = bytes[start] == '-';
        int first = isNegative ? start + 1 : start;
        int point = scale == 0 ? end : passDigits(bytes, first, end);
        long value = Words.digits(bytes, first, point) * POWERS_OF_TEN[scale];
        if (point < end) {
            value += Words.digits(bytes, point + 1, end) * POWERS_OF_TEN[scale - (end - 1 - point)];
        }
        return isNegative ? -value : value;
    }

    private static double real(byte[] bytes, int start, int end) {
        if (end - start > EXACT_FLOAT_DIGITS) {
            return Double.parseDouble(new String(bytes, start, end - start, UTF_8));
        }
        int first = bytes[start] == '-' ? start + 1 : start;
        int scale = Math.max(0, end - passDigits(bytes, first, end) - 1);
        double magnitude = (double) unscaled(bytes, first, end, scale) / (double) POWERS_OF_TEN[scale];
        return first > start ? -magnitude : magnitude;
    }

    private static long epochMicros(byte[] bytes, int start, int end) {
        int time = start + IsoDates.LENGTH + 1;
        long minutes =
                (IsoDates.epochDay(bytes, start) * 24 + twoDigits(bytes, time)) * 60 + twoDigits(bytes, time + 3);
        return TimeUnit.MINUTES.toMicros(minutes) + unscaled(bytes, time + 6, end, MICROSECOND_DIGITS);
    }

    private static boolean isWide(byte[] bytes, int start, int end) {
        int excess = end - start - WIDEST_INT32.length;
        return excess > 0
                || (excess == 0 && Arrays.compare(bytes, start, end, WIDEST_INT32, 0, WIDEST_INT32.length) > 0);
    }

    private static boolean isAuto(Settings settings, SessionParameter format) {
        return settings.text(format).equalsIgnoreCase("AUTO");
    }

    private static boolean isDecimal(byte[] bytes, int start, int end, int maxWhole, int maxFraction) {
        int first = start < end && bytes[start] == '-' ? start + 1 : start;
        int point = passDigits(bytes, first, end);
        return point > first && point - first <= maxWhole && isFraction(bytes, point, end, maxFraction);
    }

    /// Nothing, or a point and some digits.
    private static boolean isFraction(byte[] bytes, int point, int end, int maxDigits) {
        int digits = end - point - 1;
        return point == end
                || (bytes[point] == '.'
                        && digits >= 1
                        && digits <= maxDigits
                        && passDigits(bytes, point + 1, end) == end);
    }

    private boolean isTimestamp(byte[] bytes, int start, int end) {
        int time = start + IsoDates.LENGTH + 1;
        return IsoDates.isAt(bytes, start)
                && (bytes[time - 1] == ' ' || bytes[time - 1] == 'T')
                && isBelow(24, bytes, time)
                && bytes[time + 2] == ':'
                && isBelow(60, bytes, time + 3)
                && bytes[time + 5] == ':'
                && isBelow(60, bytes, time + 6)
                && isFraction(bytes, start + TIMESTAMP_LENGTH, end, Math.min(type.scale(), MICROSECOND_DIGITS));
    }

    private static boolean isBelow(int limit, byte[] bytes, int at) {
        int number = twoDigits(bytes, at);
        return number >= 0 && number < limit;
    }

    /// Negative if they are not digits.
    private static int twoDigits(byte[] bytes, int at) {
        return isDigit(bytes[at]) && isDigit(bytes[at + 1]) ? (bytes[at] - '0') * 10 + bytes[at + 1] - '0' : -1;
    }

    private static int passDigits(byte[] bytes, int start, int end) {
        int at = start;
        for (int digits = Long.BYTES; digits == Long.BYTES && at < end; at += digits) {
            digits = Words.before(Words.nonDigitMask(Words.at(bytes, at)));
        }
        return Math.min(at, end);
    }

    private static boolean isDigit(byte next) {
        return next >= '0' && next <= '9';
    }

    /// In either case.
    private static boolean isWord(String word, byte[] bytes, int start, int end) {
        boolean same = end - start == word.length();
        for (int index = 0; same && index < word.length(); index++) {
            same = Character.toLowerCase(bytes[start + index]) == word.charAt(index);
        }
        return same;
    }
}
