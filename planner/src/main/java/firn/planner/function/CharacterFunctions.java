package firn.planner.function;

import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.KEEPS_COLLATION;
import static firn.planner.function.SqlFunction.Trait.REFUSES_COLLATION;
import static firn.planner.function.SqlFunction.Trait.SEES_COLLATION;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.and;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.less;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.or;
import static firn.planner.function.Terms.raise;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Texts.atMost;
import static firn.planner.function.Texts.byteLength;
import static firn.planner.function.Texts.length;
import static firn.planner.function.Wholes.floorDivide;
import static firn.planner.function.Wholes.plus;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;

/// Functions of a text's single characters: their case and their codes.
final class CharacterFunctions {
    /// One character can become three when its case changes.
    private static final int CASE_GROWTH = 3;

    private static final Set<String> DOTLESS_I_LANGUAGES = Set.of("tr", "az");
    private static final String WORD_SEPARATORS = " \t\n\r\f\u000B!?@\"^#$&~_,.:;+-*%/|\\[](){}<>";

    private static final JavaFunction JAVA_UPPER = mapping("upper", String::toUpperCase);
    private static final JavaFunction JAVA_LOWER = mapping("lower", String::toLowerCase);
    private static final JavaFunction JAVA_INITCAP = new JavaFunction(
            "initcap",
            List.of(Carrier.TEXT, Carrier.TEXT),
            Carrier.TEXT,
            false,
            arguments -> Value.of(capitalize(textAt(arguments, 0), textAt(arguments, 1))));

    static final SqlFunction UPPER = changeCase(Primitive.UPPER, JAVA_UPPER);
    static final SqlFunction LOWER = changeCase(Primitive.LOWER, JAVA_LOWER);

    static final SqlFunction INITCAP = function("INITCAP")
            .describedAs("A text with each word's first letter in upper case, and the others in lower case.")
            .with(REFUSES_COLLATION)
            .signature(required("text", TEXT), optional("separators", TEXT))
            .lowering(call ->
                    java(JAVA_INITCAP, call.returnType(), call.argument(0), call.argumentOr(1, text(WORD_SEPARATORS))));

    static final SqlFunction UNICODE = function("UNICODE")
            .describedAs("The code point of a text's first character; 0 for an empty text.")
            .signature(required("text", TEXT))
            .returns(Texts.POSITION_TYPE)
            .lowering(call -> integer(Primitive.CODE_POINT, call.argument(0)));

    static final SqlFunction ASCII = function("ASCII")
            .describedAs("The first byte of a text's UTF-8; 0 for an empty text.")
            .signature(required("text", TEXT))
            .returns(DataType.number(4, 0))
            .lowering(call -> let(
                    integer(Primitive.CODE_POINT, call.argument(0)),
                    code -> choose(
                            List.of(
                                    new Expression.When(less(code, number(0x80)), code),
                                    new Expression.When(
                                            less(code, number(0x800)), plus(floorDivide(code, 1 << 6), 0xC0)),
                                    new Expression.When(
                                            less(code, number(0x10000)), plus(floorDivide(code, 1 << 12), 0xE0))),
                            plus(floorDivide(code, 1 << 18), 0xF0),
                            call.origin())));

    static final SqlFunction CHR = function("CHR", "CHAR")
            .describedAs("The character with a code point.")
            .signature(required("code_point", INTEGER))
            .returns(DataType.text(1))
            .lowering(CharacterFunctions::character);

    static final SqlFunction TRANSLATE = function("TRANSLATE")
            .describedAs("Replaces each of some characters with the one at its place among others, or with nothing.")
            .signature(required("text", TEXT), required("characters", TEXT), required("replacements", TEXT))
            .lowering(call -> choose(
                    greater(length(call.argument(2)), length(call.argument(1))),
                    Casts.tooLong(call.argument(2)),
                    operation(
                            Primitive.TRANSLATE,
                            call.returnType(),
                            call.argument(0),
                            call.argument(1),
                            call.argument(2))));

    private CharacterFunctions() {}

    /// A body that takes a text and a language.
    private static JavaFunction mapping(String name, BiFunction<String, Locale, String> change) {
        return new JavaFunction(
                name,
                List.of(Carrier.TEXT, Carrier.TEXT),
                Carrier.TEXT,
                false,
                arguments -> Value.of(change.apply(textAt(arguments, 0), Locale.of(textAt(arguments, 1)))));
    }

    /// The kernel changes case one character to one, which is right only for ASCII, and not in every language.
    private static SqlFunction changeCase(Primitive primitive, JavaFunction general) {
        return function(primitive.name())
                .describedAs("A text in " + primitive.name().toLowerCase(Locale.ROOT) + " case.")
                .with(SEES_COLLATION, KEEPS_COLLATION)
                .signature(required("text", TEXT))
                .returns(call -> atMost((long) call.type(0).length() * CASE_GROWTH))
                .lowering(call -> {
                    Expression text = call.argument(0);
                    String language = Collations.rules(text.type()).locale().split("_", 2)[0];
                    Expression inJava = java(general, call.returnType(), text, text(language));
                    return DOTLESS_I_LANGUAGES.contains(language)
                            ? inJava
                            : choose(
                                    greater(byteLength(text), length(text)),
                                    inJava,
                                    operation(primitive, call.returnType(), text));
                });
    }

    private static String capitalize(String text, String separators) {
        StringBuilder result = new StringBuilder(text.length());
        boolean startsWord = true;
        for (int character : text.codePoints().toArray()) {
            boolean separates = separators.indexOf(character) >= 0;
            result.appendCodePoint(
                    separates
                            ? character
                            : startsWord ? Character.toUpperCase(character) : Character.toLowerCase(character));
            startsWord = separates;
        }
        return result.toString();
    }

    private static Expression character(Invocation call) {
        Expression code = call.argument(0);
        Expression isSurrogate = and(
                greater(code, number(Character.MIN_SURROGATE - 1)), less(code, number(Character.MAX_SURROGATE + 1)));
        return choose(
                or(less(code, number(0)), greater(code, number(Character.MAX_CODE_POINT)), isSurrogate),
                raise(
                        ErrorCode.INVALID_CHARACTER_CODE,
                        call.returnType(),
                        text("Invalid character code "),
                        call.cast(code, DataType.TEXT),
                        text(" in the CHR input")),
                operation(Primitive.FROM_CODE_POINT, call.returnType(), code));
    }
}
