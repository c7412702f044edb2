package firn.sql;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A failure that the client is told about. The message is complete, as the client will show it.
public final class SqlException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode errorCode;
    private final transient @Nullable Position position;

    public SqlException(ErrorCode errorCode, String message) {
        this(errorCode, message, null, null);
    }

    public SqlException(ErrorCode errorCode, String message, @Nullable Position position, @Nullable Throwable cause) {
        super(message, cause);
        this.errorCode = errorCode;
        this.position = position;
    }

    /// A fault in the statement's text, at a known place.
    public static SqlException compilation(ErrorCode errorCode, Position position, String detail) {
        String message = "SQL compilation error: error line %d at position %d\n%s"
                .formatted(position.line(), position.column(), detail);
        return new SqlException(errorCode, message, position, null);
    }

    /// Refuses, by name, something that Snowflake has and Firn does not.
    public static SqlException unsupported(Position position, String feature) {
        return compilation(ErrorCode.UNSUPPORTED_FEATURE, position, "Unsupported feature '%s'.".formatted(feature));
    }

    public static SqlException canceled() {
        return new SqlException(ErrorCode.CANCELED, "SQL execution canceled");
    }

    public static SqlException timedOut(long seconds) {
        return new SqlException(
                ErrorCode.STATEMENT_TIMEOUT,
                "Statement reached its statement or warehouse timeout of %d second(s) and was canceled."
                        .formatted(seconds));
    }

    public ErrorCode errorCode() {
        return errorCode;
    }

    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }
}
