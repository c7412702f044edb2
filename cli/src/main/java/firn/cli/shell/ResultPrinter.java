package firn.cli.shell;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Prints one result, as its rows arrive.
interface ResultPrinter {
    enum Kind {
        NUMBER,
        BOOLEAN,
        VARIANT,
        TEXT,
        OTHER
    }

    record Heading(String name, Kind kind) {
        static List<Heading> of(ResultSetMetaData columns) throws SQLException {
            List<Heading> headings = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                Kind kind = switch (columns.getColumnTypeName(column)) {
                    case "NUMBER", "DOUBLE" -> Kind.NUMBER;
                    case "BOOLEAN" -> Kind.BOOLEAN;
                    case "VARIANT", "OBJECT", "ARRAY" -> Kind.VARIANT;
                    case "VARCHAR" -> Kind.TEXT;
                    default -> Kind.OTHER;
                };
                headings.add(new Heading(columns.getColumnLabel(column), kind));
            }
            return headings;
        }
    }

    void row(List<@Nullable String> values);

    void finish();
}
