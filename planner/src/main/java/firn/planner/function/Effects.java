package firn.planner.function;

import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.util.function.Predicate;

/// What evaluating an expression can do besides giving a value. A rewrite must never duplicate an expression that
/// varies, nor move one that can fail past its guard.
public final class Effects {
    /// Longer text is not worth keeping in a plan as a literal.
    public static final int SHORT_TEXT_LENGTH = 1 << 16;

    private Effects() {}

    /// Whether two evaluations on one row may differ.
    public static boolean varies(Expression expression) {
        return anyLowered(expression, Effects::isVolatile);
    }

    /// Whether two runs on the same rows may compute different values.
    public static boolean varies(Plan plan) {
        return Plans.anyNodeOutsideSubqueries(
                plan, node -> Plans.expressions(node).stream().anyMatch(Effects::varies));
    }

    /// Whether it takes values of a sequence. Subqueries are not entered.
    public static boolean drawsFromCounter(Expression expression) {
        return anyLowered(
                expression,
                node -> node instanceof Expression.Operation operation
                        && operation.primitive() == Primitive.NEXT_VALUE);
    }

    /// Whether the expression has one value for the whole statement, which needs no table to find.
    public static boolean isConstant(Expression expression) {
        return !Expressions.any(
                        expression,
                        node -> node instanceof Expression.ColumnRef
                                || node instanceof Expression.Lambda
                                || Expressions.subquery(node).isPresent())
                && !varies(expression);
    }

    /// Whether the expression may make a text so long that only a warehouse should hold it. The kernel's memory limit
    /// does not cover single values, and a text that is read from a column can double at each level of a query.
    public static boolean mayBeHuge(Expression expression) {
        return Expressions.any(
                expression,
                node -> node instanceof Expression.Call call
                        && call.type().length() > SHORT_TEXT_LENGTH
                        && (Functions.get(call.function()).has(SqlFunction.Trait.MULTIPLIES_TEXT)
                                || !Expressions.freeColumns(call).isEmpty()));
    }

    public static boolean isShort(Value value) {
        return switch (value) {
            case Value.Text(String text) -> text.length() <= SHORT_TEXT_LENGTH;
            case Value.Binary(String hex) -> hex.length() <= SHORT_TEXT_LENGTH;
            default -> true;
        };
    }

    /// Judged by declared types alone; the kernel knows better from statistics. Subqueries are not entered.
    public static boolean canFail(Expression expression) {
        return anyLowered(expression, Effects::isFallible);
    }

    /// As [#canFail], but without the failures that no guard is written against: a bad format or pattern, which fails
    /// for every row, and a text beyond the default length.
    public static boolean needsGuard(Expression expression) {
        return Expressions.any(expression, node -> switch (node) {
            case Expression.Cast cast
            when cast.lenient()
                    || (cast.type().is(TypeKind.TEXT) && cast.type().length() >= DataType.DEFAULT_TEXT_LENGTH) -> false;
            case Expression.Call call
            when Functions.get(call.function()).has(SqlFunction.Trait.TAKES_ANY_SUBJECT)
                    && call.arguments().stream().skip(1).allMatch(Expression.Literal.class::isInstance) -> false;
            case Expression.Cast _, Expression.Call _ -> needsGuard(Lowering.lower(shallow(node), Settings.DEFAULTS));
            default -> isFallible(node);
        });
    }

    private static boolean anyLowered(Expression expression, Predicate<Expression> test) {
        return Expressions.any(expression, node -> {
            if (!(node instanceof Expression.Call || node instanceof Expression.Cast)) {
                return test.test(node);
            }
            // Only the node's own lowering: its operands are visited in their turn.
            return anyLowered(Lowering.lower(shallow(node), Settings.DEFAULTS), test);
        });
    }

    private static Expression shallow(Expression node) {
        return Expressions.mapOperands(
                node,
                operand -> operand instanceof Expression.Literal ? operand : new Expression.Variable(operand.type()));
    }

    private static boolean isVolatile(Expression node) {
        if (node instanceof Expression.Operation operation) {
            return operation.primitive() == Primitive.RANDOM
                    || operation.primitive() == Primitive.UUID
                    || operation.primitive() == Primitive.NEXT_VALUE;
        }
        return Expressions.subquery(node).filter(Effects::varies).isPresent();
    }

    private static boolean isFallible(Expression node) {
        return switch (node) {
            case Expression.Raise _ -> true;
            case Expression.JavaCall call -> call.function().canFail();
            case Expression.Operation operation -> isFallible(operation.primitive(), operation);
            default -> false;
        };
    }

    private static boolean isFallible(Primitive primitive, Expression.Operation operation) {
        DataType type = operation.type();
        return switch (primitive) {
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, DIVIDE_DOWN ->
                type.is(TypeKind.NUMBER) && type.precision() == DataType.MAX_PRECISION;
            case BIT_AND, BIT_OR, BIT_XOR -> type.precision() == DataType.MAX_PRECISION;
            case RESCALE ->
                !Coercions.holdsEveryValue(
                        type, operation.arguments().getFirst().type());
            case LIKE_ESCAPED, FROM_EPOCH, ADD_MONTHS, ADD_DURATION, NEXT_VALUE -> true;
            default -> false;
        };
    }
}
