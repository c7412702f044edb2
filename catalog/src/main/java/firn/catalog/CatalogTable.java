package firn.catalog;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/// One of the catalog's tables, as its database describes it.
///
/// @param key the primary key's columns, if it has one
/// @param parents the tables that its foreign keys name
record CatalogTable(
        String name, List<String> columns, List<String> textColumns, List<String> key, Set<String> parents) {
    /// All that hold the installation's data, each after its parents.
    static List<CatalogTable> all(Handle handle) {
        Map<String, CatalogTable> tables = new TreeMap<>();
        names(handle).stream()
                .filter(name -> !name.equals(Migrations.HISTORY_TABLE) && !name.equals("writers"))
                .forEach(name -> tables.put(name, describe(handle, name)));
        Set<CatalogTable> ordered = new LinkedHashSet<>();
        tables.values().forEach(table -> table.addAfterParents(tables, ordered));
        return List.copyOf(ordered);
    }

    static List<String> names(Handle handle) {
        return handle.queryMetadata((DatabaseMetaData database) ->
                        database.getTables(null, schema(database), "%", new String[] {"TABLE"}))
                .map((row, _) -> row.getString("TABLE_NAME"))
                .list();
    }

    private void addAfterParents(Map<String, CatalogTable> tables, Set<CatalogTable> ordered) {
        parents.stream()
                .filter(parent -> !parent.equals(name))
                .forEach(parent -> Objects.requireNonNull(tables.get(parent)).addAfterParents(tables, ordered));
        ordered.add(this);
    }

    private static CatalogTable describe(Handle handle, String name) {
        List<String> columns = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        Map<Integer, String> key = new TreeMap<>();
        Set<String> parents = new TreeSet<>();
        try {
            DatabaseMetaData database = handle.getConnection().getMetaData();
            String schema = schema(database);
            try (ResultSet rows = database.getColumns(null, schema, name, "%")) {
                while (rows.next()) {
                    columns.add(rows.getString("COLUMN_NAME"));
                    if (rows.getInt("DATA_TYPE") == Types.VARCHAR) {
                        texts.add(columns.getLast());
                    }
                }
            }
            try (ResultSet rows = database.getPrimaryKeys(null, schema, name)) {
                while (rows.next()) {
                    key.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME"));
                }
            }
            try (ResultSet rows = database.getImportedKeys(null, schema, name)) {
                while (rows.next()) {
                    parents.add(rows.getString("PKTABLE_NAME"));
                }
            }
        } catch (SQLException failure) {
            throw new ConnectionException(failure);
        }
        return new CatalogTable(name, columns, texts, List.copyOf(key.values()), parents);
    }

    /// Null in SQLite.
    private static @Nullable String schema(DatabaseMetaData database) throws SQLException {
        return database.getConnection().getSchema();
    }
}
