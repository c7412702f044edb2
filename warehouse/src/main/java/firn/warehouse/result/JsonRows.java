package firn.warehouse.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.VarCharVector;

/// Writes rows as the drivers read them in JSON: arrays of strings and nulls, joined by commas.
final class JsonRows implements AutoCloseable {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

    /// `null` or a pair of quotes, and a comma.
    private static final int CELL_BYTES = 5;

    /// A pair of brackets, and a comma.
    static final int ROW_BYTES = 3;

    private final JsonGenerator json;

    JsonRows(OutputStream out) throws IOException {
        json = JSON.createGenerator(out).setRootValueSeparator(new SerializedString(","));
    }

    void write(List<ResultVector> columns, int row) throws IOException {
        json.writeStartArray();
        for (ResultVector column : columns) {
            if (column.vector().isNull(row)) {
                json.writeNull();
            } else if (column.vector() instanceof VarCharVector texts) {
                byte[] utf8 = texts.get(row);
                json.writeUTF8String(utf8, 0, utf8.length);
            } else {
                json.writeString(spell(column.get(row), column.type()));
            }
        }
        json.writeEndArray();
    }

    @Override
    public void close() throws IOException {
        json.close();
    }

    /// No cell of the column takes more, beyond its [#contentBytes].
    static int fixedBytes(ResultVector column) {
        return CELL_BYTES
                + switch (column.type().kind()) {
                    case NULL, TEXT, BINARY, BOOLEAN, VARIANT, OBJECT, ARRAY -> 0;
                    case NUMBER ->
                        column.vector() instanceof DecimalVector
                                ? DataType.MAX_PRECISION + 2
                                : Math.max(19, column.type().scale() + 1) + 1;
                    case FLOAT -> 25;
                    case DATE -> 10;
                    case TIME -> 15;
                    case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> 35;
                };
    }

    /// The size of a text or binary that is not NULL, with its escapes.
    static long contentBytes(ResultVector column, int row) {
        int length = column.length(row);
        if (!(column.vector() instanceof VarCharVector texts)) {
            return 2L * length;
        }
        ArrowBuf data = texts.getDataBuffer();
        long start = texts.getStartOffset(row);
        long bytes = length;
        for (long at = start; at < start + length; at++) {
            byte next = data.getByte(at);
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                bytes += 5;
            }
        }
        return bytes;
    }

    static String spell(Value value, DataType type) {
        return switch (value) {
            case Value.Null _ -> throw new IllegalArgumentException("NULL is not a string");
            case Value.Bool(boolean truth) -> truth ? "1" : "0";
            case Value.Decimal(BigDecimal number) -> number.toPlainString();
            case Value.Real(double number) -> spell(number);
            case Value.Text(String text) -> text;
            case Value.Binary(String hex) -> hex;
            case Value.Date(long day) -> Long.toString(day);
            case Value.Time(long nanos) -> seconds(0, nanos, type);
            case Value.Timestamp(long second, int nano, int offset) ->
                seconds(second, nano, type)
                        + (type.is(TypeKind.TIMESTAMP_TZ) ? " " + (offset + ResultField.OFFSET_BIAS) : "");
        };
    }

    /// The shortest digits that read back exactly, as in `2`, `0.25` and `1.5e+300`.
    private static String spell(double number) {
        String text = Double.toString(number);
        int exponent = text.indexOf('E');
        String digits = exponent < 0 ? text : text.substring(0, exponent);
        String plain = digits.endsWith(".0") ? digits.substring(0, digits.length() - 2) : digits;
        if (exponent < 0) {
            return plain;
        }
        int power = Integer.parseInt(text, exponent + 1, text.length(), 10);
        return power >= -5 && power < 15
                ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                : plain + (power < 0 ? "e" : "e+") + power;
    }

    private static String seconds(long whole, long nanos, DataType type) {
        return BigDecimal.valueOf(whole)
                .add(BigDecimal.valueOf(nanos, DataType.MAX_TIME_SCALE))
                .setScale(type.scale(), RoundingMode.FLOOR)
                .toPlainString();
    }
}
