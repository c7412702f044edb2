package firn.cli.load;

import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// As much of a column's type as decides how its values are read.
///
/// @param scale the decimals of a number or a second
/// @param sql as CREATE TABLE takes it
record ColumnType(TypeKind kind, int scale, String sql) {
    static final ColumnType TEXT = new ColumnType(TypeKind.TEXT, 0, "VARCHAR");
    static final ColumnType VARIANT = of(TypeKind.VARIANT);

    private static final int SECOND_DIGITS = 9;
    private static final Pattern WRITTEN = Pattern.compile("([A-Z_]+) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,2}) *)?\\))?");

    static ColumnType of(TypeKind kind) {
        return new ColumnType(kind, SECOND_DIGITS, kind.name());
    }

    static ColumnType number(int scale) {
        return new ColumnType(TypeKind.NUMBER, scale, "NUMBER(%d,%d)".formatted(DataType.MAX_PRECISION, scale));
    }

    /// Reads the type that a text begins with, such as DESCRIBE's.
    static Optional<ColumnType> parse(String text) {
        Matcher written = WRITTEN.matcher(text.toUpperCase(Locale.ROOT));
        if (!written.lookingAt()) {
            return Optional.empty();
        }
        TypeKind kind = switch (written.group(1)) {
            case "VARCHAR", "TEXT", "STRING" -> TypeKind.TEXT;
            case "NUMBER", "DECIMAL", "NUMERIC", "INT", "INTEGER", "BIGINT" -> TypeKind.NUMBER;
            case "FLOAT", "DOUBLE", "REAL" -> TypeKind.FLOAT;
            case "TIMESTAMP", "DATETIME", "TIMESTAMP_NTZ" -> TypeKind.TIMESTAMP_NTZ;
            case "TIMESTAMP_LTZ", "TIMESTAMP_TZ", "DATE", "TIME", "BOOLEAN", "BINARY", "VARIANT", "OBJECT", "ARRAY" ->
                TypeKind.valueOf(written.group(1));
            default -> null;
        };
        String scale = written.group(kind == TypeKind.NUMBER ? 3 : 2);
        int usual = kind == TypeKind.NUMBER ? 0 : SECOND_DIGITS;
        return Optional.ofNullable(kind)
                .map(known -> new ColumnType(
                        known,
                        scale == null ? usual : Integer.parseInt(scale),
                        written.group().strip()));
    }

    /// As the server names it. One that is not known here is read as text.
    static ColumnType described(String text) {
        return parse(text).orElse(TEXT);
    }

    /// A type that holds the values of both, if need be as they are written.
    ColumnType widened(ColumnType other) {
        if (kind == other.kind) {
            return scale >= other.scale ? this : other;
        }
        if (either(other, TypeKind.NUMBER) && either(other, TypeKind.FLOAT)) {
            return of(TypeKind.FLOAT);
        }
        if (either(other, TypeKind.DATE) && either(other, TypeKind.TIMESTAMP_NTZ)) {
            return of(TypeKind.TIMESTAMP_NTZ);
        }
        return kind.isSemiStructured() || other.kind.isSemiStructured() ? VARIANT : TEXT;
    }

    private boolean either(ColumnType other, TypeKind sought) {
        return kind == sought || other.kind == sought;
    }
}
