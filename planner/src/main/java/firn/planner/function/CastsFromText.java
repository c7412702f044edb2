package firn.planner.function;

import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Origin;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.BinaryFormat;
import firn.sql.value.Booleans;
import firn.sql.value.DateTimeParser;
import firn.sql.value.NumberFormat;
import firn.sql.value.Numbers;
import firn.sql.value.TimeZones;
import firn.sql.value.Value;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/// Reads text as any other type. The Java bodies define how; the kernel reads the plainest spellings itself.
final class CastsFromText {
    private static final String AUTO = "AUTO";
    private static final String FLOAT_SHAPE = "-?\\d{1,20}(\\.\\d{1,20})?([eE][-+]?\\d\\d?)?";

    /// Numbers up to so many digits are read natively, into 64 bits.
    static final int NATIVE_DIGITS = 17;

    private static final List<TypeKind> KINDS = List.of(TypeKind.values());

    private static final JavaFunction PARSE_BOOLEAN =
            parser("boolean", Carrier.BOOLEAN, (text, _, _) -> Value.of(Booleans.parse(text)));

    private static final JavaFunction PARSE_NUMBER = parser(
            "number",
            Carrier.DECIMAL,
            (text, format, rest) -> new Value.Decimal(
                    isAuto(format)
                            ? Numbers.parseDecimal(text, intAt(rest, 0), intAt(rest, 1))
                            : NumberFormat.of(format).parse(text, intAt(rest, 0), intAt(rest, 1))),
            Carrier.INTEGER,
            Carrier.INTEGER);

    private static final JavaFunction PARSE_FLOAT = parser(
            "float",
            Carrier.FLOAT,
            (text, format, _) -> new Value.Real(
                    isAuto(format)
                            ? Numbers.parseFloat(text)
                            : NumberFormat.of(format).parseFloat(text)));

    private static final JavaFunction PARSE_BINARY = parser(
            "binary",
            Carrier.BINARY,
            (text, format, _) -> Value.Binary.of(BinaryFormat.named(format).parse(text)));

    private static final JavaFunction PARSE_DATE = parser(
            "date",
            Carrier.DATE,
            (text, format, rest) -> new DateTimeParser(ZoneOffset.UTC, intAt(rest, 0)).date(text, format),
            Carrier.INTEGER);

    private static final JavaFunction PARSE_TIME = parser(
            "time",
            Carrier.TIME,
            (text, format, rest) -> new DateTimeParser(ZoneOffset.UTC, intAt(rest, 0))
                    .time(text, format)
                    .truncated(intAt(rest, 1)),
            Carrier.INTEGER,
            Carrier.INTEGER);

    private static final JavaFunction PARSE_TIMESTAMP = parser(
            "timestamp",
            Carrier.TIMESTAMP,
            (text, format, rest) -> new DateTimeParser(TimeZones.named(textAt(rest, 3)), intAt(rest, 0))
                    .timestamp(text, format, KINDS.get(intAt(rest, 2)))
                    .truncated(intAt(rest, 1)),
            Carrier.INTEGER,
            Carrier.INTEGER,
            Carrier.INTEGER,
            Carrier.TEXT);

    private interface Parser {
        Value parse(String text, String format, List<Value> rest);
    }

    private CastsFromText() {}

    /// In the session's input format. A BINARY's length is not checked.
    static Expression parse(Expression text, DataType type, boolean lenient, Settings settings) {
        String format = switch (type.kind()) {
            case BINARY -> settings.text(SessionParameter.BINARY_INPUT_FORMAT);
            case DATE -> settings.text(SessionParameter.DATE_INPUT_FORMAT);
            case TIME -> settings.text(SessionParameter.TIME_INPUT_FORMAT);
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> settings.text(SessionParameter.TIMESTAMP_INPUT_FORMAT);
            case NULL, BOOLEAN, NUMBER, FLOAT, TEXT, VARIANT, OBJECT, ARRAY -> AUTO;
        };
        return parse(text, Terms.text(format), type, lenient, settings);
    }

