package firn.planner.function;

import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.SqlFunction.Trait.MULTIPLIES_TEXT;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Texts.atMost;
import static firn.planner.function.Texts.byteLength;
import static firn.planner.function.Texts.slice;
import static firn.planner.function.Wholes.clampedToInt;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Primitive;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.Stream;

/// Regular expressions. The kernel runs a call with constant arguments where it must agree with [RegexBodies].
final class RegexFunctions {
    private static final int MAX_NATIVE_GROUP = 9;

    /// The kernel refuses nested counts whose product is greater.
    private static final int MAX_NATIVE_SIZE = 1_000;

    private static final Parameter SUBJECT = required("text", TEXT);
    private static final Parameter PATTERN = required("pattern", TEXT);
    private static final Parameter POSITION = optional("position", INTEGER);
    private static final Parameter OCCURRENCE = optional("occurrence", INTEGER);
    private static final Parameter PARAMETERS = optional("parameters", TEXT);
    private static final Parameter GROUP = optional("group", INTEGER);

    static final SqlFunction REGEXP_LIKE = function("REGEXP_LIKE", "RLIKE", "REGEXP")
            .describedAs("Whether a whole text matches a pattern.")
            .with(SqlFunction.Trait.TAKES_ANY_SUBJECT)
            .signature(SUBJECT, PATTERN, PARAMETERS)
            .returns(DataType.BOOLEAN)
            .lowering(call -> constantRegex(call, 2)
                    .map(regex ->
                            operation(Primitive.MATCHES, DataType.BOOLEAN, call.argument(0), text(regex.source())))
                    .orElseGet(() -> java(
                            RegexBodies.MATCHES,
                            DataType.BOOLEAN,
                            call.argument(0),
                            call.argument(1),
                            call.argumentOr(2, text("")))));

    static final SqlFunction REGEXP_COUNT = function("REGEXP_COUNT")
            .describedAs("How often a pattern occurs in a text.")
            .signature(SUBJECT, PATTERN, POSITION, PARAMETERS)
            .returns(Texts.POSITION_TYPE)
            .lowering(call -> nativeSearch(call, 2, 3)
                    .map(regex -> integer(Primitive.REGEX_COUNT, searched(call, 2), text(regex.source())))
                    .orElseGet(() -> inJava(RegexBodies.COUNT, call, 2, 3)));

    static final SqlFunction REGEXP_SUBSTR = function("REGEXP_SUBSTR")
            .describedAs("One occurrence of a pattern in a text, or a group of it; NULL if there is none.")
            .signature(SUBJECT, PATTERN, POSITION, OCCURRENCE, PARAMETERS, GROUP)
            .lowering(RegexFunctions::extract);

    static final SqlFunction REGEXP_SUBSTR_ALL = function("REGEXP_SUBSTR_ALL", "REGEXP_EXTRACT_ALL")
            .describedAs(
                    "An array of a pattern's occurrences in a text, or of a group of each, from one occurrence on.")
            .signature(SUBJECT, PATTERN, POSITION, OCCURRENCE, PARAMETERS, GROUP)
            .returns(DataType.ARRAY)
            .lowering(call -> inJava(
                    RegexBodies.EXTRACT_ALL, call, 2, 4, count(call, 3, 1), count(call, 5, RegexBodies.NO_GROUP)));

    static final SqlFunction REGEXP_INSTR = function("REGEXP_INSTR")
            .describedAs("Where an occurrence of a pattern, or a group of it, starts or ends; 0 if there is none.")
            .signature(SUBJECT, PATTERN, POSITION, OCCURRENCE, optional("after_match", INTEGER), PARAMETERS, GROUP)
            .returns(DataType.number(9, 0))
            .lowering(call -> inJava(
                    RegexBodies.LOCATE,
                    call,
                    2,
                    5,
                    count(call, 3, 1),
                    count(call, 6, RegexBodies.NO_GROUP),
                    count(call, 4, 0)));

