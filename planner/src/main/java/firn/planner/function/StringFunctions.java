package firn.planner.function;

import static firn.planner.function.JavaArguments.bytesAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.repeated;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.KEEPS_COLLATION;
import static firn.planner.function.SqlFunction.Trait.MULTIPLIES_TEXT;
import static firn.planner.function.SqlFunction.Trait.SEARCHES_COLLATED;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.less;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Texts.POSITION_TYPE;
import static firn.planner.function.Texts.atMost;
import static firn.planner.function.Texts.byteLength;
import static firn.planner.function.Texts.length;
import static firn.planner.function.Texts.limited;
import static firn.planner.function.Texts.slice;
import static firn.planner.function.Texts.tooLong;
import static firn.planner.function.Wholes.atLeast;
import static firn.planner.function.Wholes.clampedToInt;
import static firn.planner.function.Wholes.plus;
import static firn.planner.function.Wholes.times;
import static firn.sql.type.DataType.LONGEST_TEXT;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/// Functions that build and cut text.
final class StringFunctions {

    private static final JavaFunction REVERSE_TEXT = new JavaFunction(
            "reverse_text",
            List.of(Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments ->
                    Value.of(new StringBuilder(textAt(arguments, 0)).reverse().toString()));

    private static final JavaFunction REVERSE_BYTES = new JavaFunction(
            "reverse_bytes",
            List.of(Carrier.BINARY),
            Carrier.BINARY,
            false,
            arguments ->
                    Value.Binary.of(new StringBuilder(new String(bytesAt(arguments, 0), StandardCharsets.ISO_8859_1))
                            .reverse()
                            .toString()
                            .getBytes(StandardCharsets.ISO_8859_1)));

    static final SqlFunction CONCAT = function("CONCAT")
            .describedAs("Joins texts, or binaries; NULL if any is.")
            .with(KEEPS_COLLATION)
            .signature(required("text", TEXT), repeated("more", TEXT))
            .signature(required("binary", BINARY), repeated("more", BINARY))
            .returns(call -> joinedType(call.arguments()))
            .lowering(call -> join(call.arguments(), call.returnType()));

    static final SqlFunction CONCAT_WS = function("CONCAT_WS")
            .describedAs("Joins texts, or binaries, with a separator; NULL if any is.")
            .with(KEEPS_COLLATION)
            .signature(required("separator", TEXT), required("text", TEXT), repeated("more", TEXT))
            .signature(required("separator", BINARY), required("binary", BINARY), repeated("more", BINARY))
            .returns(call -> joinedType(separated(call)))
            .lowering(call -> join(separated(call), call.returnType()));

    static final SqlFunction LENGTH = function("LENGTH", "LEN")
            .describedAs("The characters in a text, or the bytes in a binary.")
            .signature(required("text", TEXT))
            .signature(required("binary", BINARY))
            .returns(POSITION_TYPE)
            .lowering(call -> length(call.argument(0)));

    static final SqlFunction OCTET_LENGTH = function("OCTET_LENGTH")
            .describedAs("The bytes in a text's UTF-8, or in a binary.")
            .signature(required("text", TEXT))
            .signature(required("binary", BINARY))
            .returns(POSITION_TYPE)
            .lowering(call -> byteLength(call.argument(0)));

    static final SqlFunction BIT_LENGTH = function("BIT_LENGTH")
            .describedAs("The bits in a text's UTF-8, or in a binary.")
            .signature(required("text", TEXT))
            .signature(required("binary", BINARY))
            .returns(DataType.number(19, 0))
            .lowering(call -> times(byteLength(call.argument(0)), Byte.SIZE));

    static final SqlFunction RTRIMMED_LENGTH = function("RTRIMMED_LENGTH")
            .describedAs("The characters in a text, without the blanks that end it.")
            .signature(required("text", TEXT))
            .returns(POSITION_TYPE)
            .lowering(call -> length(operation(Primitive.TRIM_END, call.type(0), call.argument(0), text(" "))));

    static final SqlFunction SUBSTR = function("SUBSTR", "SUBSTRING")
            .describedAs("A part of a text or binary, from a position that counts from 1, or back from -1.")
            .signature(required("text", TEXT), required("start", INTEGER), optional("length", INTEGER))
            .signature(required("binary", BINARY), required("start", INTEGER), optional("length", INTEGER))
            .lowering(call -> slice(call.argument(0), start(call), call.argumentOr(2, number(Integer.MAX_VALUE))));

    static final SqlFunction LEFT = function("LEFT")
            .describedAs("The start of a text or binary.")
            .signature(required("text", TEXT), required("length", INTEGER))
            .signature(required("binary", BINARY), required("length", INTEGER))
            .lowering(call -> slice(call.argument(0), number(1), call.argument(1)));

    static final SqlFunction RIGHT = function("RIGHT")
            .describedAs("The end of a text or binary.")
            .signature(required("text", TEXT), required("length", INTEGER))
            .signature(required("binary", BINARY), required("length", INTEGER))
            .lowering(call -> {
                Expression skipped =
                        atLeast(0, integer(Primitive.SUBTRACT, length(call.argument(0)), atLeast(0, call.argument(1))));
                return slice(call.argument(0), integer(Primitive.ADD, skipped, number(1)), call.argument(1));
            });

    static final SqlFunction TRIM = trim("TRIM", "both ends", Primitive.TRIM_START, Primitive.TRIM_END);
    static final SqlFunction LTRIM = trim("LTRIM", "the start", Primitive.TRIM_START);
    static final SqlFunction RTRIM = trim("RTRIM", "the end", Primitive.TRIM_END);

    static final SqlFunction INSERT = function("INSERT")
            .describedAs("Replaces a part of a text or binary, from a position that counts from 1.")
            .with(KEEPS_COLLATION)
            .signature(
                    required("text", TEXT),
                    required("start", INTEGER),
                    required("length", INTEGER),
                    required("replacement", TEXT))
            .signature(
                    required("binary", BINARY),
                    required("start", INTEGER),
                    required("length", INTEGER),
                    required("replacement", BINARY))
            .returns(call -> joinedType(List.of(call.argument(0), call.argument(3))))
            .lowering(call -> let(
                    atLeast(1, clampedToInt(call.argument(1))),
                    start -> join(
                            List.of(
                                    slice(call.argument(0), number(1), plus(start, -1)),
                                    call.argument(3),
                                    slice(
                                            call.argument(0),
                                            plus(start, atLeast(0, clampedToInt(call.argument(2)))),
                                            number(Integer.MAX_VALUE))),
                            call.returnType())));

    static final SqlFunction REPLACE = function("REPLACE")
            .describedAs("Replaces every occurrence of a text, by default with nothing.")
            .signature(required("text", TEXT), required("pattern", TEXT), optional("replacement", TEXT))
            .with(MULTIPLIES_TEXT, SEARCHES_COLLATED, KEEPS_COLLATION)
            .returns(call -> atMost((long) call.type(0).length()
                    * Math.max(1, call.has(2) ? call.type(2).length() : 1)))
            .lowering(StringFunctions::replace);

    static final SqlFunction REVERSE = function("REVERSE")
            .describedAs("A text's characters, or a binary's bytes, in reverse order.")
            .signature(required("text", TEXT))
            .signature(required("binary", BINARY))
            .lowering(call -> java(
                    call.kind(0) == TypeKind.TEXT ? REVERSE_TEXT : REVERSE_BYTES, call.returnType(), call.argument(0)));

    private StringFunctions() {}

    private static Expression join(List<Expression> parts, DataType type) {
        return limited(new Expression.Operation(Primitive.CONCATENATE, parts, type));
    }

    /// The length is checked before the text is made, since the kernel would try to make one of any size.
    private static Expression replace(Invocation call) {
        Expression text = call.argument(0);
        Expression replacement = call.argumentOr(2, text(""));
        if (Collations.matters(call)) {
            return CollatedSearches.apply(CollatedSearches.REPLACE, call, replacement);
        }
        if (call.returnType().length() < DataType.MAX_TEXT_LENGTH) {
            return operation(Primitive.REPLACE, call.returnType(), text, call.argument(1), replacement);
        }
        Expression limit = number(DataType.MAX_TEXT_LENGTH);
        Expression marked = operation(Primitive.REPLACE, LONGEST_TEXT, text, call.argument(1), text("x"));
        Expression removed = operation(Primitive.REPLACE, LONGEST_TEXT, text, call.argument(1), text(""));
        Expression occurrences = integer(Primitive.SUBTRACT, byteLength(marked), byteLength(removed));
        Expression length = integer(
                Primitive.ADD, byteLength(removed), integer(Primitive.MULTIPLY, occurrences, byteLength(replacement)));
        Expression mayOverflow = greater(integer(Primitive.MULTIPLY, byteLength(text), byteLength(replacement)), limit);
        // A guard around the call would not keep the kernel from folding one on constants.
        Expression checked = choose(
                choose(mayOverflow, greater(length, limit), Terms.FALSE), tooLong(call.returnType()), replacement);
        return operation(Primitive.REPLACE, call.returnType(), text, call.argument(1), checked);
    }

    private static DataType joinedType(List<Expression> parts) {
        long length = parts.stream().mapToLong(part -> part.type().length()).sum();
        return parts.getFirst().type().is(TypeKind.TEXT)
                ? DataType.text((int) Math.min(length, DataType.MAX_TEXT_LENGTH))
                : DataType.binary((int) Math.min(length, DataType.MAX_BINARY_LENGTH));
    }

    /// With one text the separator shows nowhere, but still makes the result NULL if it is.
    private static List<Expression> separated(Invocation call) {
        List<Expression> parts = new ArrayList<>(List.of(call.argument(1)));
        for (int i = 2; i < call.count(); i++) {
            parts.add(call.argument(0));
            parts.add(call.argument(i));
        }
        if (parts.size() == 1) {
            parts.add(operation(
                    Primitive.SUBSTRING, new DataType(call.kind(0), 0, 0, 0), call.argument(0), number(1), number(0)));
        }
        return parts;
    }

    /// The position from 1 that SUBSTR's start stands for; past the end if it lies before the beginning.
    private static Expression start(Invocation call) {
        Expression start = call.argument(1);
        if (call.constantInteger(1).orElse(-1) >= 0) {
            return atLeast(1, start);
        }
        Expression beyondEnd = integer(Primitive.ADD, length(call.argument(0)), number(1));
        Expression fromEnd = let(
                integer(Primitive.ADD, beyondEnd, start),
                position -> choose(less(position, number(1)), number(Integer.MAX_VALUE), position));
        return choose(less(start, number(0)), fromEnd, atLeast(1, start));
    }

    private static SqlFunction trim(String name, String where, Primitive... ends) {
        return function(name)
                .describedAs("Removes characters, by default blanks, from " + where + " of a text.")
                .signature(required("text", TEXT), optional("characters", TEXT))
                .returns(call -> {
                    if (call.has(1)
                            && call.constantText(1).filter(String::isBlank).isEmpty()) {
                        Collations.refuse(call, name + " of characters other than blanks");
                    }
                    return call.type(0);
                })
                .lowering(call -> {
                    Expression trimmed = call.argument(0);
                    for (Primitive end : ends) {
                        trimmed = operation(end, call.returnType(), trimmed, call.argumentOr(1, text(" ")));
                    }
                    return trimmed;
                });
    }
}
