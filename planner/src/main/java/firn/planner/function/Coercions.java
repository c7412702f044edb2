package firn.planner.function;

import static firn.sql.type.DataType.MAX_PRECISION;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Origin;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// Which types convert to which, and what type values take when they meet.
public final class Coercions {
    /// What text that is not a constant becomes when it meets a number.
    private static final DataType NUMBER_FOR_TEXT = DataType.number(18, 5);

    private static final Pattern PLAIN_NUMBER = Pattern.compile("[-+]?(\\d{1,38}(\\.\\d{0,37})?|\\.\\d{1,37})");

    private Coercions() {}

    /// The type that stands in for a bare NULL's where a real one is needed.
    public static DataType concrete(DataType type) {
        return type.is(TypeKind.NULL) ? DataType.TEXT : type;
    }

    /// The value in such a type.
    public static Expression concrete(Expression value) {
        return cast(value, concrete(value.type()), false, Origin.UNKNOWN);
    }

    public static SqlException invalidTryCast(DataType from, DataType to, Origin origin) {
        return origin.error(
                ErrorCode.INVALID_TRY_CAST,
                "Function TRY_CAST cannot be used with arguments of types %s and %s".formatted(from, to));
    }

    /// The NUMBER type that a text or a bare NULL takes in arithmetic.
    static DataType numberFor(Expression value) {
        if (value.type().is(TypeKind.NULL)) {
            return DataType.number(1, 0);
        }
        if (value instanceof Literal(DataType _, Value.Text(String text))
                && PLAIN_NUMBER.matcher(text.strip()).matches()) {
            DataType type = Terms.number(new BigDecimal(text.strip())).type();
            return type.precision() <= MAX_PRECISION ? type : NUMBER_FOR_TEXT;
        }
        return NUMBER_FOR_TEXT;
    }

    /// The type to which all the values coerce; a bare NULL's if there are no others.
    public static DataType commonType(List<? extends Expression> values, Origin origin) {
        boolean anyNumber = values.stream().anyMatch(value -> value.type().is(TypeKind.NUMBER));
        DataType common = DataType.NULL;
        for (Expression value : values) {
            DataType sofar = common;
            DataType next = anyNumber && value.type().is(TypeKind.TEXT) ? numberFor(value) : value.type();
            common = commonType(sofar, next)
                    .orElseThrow(() -> origin.error(
                            ErrorCode.INCOMPATIBLE_TYPES,
                            "Can not convert parameter of type [%s] into expected type [%s]"
                                    .formatted(value.type(), sofar)));
        }
        return common.is(TypeKind.TEXT) ? common.collated(Collations.prevailing(values, origin)) : common;
    }

    private static Optional<DataType> commonType(DataType left, DataType right) {
        if (left.kind() == right.kind()) {
            int scale = Math.max(left.scale(), right.scale());
            int precision = left.is(TypeKind.NUMBER)
                    ? Math.min(MAX_PRECISION, Math.max(left.leadingDigits(), right.leadingDigits()) + scale)
                    : 0;
            return Optional.of(new DataType(left.kind(), precision, scale, Math.max(left.length(), right.length())));
        }
        if (givesWayTo(right.kind(), left.kind())) {
            return commonType(right, left);
        }
        if (!givesWayTo(left.kind(), right.kind())) {
            return Optional.empty();
        }
        if (left.is(TypeKind.VARIANT)) {
            return Optional.of(DataType.of(right.kind()).length() < right.length() ? right : DataType.of(right.kind()));
        }
        // Text or another timestamp may have more fraction digits than the type that it gives way to.
        int scale = left.is(TypeKind.TEXT) ? DataType.MAX_TIME_SCALE : Math.max(left.scale(), right.scale());
        return Optional.of(
                right.kind().isTimestamp() || right.is(TypeKind.TIME) ? DataType.temporal(right.kind(), scale) : right);
    }