    static final SqlFunction REGEXP_REPLACE = function("REGEXP_REPLACE")
            .describedAs(
                    "Replaces one occurrence of a pattern, or by default all. `\\0` to `\\9` stand for its groups.")
            .signature(SUBJECT, PATTERN, optional("replacement", TEXT), POSITION, OCCURRENCE, PARAMETERS)
            .with(MULTIPLIES_TEXT)
            .returns(call -> atMost((call.type(0).length() + 1L)
                            * (1L + (call.has(2) ? call.type(2).length() : 0)))
                    .collated(call.type(0).collation()))
            .lowering(RegexFunctions::replace);

    private RegexFunctions() {}

    /// Nothing for an invalid pattern, which fails only the rows that reach it.
    private static Optional<Regex> constantRegex(Invocation call, int parameters) {
        try {
            return call.constantText(1)
                    .flatMap(pattern -> (call.has(parameters) ? call.constantText(parameters) : Optional.of(""))
                            .map(flags -> Regex.of(pattern, flags)))
                    .filter(regex -> regex.shape().size() <= MAX_NATIVE_SIZE);
        } catch (SqlException _) {
            return Optional.empty();
        }
    }

    private static Optional<Regex> nativeSearch(Invocation call, int position, int parameters) {
        return constantRegex(call, parameters)
                .filter(regex -> regex.shape().isChain() && constantOr(call, position, 1) >= 1);
    }

    /// An optional argument's value, or -1 if it is not a constant.
    private static int constantOr(Invocation call, int index, int absent) {
        return call.has(index) ? call.constantInteger(index).orElse(-1) : absent;
    }

    private static Expression searched(Invocation call, int position) {
        return constantOr(call, position, 1) == 1
                ? call.argument(0)
                : slice(call.argument(0), call.argument(position), number(Integer.MAX_VALUE));
    }

    private static Expression count(Invocation call, int index, long absent) {
        return call.has(index) ? clampedToInt(call.argument(index)) : number(absent);
    }

    private static Expression inJava(
            JavaFunction body, Invocation call, int position, int parameters, Expression... rest) {
        Stream<Expression> common = Stream.of(
                call.argument(0), call.argument(1), call.argumentOr(parameters, text("")), count(call, position, 1));
        return java(
                body, call.returnType(), Stream.concat(common, Stream.of(rest)).toArray(Expression[]::new));
    }

    private static Expression extract(Invocation call) {
        int occurrence = constantOr(call, 3, 1);
        Regex regex = nativeSearch(call, 2, 4).orElse(null);
        int group = regex == null ? -1 : constantOr(call, 5, regex.defaultGroup());
        if (regex == null || occurrence < 1 || group < 0 || group > Math.min(regex.groupCount(), MAX_NATIVE_GROUP)) {
            return inJava(RegexBodies.EXTRACT, call, 2, 4, count(call, 3, 1), count(call, 5, RegexBodies.NO_GROUP));
        }
        return operation(
                Primitive.REGEX_EXTRACT,
                call.returnType(),
                searched(call, 2),
                text(regex.source()),
                number(occurrence),
                number(group));
    }

    private static Expression replace(Invocation call) {
        Expression replacement = call.argumentOr(2, text(""));
        Expression inJava = inJava(RegexBodies.REPLACE, call, 3, 5, count(call, 4, 0), replacement);
        Regex regex = nativeSearch(call, 3, 5).orElse(null);
        if (regex == null
                || constantOr(call, 3, 1) != 1
                || constantOr(call, 4, 0) != 0
                || !(replacement instanceof Literal(DataType _, Value.Text(String template)))
                || !template.matches(
                        "(?:[^\\\\]|\\\\[\\\\0-%d])*+".formatted(Math.min(regex.groupCount(), MAX_NATIVE_GROUP)))) {
            return inJava;
        }
        Expression replaced = operation(
                Primitive.REGEX_REPLACE, call.returnType(), call.argument(0), text(regex.source()), replacement);
        // The kernel would try to make a text of any size.
        int growth = template.getBytes(StandardCharsets.UTF_8).length;
        return growth <= 1 || call.returnType().length() < DataType.MAX_TEXT_LENGTH
                ? replaced
                : choose(
                        greater(byteLength(call.argument(0)), number(DataType.MAX_TEXT_LENGTH / growth)),
                        inJava,
                        replaced);
    }
}
