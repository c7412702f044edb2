package firn.planner.function;

import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.repeated;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.ANY;
import static firn.planner.function.ParameterType.BOOLEAN;
import static firn.planner.function.ParameterType.SUMMABLE;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.ParameterType.UNTOUCHED;
import static firn.planner.function.SqlFunction.Trait.COUNTS_ROWS;
import static firn.planner.function.SqlFunction.Trait.GROUPS_ONLY;
import static firn.planner.function.SqlFunction.Trait.KEEPS_COLLATION;
import static firn.planner.function.SqlFunction.Trait.TAKES_DISTINCT;
import static firn.planner.function.SqlFunction.Trait.TAKES_WITHIN_GROUP;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.comparisonKey;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;

import firn.planner.function.SqlFunction.Rows;
import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.WindowSpec;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;

/// Aggregates. Each also works over a window.
final class AggregateFunctions {
    static final DataType COUNT_TYPE = DataType.number(18, 0);
    private static final int SUM_EXTRA_DIGITS = 12;
    private static final int EXTRA_SCALE = 3;
    private static final BigDecimal TWO_TO_THE_63 = BigDecimal.TWO.pow(63);

    static final SqlFunction COUNT = function("COUNT")
            .describedAs("Counts the rows in which no argument is NULL.")
            .with(TAKES_DISTINCT, COUNTS_ROWS)
            .signature(required("value", ANY), repeated("value", ANY))
            .returns(COUNT_TYPE)
            .overRows((call, rows) ->
                    rows.reduce(Reducer.COUNT, COUNT_TYPE, counted(call).toArray(Expression[]::new)));

    static final SqlFunction COUNT_IF = function("COUNT_IF")
            .describedAs("Counts the rows in which the condition is true; NULL for no rows.")
            .signature(required("condition", BOOLEAN))
            .returns(DataType.number(13, 0))
            .overRows((call, rows) ->
                    rows.reduce(Reducer.SUM, call.returnType(), choose(call.argument(0), number(1), number(0))));

    static final SqlFunction SUM = function("SUM")
            .describedAs("Adds the values.")
            .with(TAKES_DISTINCT)
            .signature(required("value", SUMMABLE))
            .returns(call -> sumType(call.type(0)))
            .overRows((call, rows) -> sum(call.argument(0), rows));

    static final SqlFunction AVG = function("AVG")
            .describedAs("The mean, to six more digits than a NUMBER has; over most windows, cut off after three more.")
            .with(TAKES_DISTINCT)
            .signature(required("value", SUMMABLE))
            .overRows(AggregateFunctions::average);

    static final SqlFunction MIN = extreme("MIN", "lowest", Reducer.MIN, Reducer.MIN_BY);
    static final SqlFunction MAX = extreme("MAX", "highest", Reducer.MAX, Reducer.MAX_BY);

    static final SqlFunction ANY_VALUE = function("ANY_VALUE")
            .describedAs("One of the values.")
            .with(TAKES_DISTINCT)
            .signature(required("value", ANY))
            .overRows((call, rows) -> rows.reduce(Reducer.ANY, call.type(0), call.argument(0)));

    static final SqlFunction MIN_BY = pickBy("MIN_BY", "lowest", Reducer.MIN_BY, Reducer.MIN_SEVERAL_BY);
    static final SqlFunction MAX_BY = pickBy("MAX_BY", "highest", Reducer.MAX_BY, Reducer.MAX_SEVERAL_BY);

    static final SqlFunction BOOLAND_AGG = function("BOOLAND_AGG")
            .describedAs("Whether every value is true.")
            .signature(required("value", BOOLEAN))
            .overRows((call, rows) -> rows.reduce(Reducer.MIN, DataType.BOOLEAN, call.argument(0)));

    static final SqlFunction BOOLOR_AGG = function("BOOLOR_AGG")
            .describedAs("Whether any value is true.")
            .signature(required("value", BOOLEAN))
            .overRows((call, rows) -> rows.reduce(Reducer.MAX, DataType.BOOLEAN, call.argument(0)));

    static final SqlFunction BOOLXOR_AGG = function("BOOLXOR_AGG")
            .describedAs("Whether exactly one value is true.")
            .signature(required("value", BOOLEAN))
            .returns(DataType.BOOLEAN)
            .overRows((call, rows) -> Terms.equal(sum(call.cast(call.argument(0), COUNT_TYPE), rows), number(1)));

    static final SqlFunction BITAND_AGG = bitwise("AND", Reducer.BIT_AND);
    static final SqlFunction BITOR_AGG = bitwise("OR", Reducer.BIT_OR);
    static final SqlFunction BITXOR_AGG = bitwise("XOR", Reducer.BIT_XOR);

    static final SqlFunction HASH_AGG = function("HASH_AGG")
            .describedAs("A 64-bit hash of the rows, whatever their order; 0 for no rows.")
            .with(TAKES_DISTINCT)
            .signature(required("value", UNTOUCHED), repeated("value", UNTOUCHED))
            .returns(DataType.number(19, 0))
            .overRows(AggregateFunctions::hash);

    static final SqlFunction APPROX_COUNT_DISTINCT = function(
                    "APPROX_COUNT_DISTINCT", "APPROXIMATE_COUNT_DISTINCT", "HLL")
            .describedAs("Counts, exactly, the distinct rows in which no argument is NULL.")
            .with(TAKES_DISTINCT)
            .signature(required("value", ANY), repeated("value", ANY))
            .returns(COUNT_TYPE)
            .overRows((call, rows) ->
                    rows.reduce(new Reduction(Reducer.COUNT, counted(call), true, List.of(), false), COUNT_TYPE));

