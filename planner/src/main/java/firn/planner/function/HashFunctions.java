package firn.planner.function;

import static firn.planner.function.JavaArguments.realAt;
import static firn.planner.function.Parameter.repeated;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.ANY;
import static firn.planner.function.SqlFunction.function;
import static firn.planner.function.Terms.coalesce;
import static firn.planner.function.Terms.comparisonKey;
import static firn.planner.function.Terms.concatenate;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.java;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Wholes.plus;

import firn.planner.function.JavaFunction.Carrier;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.List;

/// HASH. It digests a spelling of each value, so that neither a physical type nor the kernel's release can change it.
final class HashFunctions {
    private static final DataType SPELLING = DataType.LONGEST_TEXT;

    private static final JavaFunction SPELL_FLOAT =
            new JavaFunction("spell_float", List.of(Carrier.FLOAT), Carrier.TEXT, false, arguments -> {
                double value = realAt(arguments, 0);
                return Value.of(
                        Double.isFinite(value) && value == Math.rint(value)
                                ? new BigDecimal(value).toPlainString()
                                : Long.toHexString(Double.doubleToLongBits(value)) + "f");
            });

    static final SqlFunction HASH = function("HASH")
            .describedAs(
                    "A signed 64-bit hash of any values, never NULL. Equal numbers hash alike, whatever their types.")
            .signature(required("value", ANY), repeated("more", ANY))
            .returns(DataType.number(19, 0))
            .lowering(call -> {
                Expression message = call.count() == 1
                        ? tagged(call.argument(0))
                        : new Expression.Operation(
                                Primitive.CONCATENATE,
                                Lists.map(call.arguments(), value -> DigestFunctions.md5(tagged(value))),
                                SPELLING);
                return plus(DigestFunctions.md5Number(message, 1), Long.MIN_VALUE);
            });

    private HashFunctions() {}

    private static Expression tagged(Expression value) {
        TypeKind kind = value.type().kind();
        String tag = (kind.isNumeric() ? TypeKind.NUMBER : kind.isSemiStructured() ? TypeKind.VARIANT : kind) + ":";
        return coalesce(List.of(concatenate(SPELLING, text(tag), spelling(value)), text("NULL")), Origin.UNKNOWN);
    }

    private static Expression spelling(Expression value) {
        return switch (value.type().kind()) {
            case NUMBER -> digits(value);
            case FLOAT -> java(SPELL_FLOAT, SPELLING, value);
            case BINARY -> EncodingFunctions.hex(value);
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> digits(integer(Primitive.TO_EPOCH, value));
            case VARIANT, OBJECT, ARRAY -> comparisonKey(value);
            case NULL, BOOLEAN, TEXT -> Coercions.cast(value, SPELLING, false, Origin.UNKNOWN);
        };
    }

    /// Without the zeros that end a fraction.
    private static Expression digits(Expression number) {
        Expression digits = operation(Primitive.NUMBER_TO_TEXT, SPELLING, number);
        return number.type().scale() == 0
                ? digits
                : operation(
                        Primitive.TRIM_END,
                        SPELLING,
                        operation(Primitive.TRIM_END, SPELLING, digits, text("0")),
                        text("."));
    }
}
