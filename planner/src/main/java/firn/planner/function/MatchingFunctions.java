package firn.planner.function;

import static firn.planner.function.JavaArguments.bytesAt;
import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BINARY;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.SEARCHES_COLLATED;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.and;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.isZero;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.or;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Texts.slice;
import static firn.planner.function.Wholes.atLeast;
import static firn.planner.function.Wholes.clampedToInt;
import static firn.planner.function.Wholes.plus;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.UnaryOperator;

/// Functions that look for one text in another.
final class MatchingFunctions {
    static final SqlFunction LIKE = like("LIKE", "Whether a text matches a pattern with `%` and `_`.", text -> text);
    static final SqlFunction ILIKE =
            like("ILIKE", "LIKE, ignoring case.", text -> operation(Primitive.LOWER, text.type(), text));

    private static final JavaFunction FIND_BYTES = new JavaFunction(
            "find_bytes",
            List.of(Carrier.BINARY, Carrier.BINARY),
            Carrier.INTEGER,
            false,
            arguments -> Value.of(1L
                    + new String(bytesAt(arguments, 0), StandardCharsets.ISO_8859_1)
                            .indexOf(new String(bytesAt(arguments, 1), StandardCharsets.ISO_8859_1))));

    static final SqlFunction STARTSWITH = test("STARTSWITH", "starts with")
            .lowering(call -> atEnd(Primitive.STARTS_WITH, CollatedSearches.STARTS_WITH, call));
    static final SqlFunction ENDSWITH = test("ENDSWITH", "ends with")
            .lowering(call -> atEnd(Primitive.ENDS_WITH, CollatedSearches.ENDS_WITH, call));

    static final SqlFunction CONTAINS = test("CONTAINS", "contains")
            .lowering(call -> greater(find(call, call.argument(0), call.argument(1)), number(0)));

    static final SqlFunction POSITION = function("POSITION", "CHARINDEX")
            .describedAs("Where a text or binary first occurs in another, from 1; 0 if nowhere.")
            .with(SEARCHES_COLLATED)
            .signature(required("sought", TEXT), required("text", TEXT), optional("start", INTEGER))
            .signature(required("sought", BINARY), required("binary", BINARY), optional("start", INTEGER))
            .returns(DataType.number(9, 0))
            .lowering(call -> call.has(2)
                    ? let(
                            atLeast(1, clampedToInt(call.argument(2))),
                            start -> findFrom(call, start, call.argument(1), call.argument(0)))
                    : find(call, call.argument(1), call.argument(0)));

    private MatchingFunctions() {}

    private static Expression atEnd(Primitive end, JavaFunction collated, Invocation call) {
        if (Collations.matters(call)) {
            return CollatedSearches.apply(collated, call);
        }
        return new Expression.Operation(
                end,
                Lists.map(
                        call.arguments(),
                        value -> call.kind(0) == TypeKind.BINARY ? EncodingFunctions.hex(value) : value),
                DataType.BOOLEAN);
    }

    private static Expression find(Invocation call, Expression whole, Expression sought) {
        if (Collations.matters(call)) {
            return CollatedSearches.apply(CollatedSearches.FIND, Texts.POSITION_TYPE, call, whole, sought);
        }
        return whole.type().is(TypeKind.BINARY)
                ? java(FIND_BYTES, Texts.POSITION_TYPE, whole, sought)
                : integer(Primitive.FIND, whole, sought);
    }

    /// Not even an empty text is found beyond the end.
    private static Expression findFrom(Invocation call, Expression start, Expression whole, Expression sought) {
        return let(
                find(call, slice(whole, start, number(Integer.MAX_VALUE)), sought),
                found -> choose(
                        or(isZero(found), and(greater(found, number(0)), greater(start, plus(Texts.length(whole), 1)))),
                        number(0),
                        plus(found, plus(start, -1))));
    }

    private static SqlFunction.Builder test(String name, String relation) {
        return function(name)
                .describedAs("Whether a text or binary " + relation + " another.")
                .with(SEARCHES_COLLATED)
                .signature(required("text", TEXT), required("part", TEXT))
                .signature(required("binary", BINARY), required("part", BINARY))
                .returns(DataType.BOOLEAN);
    }

    private static SqlFunction like(String name, String description, UnaryOperator<Expression> fold) {
        return function(name)
                .describedAs(description)
                .with(SEARCHES_COLLATED, SqlFunction.Trait.TAKES_ANY_SUBJECT)
                .signature(
                        required("text", TEXT),
                        required("pattern", TEXT),
                        optional("escape", TEXT).constant())
                .returns(call -> {
                    String escape = call.constantText(2).orElse("");
                    if (escape.length() > 1) {
                        throw call.invalid("the escape must be one character");
                    }
                    if (escape.chars()
                            .anyMatch(character ->
                                    character > 127 || (name.equals("ILIKE") && Character.isLetter(character)))) {
                        throw call.unsupported("'" + escape + "' as the escape character of " + name);
                    }
                    return DataType.BOOLEAN;
                })
                .lowering(call -> {
                    Expression text = fold.apply(call.argument(0));
                    Expression pattern = fold.apply(call.argument(1));
                    if (Collations.matters(call)) {
                        return CollatedSearches.apply(
                                CollatedSearches.LIKE,
                                DataType.BOOLEAN,
                                call,
                                text,
                                pattern,
                                call.argumentOr(2, text("")));
                    }
                    return call.has(2)
                            ? operation(Primitive.LIKE_ESCAPED, DataType.BOOLEAN, text, pattern, call.argument(2))
                            : operation(Primitive.LIKE, DataType.BOOLEAN, text, pattern);
                });
    }
}
