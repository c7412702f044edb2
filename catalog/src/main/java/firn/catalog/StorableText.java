package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.sql.Types;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;

/// Refuses U+0000, which PostgreSQL cannot store. SQLite refuses it as well, so that any catalog can be moved. Sealed
/// texts are Base64, so this concerns only names and paths.
final class StorableText extends AbstractArgumentFactory<String> {
    private StorableText() {
        super(Types.VARCHAR);
    }

    static Jdbi checkedIn(Jdbi jdbi) {
        return jdbi.registerArgument(new StorableText());
    }

    @Override
    protected Argument build(String text, ConfigRegistry config) {
        if (text.indexOf(0) >= 0) {
            throw new SqlException(ErrorCode.INVALID_PARAMETER_VALUE, "A name cannot contain the character U+0000.");
        }
        return (position, statement, _) -> statement.setString(position, text);
    }
}
