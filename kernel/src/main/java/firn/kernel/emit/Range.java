package firn.kernel.emit;

import firn.planner.table.Encoding;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;

/// Inclusive bounds on a NUMBER, on the days since 1970 of a DATE, or on the nanoseconds of a time or timestamp.
public record Range(BigDecimal min, BigDecimal max) {
    public static final Range ZERO = of(BigDecimal.ZERO);
    static final Range INT32 = of(Integer.MIN_VALUE, Integer.MAX_VALUE);
    static final Range INT64 = of(Long.MIN_VALUE, Long.MAX_VALUE);
    static final long NANOS_PER_DAY = 86_400_000_000_000L;

    /// Every date, chosen so that its microseconds fit 64 bits.
    static final Range DAYS = of(-99_000_000, 99_000_000);

    /// One short of what 64 bits hold, because the kernel widens a sum of 18-digit decimals to 128 bits.
    public static final int DECIMAL64_DIGITS = 17;

    static Range of(BigDecimal value) {
        return new Range(value, value);
    }

    static Range of(long min, long max) {
        return new Range(BigDecimal.valueOf(min), BigDecimal.valueOf(max));
    }

    /// Every value of a type. Meaningless for a type that has no range.
    static Range of(DataType type) {
        return switch (type.kind()) {
            case NUMBER -> ofDigits(type.precision(), type.scale());
            case DATE -> DAYS;
            case TIME -> of(0, NANOS_PER_DAY - 1);
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> DAYS.times(NANOS_PER_DAY);
            case NULL, BOOLEAN, FLOAT, TEXT, BINARY, VARIANT, OBJECT, ARRAY -> ZERO;
        };
    }

    static Range of(Value value) {
        return switch (value) {
            case Value.Decimal decimal -> of(decimal.value());
            case Value.Date(long day) -> of(day, day);
            case Value.Time(long nanos) -> of(nanos, nanos);
            case Value.Timestamp timestamp -> of(new BigDecimal(timestamp.epochNanos()));
            case Value.Null _, Value.Bool _, Value.Real _, Value.Text _, Value.Binary _ -> ZERO;
        };
    }

    /// Every value of a column whose values are unknown.
    static Range of(KernelColumn column) {
        Range declared = of(column.type());
        return switch (column.encoding()) {
            case INT32 -> declared.clamp(INT32);
            case INT64 -> declared.clamp(INT64);
            case DECIMAL64 ->
                declared.clamp(ofDigits(DECIMAL64_DIGITS, column.type().scale()));
            default -> declared;
        };
    }

    static Range ofDigits(int precision, int scale) {
        return within(new BigDecimal(BigInteger.TEN.pow(precision).subtract(BigInteger.ONE), scale));
    }

    static Range within(BigDecimal magnitude) {
        return new Range(magnitude.negate(), magnitude);
    }

    /// The narrowest encoding that holds the range at a scale.
    public Encoding encoding(int scale) {
        if (scale == 0) {
            return INT32.contains(this) ? Encoding.INT32 : INT64.contains(this) ? Encoding.INT64 : Encoding.DECIMAL128;
        }
        return digits(scale) <= DECIMAL64_DIGITS ? Encoding.DECIMAL64 : Encoding.DECIMAL128;
    }

    /// The precision that the range needs at a scale.
    int digits(int scale) {
        return Math.max(scale, magnitude().setScale(scale, RoundingMode.UP).precision());
    }

    BigDecimal magnitude() {
        return min.abs().max(max.abs());
    }

    boolean contains(Range other) {
        return min.compareTo(other.min) <= 0 && max.compareTo(other.max) >= 0;
    }

    public Range union(Range other) {
        return new Range(min.min(other.min), max.max(other.max));
    }

    /// This range, with each end moved inside the limits.
    Range clamp(Range limits) {
        return new Range(
                min.max(limits.min).min(limits.max), max.min(limits.max).max(limits.min));
    }

    Range negate() {
        return new Range(max.negate(), min.negate());
    }

    Range add(Range other) {
        return new Range(min.add(other.min), max.add(other.max));
    }

    Range multiply(Range other) {
        List<BigDecimal> corners = List.of(
                min.multiply(other.min), min.multiply(other.max), max.multiply(other.min), max.multiply(other.max));
        return new Range(Collections.min(corners), Collections.max(corners));
    }

    Range times(long factor) {
        return multiply(of(factor, factor));
    }

    /// The range after each value is divided by a positive number and rounded down.
    Range floorDivide(BigDecimal divisor) {
        return new Range(min.divide(divisor, 0, RoundingMode.FLOOR), max.divide(divisor, 0, RoundingMode.FLOOR));
    }

    /// The range after each value is rounded to a scale.
    Range round(int scale, RoundingMode mode) {
        return new Range(min.setScale(scale, mode), max.setScale(scale, mode));
    }

    Range shift(int digits) {
        return new Range(min.scaleByPowerOfTen(digits), max.scaleByPowerOfTen(digits));
    }
}
