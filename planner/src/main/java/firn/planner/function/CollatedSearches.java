package firn.planner.function;

import static firn.planner.function.JavaArguments.intAt;
import static firn.planner.function.JavaArguments.textAt;
import static firn.planner.function.Terms.java;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/// The Java bodies of the functions that look for one text in another under a collation. Each takes the text, what is
/// sought, and the collation's specification.
final class CollatedSearches {
    static final JavaFunction STARTS_WITH = body(
            "starts_with",
            Carrier.BOOLEAN,
            false,
            (comparer, arguments) ->
                    Value.of(new CollatedMatch(comparer, textAt(arguments, 0)).startsWith(textAt(arguments, 1))));

    static final JavaFunction ENDS_WITH = body(
            "ends_with",
            Carrier.BOOLEAN,
            false,
            (comparer, arguments) ->
                    Value.of(new CollatedMatch(comparer, textAt(arguments, 0)).endsWith(textAt(arguments, 1))));

    /// Then an escape character, or an empty text.
    static final JavaFunction LIKE = body(
            "like",
            Carrier.BOOLEAN,
            true,
            (comparer, arguments) -> Value.of(new CollatedMatch(comparer, textAt(arguments, 0))
                    .isLike(textAt(arguments, 1), textAt(arguments, 3))),
            Carrier.TEXT);

    static final JavaFunction FIND = body("find", Carrier.INTEGER, false, (comparer, arguments) -> {
        String text = textAt(arguments, 0);
        return Value.of(comparer.occurrences(text, textAt(arguments, 1))
                .findFirst()
                .map(first -> text.codePointCount(0, first.start()) + 1L)
                .orElseGet(() -> comparer.isIgnorable(textAt(arguments, 1)) ? 1L : 0L));
    });

    /// Then the replacement.
    static final JavaFunction REPLACE = body(
            "replace",
            Carrier.TEXT,
            true,
            (comparer, arguments) -> {
                List<String> parts = parts(comparer, arguments).toList();
                String replacement = textAt(arguments, 3);
                if ((parts.size() - 1L) * replacement.length() > DataType.MAX_TEXT_LENGTH) {
                    throw Texts.tooLong(DataType.MAX_TEXT_LENGTH);
                }
                return Texts.checkedText(String.join(replacement, parts));
            },
            Carrier.TEXT);

    /// Then the part's number.
    static final JavaFunction SPLIT_PART = body(
            "split_part",
            Carrier.TEXT,
            false,
            (comparer, arguments) -> {
                List<String> parts = parts(comparer, arguments).toList();
                int part = intAt(arguments, 3);
                int index = part < 0 ? parts.size() + part : Math.max(0, part - 1);
                return Value.of(index >= 0 && index < parts.size() ? parts.get(index) : "");
            },
            Carrier.INTEGER);

    static final JavaFunction SPLIT = body(
            "split",
            Carrier.TEXT,
            false,
            (comparer, arguments) ->
                    Variant.array(parts(comparer, arguments).map(Variant::of)).toValue());

    private CollatedSearches() {}

    /// A body on the call's first two arguments.
    static Expression apply(JavaFunction body, Invocation call, Expression... rest) {
        return apply(body, call.returnType(), call, call.argument(0), call.argument(1), rest);
    }

    static Expression apply(
            JavaFunction body, DataType type, Invocation call, Expression text, Expression sought, Expression... rest) {
        return java(
                body,
                type,
                Stream.concat(Stream.of(text, sought, Collations.specification(call)), Stream.of(rest))
                        .toArray(Expression[]::new));
    }

    private static Stream<String> parts(TextComparer comparer, List<Value> arguments) {
        return comparer.split(textAt(arguments, 0), textAt(arguments, 1));
    }

    private static JavaFunction body(
            String name,
            Carrier result,
            boolean canFail,
            BiFunction<TextComparer, List<Value>, Value> work,
            Carrier... rest) {
        List<Carrier> parameters = Stream.concat(Stream.of(Carrier.TEXT, Carrier.TEXT, Carrier.TEXT), Stream.of(rest))
                .toList();
        return new JavaFunction(
                "collated_" + name,
                parameters,
                result,
                canFail,
                arguments -> work.apply(TextComparer.of(textAt(arguments, 2)), arguments));
    }
}
