package firn.planner.function;

import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Expression.Operation;
import firn.planner.plan.Origin;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/// The vocabulary in which lowerings, and the binder, compose expressions.
public final class Terms {
    public static final Literal TRUE = literal(Value.of(true));
    public static final Literal FALSE = literal(Value.of(false));

    /// How much of a value an error message shows.
    private static final int QUOTED_CHARACTERS = 200;

    private Terms() {}

    /// A value with the smallest type that holds it. A timestamp is taken as TIMESTAMP_NTZ.
    public static Literal literal(Value value) {
        return switch (value) {
            case Value.Null _ -> nullOf(DataType.NULL);
            case Value.Bool _ -> new Literal(DataType.BOOLEAN, value);
            case Value.Decimal(BigDecimal number) -> number(number);
            case Value.Real _ -> new Literal(DataType.FLOAT, value);
            case Value.Text(String text) ->
                new Literal(DataType.text(Math.max(1, text.codePointCount(0, text.length()))), value);
            case Value.Binary(String hex) -> new Literal(DataType.binary(Math.max(1, hex.length() / 2)), value);
            case Value.Date _ -> new Literal(DataType.DATE, value);
            case Value.Time _ -> new Literal(DataType.TIME, value);
            case Value.Timestamp _ -> new Literal(DataType.TIMESTAMP_NTZ, value);
        };
    }

    public static Literal number(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        BigDecimal plain = stripped.scale() < 0 ? stripped.setScale(0) : stripped;
        int precision = Math.max(plain.precision(), plain.scale() + 1);
        return new Literal(DataType.number(precision, plain.scale()), new Value.Decimal(plain));
    }

    public static Literal number(long value) {
        return number(BigDecimal.valueOf(value));
    }

    public static Literal real(double value) {
        return literal(new Value.Real(value));
    }

    public static Literal text(String value) {
        return literal(Value.of(value));
    }

    public static Literal nullOf(DataType type) {
        return new Literal(type, Value.NULL);
    }

    /// Zero as a NUMBER or a FLOAT.
    public static Literal zero(DataType type) {
        return type.is(TypeKind.FLOAT) ? real(0) : new Literal(type, Value.of(0));
    }

    public static Expression operation(Primitive primitive, DataType type, Expression... operands) {
        return new Operation(primitive, List.of(operands), type);
    }

    /// A primitive that gives a whole NUMBER. The kernel narrows it by its range.
    public static Expression integer(Primitive primitive, Expression... operands) {
        return operation(primitive, DataType.INTEGER, operands);
    }

    /// A call of a Java body. On literals it is made at once, unless it fails: it may sit behind a guard.
    public static Expression java(JavaFunction function, DataType type, Expression... arguments) {
        Expression call = new Expression.JavaCall(function, List.of(arguments), type);
        List<Value> values = new ArrayList<>();
        for (Expression argument : arguments) {
            if (!(argument instanceof Literal literal)) {
                return call;
            }
            values.add(literal.value());
        }
        try {
            Value value =
                    values.contains(Value.NULL) ? Value.NULL : function.body().apply(values);
            return Effects.isShort(value) ? new Literal(type, value) : call;
        } catch (SqlException _) {
            return call;
        }
    }

    /// Lets a body use a value many times, while it is computed once and only where the body is.
    public static Expression let(Expression value, UnaryOperator<Expression> body) {
        if (isAtom(value)) {
            return body.apply(value);
        }
        Expression.Variable variable = new Expression.Variable(value.type());
        return new Expression.Let(variable, value, body.apply(variable));
    }

    public static boolean isAtom(Expression expression) {
        return expression instanceof Literal
                || expression instanceof Expression.ColumnRef
                || expression instanceof Expression.Variable;
    }

    /// `then` where the condition is true, and `otherwise` where it is false or NULL.
    public static Expression choose(Expression condition, Expression then, Expression otherwise) {
        return choose(List.of(new Expression.When(condition, then)), otherwise, Origin.UNKNOWN);
    }

