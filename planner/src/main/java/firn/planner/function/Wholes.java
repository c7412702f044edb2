package firn.planner.function;

import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.less;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Primitive;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.math.BigDecimal;

/// Arithmetic on whole NUMBERs. Each result has only the digits it needs, which shows that it cannot overflow.
final class Wholes {
    private Wholes() {}

    /// A primitive whose result is known to have at most so many digits.
    static Expression of(Primitive primitive, int digits, Expression... operands) {
        return operation(primitive, DataType.number(digits, 0), operands);
    }

    static Expression plus(Expression left, Expression right) {
        return operation(Primitive.ADD, NumericRules.sum(left.type(), right.type()), left, right);
    }

    static Expression plus(Expression left, long right) {
        return right == 0 ? left : plus(left, number(right));
    }

    static Expression minus(Expression left, Expression right) {
        return operation(Primitive.SUBTRACT, NumericRules.sum(left.type(), right.type()), left, right);
    }

    static Expression negated(Expression value) {
        return operation(Primitive.NEGATE, value.type(), value);
    }

    static Expression times(Expression value, long factor) {
        Expression right = number(factor);
        return factor == 1
                ? value
                : operation(Primitive.MULTIPLY, NumericRules.product(value.type(), right.type()), value, right);
    }

    static Expression floorDivide(Expression value, long divisor) {
        return divisor == 1 ? value : operation(Primitive.FLOOR_DIVIDE, value.type(), value, number(divisor));
    }

    static Expression floorModulo(Expression value, long modulus) {
        Expression right = number(modulus);
        return operation(Primitive.FLOOR_MODULO, right.type(), value, right);
    }

    /// A value that a Java body can take as an int: one beyond that range becomes the nearer end.
    static Expression clampedToInt(Expression number) {
        return clamped(number, Integer.MAX_VALUE);
    }

    /// A value moved to within a distance of zero.
    static Expression clamped(Expression number, int limit) {
        if (number instanceof Literal(DataType _, Value.Decimal(BigDecimal value))) {
            return number(Math.clamp((long) value.doubleValue(), -limit, limit));
        }
        return let(
                number,
                value -> choose(
                        greater(value, number(limit)),
                        number(limit),
                        choose(less(value, number(-limit)), number(-limit), value)));
    }

    /// NULL stays NULL.
    static Expression atLeast(long least, Expression number) {
        if (number instanceof Expression.Literal(DataType _, Value.Decimal(BigDecimal value))) {
            return number(value.max(BigDecimal.valueOf(least)));
        }
        return let(number, value -> choose(less(value, number(least)), number(least), value));
    }
}
