package firn.kernel.emit;

import static firn.planner.function.JavaFunction.Carrier.DECIMAL;
import static firn.planner.function.JavaFunction.Carrier.INTEGER;

import firn.planner.function.JavaFunction;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;

/// Arithmetic for operands so wide that a step in between could pass the kernel's 38 digits, or for a division its 64
/// bits. Each operation takes two numbers, and the precision and scale of its result.
final class ExactArithmetic {
    private interface Operation {
        BigDecimal apply(BigDecimal left, BigDecimal right, int scale);
    }

    static final JavaFunction ADD = exact("exact_add", false, (left, right, _) -> left.add(right));
    static final JavaFunction MULTIPLY = exact("exact_multiply", false, (left, right, _) -> left.multiply(right));
    static final JavaFunction DIVIDE =
            exact("exact_divide", true, (left, right, scale) -> left.divide(right, scale, RoundingMode.HALF_UP));
    static final JavaFunction DIVIDE_DOWN =
            exact("exact_divide_down", true, (left, right, scale) -> left.divide(right, scale, RoundingMode.DOWN));
    static final JavaFunction REMAINDER = exact("exact_remainder", true, (left, right, _) -> left.remainder(right));
    static final JavaFunction COMPARE = new JavaFunction(
            "exact_compare",
            List.of(DECIMAL, DECIMAL),
            INTEGER,
            false,
            values -> Value.of(number(values, 0).compareTo(number(values, 1))));
    private static final List<JavaFunction> OPERATIONS = List.of(ADD, MULTIPLY, DIVIDE, DIVIDE_DOWN, REMAINDER);
    static final List<JavaFunction> FUNCTIONS = Stream.of(
                    OPERATIONS.stream(), OPERATIONS.stream().map(ExactArithmetic::proved), Stream.of(COMPARE))
            .flatMap(functions -> functions)
            .toList();

    private ExactArithmetic() {}

    static String overflowMessage(DataType type) {
        return "Number out of representable range: type " + type + ", value ";
    }

    /// The operation for operands whose result is known to fit, which the kernel may move as it likes.
    static JavaFunction proved(JavaFunction operation) {
        return new JavaFunction(
                operation.name() + "_proved", operation.parameters(), operation.result(), false, operation.body());
    }

    static BigDecimal fit(BigDecimal number, int precision, int scale) {
        BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
        if (rounded.precision() > precision) {
            throw new SqlException(
                    ErrorCode.NUMBER_OUT_OF_RANGE,
                    overflowMessage(DataType.number(precision, scale)) + rounded.toPlainString());
        }
        return rounded;
    }

    private static JavaFunction exact(String name, boolean divides, Operation operation) {
        return new JavaFunction(name, List.of(DECIMAL, DECIMAL, INTEGER, INTEGER), DECIMAL, true, values -> {
            if (divides && number(values, 1).signum() == 0) {
                return Value.NULL;
            }
            int scale = number(values, 3).intValue();
            return new Value.Decimal(fit(
                    operation.apply(number(values, 0), number(values, 1), scale),
                    number(values, 2).intValue(),
                    scale));
        });
    }

    private static BigDecimal number(List<Value> values, int index) {
        return ((Value.Decimal) values.get(index)).value();
    }
}
