package firn.kernel.fill;

import firn.kernel.emit.KernelColumn;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/// Fills one column of a partition a batch at a time, and keeps its statistics. A cell that is not set is NULL.
public final class ColumnFiller {
    private final int fieldId;
    private final KernelColumn column;
    private final boolean hasTextBounds;
    private final boolean isNumber;

    private int firstRow;
    private int batchRows;
    private byte[] validity = {};
    private long[] cells = {};

    /// Where each text starts in [#texts], as far as the last row that was set.
    private int[] offsets = {};

    private byte[] texts = {};
    private int textRows;

    private long count;
    private BigInteger sum = BigInteger.ZERO;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;
    private final TextBounds textBounds = new TextBounds();

    /// @param hasTextBounds false for canonical text, which is not in the order of its values
    public ColumnFiller(int fieldId, KernelColumn column, boolean hasTextBounds) {
        this.fieldId = fieldId;
        this.column = column;
        this.hasTextBounds = hasTextBounds;
        this.isNumber = column.type().is(TypeKind.NUMBER);
    }

    public int fieldId() {
        return fieldId;
    }

    public KernelColumn column() {
        return column;
    }

    /// Once all rows are filled. A text's bounds are not shortened.
    public ColumnStatistics statistics(long rowCount) {
        boolean isText = column.encoding() == Encoding.TEXT;
        if (count == 0 || (isText && !hasTextBounds)) {
            return new ColumnStatistics(null, null, rowCount - count, 0);
        }
        return new ColumnStatistics(
                isText ? textBounds.least() : value(least),
                isText ? textBounds.greatest() : value(greatest),
                rowCount - count,
                0,
                column.type().is(TypeKind.NUMBER)
                        ? new BigDecimal(sum, column.type().scale())
                        : null);
    }

    /// Once all rows are filled.
    public DataType narrowestType() {
        return hasTextBounds ? DataType.text(Math.max(1, textBounds.longest())) : column.type();
    }

    /// Takes a number unscaled, a FLOAT's bits, 0 or 1, or days or microseconds since 1970.
    public void set(int row, long bits) {
        cells[claim(row)] = bits;
    }

    /// Sets every row of the batch. The caller puts their values, as [#set(int, long)] takes them, into the array.
    public long[] setAll() {
        claimAll();
        return cells;
    }

    /// Rows come in their order.
    public void set(int row, byte[] text, int start, int end) {
        int at = passNullTexts(claim(row));
        reserve(Math.addExact(at, end - start));
        copy(text, start, end, texts, at);
        offsets[++textRows] = at + end - start;
    }

    /// Sets every row of the batch.
    public void setAll(byte[] text, int[] starts, int[] ends) {
        claimAll();
        textRows = batchRows;
        int at = 0;
        for (int index = 0; index < batchRows; index++) {
            at += ends[index] - starts[index];
            offsets[index + 1] = at;
        }
        reserve(at);
        for (int index = 0; index < batchRows; index++) {
            copy(text, starts[index], ends[index], texts, offsets[index]);
        }
    }

    /// Takes back a row that was set to zero, or to the empty text.
    public void setNull(int row) {
        int index = row - firstRow;
        validity[index >> 3] &= (byte) ~(1 << (index & 7));
    }

    private void reserve(int bytes) {
        if (texts.length - Long.BYTES < bytes) {
            texts = Arrays.copyOf(texts, Math.max(Math.addExact(bytes, Long.BYTES), texts.length + texts.length / 2));
        }
    }

    /// May overwrite a word's worth of what follows.
    private static void copy(byte[] text, int start, int end, byte[] target, int at) {
        if (end - start <= Long.BYTES) {
            Words.put(target, at, Words.at(text, start));
        } else {
            System.arraycopy(text, start, target, at, end - start);
        }
    }

    /// Starts a batch of so many rows.
    void begin(int row, int rowCount) {
        firstRow = row;
        batchRows = rowCount;
        validity = new byte[Math.ceilDiv(rowCount, Byte.SIZE)];
        textRows = 0;
        if (column.encoding() == Encoding.TEXT) {
            offsets = offsets.length > rowCount ? offsets : new int[rowCount + 1];
        } else if (cells.length < rowCount) {
            cells = new long[rowCount];
        } else {
            Arrays.fill(cells, 0);
        }
    }

