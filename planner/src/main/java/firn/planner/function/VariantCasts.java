package firn.planner.function;

import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.Terms.and;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.VariantBodies.formats;
import static firn.planner.function.VariantBodies.holds;
import static firn.planner.function.VariantBodies.isSpelled;
import static firn.planner.function.VariantBodies.printerAt;
import static firn.planner.function.VariantBodies.relabel;
import static firn.planner.function.VariantBodies.spelling;
import static firn.planner.function.VariantBodies.variantAt;
import static firn.sql.type.DataType.LONGEST_TEXT;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Origin;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import firn.sql.variant.VariantType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Casts to and from VARIANT, OBJECT and ARRAY. Every operand is a literal, column or variable.
final class VariantCasts {
    static final String EXACT_NUMBER = "-?[0-9.]+";
    private static final String UNESCAPED = "[^\"\\\\\\x00-\\x1F]*";

    private static final List<TypeKind> KINDS = List.of(TypeKind.values());

    private static final JavaFunction WRAP_TEXT = wrapper(Carrier.TEXT);

    private static final JavaFunction WRAP_FLOAT = wrapper(Carrier.FLOAT);
    private static final JavaFunction WRAP_BINARY = wrapper(Carrier.BINARY);
    private static final JavaFunction WRAP_DATE = wrapper(Carrier.DATE);
    private static final JavaFunction WRAP_TIME = wrapper(Carrier.TIME);
    private static final JavaFunction WRAP_TIMESTAMP = wrapper(Carrier.TIMESTAMP);

    private static final JavaFunction UNWRAP_FLOAT = unwrapper(Carrier.FLOAT);
    private static final JavaFunction UNWRAP_BINARY = unwrapper(Carrier.BINARY);
    private static final JavaFunction UNWRAP_DATE = unwrapper(Carrier.DATE);
    private static final JavaFunction UNWRAP_TIME = unwrapper(Carrier.TIME);
    private static final JavaFunction UNWRAP_TIMESTAMP = unwrapper(Carrier.TIMESTAMP);

