package firn.planner.function;

import static firn.planner.function.Terms.choose;
import static firn.planner.function.Terms.greater;
import static firn.planner.function.Terms.integer;
import static firn.planner.function.Terms.let;
import static firn.planner.function.Terms.number;
import static firn.planner.function.Terms.operation;
import static firn.planner.function.Terms.text;
import static firn.planner.function.Wholes.atLeast;

import firn.planner.plan.Expression;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;

/// The vocabulary of functions on texts and binaries: lengths, parts, and the limits on both.
final class Texts {
    static final DataType POSITION_TYPE = DataType.number(18, 0);

    private static final String TOO_LONG = "The result would be longer than %d bytes";

    private Texts() {}

    static DataType atMost(long length) {
        return DataType.text(Math.clamp(length, 1, DataType.MAX_TEXT_LENGTH));
    }

    static Expression length(Expression value) {
        return integer(Primitive.LENGTH, value);
    }

    static Expression byteLength(Expression value) {
        return integer(value.type().is(TypeKind.TEXT) ? Primitive.BYTE_LENGTH : Primitive.LENGTH, value);
    }

    /// A negative length is none.
    static Expression slice(Expression value, Expression start, Expression length) {
        return operation(Primitive.SUBSTRING, value.type(), value, start, atLeast(0, length));
    }

    /// Only a type of the greatest length can have been cut down to it, so only then is a check needed.
    static Expression limited(Expression made) {
        DataType type = made.type();
        int limit = type.is(TypeKind.TEXT) ? DataType.MAX_TEXT_LENGTH : DataType.MAX_BINARY_LENGTH;
        return type.length() < limit
                ? made
                : let(made, value -> choose(greater(byteLength(value), number(limit)), tooLong(type), value));
    }

    /// The result of a Java body that may have made too long a text.
    static Value checkedText(CharSequence text) {
        if (text.length() > DataType.MAX_TEXT_LENGTH) {
            throw tooLong(DataType.MAX_TEXT_LENGTH);
        }
        return Value.of(text.toString());
    }

    static Expression tooLong(DataType type) {
        return Terms.raise(ErrorCode.STRING_TOO_LONG, type, text(TOO_LONG.formatted(type.length())));
    }

    static SqlException tooLong(int limitBytes) {
        return new SqlException(ErrorCode.STRING_TOO_LONG, TOO_LONG.formatted(limitBytes));
    }
}
