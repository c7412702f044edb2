package firn.kernel.fill;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Looks at eight bytes at once. A loop over a short field's bytes costs more in its one mispredicted branch.
///
/// A mask has the top bit set in the first byte that is sought, and in none before it.
public final class Words {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long TOPS = ONES << 7;

    private Words() {}

    /// The first byte is the lowest. Zeros follow the array's end.
    public static long at(byte[] bytes, int at) {
        return at <= bytes.length - Long.BYTES
                ? (long) WORDS.get(bytes, at)
                : (long) WORDS.get(Arrays.copyOfRange(bytes, at, at + Long.BYTES), 0);
    }

    public static void put(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    /// Eight times the lowest byte.
    public static long repeated(int value) {
        return (value & 0xFF) * ONES;
    }

    public static long equalMask(long word, long repeated) {
        return belowMask(word ^ repeated, 1);
    }

    public static long belowMask(long word, int limit) {
        return (word - limit * ONES) & ~word & TOPS;
    }

    public static long nonAsciiMask(long word) {
        return word & TOPS;
    }

    /// Seeks control characters, bytes beyond ASCII, and four ASCII characters. Quicker than a mask for each.
    public static long unusualMask(long word, long first, long second, long third, long fourth) {
        long equal =
                ((word ^ first) - ONES) | ((word ^ second) - ONES) | ((word ^ third) - ONES) | ((word ^ fourth) - ONES);
        return (word | (word - ' ' * ONES) | equal) & TOPS;
    }

    public static long nonDigitMask(long word) {
        long values = word ^ ('0' * ONES);
        return ((values + (0x80 - 10) * ONES) | values) & TOPS;
    }

    /// How many bytes come before the first that is sought; 8 if none is.
    public static int before(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }

    /// A text's first bytes as a number. Where two such numbers differ, the texts are in their order.
    public static long orderedPrefix(long word, int length) {
        long own = length >= Long.BYTES ? word : word & ((1L << (length * Byte.SIZE)) - 1);
        return Long.reverseBytes(own) ^ Long.MIN_VALUE;
    }

    /// The value of one to eighteen digits.
    public static long digits(byte[] bytes, int start, int end) {
        int first = ((end - start - 1) & (Long.BYTES - 1)) + 1;
        long value = digits(at(bytes, start), first);
        for (int at = start + first; at < end; at += Long.BYTES) {
            value = value * 100_000_000 + digits(at(bytes, at), Long.BYTES);
        }
        return value;
    }

    /// The value of a word's first one to eight bytes, which are digits.
    public static long digits(long word, int count) {
        long fours = (digitPairs(word << ((Long.BYTES - count) * Byte.SIZE)) * (1 + (100 << 16))) >>> 16;
        return ((fours & 0x0000FFFF0000FFFFL) * (1 + (10_000L << 32))) >>> 32;
    }

    /// Each two digits become their value, in sixteen bits.
    public static long digitPairs(long digits) {
        return (((digits & (0x0F * ONES)) * (1 + (10 << 8))) >>> 8) & 0x00FF00FF00FF00FFL;
    }

    /// The bytes after the one at this place, which is below 8, move down.
    public static long without(long word, int place) {
        long earlier = (1L << (place * Byte.SIZE)) - 1;
        return (word & earlier) | ((word >>> Byte.SIZE) & ~earlier);
    }
}