    /// Copies the batch. The kernel may still hold the last one's buffers, so the vector gets new ones.
    void finish(FieldVector vector) {
        int values = BitSet.valueOf(validity).cardinality();
        boolean isFull = values == batchRows;
        count += values;
        if (vector instanceof VarCharVector variable) {
            int bytes = passNullTexts(batchRows);
            variable.allocateNew(Math.max(1, bytes), batchRows);
            variable.getDataBuffer().setBytes(0, texts, 0, bytes);
            view(variable.getOffsetBuffer()).asIntBuffer().put(offsets, 0, batchRows + 1);
            variable.setLastSet(batchRows - 1);
            tallyTexts(isFull);
        } else {
            ((BaseFixedWidthVector) vector).allocateNew(batchRows);
            copyCells(view(vector.getDataBuffer()));
            tallyCells(isFull);
        }
        vector.getValidityBuffer().setBytes(0, validity);
    }

    private void tallyTexts(boolean isFull) {
        for (int index = 0; hasTextBounds && index < batchRows; index++) {
            if (isFull || isSet(index)) {
                textBounds.add(texts, offsets[index], offsets[index + 1]);
            }
        }
    }

    private void tallyCells(boolean isFull) {
        boolean isReal = column.encoding() == Encoding.DOUBLE;
        long low = least;
        long high = greatest;
        long total = 0;
        for (int index = 0; index < batchRows; index++) {
            if (isFull || isSet(index)) {
                long ordered = isReal ? reorder(cells[index]) : cells[index];
                low = Math.min(low, ordered);
                high = Math.max(high, ordered);
                long next = total + ordered;
                if (isNumber && ((total ^ next) & (ordered ^ next)) < 0) {
                    // It has overflowed.
                    sum = sum.add(BigInteger.valueOf(total));
                    next = ordered;
                }
                total = next;
            }
        }
        least = low;
        greatest = high;
        sum = isNumber ? sum.add(BigInteger.valueOf(total)) : sum;
    }

    private void copyCells(ByteBuffer data) {
        switch (column.encoding()) {
            case BOOLEAN -> {
                for (int index = 0; index < batchRows; index++) {
                    data.put(index >> 3, (byte) (data.get(index >> 3) | cells[index] << (index & 7)));
                }
            }
            case INT32, DATE -> {
                int[] narrow = new int[batchRows];
                for (int index = 0; index < batchRows; index++) {
                    narrow[index] = (int) cells[index];
                }
                data.asIntBuffer().put(narrow, 0, batchRows);
            }
            case DECIMAL64, DECIMAL128 -> {
                long[] halves = new long[2 * batchRows];
                for (int index = 0; index < batchRows; index++) {
                    halves[2 * index] = cells[index];
                    halves[2 * index + 1] = cells[index] >> (Long.SIZE - 1);
                }
                data.asLongBuffer().put(halves);
            }
            default -> data.asLongBuffer().put(cells, 0, batchRows);
        }
    }

    private static ByteBuffer view(ArrowBuf buffer) {
        return buffer.nioBuffer(0, Math.toIntExact(buffer.capacity())).order(ByteOrder.nativeOrder());
    }

    /// Marks the row as not NULL, and returns its index in the batch.
    private int claim(int row) {
        int index = row - firstRow;
        validity[index >> 3] |= (byte) (1 << (index & 7));
        return index;
    }

    private void claimAll() {
        Arrays.fill(validity, (byte) -1);
        validity[validity.length - 1] = (byte) (0xFF >>> (validity.length * Byte.SIZE - batchRows));
    }

    private boolean isSet(int index) {
        return (validity[index >> 3] & (1 << (index & 7))) != 0;
    }

    /// Returns where the text at this index starts.
    private int passNullTexts(int index) {
        int at = offsets[textRows];
        while (textRows < index) {
            offsets[++textRows] = at;
        }
        return at;
    }

    /// Turns a FLOAT's bits into a number in the same order, and back.
    private static long reorder(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private Value value(long bound) {
        return switch (column.encoding()) {
            case BOOLEAN -> Value.of(bound != 0);
            case DOUBLE -> new Value.Real(Double.longBitsToDouble(reorder(bound)));
            case DATE -> new Value.Date(bound);
            case TIMESTAMP_MICROS ->
                Value.Timestamp.ofEpochNanos(BigInteger.valueOf(bound).multiply(BigInteger.valueOf(1000)), 0);
            default -> new Value.Decimal(BigDecimal.valueOf(bound, column.type().scale()));
        };
    }
}