    public static Expression choose(List<Expression.When> branches, Expression otherwise, Origin origin) {
        List<Expression> results = Lists.map(branches, Expression.When::result);
        results.add(otherwise);
        DataType type = Coercions.commonType(results, origin);
        return new Expression.Case(
                Lists.map(
                        branches,
                        when -> new Expression.When(
                                when.condition(), Coercions.cast(when.result(), type, false, origin))),
                Coercions.cast(otherwise, type, false, origin),
                type);
    }

    /// The first value that is not NULL.
    public static Expression coalesce(List<Expression> values, Origin origin) {
        DataType type = Coercions.commonType(values, origin);
        return new Operation(
                Primitive.COALESCE, Lists.map(values, value -> Coercions.cast(value, type, false, origin)), type);
    }

    /// Fails the statement. The message's parts are text.
    public static Expression raise(ErrorCode code, DataType type, Expression... message) {
        Expression whole = concatenate(DataType.TEXT, message);
        return new Expression.Raise(code, coalesce(List.of(whole, text("NULL")), Origin.UNKNOWN), type);
    }

    /// The start of a text, for an error message.
    public static Expression excerpt(Expression text) {
        return operation(Primitive.SUBSTRING, text.type(), text, number(1), number(QUOTED_CHARACTERS));
    }

    public static Expression concatenate(DataType type, Expression... parts) {
        return operation(Primitive.CONCATENATE, type, parts);
    }

    public static Expression and(Expression... conditions) {
        return and(List.of(conditions));
    }

    public static Expression and(List<Expression> conditions) {
        return conditions.size() == 1
                ? conditions.getFirst()
                : new Operation(Primitive.AND, conditions, DataType.BOOLEAN);
    }

    public static Expression or(Expression... conditions) {
        return or(List.of(conditions));
    }

    public static Expression or(List<Expression> conditions) {
        return conditions.size() == 1
                ? conditions.getFirst()
                : new Operation(Primitive.OR, conditions, DataType.BOOLEAN);
    }

    public static Expression not(Expression condition) {
        return operation(Primitive.NOT, DataType.BOOLEAN, condition);
    }

    public static Expression isNull(Expression value) {
        return operation(Primitive.IS_NULL, DataType.BOOLEAN, value);
    }

    public static Expression isZero(Expression value) {
        return equal(value, zero(value.type()));
    }

    public static Expression equal(Expression left, Expression right) {
        return compare(Primitive.EQUAL, left, right, Origin.UNKNOWN);
    }

    public static Expression less(Expression left, Expression right) {
        return compare(Primitive.LESS, left, right, Origin.UNKNOWN);
    }

    public static Expression greater(Expression left, Expression right) {
        return compare(Primitive.GREATER, left, right, Origin.UNKNOWN);
    }

    /// A comparison of any two values that have a common type. NUMBERs compare exactly, whatever their types.
    public static Expression compare(Primitive comparison, Expression left, Expression right, Origin origin) {
        DataType type = Coercions.concrete(Coercions.commonType(List.of(left, right), origin));
        return operation(comparison, DataType.BOOLEAN, comparable(left, type, origin), comparable(right, type, origin));
    }

    private static Expression comparable(Expression value, DataType type, Origin origin) {
        boolean isAlike = value.type().kind() == type.kind()
                && Objects.equals(value.type().collation(), type.collation());
        return comparisonKey(isAlike ? value : Coercions.cast(value, type, false, origin));
    }

    /// A value that is equal and ordered exactly as SQL says this one is. For most types it is the value itself.
    public static Expression comparisonKey(Expression value) {
        if (value.type().kind().isSemiStructured()) {
            return VariantCasts.comparisonKey(value);
        }
        if (Collations.matters(value.type())) {
            return Collations.key(value);
        }
        return hasOwnKey(value.type()) ? integer(Primitive.TO_EPOCH, value) : value;
    }

    /// Whether values of the type can be equal and yet not the same.
    public static boolean hasOwnKey(DataType type) {
        return type.is(TypeKind.TIMESTAMP_TZ) || type.kind().isSemiStructured() || Collations.matters(type);
    }
}