    private static final JavaFunction TO_TEXT = new JavaFunction(
            "variant_to_text",
            List.of(Carrier.TEXT, Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments -> printerAt(arguments, 1)
                    .text(variantAt(arguments, 0))
                    .map(Value::of)
                    .orElse(Value.NULL));

    private static final JavaFunction KEY = new JavaFunction(
            "variant_key",
            List.of(Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments -> Value.of(variantAt(arguments, 0).key()));

    /// A call and not a bare body, since plans hold it.
    static final SqlFunction COMPARISON_KEY = SqlFunction.function("VARIANT_KEY")
            .with(SqlFunction.Trait.OPERATOR)
            .signature(Parameter.required("value", ParameterType.UNTOUCHED))
            .returns(LONGEST_TEXT)
            .lowering(call -> key(call.argument(0)));

    private VariantCasts() {}

    static Expression comparisonKey(Expression variant) {
        return new Expression.Call(COMPARISON_KEY.name(), List.of(variant), LONGEST_TEXT, Origin.UNKNOWN);
    }

    static Expression lower(Expression value, DataType type, boolean lenient, Settings settings) {
        if (type.is(TypeKind.VARIANT)) {
            return wrap(value);
        }
        return let(wrap(value), variant -> {
            if (type.is(TypeKind.TEXT)) {
                return toText(variant, settings);
            }
            Expression isNull = equal(spelling(variant), text(Variant.NULL.text()));
            if (type.is(TypeKind.ARRAY)) {
                return choose(
                        isNull,
                        nullOf(type),
                        choose(
                                holds(variant, VariantType.ARRAY),
                                relabel(variant, type),
                                ArrayConstruction.enclosed(spelling(variant))));
            }
            Expression converted = convert(variant, type, settings);
            Expression failure = choose(Terms.not(isNull), failure(variant, type, settings), nullOf(type));
            return withPlainNumbers(
                    variant, type, lenient ? converted : Terms.coalesce(List.of(converted, failure), Origin.UNKNOWN));
        });
    }

    private static Expression wrap(Expression value) {
        TypeKind kind = value.type().kind();
        if (kind.isSemiStructured()) {
            return relabel(value, DataType.VARIANT);
        }
        if (value instanceof Literal literal) {
            return new Literal(
                    DataType.VARIANT, Variant.of(literal.value(), kind).toValue());
        }
        if (kind == TypeKind.BOOLEAN || (kind == TypeKind.NUMBER && value.type().scale() == 0)) {
            return relabel(CastsToText.format(value, Settings.DEFAULTS), DataType.VARIANT);
        }
        if (kind == TypeKind.NUMBER) {
            Expression digits = CastsToText.format(value, Settings.DEFAULTS);
            Expression trimmed = operation(Primitive.TRIM_END, digits.type(), digits, text("0"));
            return relabel(operation(Primitive.TRIM_END, digits.type(), trimmed, text(".")), DataType.VARIANT);
        }
        JavaFunction body = switch (Carrier.of(kind)) {
            case TEXT, BOOLEAN, INTEGER, DECIMAL -> WRAP_TEXT;
            case FLOAT -> WRAP_FLOAT;
            case BINARY -> WRAP_BINARY;
            case DATE -> WRAP_DATE;
            case TIME -> WRAP_TIME;
            case TIMESTAMP -> WRAP_TIMESTAMP;
        };
        Expression inJava = Terms.java(body, DataType.VARIANT, value, number(KINDS.indexOf(kind)));
        if (kind != TypeKind.TEXT) {
            return inJava;
        }
        Expression isPlain = and(
                Terms.less(Terms.integer(Primitive.BYTE_LENGTH, value), number(DataType.DEFAULT_TEXT_LENGTH)),
                CastsFromText.matches(value, UNESCAPED));
        return choose(
                isPlain,
                relabel(Terms.concatenate(LONGEST_TEXT, text("\""), value, text("\"")), DataType.VARIANT),
                inJava);
    }

    /// The content of a variant that holds a value of the kind; NULL for any other. Not for a NUMBER or a text.
    static Expression content(Expression variant, TypeKind kind) {
        DataType type = kind == TypeKind.BINARY ? DataType.LONGEST_BINARY : DataType.of(kind);
        if (kind == TypeKind.BOOLEAN) {
            return choose(isSpelled(variant, "true|false"), equal(spelling(variant), text("true")), nullOf(type));
        }
        Expression held = switch (Carrier.of(kind)) {
            case FLOAT -> Terms.java(UNWRAP_FLOAT, type, variant);
            case BINARY -> Terms.java(UNWRAP_BINARY, type, variant);
            case DATE -> Terms.java(UNWRAP_DATE, type, variant);
            case TIME -> Terms.java(UNWRAP_TIME, type, variant);
            case TIMESTAMP -> Terms.java(UNWRAP_TIMESTAMP, type, variant);
            case BOOLEAN, INTEGER, DECIMAL, TEXT -> relabel(variant, type);
        };
        return choose(holds(variant, VariantType.of(kind)), held, nullOf(type));
    }

    /// The kernel has the key of a string without escapes, which is spelled as `VariantKeys` would.
    private static Expression key(Expression variant) {
        Expression inJava = Terms.java(KEY, LONGEST_TEXT, variant);
        return variant instanceof Literal
                ? inJava
                : choose(
                        isPlainString(variant),
                        Terms.concatenate(LONGEST_TEXT, text("g"), unquoted(variant), text("\1")),
                        inJava);
    }

    /// No other canonical text begins with a minus or a digit.
    private static Expression isExactNumber(Expression variant) {
        return and(Terms.greater(spelling(variant), text("-")), Terms.less(spelling(variant), text(":")));
    }

    private static Expression isPlainString(Expression variant) {
        return and(
                holds(variant, VariantType.VARCHAR),
                Terms.isZero(Terms.integer(Primitive.FIND, spelling(variant), text("\\"))));
    }

    /// Of a plain string, which has no quote inside.
    private static Expression unquoted(Expression string) {
        return operation(Primitive.REPLACE, LONGEST_TEXT, spelling(string), text("\""), text(""));
    }

    /// An exact number that needs no rounding and fits 64 bits is read by the kernel, with no pattern to match.
    private static Expression withPlainNumbers(Expression variant, DataType type, Expression otherwise) {
        int leading = Math.min(type.leadingDigits(), CastsFromText.NATIVE_DIGITS - type.scale());
        if (!type.is(TypeKind.NUMBER) || leading <= 0 || variant instanceof Literal) {
            return otherwise;
        }
        Expression length = Wholes.of(Primitive.BYTE_LENGTH, 9, spelling(variant));
        Expression fits = let(
                Wholes.of(Primitive.FIND, 9, spelling(variant), text(".")),
                point -> choose(
                        Terms.isZero(point),
                        Terms.less(length, number(leading + 1)),
                        and(
                                Terms.less(point, number(leading + 2)),
                                Terms.less(length, Wholes.plus(point, type.scale() + 1)))));
        return choose(
                and(isExactNumber(variant), fits),
                operation(
                        Primitive.PLAIN_TEXT_TO_NUMBER, NumericRules.number(leading, type.scale()), spelling(variant)),
                otherwise);
    }

    /// The kernel has the texts of exact numbers, and of strings without escapes.
    static Expression toText(Expression variant, Settings settings) {
        Expression inJava = Terms.java(TO_TEXT, LONGEST_TEXT, variant, formats(settings));
        if (variant instanceof Literal) {
            return inJava;
        }
        return choose(
                isPlainString(variant), unquoted(variant), choose(isExactNumber(variant), spelling(variant), inJava));
    }

    /// NULL for what does not convert.
    private static Expression convert(Expression variant, DataType type, Settings settings) {
        TypeKind kind = type.kind();
        if (kind == TypeKind.OBJECT) {
            return content(variant, kind);
        }
        List<Expression> attempts = new ArrayList<>();
        if (kind.isNumeric() || kind == TypeKind.BOOLEAN) {
            DataType number = kind == TypeKind.BOOLEAN ? DataType.FLOAT : type;
            attempts.add(choose(isExactNumber(variant), attempt(spelling(variant), number), nullOf(number)));
            attempts.add(content(variant, TypeKind.FLOAT));
            attempts.add(content(variant, TypeKind.BOOLEAN));
        } else if (kind.isTimestamp()) {
            attempts.add(instantOfNumber(variant));
            KINDS.stream().filter(TypeKind::isTimestamp).forEach(held -> attempts.add(content(variant, held)));
        } else {
            attempts.add(content(variant, kind));
        }
        attempts.add(choose(holds(variant, VariantType.VARCHAR), toText(variant, settings), nullOf(LONGEST_TEXT)));
        return Terms.coalesce(Lists.map(attempts, held -> attempt(held, type)), Origin.UNKNOWN);
    }

    /// A whole number counts the unit that its size suggests, and any other counts seconds.
    private static Expression instantOfNumber(Expression variant) {
        DataType type = DataType.TIMESTAMP_LTZ;
        Expression whole = let(
                spelling(variant), digits -> CastsFromText.parse(digits, text("AUTO"), type, true, Settings.DEFAULTS));
        Expression seconds = attempt(spelling(variant), DataType.number(21, DataType.MAX_TIME_SCALE));
        return choose(
                isSpelled(variant, "-?\\d+"),
                whole,
                choose(isSpelled(variant, "-?\\d{1,12}\\.\\d+"), attempt(seconds, type), nullOf(type)));
    }

    private static Expression attempt(Expression value, DataType type) {
        return Coercions.cast(value, type, true, Origin.UNKNOWN);
    }

    private static Expression failure(Expression variant, DataType type, Settings settings) {
        String target = type.is(TypeKind.NUMBER)
                ? "FIXED"
                : type.is(TypeKind.FLOAT) ? "REAL" : type.kind().name();
        return Terms.raise(
                ErrorCode.VARIANT_CAST_FAILED,
                type,
                text("Failed to cast variant value "),
                Terms.excerpt(Terms.java(JsonFunctions.PRINT, LONGEST_TEXT, variant, formats(settings))),
                text(" to " + target));
    }

    private static JavaFunction wrapper(Carrier carrier) {
        return VariantBodies.giving(
                "variant_of_" + carrier.name().toLowerCase(Locale.ROOT),
                arguments -> Variant.of(arguments.getFirst(), KINDS.get(intAt(arguments, 1))),
                carrier,
                Carrier.INTEGER);
    }

    /// The kernel may call it ahead of the test that guards it, so it checks the type itself.
    private static JavaFunction unwrapper(Carrier carrier) {
        return new JavaFunction(
                "variant_as_" + carrier.name().toLowerCase(Locale.ROOT),
                List.of(Carrier.TEXT),
                carrier,
                false,
                arguments -> {
                    Variant variant = variantAt(arguments, 0);
                    return Carrier.of(variant.type().kind()) == carrier ? variant.content() : Value.NULL;
                });
    }
}
