package firn.planner.function;

import static firn.planner.function.JavaArguments.bytesAt;
import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.JavaArguments.truthAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.isNull;
import static firn.planner.function.Terms.isZero;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.literal;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.raise;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Wholes.clampedToInt;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.BinaryFormat;
import firn.sql.value.Value;
import firn.sql.value.ValueErrors;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/// Spells bytes in hexadecimal or Base64, and reads them back. A text stands for its UTF-8.
final class EncodingFunctions {
    /// The last two digits of Base64, and its padding.
    private static final String USUAL_ALPHABET = "+/=";

    private static final JavaFunction ENCODE_BASE64 = new JavaFunction(
            "encode_base64", List.of(Carrier.BINARY, Carrier.INTEGER, Carrier.TEXT), Carrier.TEXT, true, arguments -> {
                String digits = respell(
                        BinaryFormat.BASE64.format(bytesAt(arguments, 0)),
                        USUAL_ALPHABET,
                        alphabet(textAt(arguments, 2)));
                return Texts.checkedText(inLines(digits, intAt(arguments, 1)));
            });

    private static final JavaFunction DECODE_BINARY = decoder("decode_binary", Carrier.BINARY, Value.Binary::of);
    private static final JavaFunction DECODE_TEXT =
            decoder("decode_text", Carrier.TEXT, bytes -> Value.of(BinaryFormat.UTF8.format(bytes)));

    static final SqlFunction HEX_ENCODE = function("HEX_ENCODE")
            .describedAs("A text or binary in hexadecimal, in upper case unless the second argument is 0.")
            .signature(required("text", TEXT), optional("upper_case", INTEGER))
            .signature(required("binary", BINARY), optional("upper_case", INTEGER))
            .returns(call -> Texts.atMost(2 * mostBytes(call.type(0))))
            .lowering(EncodingFunctions::encodeHex);

    static final SqlFunction BASE64_ENCODE = function("BASE64_ENCODE")
            .describedAs("A text or binary in Base64. The alphabet replaces `+`, `/` and `=`.")
            .signature(required("text", TEXT), optional("line_length", INTEGER), optional("alphabet", TEXT))
            .signature(required("binary", BINARY), optional("line_length", INTEGER), optional("alphabet", TEXT))
            .returns(call -> Texts.atMost((mostBytes(call.type(0)) + 2) / 3 * (call.has(1) ? 8 : 4)))
            .lowering(call -> call.has(1)
                    ? java(
                            ENCODE_BASE64,
                            call.returnType(),
                            bytesOf(call.argument(0)),
                            clampedToInt(call.argument(1)),
                            call.argumentOr(2, text("")))
                    : Texts.limited(operation(Primitive.BASE64, call.returnType(), bytesOf(call.argument(0)))));

    static final SqlFunction HEX_DECODE_BINARY = decoding("HEX_DECODE_BINARY");
    static final SqlFunction HEX_DECODE_STRING = decoding("HEX_DECODE_STRING");
    static final SqlFunction TRY_HEX_DECODE_BINARY = decoding("TRY_HEX_DECODE_BINARY");
    static final SqlFunction TRY_HEX_DECODE_STRING = decoding("TRY_HEX_DECODE_STRING");
    static final SqlFunction BASE64_DECODE_BINARY = decoding("BASE64_DECODE_BINARY");
    static final SqlFunction BASE64_DECODE_STRING = decoding("BASE64_DECODE_STRING");
    static final SqlFunction TRY_BASE64_DECODE_BINARY = decoding("TRY_BASE64_DECODE_BINARY");
    static final SqlFunction TRY_BASE64_DECODE_STRING = decoding("TRY_BASE64_DECODE_STRING");

    private EncodingFunctions() {}

    static Expression bytesOf(Expression value) {
        return value.type().is(TypeKind.BINARY)
                ? value
                : operation(Primitive.TEXT_TO_UTF8, DataType.LONGEST_BINARY, value);
    }

    static Expression hex(Expression binary) {
        return operation(Primitive.HEX, DataType.LONGEST_TEXT, binary);
    }

    private static long mostBytes(DataType type) {
        return (type.is(TypeKind.TEXT) ? 4L : 1L) * type.length();
    }

