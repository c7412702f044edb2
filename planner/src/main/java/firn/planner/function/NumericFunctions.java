package firn.planner.function;

import static firn.planner.function.JavaArguments.decimalAt;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.FLOAT;
import static firn.planner.function.ParameterType.INTEGER;
import static firn.planner.function.ParameterType.NUMERIC;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.and;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.equal;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.isNull;
import static firn.planner.function.Terms.isZero;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.less;
import static firn.planner.function.Terms.not;
import static firn.planner.function.Terms.nullOf;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.or;
import static firn.planner.function.Terms.raise;
import static firn.planner.function.Terms.real;
import static firn.planner.function.Terms.text;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Numbers;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;

/// Signs, quotients, powers and logarithms.
final class NumericFunctions {
    static final SqlFunction ABS = function("ABS")
            .describedAs("The absolute value.")
            .signature(required("value", NUMERIC))
            .lowering(call -> operation(Primitive.ABS, call.returnType(), call.argument(0)));

    static final SqlFunction SIGN = function("SIGN")
            .describedAs("-1, 0 or 1, as the value is negative, zero or positive.")
            .signature(required("value", NUMERIC))
            .returns(call -> call.kind(0) == TypeKind.FLOAT ? DataType.FLOAT : DataType.number(2, 0))
            .lowering(NumericFunctions::sign);

    static final SqlFunction MOD = function("MOD")
            .describedAs("The remainder of a division, with the dividend's sign.")
            .signature(required("dividend", NUMERIC), required("divisor", NUMERIC))
            .returns(call -> NumericRules.remainder(call.type(0), call.type(1)))
            .lowering(call -> Operators.divide(Primitive.REMAINDER, call));

    static final SqlFunction DIV0 = function("DIV0")
            .describedAs("Divides, giving 0 for a zero divisor.")
            .signature(required("dividend", NUMERIC), required("divisor", NUMERIC))
            .returns(call -> NumericRules.quotient(call.type(0), call.type(1)))
            .lowering(call -> divideUnless(and(isZero(call.argument(1)), not(isNull(call.argument(0)))), call));

    static final SqlFunction DIV0NULL = function("DIV0NULL")
            .describedAs("Divides, giving 0 for a divisor that is zero or NULL.")
            .signature(required("dividend", NUMERIC), required("divisor", NUMERIC))
            .returns(call -> NumericRules.quotient(call.type(0), call.type(1)))
            .lowering(call -> divideUnless(or(isZero(call.argument(1)), isNull(call.argument(1))), call));

    static final SqlFunction SQRT = onFloat("SQRT", "The square root.")
            .lowering(call -> choose(
                    less(call.argument(0), real(0)),
                    outsideDomain("sqrt", call.argument(0), call),
                    onFloats(Primitive.SQUARE_ROOT, call.argument(0))));

    static final SqlFunction CBRT =
            onFloat("CBRT", "The cube root.").lowering(call -> onFloats(Primitive.CBRT, call.argument(0)));

    static final SqlFunction SQUARE = onFloat("SQUARE", "The value times itself, as a FLOAT.")
            .lowering(call -> onFloats(Primitive.MULTIPLY, call.argument(0), call.argument(0)));

    static final SqlFunction EXP = onFloat("EXP", "Euler's number raised to the value.")
            .lowering(call -> onFloats(Primitive.EXPONENTIAL, call.argument(0)));

    static final SqlFunction LN =
            onFloat("LN", "The natural logarithm.").lowering(call -> logarithm(call.argument(0), call));

    static final SqlFunction LOG = function("LOG")
            .describedAs("The logarithm of a value to a base.")
            .signature(required("base", FLOAT), required("value", FLOAT))
            .lowering(NumericFunctions::logarithmToBase);

    static final SqlFunction POWER = function("POWER", "POW")
            .describedAs("A base raised to an exponent.")
            .signature(required("base", FLOAT), required("exponent", FLOAT))
            .lowering(call -> onFloats(Primitive.POWER, call.argument(0), call.argument(1)));

    static final SqlFunction PI = function("PI")
            .describedAs("The ratio of a circle's circumference to its diameter.")
            .signature()
            .returns(DataType.FLOAT)
            .lowering(_ -> real(Math.PI));

    private static final int MAX_FACTORIAL = 33;

    private static final JavaFunction JAVA_FACTORIAL = new JavaFunction(
            "factorial",
            List.of(Carrier.DECIMAL),
            Carrier.DECIMAL,
            true,
            arguments -> factorial(decimalAt(arguments, 0)));

    static final SqlFunction FACTORIAL = function("FACTORIAL")
            .describedAs("The product of the whole numbers from 1 to a value of at most 33.")
            .signature(required("value", INTEGER))
            .returns(DataType.number(37, 0))
            .lowering(call -> java(JAVA_FACTORIAL, call.returnType(), call.argument(0)));

    private static final JavaFunction NUMBER_BUCKET = bucketFinder("number_bucket", Carrier.DECIMAL);
    private static final JavaFunction FLOAT_BUCKET = bucketFinder("float_bucket", Carrier.FLOAT);

