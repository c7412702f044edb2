package firn.planner.function;

import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.ANY;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.ParameterType.UNTOUCHED;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.text;

import firn.planner.plan.Expression;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// The TO_ functions: casts that take a format. Their TRY_ forms read text, and give NULL for what does not convert.
final class ConversionFunctions {
    static final SqlFunction TO_CHAR = function("TO_CHAR", "TO_VARCHAR")
            .describedAs("Converts a value to text, by a format or by the session's.")
            .signature(required("value", ANY), optional("format", TEXT))
            .returns(call -> {
                if (call.has(1) && !hasFormats(call.kind(0)) && !isBareNull(call)) {
                    throw call.wrongTypes();
                }
                return DataType.text(
                        Math.max(DataType.DEFAULT_TEXT_LENGTH, call.type(0).length()));
            })
            .lowering(call -> call.has(1) && hasFormats(call.kind(0))
                    ? CastsToText.format(call.argument(0), call.argument(1), call.settings())
                    : call.cast(call.argument(0), call.returnType()));

    static final SqlFunction TO_BOOLEAN = function("TO_BOOLEAN")
            .describedAs("Converts a text or number to BOOLEAN.")
            .signature(required("value", ANY))
            .returns(call -> checked(call, DataType.BOOLEAN))
            .lowering(ConversionFunctions::convert);

    static final SqlFunction TO_NUMBER = function("TO_NUMBER", "TO_DECIMAL", "TO_NUMERIC")
            .describedAs("Converts a value to a NUMBER of a precision and scale, by default 38 and 0.")
            .signature(
                    required("value", ANY),
                    optional("format", UNTOUCHED),
                    optional("precision", UNTOUCHED).constant(),
                    optional("scale", UNTOUCHED).constant())
            .returns(call -> checked(call, numberType(call)))
            .lowering(ConversionFunctions::convert);

    static final SqlFunction TO_DOUBLE = converter(DataType.FLOAT, "TO_DOUBLE");
    static final SqlFunction TO_BINARY = converter(DataType.BINARY, "TO_BINARY");
    static final SqlFunction TO_DATE = converter(DataType.DATE, "TO_DATE");
    static final SqlFunction TO_TIME = converter(DataType.TIME, "TO_TIME", "TIME");

    static final SqlFunction DATE = function("DATE")
            .describedAs("As TO_DATE, and also takes a whole number of seconds, or of a finer unit, since 1970.")
            .signature(required("value", ANY), optional("format", TEXT))
            .returns(call ->
                    call.count() == 1 && call.kind(0) == TypeKind.NUMBER ? DataType.DATE : checked(call, DataType.DATE))
            .lowering(call -> call.kind(0) == TypeKind.NUMBER
                    ? let(
                            call.cast(call.argument(0), DataType.TEXT),
                            digits -> CastsFromText.parse(digits, text("AUTO"), DataType.DATE, false, call.settings()))
                    : convert(call));

    static final SqlFunction TO_TIMESTAMP = timestampConverter(
            "TO_TIMESTAMP", settings -> TypeKind.valueOf(settings.text(SessionParameter.TIMESTAMP_TYPE_MAPPING)));
    static final SqlFunction TO_TIMESTAMP_NTZ = timestampConverter("TO_TIMESTAMP_NTZ", _ -> TypeKind.TIMESTAMP_NTZ);
    static final SqlFunction TO_TIMESTAMP_LTZ = timestampConverter("TO_TIMESTAMP_LTZ", _ -> TypeKind.TIMESTAMP_LTZ);
    static final SqlFunction TO_TIMESTAMP_TZ = timestampConverter("TO_TIMESTAMP_TZ", _ -> TypeKind.TIMESTAMP_TZ);

    static final SqlFunction TRY_TO_BOOLEAN = lenient(TO_BOOLEAN, "TRY_TO_BOOLEAN");
    static final SqlFunction TRY_TO_NUMBER = lenient(TO_NUMBER, "TRY_TO_NUMBER", "TRY_TO_DECIMAL", "TRY_TO_NUMERIC");
    static final SqlFunction TRY_TO_DOUBLE = lenient(TO_DOUBLE, "TRY_TO_DOUBLE");
    static final SqlFunction TRY_TO_BINARY = lenient(TO_BINARY, "TRY_TO_BINARY");
    static final SqlFunction TRY_TO_DATE = lenient(TO_DATE, "TRY_TO_DATE");
    static final SqlFunction TRY_TO_TIME = lenient(TO_TIME, "TRY_TO_TIME");
    static final SqlFunction TRY_TO_TIMESTAMP = lenient(TO_TIMESTAMP, "TRY_TO_TIMESTAMP");
    static final SqlFunction TRY_TO_TIMESTAMP_NTZ = lenient(TO_TIMESTAMP_NTZ, "TRY_TO_TIMESTAMP_NTZ");
    static final SqlFunction TRY_TO_TIMESTAMP_LTZ = lenient(TO_TIMESTAMP_LTZ, "TRY_TO_TIMESTAMP_LTZ");
    static final SqlFunction TRY_TO_TIMESTAMP_TZ = lenient(TO_TIMESTAMP_TZ, "TRY_TO_TIMESTAMP_TZ");

