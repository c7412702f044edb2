package firn.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.PreparedBatch;

/// Copies a catalog, as of one moment, into a database of either kind, where it appears whole or not at all.
final class CatalogCopy {
    private static final int BATCH = 200;

    private CatalogCopy() {}

    static void copy(Database source, Database target) {
        target.migrate(true);
        target.update(to -> source.readAtOneMoment(from -> {
            if (!format(from).equals(format(to))) {
                // This release would leave out what a later one has added.
                throw new UnknownCatalogFormatException(null);
            }
            for (CatalogTable table : CatalogTable.all(from)) {
                if (Database.exists(to, "SELECT 1 FROM " + table.name() + " LIMIT 1")) {
                    throw Database.fault("write", "its database is not empty", null);
                }
                copy(table, from, to);
            }
        }));
    }

    private static Set<String> format(Handle handle) {
        return handle.select("SELECT version FROM " + Migrations.HISTORY_TABLE + " WHERE version IS NOT NULL")
                .mapTo(String.class)
                .set();
    }

    private static void copy(CatalogTable table, Handle from, Handle to) {
        String columns = String.join(", ", table.columns());
        int width = table.columns().size();
        try (PreparedBatch batch = to.prepareBatch(
                "INSERT INTO %s (%s) VALUES (?%s)".formatted(table.name(), columns, ", ?".repeat(width - 1)))) {
            from.select("SELECT %s FROM %s".formatted(columns, table.name()))
                    .setFetchSize(BATCH)
                    .map((row, _) -> values(row, width))
                    .forEach(values -> {
                        // Not by Jdbi's own binding, which would take a column's type from the batch's first row.
                        for (int i = 0; i < width; i++) {
                            int position = i;
                            batch.bind(i, (Argument) (at, statement, _) -> statement.setObject(at, values[position]));
                        }
                        if (batch.add().size() == BATCH) {
                            batch.execute();
                        }
                    });
            batch.execute();
        }
    }

    private static Object[] values(ResultSet row, int width) throws SQLException {
        Object[] values = new Object[width];
        for (int i = 0; i < width; i++) {
            values[i] = row.getObject(i + 1);
        }
        return values;
    }
}
