package firn.services.statement.ddl;

import firn.catalog.Definition;
import firn.planner.plan.ResultColumn;
import firn.services.statement.Errors;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.Identifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Checks on lists of columns, which tables, views and COPY share.
final class Columns {
    private Columns() {}

    /// A query's columns are either all named by the statement, or none are.
    static void requireOneEach(List<ColumnDefinition> written, List<ResultColumn> queried) {
        if (!written.isEmpty() && written.size() != queried.size()) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_COLUMN_LIST,
                    written.getFirst().position(),
                    "Invalid column definition list: %d columns for a query that has %d"
                            .formatted(written.size(), queried.size()));
        }
    }

    static void requireDistinct(List<Definition.Column> columns) {
        Set<String> seen = new HashSet<>();
        for (Definition.Column column : columns) {
            if (!seen.add(column.name())) {
                throw Errors.compilation(
                        ErrorCode.DUPLICATE_COLUMN, "duplicate column name '%s'".formatted(column.name()));
            }
        }
    }

    /// The columns that a statement lists, each at most once.
    static List<Definition.Column> named(List<Definition.Column> columns, List<Identifier> names) {
        Map<String, Definition.Column> byName = new HashMap<>();
        columns.forEach(column -> byName.put(column.name(), column));
        List<Definition.Column> found = names.stream()
                .map(name -> {
                    Definition.Column column = byName.get(name.text());
                    if (column == null) {
                        throw SqlException.compilation(
                                ErrorCode.INVALID_IDENTIFIER,
                                name.position(),
                                "invalid identifier '%s'".formatted(name.text()));
                    }
                    return column;
                })
                .toList();
        requireDistinct(found);
        return found;
    }
}
