package firn.kernel.emit;

import firn.planner.table.Encoding;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.RoundingMode;

/// Writes values as kernel SQL.
public final class Literals {
    private Literals() {}

    /// The text as an SQL expression. It holds no NUL, which would end the statement.
    public static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.indexOf(0) < 0 ? quoted : "concat(" + quoted.replace("\0", "',chr(0),'") + ")";
    }

    /// The narrowest encoding for one value.
    public static Encoding encoding(Value value, DataType type) {
        if (type.is(TypeKind.NUMBER)) {
            return Range.of(value).encoding(type.scale());
        }
        if (type.is(TypeKind.TIMESTAMP_NTZ) || type.is(TypeKind.TIMESTAMP_LTZ)) {
            boolean hasNanos = value instanceof Value.Timestamp timestamp && timestamp.nano() % 1000 != 0;
            return hasNanos ? Encoding.TIMESTAMP_PACKED : Encoding.TIMESTAMP_MICROS;
        }
        return KernelColumn.forAnyValue(type).encoding();
    }

    /// The value with exactly the column's physical type.
    public static String of(Value value, KernelColumn column) {
        if (value instanceof Value.Null) {
            return "NULL::" + column.sqlType();
        }
        String plain = plain(value, column);
        return switch (column.encoding()) {
            case BOOLEAN -> plain;
            case INT32 -> plain.startsWith("-") ? "(" + plain + ")" : plain;
            case TEXT -> text(plain);
            case DATE -> "make_date(" + plain + ")";
            default -> fromPlain("'" + plain + "'", column);
        };
    }

    /// The shortest spelling that compares rightly with the column. The kernel's parser is slow on long lists.
    static String candidate(Value value, KernelColumn column) {
        return switch (column.encoding()) {
            case INT64, DECIMAL64, TIME_NANOS -> value instanceof Value.Null ? "NULL" : plain(value, column);
            default -> of(value, column);
        };
    }

    /// A value that is not NULL as the text that [#fromPlain] reads.
    static String plain(Value value, KernelColumn column) {
        return switch (value) {
            case Value.Null _ -> throw new IllegalArgumentException("NULL has no plain text");
            case Value.Bool(boolean truth) -> Boolean.toString(truth);
            case Value.Decimal decimal ->
                decimal.value()
                        .setScale(column.type().scale(), RoundingMode.UNNECESSARY)
                        .toPlainString();
            case Value.Real(double real) -> Double.toString(real);
            case Value.Text(String text) -> text;
            case Value.Binary(String hex) -> hex;
            case Value.Date(long day) -> Long.toString(day);
            case Value.Time(long nanos) -> Long.toString(nanos);
            case Value.Timestamp timestamp ->
                column.encoding() == Encoding.TIMESTAMP_MICROS
                        ? Long.toString(timestamp.epochSecond() * 1_000_000 + timestamp.nano() / 1000)
                        : PackedTimestamps.pack(timestamp, column.type().kind()).toString();
        };
    }

    static String fromPlain(String sql, KernelColumn column) {
        return switch (column.encoding()) {
            case TEXT -> sql;
            case BINARY -> "unhex(" + sql + ")";
            case DATE -> "make_date(" + sql + "::INTEGER)";
            case TIMESTAMP_MICROS -> "make_timestamp(" + sql + "::BIGINT)";
            default -> sql + "::" + column.sqlType();
        };
    }
}
