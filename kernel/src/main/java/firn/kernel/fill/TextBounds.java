package firn.kernel.fill;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.sql.value.Value;
import java.util.Arrays;

/// The least, the greatest and the longest of some UTF-8 texts.
final class TextBounds {
    private boolean isEmpty = true;
    private byte[] least = {};
    private byte[] greatest = {};
    private long leastPrefix = Long.MAX_VALUE;
    private long greatestPrefix = Long.MIN_VALUE;
    private int longest;

    Value least() {
        return Value.of(new String(least, UTF_8));
    }

    Value greatest() {
        return Value.of(new String(greatest, UTF_8));
    }

    /// In characters.
    int longest() {
        return longest;
    }

    void add(byte[] text, int start, int end) {
        int length = end - start;
        // Most texts lie between the bounds by their first bytes, or are no longer than those.
        long prefix = Words.orderedPrefix(Words.at(text, start), length);
        if (prefix < leastPrefix
                || (length < least.length && prefix == leastPrefix)
                || isEmpty
                || (length > Long.BYTES && prefix == leastPrefix)) {
            lower(text, start, end, prefix);
        }
        if (prefix > greatestPrefix || (length > Math.min(greatest.length, Long.BYTES) && prefix == greatestPrefix)) {
            raise(text, start, end, prefix);
        }
        if (length > longest) {
            longest = Math.max(longest, characters(text, start, end));
        }
    }

    private void lower(byte[] text, int start, int end, long prefix) {
        if (isEmpty || Arrays.compareUnsigned(text, start, end, least, 0, least.length) < 0) {
            isEmpty = false;
            least = Arrays.copyOfRange(text, start, end);
            leastPrefix = prefix;
        }
    }

    private void raise(byte[] text, int start, int end, long prefix) {
        if (Arrays.compareUnsigned(text, start, end, greatest, 0, greatest.length) > 0) {
            greatest = Arrays.copyOfRange(text, start, end);
            greatestPrefix = prefix;
        }
    }

    private static int characters(byte[] text, int start, int end) {
        int characters = 0;
        for (int at = start; at < end; at++) {
            characters += (text[at] & 0xC0) == 0x80 ? 0 : 1;
        }
        return characters;
    }
}
