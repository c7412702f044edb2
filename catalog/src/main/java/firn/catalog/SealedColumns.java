package firn.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds sealed texts wherever they are, so that no new table can be forgotten and lose its key.
final class SealedColumns {
    private static final int PAGE = 100;

    /// A column, and those that tell its rows apart.
    private record Column(String table, String name, List<String> key) {
        String isKey(String comparison) {
            return "(%s) %s (%s)".formatted(String.join(", ", key), comparison, "?" + ", ?".repeat(key.size() - 1));
        }
    }

    private record Cell(List<Object> key, String sealed) {}

    private SealedColumns() {}

    /// Seals everything under a retired key anew. False if nothing was.
    static boolean reseal(Database database, AccountKeys keys, AccountKeys.Key retired) {
        boolean found = false;
        for (Column column : textColumns(database)) {
            List<Cell> page = page(database, column, retired, List.of());
            for (;
                    !page.isEmpty();
                    page = page(database, column, retired, page.getLast().key())) {
                found |= reseal(database, column, page, keys.active(retired.accountId()));
            }
        }
        return found;
    }

    private static boolean reseal(Database database, Column column, List<Cell> cells, AccountKeys.Key active) {
        String update = "UPDATE %s SET %2$s = ? WHERE %2$s = ? AND %3$s"
                .formatted(column.table(), column.name(), column.isKey("="));
        return database.write(handle -> {
            boolean found = false;
            for (Cell cell : cells) {
                // A name can look like a sealed text, but does not open.
                Optional<String> text = database.sealer().tryUnseal(cell.sealed());
                text.ifPresent(plain -> handle.execute(
                        update,
                        Stream.concat(Stream.of(Sealer.seal(active, plain), cell.sealed()), cell.key().stream())
                                .toArray()));
                found |= text.isPresent();
            }
            return found;
        });
    }

    private static List<Cell> page(Database database, Column column, AccountKeys.Key key, List<Object> after) {
        String select = "SELECT %2$s AS sealed, %3$s FROM %1$s WHERE %2$s LIKE ? AND %4$s ORDER BY %3$s LIMIT %5$s"
                .formatted(
                        column.table(),
                        column.name(),
                        String.join(", ", column.key()),
                        after.isEmpty() ? "TRUE" : column.isKey(">"),
                        PAGE);
        Object[] arguments = Stream.concat(Stream.of(Sealer.header(key.id()) + "%"), after.stream())
                .toArray();
        return database.read(handle -> handle.select(select, arguments)
                .map((row, _) -> {
                    List<Object> values = new ArrayList<>();
                    for (int i = 0; i < column.key().size(); i++) {
                        values.add(row.getObject(i + 2));
                    }
                    return new Cell(values, row.getString(1));
                })
                .list());
    }

    /// Without a primary key the text itself serves, since no two sealings are equal.
    private static List<Column> textColumns(Database database) {
        return database.read(CatalogTable::all).stream()
                .flatMap(table -> table.textColumns().stream()
                        .map(name ->
                                new Column(table.name(), name, table.key().isEmpty() ? List.of(name) : table.key())))
                .toList();
    }
}
