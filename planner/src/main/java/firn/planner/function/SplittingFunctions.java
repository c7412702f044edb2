package firn.planner.function;

import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.REFUSES_COLLATION;
import static firn.planner.function.SqlFunction.Trait.SEARCHES_COLLATED;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.isZero;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Texts.slice;
import static firn.planner.function.Wholes.atLeast;
import static firn.planner.function.Wholes.clampedToInt;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.Stream;

/// Cuts texts at delimiters.
final class SplittingFunctions {
    static final SqlFunction SPLIT_PART = function("SPLIT_PART")
            .describedAs("One part of a text between delimiters, counted from 1, or back from -1.")
            .with(SEARCHES_COLLATED)
            .signature(required("text", TEXT), required("delimiter", TEXT), required("part", INTEGER))
            .lowering(call -> Collations.matters(call)
                    ? CollatedSearches.apply(CollatedSearches.SPLIT_PART, call, clampedToInt(call.argument(2)))
                    : let(
                            choose(isZero(call.argument(2)), number(1), call.argument(2)),
                            part -> choose(
                                    equal(call.argument(1), text("")),
                                    slice(
                                            call.argument(0),
                                            number(1),
                                            choose(
                                                    greater(integer(Primitive.ABS, part), number(1)),
                                                    number(0),
                                                    whole(part))),
                                    operation(
                                            Primitive.SPLIT_PART,
                                            call.returnType(),
                                            call.argument(0),
                                            call.argument(1),
                                            part))));

    private static final JavaFunction TOKEN = new JavaFunction(
            "token", List.of(Carrier.TEXT, Carrier.TEXT, Carrier.INTEGER), Carrier.TEXT, false, arguments -> {
                int place = intAt(arguments, 2);
                return place < 1
                        ? Value.NULL
                        : tokens(textAt(arguments, 0), textAt(arguments, 1))
                                .skip(place - 1L)
                                .findFirst()
                                .map(Value::of)
                                .orElse(Value.NULL);
            });

    static final SqlFunction STRTOK = function("STRTOK")
            .describedAs("One run of characters between any of some delimiters, by default blanks, counted from 1.")
            .with(REFUSES_COLLATION)
            .signature(required("text", TEXT), optional("delimiters", TEXT), optional("part", INTEGER))
            .lowering(call -> java(
                    TOKEN,
                    call.returnType(),
                    call.argument(0),
                    call.argumentOr(1, text(" ")),
                    clampedToInt(call.argumentOr(2, number(1)))));

    private static final JavaFunction TOKENS = VariantBodies.giving(
            "tokens",
            arguments -> Variant.array(
                    tokens(textAt(arguments, 0), textAt(arguments, 1)).map(Variant::of)),
            Carrier.TEXT,
            Carrier.TEXT);

    static final SqlFunction SPLIT = function("SPLIT")
            .describedAs("An array of a text's parts between separators.")
            .with(SEARCHES_COLLATED)
            .signature(required("text", TEXT), required("separator", TEXT))
            .returns(DataType.ARRAY)
            .lowering(call -> CollatedSearches.apply(CollatedSearches.SPLIT, call));

    static final SqlFunction STRTOK_TO_ARRAY = function("STRTOK_TO_ARRAY")
            .describedAs("An array of the runs of characters between any of some delimiters, by default blanks.")
            .with(REFUSES_COLLATION)
            .signature(required("text", TEXT), optional("delimiters", TEXT))
            .returns(DataType.ARRAY)
            .lowering(call -> java(TOKENS, DataType.ARRAY, call.argument(0), call.argumentOr(1, text(" "))));

    private SplittingFunctions() {}

    static Stream<String> tokens(String text, String delimiters) {
        var tokenizer = new StringTokenizer(text, delimiters);
        return Stream.generate(() -> tokenizer.hasMoreTokens() ? tokenizer.nextToken() : "")
                .takeWhile(token -> !token.isEmpty());
    }

    /// A length that takes a whole text, or NULL if the number is.
    private static Expression whole(Expression number) {
        return atLeast(Integer.MAX_VALUE, number);
    }
}
