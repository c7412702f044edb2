package firn.sql.type;

import org.jspecify.annotations.Nullable;

/// A logical type: what the client sees.
///
/// @param precision a NUMBER's digits
/// @param scale the fraction digits of a NUMBER, time or timestamp
/// @param length the most characters of a text or a variant, or bytes of a binary
/// @param collation only a text may have one
public record DataType(
        TypeKind kind,
        int precision,
        int scale,
        int length,
        @Nullable Collation collation) {
    public static final int MAX_PRECISION = 38;
    public static final int MAX_SCALE = 37;
    public static final int MAX_TIME_SCALE = 9;
    public static final int DEFAULT_TEXT_LENGTH = 16_777_216;
    public static final int MAX_TEXT_LENGTH = 134_217_728;
    public static final int DEFAULT_BINARY_LENGTH = 8_388_608;
    public static final int MAX_BINARY_LENGTH = 67_108_864;

    public static final DataType NULL = plain(TypeKind.NULL);
    public static final DataType BOOLEAN = plain(TypeKind.BOOLEAN);
    public static final DataType INTEGER = number(MAX_PRECISION, 0);
    public static final DataType FLOAT = plain(TypeKind.FLOAT);
    public static final DataType TEXT = text(DEFAULT_TEXT_LENGTH);
    public static final DataType LONGEST_TEXT = text(MAX_TEXT_LENGTH);
    public static final DataType BINARY = binary(DEFAULT_BINARY_LENGTH);
    public static final DataType LONGEST_BINARY = binary(MAX_BINARY_LENGTH);
    public static final DataType DATE = plain(TypeKind.DATE);
    public static final DataType TIME = temporal(TypeKind.TIME, MAX_TIME_SCALE);
    public static final DataType TIMESTAMP_NTZ = temporal(TypeKind.TIMESTAMP_NTZ, MAX_TIME_SCALE);
    public static final DataType TIMESTAMP_LTZ = temporal(TypeKind.TIMESTAMP_LTZ, MAX_TIME_SCALE);
    public static final DataType TIMESTAMP_TZ = temporal(TypeKind.TIMESTAMP_TZ, MAX_TIME_SCALE);

    public static final DataType VARIANT = of(TypeKind.VARIANT);
    public static final DataType OBJECT = of(TypeKind.OBJECT);
    public static final DataType ARRAY = of(TypeKind.ARRAY);

    public DataType(TypeKind kind, int precision, int scale, int length) {
        this(kind, precision, scale, length, null);
    }

    public static DataType number(int precision, int scale) {
        return new DataType(TypeKind.NUMBER, precision, scale, 0);
    }

    public static DataType text(int length) {
        return new DataType(TypeKind.TEXT, 0, 0, length);
    }

    public static DataType binary(int length) {
        return new DataType(TypeKind.BINARY, 0, 0, length);
    }

    /// A time or timestamp with so many fraction digits.
    public static DataType temporal(TypeKind kind, int scale) {
        return new DataType(kind, 0, scale, 0);
    }

    /// The type that a kind's bare name stands for.
    public static DataType of(TypeKind kind) {
        return switch (kind) {
            case NULL, BOOLEAN, FLOAT, DATE -> plain(kind);
            case NUMBER -> INTEGER;
            case TEXT -> TEXT;
            case VARIANT, OBJECT, ARRAY -> new DataType(kind, 0, 0, MAX_TEXT_LENGTH);
            case BINARY -> BINARY;
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> temporal(kind, MAX_TIME_SCALE);
        };
    }

    private static DataType plain(TypeKind kind) {
        return new DataType(kind, 0, 0, 0);
    }

    public DataType collated(@Nullable Collation other) {
        return new DataType(kind, precision, scale, length, other);
    }

    /// The type of a stored column that holds such values.
    public DataType ofColumn() {
        return collation == null ? this : collated(new Collation(collation.specification(), false));
    }

    /// The type's name in SQL, without precision or length.
    public String family() {
        return kind == TypeKind.TEXT ? "VARCHAR" : kind.name();
    }

    public boolean is(TypeKind other) {
        return kind == other;
    }

    /// A NUMBER's digits before the point.
    public int leadingDigits() {
        return precision - scale;
    }

    /// The type as DESCRIBE TABLE spells it.
    @Override
    public String toString() {
        return switch (kind) {
            case NULL, BOOLEAN, FLOAT, DATE, VARIANT, OBJECT, ARRAY -> kind.name();
            case NUMBER -> "NUMBER(" + precision + "," + scale + ")";
            case TEXT -> "VARCHAR(" + length + ")" + (collation == null ? "" : " COLLATE '" + collation + "'");
            case BINARY -> "BINARY(" + length + ")";
            case TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> kind.name() + "(" + scale + ")";
        };
    }
}
