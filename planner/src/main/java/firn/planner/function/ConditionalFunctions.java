package firn.planner.function;

import static firn.planner.function.Parameter.repeated;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.BOOLEAN;
import static firn.planner.function.ParameterType.COMMON;
import static firn.planner.function.ParameterType.FLOAT;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.NUMERIC;
import static firn.planner.function.ParameterType.UNTOUCHED;
import static firn.planner.function.SqlFunction.Trait.SEES_COLLATION;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.coalesce;
import static firn.planner.function.Terms.compare;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.isNull;
import static firn.planner.function.Terms.isZero;
import static firn.planner.function.Terms.not;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.or;
import static firn.planner.function.Terms.zero;

import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/// Functions that choose among their arguments.
final class ConditionalFunctions {
    static final SqlFunction IFF = function("IFF")
            .describedAs("The first value if the condition is true, and otherwise the second.")
            .signature(required("condition", BOOLEAN), required("then", COMMON), required("otherwise", COMMON))
            .returns(call -> call.type(1))
            .lowering(call -> choose(call.argument(0), call.argument(1), call.argument(2)));

    static final SqlFunction COALESCE = function("COALESCE")
            .describedAs("The first value that is not NULL.")
            .signature(required("first", COMMON), required("second", COMMON), repeated("more", COMMON))
            .lowering(call -> coalesce(call.arguments(), call.origin()));

    static final SqlFunction NVL = function("NVL", "IFNULL")
            .describedAs("The value, or the fallback if it is NULL.")
            .signature(required("value", COMMON), required("fallback", COMMON))
            .lowering(call -> coalesce(call.arguments(), call.origin()));

    static final SqlFunction NVL2 = function("NVL2")
            .describedAs("The second argument if the first is not NULL, and otherwise the third.")
            .signature(required("value", UNTOUCHED), required("present", COMMON), required("absent", COMMON))
            .returns(call -> call.type(1))
            .lowering(call -> choose(isNull(call.argument(0)), call.argument(2), call.argument(1)));

    static final SqlFunction NULLIF = function("NULLIF")
            .describedAs("NULL if the values are equal, and otherwise the first.")
            .with(SEES_COLLATION)
            .signature(required("value", UNTOUCHED), required("other", UNTOUCHED))
            .returns(call -> nullIf(call).type())
            .lowering(ConditionalFunctions::nullIf);

    static final SqlFunction NULLIFZERO = function("NULLIFZERO")
            .describedAs("NULL for zero, and otherwise the value.")
            .signature(required("value", NUMERIC))
            .lowering(call -> choose(isZero(call.argument(0)), nullOf(call.type(0)), call.argument(0)));

    static final SqlFunction ZEROIFNULL = function("ZEROIFNULL")
            .describedAs("Zero for NULL, and otherwise the value.")
            .signature(required("value", NUMERIC))
            // Snowflake's zero has two digits.
            .returns(call -> call.kind(0) == TypeKind.NUMBER
                    ? NumericRules.number(
                            Math.max(call.type(0).leadingDigits(), 2),
                            call.type(0).scale())
                    : call.type(0))
            .lowering(call -> coalesce(List.of(call.argument(0), zero(call.returnType())), call.origin()));

    static final SqlFunction EQUAL_NULL = function("EQUAL_NULL")
            .describedAs("Equality under which NULL equals NULL.")
            .with(SEES_COLLATION)
            .signature(required("left", UNTOUCHED), required("right", UNTOUCHED))
            .returns(call -> same(call, 1).type())
            .lowering(call -> same(call, 1));

    static final SqlFunction DECODE = function("DECODE")
            .describedAs(
                    "The result paired with the first search value that equals the value, NULL included, or the default.")
            .with(SEES_COLLATION)
            .signature(
                    required("value", UNTOUCHED),
                    required("search", UNTOUCHED),
                    required("result", UNTOUCHED),
                    repeated("more", UNTOUCHED))
            .returns(call -> decode(call).type())
            .lowering(ConditionalFunctions::decode);

    static final SqlFunction GREATEST = extreme(Primitive.GREATEST, "highest");
    static final SqlFunction LEAST = extreme(Primitive.LEAST, "lowest");
    static final SqlFunction GREATEST_IGNORE_NULLS = extremeIgnoringNulls(Primitive.GREATEST, "highest");
    static final SqlFunction LEAST_IGNORE_NULLS = extremeIgnoringNulls(Primitive.LEAST, "lowest");

