package firn.planner.function;

import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.KEEPS_COLLATION;
import static firn.planner.function.SqlFunction.Trait.MULTIPLIES_TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.and;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.raise;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Texts.atMost;
import static firn.planner.function.Texts.length;
import static firn.planner.function.Texts.slice;
import static firn.planner.function.Wholes.atLeast;
import static firn.planner.function.Wholes.clampedToInt;
import static firn.planner.function.Wholes.times;
import static firn.sql.type.DataType.LONGEST_TEXT;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;

/// Lengthens texts and binaries.
final class PaddingFunctions {
    /// In characters, or in the hexadecimal digits of a binary.
    private static final int MAX_LENGTH = DataType.DEFAULT_TEXT_LENGTH;

    static final SqlFunction LPAD = pad("LPAD", "start", Primitive.PAD_START);
    static final SqlFunction RPAD = pad("RPAD", "end", Primitive.PAD_END);

    static final SqlFunction REPEAT = function("REPEAT")
            .describedAs("A text so many times.")
            .signature(required("text", TEXT), required("times", INTEGER))
            .with(MULTIPLIES_TEXT, KEEPS_COLLATION)
            .returns(call -> atMost(
                    (long) call.type(0).length() * call.constantInteger(1).orElse(Integer.MAX_VALUE)))
            .lowering(call -> repeat(call.argument(0), call.argument(1), call.returnType()));

    static final SqlFunction SPACE = function("SPACE")
            .describedAs("So many blanks.")
            .signature(required("length", INTEGER))
            .with(MULTIPLIES_TEXT)
            .returns(call -> atMost(call.constantInteger(0).orElse(MAX_LENGTH)))
            .lowering(call -> repeat(text(" "), call.argument(0), call.returnType()));

    private PaddingFunctions() {}

    private static Expression repeat(Expression unit, Expression times, DataType type) {
        return let(atLeast(0, clampedToInt(times)), count -> {
            // The kernel would count through the copies of an empty text.
            Expression copies = choose(and(equal(unit, text("")), greater(count, number(0))), number(0), count);
            Expression repeated = operation(Primitive.REPEAT, type, unit, copies);
            return type.length() < MAX_LENGTH
                    ? repeated
                    : unlessTooLong(integer(Primitive.MULTIPLY, length(unit), count), repeated);
        });
    }

    static Expression unlessTooLong(Expression length, Expression made) {
        if (length instanceof Literal(DataType _, Value.Decimal(BigDecimal known))
                && known.doubleValue() <= MAX_LENGTH) {
            return made;
        }
        return choose(
                greater(length, number(MAX_LENGTH)),
                raise(
                        ErrorCode.STRING_TOO_LONG,
                        made.type(),
                        text("String would be longer than %d characters".formatted(MAX_LENGTH))),
                made);
    }

    private static SqlFunction pad(String name, String side, Primitive primitive) {
        return function(name)
                .describedAs("Pads a text or binary at its " + side + " to a length, or cuts it to that length.")
                .signature(required("text", TEXT), required("length", INTEGER), optional("padding", TEXT))
                .signature(required("binary", BINARY), required("length", INTEGER), required("padding", BINARY))
                .with(MULTIPLIES_TEXT)
                .returns(call -> {
                    int length = call.constantInteger(1).orElse(Integer.MAX_VALUE);
                    return call.kind(0) == TypeKind.TEXT
                            ? atMost(length).collated(call.type(0).collation())
                            : DataType.binary(Math.clamp(length, 1, DataType.MAX_BINARY_LENGTH));
                })
                .lowering(call -> {
                    Expression length = atLeast(0, clampedToInt(call.argument(1)));
                    if (call.kind(0) == TypeKind.TEXT) {
                        return let(
                                length,
                                characters ->
                                        padded(primitive, call.argument(0), characters, call.argumentOr(2, text(" "))));
                    }
                    return let(
                            times(length, 2),
                            digits -> operation(
                                    Primitive.HEX_TO_BINARY,
                                    call.returnType(),
                                    padded(
                                            primitive,
                                            EncodingFunctions.hex(call.argument(0)),
                                            digits,
                                            EncodingFunctions.hex(call.argument(2)))));
                });
    }

    private static Expression padded(Primitive primitive, Expression text, Expression length, Expression padding) {
        Expression padded = unlessTooLong(length, operation(primitive, LONGEST_TEXT, text, length, padding));
        return padding instanceof Literal(DataType _, Value.Text(String known)) && !known.isEmpty()
                ? padded
                : choose(equal(padding, text("")), slice(text, number(1), length), padded);
    }
}
