package firn.services.statement;

import firn.sql.ErrorCode;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import java.util.Locale;

/// Snowflake's messages about objects. Tools match on their words.
public final class Errors {
    private Errors() {}

    public static SqlException compilation(ErrorCode code, String detail) {
        return new SqlException(code, "SQL compilation error:\n" + detail);
    }

    public static SqlException notFound(ObjectKind kind, Object name) {
        ErrorCode code = kind == ObjectKind.TABLE || kind == ObjectKind.VIEW
                ? ErrorCode.OBJECT_NOT_FOUND
                : ErrorCode.CONTAINER_NOT_FOUND;
        return compilation(code, "%s '%s' does not exist or not authorized.".formatted(title(kind), name));
    }

    public static SqlException exists(String name) {
        return compilation(ErrorCode.OBJECT_EXISTS, "Object '%s' already exists.".formatted(name));
    }

    public static SqlException insufficient(Located object) {
        return insufficient(object.kind(), object.name());
    }

    public static SqlException insufficient(ObjectKind kind, String name) {
        return new SqlException(
                ErrorCode.INSUFFICIENT_PRIVILEGES,
                "SQL access control error:\nInsufficient privileges to operate on %s '%s'."
                        .formatted(kind.words().toLowerCase(Locale.ROOT), name));
    }

    public static SqlException noWarehouse() {
        return new SqlException(
                ErrorCode.NO_ACTIVE_WAREHOUSE,
                "No active warehouse selected in the current session.  Select an active warehouse with the"
                        + " 'use warehouse' command.");
    }

    public static SqlException cannotPerform() {
        return compilation(
                ErrorCode.CANNOT_PERFORM_OPERATION, "Object does not exist, or operation cannot be performed.");
    }

    public static SqlException refused(Position position, String why) {
        return SqlException.compilation(ErrorCode.CANNOT_PERFORM_OPERATION, position, why);
    }

    public static SqlException wrongKind(ObjectKind found, ObjectKind wanted) {
        return new SqlException(
                ErrorCode.WRONG_OBJECT_TYPE,
                "SQL compilation error: Object found is of type '%s', not specified type '%s'."
                        .formatted(found, wanted));
    }

    /// Such as `Table`.
    public static String title(Enum<?> kind) {
        return kind.name().charAt(0)
                + kind.name().substring(1).toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