    static final SqlFunction BOOLAND = connective("AND", Terms::and);
    static final SqlFunction BOOLOR = connective("OR", Terms::or);
    static final SqlFunction BOOLXOR = connective("XOR", (left, right) -> not(equal(left, right)));

    static final SqlFunction BOOLNOT = function("BOOLNOT")
            .describedAs("Whether a number rounds to zero.")
            .signature(required("value", INTEGER))
            .signature(required("value", BOOLEAN))
            .returns(DataType.BOOLEAN)
            .lowering(call -> not(call.cast(call.argument(0), DataType.BOOLEAN)));

    static final SqlFunction REGR_VALX = coordinate("REGR_VALX", "x, or NULL if y is.", 1);
    static final SqlFunction REGR_VALY = coordinate("REGR_VALY", "y, or NULL if x is.", 0);

    private ConditionalFunctions() {}

    private static SqlFunction connective(String operator, BinaryOperator<Expression> connect) {
        return function("BOOL" + operator)
                .describedAs("The logical %s of two numbers, each of which is true unless it rounds to zero."
                        .formatted(operator))
                .signature(required("left", INTEGER), required("right", INTEGER))
                .signature(required("left", BOOLEAN), required("right", BOOLEAN))
                .returns(DataType.BOOLEAN)
                .lowering(call -> connect.apply(
                        call.cast(call.argument(0), DataType.BOOLEAN), call.cast(call.argument(1), DataType.BOOLEAN)));
    }

    private static SqlFunction coordinate(String name, String description, int kept) {
        return function(name)
                .describedAs(description)
                .signature(required("y", FLOAT), required("x", FLOAT))
                .lowering(call -> choose(isNull(call.argument(1 - kept)), nullOf(DataType.FLOAT), call.argument(kept)));
    }

    private static Expression nullIf(Invocation call) {
        return choose(
                compare(Primitive.EQUAL, call.argument(0), call.argument(1), call.origin()),
                nullOf(call.type(0)),
                call.argument(0));
    }

    private static Expression same(Invocation call, int other) {
        return compare(Primitive.NOT_DISTINCT, call.argument(0), call.argument(other), call.origin());
    }

    private static Expression decode(Invocation call) {
        List<Expression.When> branches = new ArrayList<>();
        for (int i = 1; i + 1 < call.count(); i += 2) {
            branches.add(new Expression.When(same(call, i), call.argument(i + 1)));
        }
        return choose(
                branches, call.count() % 2 == 0 ? call.arguments().getLast() : nullOf(DataType.NULL), call.origin());
    }

    private static SqlFunction extreme(Primitive primitive, String which) {
        return function(primitive.name())
                .describedAs("The " + which + " value; NULL if any is.")
                .with(SEES_COLLATION)
                .signature(required("value", COMMON), repeated("more", COMMON))
                .lowering(call -> choose(
                        or(Lists.map(call.arguments(), Terms::isNull)),
                        nullOf(call.returnType()),
                        extremeOf(primitive, call)));
    }

    private static SqlFunction extremeIgnoringNulls(Primitive primitive, String which) {
        return function(primitive.name() + "_IGNORE_NULLS")
                .describedAs("The " + which + " value that is not NULL.")
                .with(SEES_COLLATION)
                .signature(required("value", COMMON), repeated("more", COMMON))
                .lowering(call -> extremeOf(primitive, call));
    }

    /// Skips NULLs.
    private static Expression extremeOf(Primitive primitive, Invocation call) {
        if (!Terms.hasOwnKey(call.returnType())) {
            return new Expression.Operation(primitive, call.arguments(), call.returnType());
        }
        List<Expression> keys = Lists.map(call.arguments(), Terms::comparisonKey);
        return Terms.let(
                new Expression.Operation(primitive, keys, keys.getFirst().type()),
                extreme -> choose(
                        Lists.map(
                                call.arguments(),
                                value -> new Expression.When(Terms.equal(Terms.comparisonKey(value), extreme), value)),
                        nullOf(call.returnType()),
                        call.origin()));
    }
}
