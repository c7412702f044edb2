package firn.kernel.shred;

import static firn.kernel.emit.Range.DECIMAL64_DIGITS;

import java.util.stream.IntStream;

/// Counts numbers by their digits, to find the scale at which 64 bits hold the most of them.
final class NumberTally {
    /// So many of the numbers have no more than these digits.
    record Fit(int leadingDigits, int scale, int count) {
        /// Whether it includes the number that has just been read.
        boolean holds(Scalar number) {
            return number.scale <= scale && number.leadingDigits <= leadingDigits;
        }
    }

    /// By scale, then by leading digits.
    private final int[][] counts = new int[Scalar.MAX_DIGITS + 1][];

    void add(Scalar number) {
        if (counts[number.scale] == null) {
            counts[number.scale] = new int[Scalar.MAX_DIGITS + 1];
        }
        counts[number.scale][number.leadingDigits]++;
    }

    Fit best() {
        return IntStream.rangeClosed(0, DECIMAL64_DIGITS)
                .mapToObj(this::fit)
                .reduce((best, next) -> next.count() > best.count() ? next : best)
                .orElseThrow();
    }

    private Fit fit(int scale) {
        int count = 0;
        int leadingDigits = 0;
        for (int leading = 0; leading <= (scale == 0 ? Scalar.MAX_DIGITS : DECIMAL64_DIGITS - scale); leading++) {
            for (int own = 0; own <= scale; own++) {
                if (counts[own] != null && counts[own][leading] > 0) {
                    count += counts[own][leading];
                    leadingDigits = leading;
                }
            }
        }
        return new Fit(leadingDigits, scale, count);
    }
}