    private static boolean givesWayTo(TypeKind weaker, TypeKind stronger) {
        if (weaker == TypeKind.VARIANT || stronger == TypeKind.VARIANT) {
            return weaker == TypeKind.VARIANT ? !coercesToVariant(stronger) : coercesToVariant(weaker);
        }
        return switch (weaker) {
            case NULL -> true;
            case TEXT -> stronger != TypeKind.NULL && stronger != TypeKind.BINARY && !stronger.isSemiStructured();
            case NUMBER -> stronger == TypeKind.FLOAT || stronger == TypeKind.BOOLEAN;
            case FLOAT -> stronger == TypeKind.BOOLEAN;
            case DATE -> stronger.isTimestamp();
            case TIMESTAMP_NTZ -> stronger == TypeKind.TIMESTAMP_LTZ || stronger == TypeKind.TIMESTAMP_TZ;
            case TIMESTAMP_LTZ -> stronger == TypeKind.TIMESTAMP_TZ;
            case BOOLEAN, BINARY, TIME, TIMESTAMP_TZ, VARIANT, OBJECT, ARRAY -> false;
        };
    }

    /// Whether the kind becomes a VARIANT without a cast.
    static boolean coercesToVariant(TypeKind kind) {
        return kind == TypeKind.NULL || kind == TypeKind.BOOLEAN || kind.isNumeric() || kind.isSemiStructured();
    }

    /// Whether a column of the one kind takes a value of the other without a cast.
    public static boolean isAssignable(TypeKind from, TypeKind to) {
        return switch (to) {
            case VARIANT -> coercesToVariant(from);
            case OBJECT, ARRAY -> from == to || from == TypeKind.VARIANT || from == TypeKind.NULL;
            default -> isCastable(from, to) && from != TypeKind.OBJECT && from != TypeKind.ARRAY;
        };
    }

    /// Whether CAST takes the one kind to the other.
    public static boolean isCastable(TypeKind from, TypeKind to) {
        return from == to
                || to == TypeKind.TEXT
                || to == TypeKind.VARIANT
                || to == TypeKind.ARRAY
                || switch (from) {
                    case NULL, VARIANT -> true;
                    case TEXT -> to != TypeKind.OBJECT;
                    case BOOLEAN -> to.isNumeric();
                    case NUMBER -> to == TypeKind.FLOAT || to == TypeKind.BOOLEAN || to.isTimestamp();
                    case FLOAT -> to == TypeKind.NUMBER || to == TypeKind.BOOLEAN;
                    case BINARY, TIME, OBJECT, ARRAY -> false;
                    case DATE -> to.isTimestamp();
                    case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> to.isTemporal();
                };
    }

    /// Whether a NUMBER type holds every value of another, after rounding.
    public static boolean holdsEveryValue(DataType target, DataType source) {
        return target.leadingDigits() >= source.leadingDigits() + (target.scale() < source.scale() ? 1 : 0);
    }

    /// The value as another type. A literal that only needs relabelling or rounding stays a literal.
    public static Expression cast(Expression value, DataType type, boolean lenient, Origin origin) {
        if (value.type().equals(type)) {
            return value;
        }
        if (!isCastable(value.type().kind(), type.kind())) {
            throw origin.error(
                    ErrorCode.INVALID_TYPE_CONVERSION,
                    "invalid type [%s] for conversion to [%s]".formatted(value.type(), type));
        }
        if (value.type().is(TypeKind.NULL)
                || (value instanceof Literal literal && literal.value() instanceof Value.Null)) {
            return Terms.nullOf(type);
        }
        if (value instanceof Literal literal) {
            Optional<Value> converted = convertLiteral(literal, type);
            if (converted.isPresent()) {
                return new Literal(type, converted.get());
            }
        }
        return new Expression.Cast(value, type, lenient, origin);
    }

    private static Optional<Value> convertLiteral(Literal literal, DataType type) {
        return switch (literal.value()) {
            case Value.Decimal(BigDecimal number)
            when type.is(TypeKind.NUMBER) ->
                Optional.of(number.setScale(type.scale(), RoundingMode.HALF_UP))
                        .filter(rounded -> rounded.precision() <= type.precision())
                        .map(Value.Decimal::new);
            case Value.Decimal(BigDecimal number)
            when type.is(TypeKind.FLOAT) -> Optional.of(new Value.Real(number.doubleValue()));
            case Value.Text(String text)
            when literal.type().is(TypeKind.TEXT) && type.is(TypeKind.TEXT) && text.length() <= type.length() ->
                Optional.of(literal.value());
            default -> Optional.empty();
        };
    }
}