    static final SqlFunction WIDTH_BUCKET = function("WIDTH_BUCKET")
            .describedAs(
                    "Which of so many equal buckets holds a value, from 1; 0 before them, and one more beyond them.")
            .signature(
                    required("value", NUMERIC),
                    required("start", NUMERIC),
                    required("end", NUMERIC),
                    required("buckets", INTEGER))
            .returns(DataType.INTEGER)
            .lowering(call -> {
                boolean exact = call.arguments().stream()
                        .noneMatch(value -> value.type().is(TypeKind.FLOAT));
                List<Expression> operands = Lists.map(
                        call.arguments().subList(0, 3), value -> exact ? value : call.cast(value, DataType.FLOAT));
                operands.add(call.argument(3));
                return java(
                        exact ? NUMBER_BUCKET : FLOAT_BUCKET,
                        DataType.number(19, 0),
                        operands.toArray(Expression[]::new));
            });

    private NumericFunctions() {}

    static SqlFunction.Builder onFloat(String name, String description) {
        return function(name).describedAs(description).signature(required("value", FLOAT));
    }

    static Expression onFloats(Primitive primitive, Expression... operands) {
        return operation(primitive, DataType.FLOAT, operands);
    }

    private static Expression sign(Invocation call) {
        Expression value = call.argument(0);
        Expression zero = Terms.zero(value.type());
        List<Expression.When> branches = List.of(
                new Expression.When(greater(value, zero), number(1)),
                new Expression.When(less(value, zero), number(-1)),
                new Expression.When(equal(value, zero), number(0)));
        return choose(branches, nullOf(call.returnType()), call.origin());
    }

    private static Expression divideUnless(Expression givesZero, Invocation call) {
        return choose(givesZero, Terms.zero(call.returnType()), Operators.apply(Primitive.DIVIDE, call));
    }

    private static Expression logarithm(Expression value, Invocation call) {
        return choose(
                not(greater(value, real(0))),
                outsideDomain("log", value, call),
                onFloats(Primitive.NATURAL_LOGARITHM, value));
    }

    private static Expression logarithmToBase(Invocation call) {
        Expression base = call.argument(0);
        Expression value = call.argument(1);
        List<Expression.When> branches = List.of(
                new Expression.When(or(isNull(base), isNull(value)), nullOf(DataType.FLOAT)),
                new Expression.When(
                        equal(base, real(1)),
                        raise(ErrorCode.DIVISION_BY_ZERO, DataType.FLOAT, text("Division by zero"))));
        return choose(
                branches, onFloats(Primitive.DIVIDE, logarithm(value, call), logarithm(base, call)), call.origin());
    }

    static Expression outsideDomain(String operation, Expression value, Invocation call) {
        return raise(
                ErrorCode.INVALID_ARGUMENT_VALUE,
                DataType.FLOAT,
                text("Invalid floating point operation: " + operation + "("),
                call.cast(value, DataType.TEXT),
                text(")"));
    }

    private static Value factorial(BigDecimal value) {
        if (value.signum() < 0 || value.compareTo(BigDecimal.valueOf(MAX_FACTORIAL)) > 0) {
            throw new SqlException(
                    ErrorCode.NUMBER_OUT_OF_RANGE,
                    "FACTORIAL takes a value from 0 to %d, not %s".formatted(MAX_FACTORIAL, value));
        }
        return new Value.Decimal(IntStream.rangeClosed(2, value.intValue())
                .mapToObj(BigDecimal::valueOf)
                .reduce(BigDecimal.ONE, BigDecimal::multiply));
    }

    private static JavaFunction bucketFinder(String name, Carrier number) {
        return new JavaFunction(
                name, List.of(number, number, number, Carrier.INTEGER), Carrier.INTEGER, true, arguments -> {
                    BigDecimal start = finite(arguments.get(1));
                    BigDecimal width = finite(arguments.get(2)).subtract(start);
                    BigDecimal buckets = decimalAt(arguments, 3);
                    if (width.signum() == 0 || buckets.signum() <= 0 || buckets.longValue() == Long.MAX_VALUE) {
                        throw new SqlException(
                                ErrorCode.INVALID_ARGUMENT_VALUE,
                                "WIDTH_BUCKET needs two different bounds and a positive number of buckets");
                    }
                    BigDecimal before = finite(arguments.getFirst())
                            .subtract(start)
                            .multiply(buckets)
                            .divide(width, 0, RoundingMode.FLOOR);
                    return new Value.Decimal(
                            before.min(buckets).add(BigDecimal.ONE).max(BigDecimal.ZERO));
                });
    }

    private static BigDecimal finite(Value number) {
        if (!(number instanceof Value.Real(double real))) {
            return ((Value.Decimal) number).value();
        }
        if (!Double.isFinite(real)) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENT_VALUE, "WIDTH_BUCKET cannot take " + Numbers.formatFloat(real));
        }
        return BigDecimal.valueOf(real);
    }
}