    /// The text must be a literal, column or variable.
    static Expression parse(Expression text, Expression format, DataType type, boolean lenient, Settings settings) {
        Expression inJava = inJava(text, format, type, lenient ? Terms.TRUE : Terms.FALSE, settings);
        if (text instanceof Literal || !(format instanceof Literal(DataType _, Value.Text(String model)))) {
            return inJava;
        }
        if (type.is(TypeKind.NUMBER) && isAuto(model) && type.scale() < NATIVE_DIGITS && type.leadingDigits() > 0) {
            int leading = Math.min(type.leadingDigits(), NATIVE_DIGITS - type.scale());
            String shape = "-?\\d{1," + leading + "}" + (type.scale() == 0 ? "" : "(\\.\\d{1," + type.scale() + "})?");
            Expression plain =
                    operation(Primitive.PLAIN_TEXT_TO_NUMBER, NumericRules.number(leading, type.scale()), text);
            return choose(matches(text, shape), plain, inJava);
        }
        if (type.is(TypeKind.FLOAT) && isAuto(model)) {
            return choose(matches(text, FLOAT_SHAPE), operation(Primitive.PLAIN_TEXT_TO_NUMBER, type, text), inJava);
        }
        if (type.is(TypeKind.BOOLEAN)) {
            return choose(
                    equal(text, Terms.text("true")),
                    Terms.TRUE,
                    choose(equal(text, Terms.text("false")), Terms.FALSE, inJava));
        }
        return TemporalSpellings.read(text, isAuto(model) ? "" : model, type)
                .map(plain -> Terms.coalesce(List.of(plain, inJava), Origin.UNKNOWN))
                .orElse(inJava);
    }

    private static Expression inJava(
            Expression text, Expression format, DataType type, Expression lenient, Settings settings) {
        Expression century = number(settings.number(SessionParameter.TWO_DIGIT_CENTURY_START));
        Expression scale = number(type.scale());
        return switch (type.kind()) {
            case BOOLEAN -> Terms.java(PARSE_BOOLEAN, type, text, format, lenient);
            case NUMBER -> Terms.java(PARSE_NUMBER, type, text, format, lenient, number(type.precision()), scale);
            case FLOAT -> Terms.java(PARSE_FLOAT, type, text, format, lenient);
            case BINARY -> Terms.java(PARSE_BINARY, DataType.LONGEST_BINARY, text, format, lenient);
            case DATE -> Terms.java(PARSE_DATE, type, text, format, lenient, century);
            case TIME -> Terms.java(PARSE_TIME, type, text, format, lenient, century, scale);
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                Terms.java(
                        PARSE_TIMESTAMP,
                        type,
                        text,
                        format,
                        lenient,
                        century,
                        scale,
                        number(KINDS.indexOf(type.kind())),
                        Zone.of(settings).name());
            case NULL, TEXT, VARIANT, OBJECT, ARRAY ->
                throw new IllegalArgumentException("text is not parsed as " + type);
        };
    }

    static Expression matches(Expression text, String shape) {
        return operation(Primitive.MATCHES, DataType.BOOLEAN, text, Terms.text(shape));
    }

    private static boolean isAuto(String format) {
        return format.equalsIgnoreCase(AUTO);
    }

    /// A body that takes a text, a format, whether it is lenient, and then the rest. Leniency excuses no bad format.
    private static JavaFunction parser(String target, Carrier result, Parser parser, Carrier... rest) {
        List<Carrier> parameters = new ArrayList<>(List.of(Carrier.TEXT, Carrier.TEXT, Carrier.BOOLEAN));
        parameters.addAll(List.of(rest));
        return new JavaFunction("parse_" + target, List.copyOf(parameters), result, true, arguments -> {
            try {
                return parser.parse(textAt(arguments, 0), textAt(arguments, 1), arguments.subList(3, arguments.size()));
            } catch (SqlException e) {
                if (arguments.get(2).equals(Terms.TRUE.value()) && e.errorCode() != ErrorCode.INVALID_FORMAT_MODEL) {
                    return Value.NULL;
                }
                throw e;
            }
        });
    }
}
