package firn.catalog;

import firn.planner.table.ByteRange;
import firn.planner.table.Partition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jdbi.v3.core.mapper.RowMapper;

/// The catalog as a whole, for verifying, backing up and restoring.
public final class Inventory {
    private static final int PAGE = 200;

    private final Database database;

    Inventory(Database database) {
        this.database = database;
    }

    /// Every file of every retained version and of every stage. No transaction is open while the visitor runs.
    public void forEachFile(Consumer<NamedFile> visitor) {
        forEachPage("TRUE", page -> {
            page.forEach(visitor);
            return true;
        });
    }

    /// Those under one table's or stage's key, some at a time, until the visitor returns false.
    public void forFilesUnder(long keyId, Predicate<List<NamedFile>> visitor) {
        forEachPage("key_id = " + keyId, visitor);
    }

    private void forEachPage(String condition, Predicate<List<NamedFile>> visitor) {
        visit("SELECT " + StoredLayout.FILE_COLUMNS + " FROM files WHERE " + condition, visitor, (row, _) -> {
            Partition partition = StoredLayout.partition(database, row);
            List<ByteRange> ranges = new ArrayList<>(partition.frame());
            partition.columns().forEach(column -> ranges.addAll(column.ranges()));
            ranges.sort(Comparator.comparingLong(ByteRange::offset));
            return new NamedFile.OfTable(partition.location(), partition.key(), partition.sizeBytes(), ranges);
        });
        visit(
                "SELECT location, size_bytes, md5, key_id FROM stage_files WHERE " + condition,
                visitor,
                (row, _) -> new NamedFile.OfStage(
                        row.getString(1),
                        database.keys().of(row.getString(1), row.getLong(4)),
                        row.getLong(2),
                        row.getString(3)));
    }

    /// The full names, as they last were, of the tables or the stage that have a file.
    public List<String> holdersOf(String location) {
        return database
                .read(handle -> handle.createQuery("""
                        SELECT table_id FROM table_partitions JOIN files USING (file_id) WHERE location = :key
                        UNION SELECT stage_id FROM stage_files WHERE location = :key""")
                        .bind("key", location)
                        .mapTo(long.class)
                        .list())
                .stream()
                .map(id -> lastName(id).isEmpty() ? "@~ of a user" : String.join(".", lastName(id)))
                .sorted()
                .toList();
    }

    /// What is wrong within the catalog itself, one sentence each.
    public List<String> problems() {
        List<String> problems = new ArrayList<>(database.damage());
        if (!problems.isEmpty()) {
            return problems;
        }
        database.read(handle -> handle.select("""
                        SELECT table_id FROM table_versions latest
                        WHERE commit_number = (
                                SELECT max(commit_number) FROM table_versions WHERE table_id = latest.table_id)
                            AND row_count <> (
                                SELECT coalesce(sum(files.row_count), 0) FROM table_partitions JOIN files USING (file_id)
                                WHERE table_id = latest.table_id AND valid_to IS NULL)""").mapTo(long.class).list())
                .forEach(id -> problems.add("The partitions of table %s do not add up to its row count."
                        .formatted(String.join(".", lastName(id)))));
        database.read(handle -> handle.select(
                                "SELECT location FROM garbage WHERE location IN (SELECT %1$s FROM files UNION ALL SELECT %1$s FROM stage_files)"
                                        .formatted(TableKeys.OBJECT))
                        .mapTo(String.class)
                        .list())
                .forEach(key -> problems.add("File '%s' is in use, yet listed for deletion.".formatted(key)));
        return problems;
    }

    /// Writes the catalog as of one commit to a place that has none. Writers are not held up.
    public void copyTo(CatalogLocation target) {
        database.copyTo(target);
    }

    /// Tells a restored catalog from its original, and from any other restore.
    public String copyId() {
        return database.read(handle -> handle.select("SELECT copy_id FROM installation")
                .mapTo(String.class)
                .one());
    }

    /// For a restored copy: forgets what belonged to the running of the original. No session can be resumed.
    public void forgetActivity() {
        database.update(handle -> {
            List.of("session_tokens", "queries", "garbage", "file_holds", "warehouse_leases", "servers")
                    .forEach(table -> handle.execute("DELETE FROM " + table));
            handle.execute("UPDATE sessions SET expires_at = 0");
            handle.execute(
                    "UPDATE installation SET copy_id = ?", UUID.randomUUID().toString());
        });
    }

    private void visit(String select, Predicate<List<NamedFile>> visitor, RowMapper<NamedFile> mapper) {
        List<NamedFile> page = List.of();
        do {
            String after = page.isEmpty() ? "" : page.getLast().location();
            page = database.read(
                    handle -> handle.select(select + " AND location > ? ORDER BY location LIMIT ?", after, PAGE)
                            .map(mapper)
                            .list());
        } while (!page.isEmpty() && visitor.test(page));
    }

    private List<String> lastName(long id) {
        record Row(long parentId, String name) {}
        List<String> parts = new ArrayList<>();
        database.read(handle -> handle.select(
                                "SELECT parent_id, name FROM objects WHERE object_id = ? ORDER BY valid_from DESC LIMIT 1",
                                id)
                        .map((row, _) -> new Row(row.getLong(1), row.getString(2)))
                        .findOne())
                .ifPresent(row -> {
                    parts.addAll(lastName(row.parentId()));
                    parts.add(row.name());
                });
        return parts;
    }
}