    private ConversionFunctions() {}

    private static SqlFunction converter(DataType type, String... names) {
        return function(names)
                .describedAs(
                        "Converts a value to %s, reading text by a format or by the session's.".formatted(type.kind()))
                .signature(required("value", ANY), optional("format", TEXT))
                .returns(call -> checked(call, type))
                .lowering(ConversionFunctions::convert);
    }

    private static SqlFunction timestampConverter(String name, Function<Settings, TypeKind> kind) {
        return function(name)
                .describedAs("Converts a text by a format, or a count since 1970 by a scale, to a timestamp.")
                .signature(required("value", ANY), optional("format_or_scale", UNTOUCHED))
                .returns(call -> isEpochCount(call)
                        ? DataType.temporal(
                                kind.apply(call.settings()),
                                Math.min(DataType.MAX_TIME_SCALE, call.type(0).scale() + unitScale(call)))
                        : checked(call, DataType.of(kind.apply(call.settings()))))
                .lowering(call -> call.kind(0) == TypeKind.NUMBER
                        ? TemporalCasts.fromEpoch(
                                call.argument(0), unitScale(call), call.returnType(), Zone.of(call.settings()))
                        : convert(call));
    }

    private static SqlFunction lenient(SqlFunction strict, String... names) {
        SqlFunction.Builder builder = function(names)
                .describedAs("As %s on text, but NULL where that would fail.".formatted(strict.name()))
                .with(SqlFunction.Trait.TAKES_ANY_SUBJECT);
        strict.signatures().forEach(signature -> builder.signature(signature.toArray(Parameter[]::new)));
        return builder.returns(call -> {
                    List<Expression> onText = new ArrayList<>(call.arguments());
                    onText.set(0, nullOf(DataType.TEXT));
                    DataType type = strict.resultType().apply(call.with(onText, DataType.NULL));
                    if (call.kind(0) != TypeKind.TEXT && call.kind(0) != type.kind()) {
                        throw Coercions.invalidTryCast(call.type(0), type, call.origin());
                    }
                    return checked(call, type);
                })
                .lowering(call -> convert(call, true));
    }

    private static boolean hasFormats(TypeKind kind) {
        return kind.isNumeric() || kind.isTemporal() || kind == TypeKind.BINARY;
    }

    private static boolean isEpochCount(Invocation call) {
        return call.kind(0) == TypeKind.NUMBER || (isBareNull(call) && call.has(1) && call.kind(1) == TypeKind.NUMBER);
    }

    private static boolean isBareNull(Invocation call) {
        return call.constant(0).equals(Optional.of(Value.NULL));
    }

    private static boolean hasFormat(Invocation call) {
        return call.has(1) && (call.kind(1) == TypeKind.TEXT || call.kind(1) == TypeKind.NULL);
    }

    /// The type, once it is known that the first argument converts to it. Only text has a format, also in a variant.
    private static DataType checked(Invocation call, DataType type) {
        if (!Coercions.isCastable(call.kind(0), type.kind())) {
            throw call.origin()
                    .error(
                            ErrorCode.INVALID_TYPE_CONVERSION,
                            "invalid type [%s] for parameter '%s'".formatted(call.type(0), call.name()));
        }
        if (hasFormat(call)
                ? call.kind(0) != TypeKind.TEXT && call.kind(0) != TypeKind.VARIANT
                : call.has(1) && !type.is(TypeKind.NUMBER)) {
            throw call.wrongTypes();
        }
        return type;
    }

    private static DataType numberType(Invocation call) {
        int first = hasFormat(call) ? 2 : 1;
        if (call.has(first + 2)) {
            throw call.wrongTypes();
        }
        int precision =
                bounded(call, first, "precision", 1, DataType.MAX_PRECISION).orElse(DataType.MAX_PRECISION);
        return DataType.number(
                precision,
                bounded(call, first + 1, "scale", 0, Math.min(precision, DataType.MAX_SCALE))
                        .orElse(0));
    }

    private static int unitScale(Invocation call) {
        return bounded(call, 1, "scale", 0, DataType.MAX_TIME_SCALE).orElse(0);
    }

    /// An optional argument that must be a constant whole number within limits.
    private static Optional<Integer> bounded(Invocation call, int index, String name, int min, int max) {
        Optional<Integer> value = call.constantInteger(index).filter(number -> number >= min && number <= max);
        if (call.has(index) && (value.isEmpty() || call.type(index).scale() > 0)) {
            throw call.invalid("the %s must be a constant integer from %d to %d".formatted(name, min, max));
        }
        return value;
    }

    private static Expression convert(Invocation call) {
        return convert(call, false);
    }

    private static Expression convert(Invocation call, boolean lenient) {
        Expression value = call.argument(0);
        if (hasFormat(call)) {
            Expression format = call.kind(1) == TypeKind.NULL ? nullOf(DataType.TEXT) : call.argument(1);
            value = let(
                    call.kind(0) == TypeKind.TEXT ? value : call.cast(value, DataType.TEXT),
                    text -> CastsFromText.parse(text, format, call.returnType(), lenient, call.settings()));
        }
        return Coercions.cast(value, call.returnType(), lenient, call.origin());
    }
}