    static final SqlFunction LISTAGG = function("LISTAGG")
            .describedAs("Joins the values with a delimiter; empty for no values.")
            .with(TAKES_DISTINCT, TAKES_WITHIN_GROUP, KEEPS_COLLATION)
            .signature(required("value", TEXT), optional("delimiter", TEXT).constant())
            .returns(DataType.LONGEST_TEXT)
            .overRows((call, rows) -> {
                Expression joined = rows.reduce(
                        Reducer.CONCATENATE, call.returnType(), call.argument(0), call.argumentOr(1, text("")));
                return Terms.coalesce(List.of(joined, text("")), call.origin());
            });

    static final SqlFunction GROUPING = function("GROUPING", "GROUPING_ID")
            .describedAs("One bit for each key, set where the row's grouping set leaves that key out.")
            .with(GROUPS_ONLY)
            .signature(required("key", UNTOUCHED), repeated("key", UNTOUCHED))
            .overRows((call, rows) -> {
                Expression bits = number(0);
                for (Expression key : call.arguments()) {
                    Expression doubled = Terms.integer(Primitive.MULTIPLY, bits, number(2));
                    bits = Terms.integer(Primitive.ADD, doubled, rows.reduce(Reducer.GROUPING, COUNT_TYPE, key));
                }
                return bits;
            });

    private AggregateFunctions() {}

    /// JSON's null is not counted either.
    private static List<Expression> counted(Invocation call) {
        return Lists.map(
                call.arguments(),
                value -> comparisonKey(
                        value.type().is(TypeKind.VARIANT) ? call.invoke("STRIP_NULL_VALUE", value) : value));
    }

    private static DataType sumType(DataType type) {
        return type.is(TypeKind.FLOAT)
                ? type
                : NumericRules.number(type.leadingDigits() + SUM_EXTRA_DIGITS, type.scale());
    }

    static Expression sum(Expression value, Rows rows) {
        return rows.reduce(Reducer.SUM, sumType(value.type()), value);
    }

    /// The type of a value that lies between others.
    static DataType finer(DataType type) {
        return type.is(TypeKind.FLOAT)
                ? type
                : NumericRules.number(type.leadingDigits(), Math.min(DataType.MAX_SCALE, type.scale() + EXTRA_SCALE));
    }

    static Expression count(Expression value, Rows rows) {
        return rows.reduce(Reducer.COUNT, COUNT_TYPE, value);
    }

    static Expression floatMean(Invocation call, Expression value, Rows rows) {
        return operation(
                Primitive.DIVIDE, DataType.FLOAT, sum(value, rows), call.cast(count(value, rows), DataType.FLOAT));
    }

    private static Expression average(Invocation call, Rows rows) {
        if (call.type(0).is(TypeKind.FLOAT)) {
            return floatMean(call, call.argument(0), rows);
        }
        Expression sum = sum(call.argument(0), rows);
        Expression count = count(call.argument(0), rows);
        boolean truncates = rows.window()
                .map(WindowSpec::frame)
                .filter(frame -> !frame.byValue() || frame.hasOffset())
                .isPresent();
        return truncates
                ? operation(Primitive.DIVIDE_DOWN, finer(sum.type()), sum, count)
                : operation(Primitive.DIVIDE, NumericRules.quotient(sum.type(), COUNT_TYPE), sum, count);
    }

    /// The sum of the rows' hashes, wrapped to 64 bits.
    private static Expression hash(Invocation call, Rows rows) {
        Expression hash = call.invoke("HASH", call.arguments().toArray(Expression[]::new));
        Expression total =
                Terms.coalesce(List.of(rows.reduce(Reducer.SUM, DataType.INTEGER, hash), number(0)), call.origin());
        Expression unsigned = Terms.integer(
                Primitive.FLOOR_MODULO,
                Terms.integer(Primitive.ADD, total, number(TWO_TO_THE_63)),
                number(TWO_TO_THE_63.add(TWO_TO_THE_63)));
        return operation(Primitive.SUBTRACT, call.returnType(), unsigned, number(TWO_TO_THE_63));
    }

    private static SqlFunction extreme(String name, String which, Reducer reducer, Reducer byKey) {
        return function(name)
                .describedAs("The " + which + " value.")
                .with(TAKES_DISTINCT)
                .signature(required("value", ANY))
                .overRows((call, rows) -> rows.reduce(
                        Terms.hasOwnKey(call.type(0))
                                ? Reduction.of(byKey, call.argument(0), comparisonKey(call.argument(0)))
                                : Reduction.of(reducer, call.argument(0)),
                        call.type(0)));
    }

    private static SqlFunction pickBy(String name, String extreme, Reducer reducer, Reducer several) {
        return function(name)
                .describedAs("The value in the row with the " + extreme + " key or, with a count, an array of so many.")
                .signature(
                        required("value", ANY),
                        required("key", ANY),
                        optional("count", ParameterType.INTEGER).constant())
                .overRows((call, rows) -> call.has(2)
                        ? VariantAggregates.picked(several, call, rows)
                        : rows.reduce(reducer, call.type(0), call.argument(0), comparisonKey(call.argument(1))));
    }

    private static SqlFunction bitwise(String operator, Reducer reducer) {
        return function(
                        "BIT" + operator + "_AGG",
                        "BIT" + operator + "AGG",
                        "BIT_" + operator + "_AGG",
                        "BIT_" + operator + "AGG")
                .describedAs("The bitwise " + operator + " of the values, each rounded to a whole number.")
                .with(TAKES_DISTINCT)
                .signature(required("value", ParameterType.INTEGER))
                .returns(DataType.INTEGER)
                .overRows((call, rows) -> rows.reduce(Reduction.of(reducer, call.argument(0)), call.returnType()));
    }
}
