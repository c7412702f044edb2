package firn.warehouse.load;

import firn.kernel.fill.Words;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;

/// Dates of the years 100 to 9999 that are spelled YYYY-MM-DD, read a word at a time.
final class IsoDates {
    static final int LENGTH = "2000-01-01".length();

    private static final int[] COMMON_LENGTHS =
            Arrays.stream(Month.values()).mapToInt(Month::minLength).toArray();

    /// In years that start in March, a leap day comes last.
    private static final int[] DAYS_FROM_MARCH = {306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275};

    private static final long DAYS_FROM_MARCH_0000 = -LocalDate.of(0, 3, 1).toEpochDay();

    /// The fifth and eighth bytes of a word.
    private static final long DASH_PLACES = 0xFF0000FF00000000L;

    private static final long DASHES = DASH_PLACES & Words.repeated('-');

    private IsoDates() {}

    static boolean isAt(byte[] bytes, int at) {
        long digits = digits(bytes, at);
        if ((Words.at(bytes, at) & DASH_PLACES) != DASHES || Words.nonDigitMask(digits) != 0) {
            return false;
        }
        long pairs = Words.digitPairs(digits);
        int century = pair(pairs, 0);
        int month = pair(pairs, 2);
        int day = pair(pairs, 3);
        return century >= 1
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= COMMON_LENGTHS[month - 1]
                        || (month == 2 && day == 29 && Year.isLeap(century * 100L + pair(pairs, 1))));
    }

    static long epochDay(byte[] bytes, int at) {
        long pairs = Words.digitPairs(digits(bytes, at));
        int month = pair(pairs, 2);
        int isEarly = (month - 3) >>> (Integer.SIZE - 1);
        int year = pair(pairs, 0) * 100 + pair(pairs, 1) - isEarly;
        int century = year / 100;
        int leapDays = (year >> 2) - century + (century >> 2);
        return year * 365L + leapDays + DAYS_FROM_MARCH[month - 1] + pair(pairs, 3) - 1 - DAYS_FROM_MARCH_0000;
    }

    /// YYYYMMDD.
    private static long digits(byte[] bytes, int at) {
        long head = Words.at(bytes, at);
        long tail = Words.at(bytes, at + LENGTH - Long.BYTES);
        return (head & 0xFFFFFFFFL) | ((head >>> Byte.SIZE) & 0xFFFF00000000L) | (tail & 0xFFFF000000000000L);
    }

    private static int pair(long pairs, int index) {
        return (int) (pairs >>> (index * Short.SIZE)) & 0xFF;
    }
}