    private static Expression encodeHex(Invocation call) {
        DataType type = call.returnType();
        Expression upper = Texts.limited(operation(Primitive.HEX, type, bytesOf(call.argument(0))));
        if (!call.has(1)) {
            return upper;
        }
        Expression letterCase = call.argument(1);
        Expression invalid = raise(
                ErrorCode.INVALID_ARGUMENT_VALUE,
                type,
                text("HEX_ENCODE takes 0 or 1 for the case, not "),
                call.cast(letterCase, DataType.TEXT));
        return let(
                upper,
                digits -> choose(
                        List.of(
                                new Expression.When(equal(letterCase, number(1)), digits),
                                new Expression.When(isZero(letterCase), operation(Primitive.LOWER, type, digits)),
                                new Expression.When(isNull(letterCase), nullOf(type))),
                        invalid,
                        call.origin()));
    }

    private static SqlFunction decoding(String name) {
        boolean lenient = name.startsWith("TRY_");
        boolean toText = name.endsWith("STRING");
        BinaryFormat format = name.contains("HEX") ? BinaryFormat.HEX : BinaryFormat.BASE64;
        Parameter encoded = required("encoded", TEXT);
        SqlFunction.Builder declared =
                lenient ? function(name).with(SqlFunction.Trait.TAKES_ANY_SUBJECT) : function(name);
        return declared.describedAs("Reads %s as a %s%s."
                        .formatted(
                                format == BinaryFormat.HEX ? "hexadecimal" : "Base64",
                                toText ? "text" : "binary",
                                lenient ? "; NULL if it is not valid" : ""))
                .signature(
                        format == BinaryFormat.HEX
                                ? new Parameter[] {encoded}
                                : new Parameter[] {encoded, optional("alphabet", TEXT)})
                .returns(call -> {
                    long digits = call.type(0).length();
                    int bytes = Math.max(1, (int) (format == BinaryFormat.HEX ? digits / 2 : digits * 3 / 4));
                    return toText ? DataType.text(bytes) : DataType.binary(Math.min(bytes, DataType.MAX_BINARY_LENGTH));
                })
                .lowering(call -> java(
                        toText ? DECODE_TEXT : DECODE_BINARY,
                        call.returnType(),
                        call.argument(0),
                        text(format.name()),
                        call.argumentOr(1, text("")),
                        literal(Value.of(lenient))));
    }

    /// A body that takes a text, its format, an alphabet, and whether it is lenient.
    private static JavaFunction decoder(String name, Carrier result, Function<byte[], Value> finish) {
        return new JavaFunction(
                name, List.of(Carrier.TEXT, Carrier.TEXT, Carrier.TEXT, Carrier.BOOLEAN), result, true, arguments -> {
                    String digits = respell(textAt(arguments, 0), alphabet(textAt(arguments, 2)), USUAL_ALPHABET);
                    try {
                        return finish.apply(
                                BinaryFormat.valueOf(textAt(arguments, 1)).parse(digits));
                    } catch (SqlException e) {
                        if (truthAt(arguments, 3)) {
                            return Value.NULL;
                        }
                        throw e;
                    }
                });
    }

    private static String alphabet(String given) {
        String alphabet = given + USUAL_ALPHABET.substring(Math.min(given.length(), USUAL_ALPHABET.length()));
        long usable = alphabet.chars()
                .filter(c -> c >= ' ' && c <= '~' && !Character.isLetterOrDigit(c))
                .distinct()
                .count();
        if (alphabet.length() != USUAL_ALPHABET.length() || usable != alphabet.length()) {
            throw ValueErrors.of(
                    ErrorCode.INVALID_ARGUMENT_VALUE,
                    "Invalid Base64 alphabet '%s': it takes up to three distinct ASCII symbols",
                    given);
        }
        return alphabet;
    }

    /// Swaps one alphabet for another. A symbol that only the new one has becomes one that neither has.
    private static String respell(String digits, String from, String to) {
        if (from.equals(to)) {
            return digits;
        }
        char[] symbols = digits.toCharArray();
        for (int i = 0; i < symbols.length; i++) {
            int index = from.indexOf(symbols[i]);
            symbols[i] = index >= 0 ? to.charAt(index) : to.indexOf(symbols[i]) >= 0 ? '?' : symbols[i];
        }
        return new String(symbols);
    }

    private static String inLines(String digits, int lineLength) {
        if (lineLength < 0) {
            throw new SqlException(ErrorCode.INVALID_ARGUMENT_VALUE, "Invalid line length " + lineLength);
        }
        if (lineLength == 0 || lineLength >= digits.length()) {
            return digits;
        }
        StringJoiner lines = new StringJoiner("\n");
        for (int start = 0; start < digits.length(); start += lineLength) {
            lines.add(digits.substring(start, Math.min(start + lineLength, digits.length())));
        }
        return lines.toString();
    }
}
