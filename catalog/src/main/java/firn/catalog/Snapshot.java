package firn.catalog;

import firn.planner.table.Partition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The catalog as of one commit. It holds nothing open, and no lookup by name or id slows as history grows.
public final class Snapshot {
    static final String OBJECT_COLUMNS =
            "object_id, parent_id, name, created_at, owner_id, comment, kind, definition, session_id,"
                    + " coalesce((SELECT role_name FROM roles WHERE role_id = owner_id), '')";
    private static final String OBJECTS = "SELECT " + OBJECT_COLUMNS + " FROM ";
    private static final String STILL_VALID = " WHERE valid_to IS NULL OR valid_to > :at";

    private final Database database;
    private final long number;
    private final Instant time;

    private final Memo definitions;
    private final Memo versions;

    Snapshot(Database database, long number, Instant time) {
        this(database, number, time, Memo.NONE, Memo.NONE);
    }

    Snapshot(Database database, long number, Instant time, Memo definitions, Memo versions) {
        this.definitions = definitions;
        this.versions = versions;
        this.database = database;
        this.number = number;
        this.time = time;
    }

    public long number() {
        return number;
    }

    /// Equal for snapshots that have the same objects and grants. Known only for one that was the latest when it was
    /// taken.
    public OptionalLong definitionsVersion() {
        return definitions.version();
    }

    /// Rises when a table's partitions get new keys, which makes no new version. Ask before reading them.
    public long keyGeneration(long tableId) {
        return database.keys().rekeyed().generation(tableId);
    }

    /// For reading. They are no older than this snapshot.
    public Grants grants() {
        return new Grants(database, definitions);
    }

    public boolean hasTemporaryObjects(long sessionId) {
        return definitions.get(
                () -> database.exists(
                        "SELECT 1 FROM objects WHERE session_id = ? AND valid_to IS NULL LIMIT 1", sessionId),
                "temporary",
                sessionId);
    }

    /// When the commit was made. Later commits have later times.
    public Instant time() {
        return time;
    }

    public Optional<CatalogObject> find(long parentId, Namespace namespace, String name) {
        return find(parentId, namespace, null, name);
    }

    /// The object that has a name.
    ///
    /// With a session's id, looks among that session's temporary objects instead
    public Optional<CatalogObject> find(long parentId, Namespace namespace, @Nullable Long sessionId, String name) {
        return definitions.get(
                () -> read(parentId, namespace, sessionId, name), "name", parentId, namespace.stored(sessionId), name);
    }

    private Optional<CatalogObject> read(long parentId, Namespace namespace, @Nullable Long sessionId, String name) {
        return database.read(handle -> handle.createQuery(OBJECTS + """
                        (SELECT * FROM objects
                         WHERE parent_id = :parent AND namespace = :namespace AND name = :name AND valid_from <= :at
                         ORDER BY valid_from DESC LIMIT 1) latest""" + STILL_VALID)
                .bind("parent", parentId)
                .bind("namespace", namespace.stored(sessionId))
                .bind("name", name)
                .bind("at", number)
                .map((row, _) -> object(database.sealer(), row))
                .findOne());
    }

    /// The object, unless it was itself dropped. Dropping a container leaves its contents as they were, out of reach.
    public Optional<CatalogObject> find(long id) {
        return definitions.get(() -> read(id), "id", id);
    }

    private Optional<CatalogObject> read(long id) {
        return database.read(handle -> handle.createQuery(OBJECTS + """
                        (SELECT * FROM objects WHERE object_id = :id AND valid_from <= :at
                         ORDER BY valid_from DESC LIMIT 1) latest""" + STILL_VALID)
                .bind("id", id)
                .bind("at", number)
                .map((row, _) -> object(database.sealer(), row))
                .findOne());
    }

    /// Whether neither the object nor anything that contains it was dropped.
    public boolean isLive(long id) {
        return find(id).filter(object -> object.parentId() == CatalogObject.ORGANIZATION || isLive(object.parentId()))
                .isPresent();
    }

    /// In order of name.
    public List<CatalogObject> children(long parentId, Namespace namespace) {
        return children(parentId, namespace, null);
    }

    /// The objects in a container, in order of name.
    ///
    /// With a session's id, lists that session's temporary objects instead
    public List<CatalogObject> children(long parentId, Namespace namespace, @Nullable Long sessionId) {
        String members = OBJECTS + "objects WHERE parent_id = :parent AND namespace = :namespace AND valid_from <= :at";
        return database
                .read(handle -> handle.createQuery(
                                members + " AND valid_to IS NULL UNION ALL " + members + " AND valid_to > :at")
                        .bind("parent", parentId)
                        .bind("namespace", namespace.stored(sessionId))
                        .bind("at", number)
                        .map((row, _) -> object(database.sealer(), row))
                        .list())
                .stream()
                .sorted(Comparator.comparing(CatalogObject::name))
                .toList();
    }

    public TableVersion version(long tableId) {
        return versions.get(() -> readVersion(tableId), tableId);
    }

    private TableVersion readVersion(long tableId) {
        return database.read(handle -> handle.select("""
                        SELECT commit_number, row_count, size_bytes FROM table_versions
                        WHERE table_id = ? AND commit_number <= ? ORDER BY commit_number DESC LIMIT 1""", tableId, number)
                .map((row, _) -> new TableVersion(row.getLong(1), row.getLong(2), row.getLong(3)))
                .findOne()
                .orElse(TableVersion.EMPTY));
    }

    /// When an object was last created, altered, renamed or restored.
    public Optional<Instant> alteredAt(long id) {
        return time(
                "SELECT altered_at FROM objects WHERE object_id = ? AND valid_from <= ? ORDER BY valid_from DESC", id);
    }

    /// When a table's partitions last changed.
    public Optional<Instant> changedAt(long tableId) {
        return time(
                "SELECT changed_at FROM table_versions WHERE table_id = ? AND commit_number <= ? ORDER BY commit_number DESC",
                tableId);
    }

    private Optional<Instant> time(String latestFirst, long id) {
        return database.read(handle -> handle.select(latestFirst + " LIMIT 1", id, number)
                .map((row, _) -> Database.instant(row.getLong(1)))
                .findOne());
    }

    /// The earliest commit as of which the table can still be read, now and whatever this snapshot's number. It never
    /// falls.
    public long oldestVersion(long tableId) {
        return database.read(
                handle -> handle.select("SELECT commit_number FROM oldest_versions WHERE table_id = ?", tableId)
                        .mapTo(long.class)
                        .findOne()
                        .orElse(0L));
    }

    /// What turns the table as of an earlier commit into the table as of this one. From 0, that is all its partitions.
    /// From any other commit before [#oldestVersion], removals may be missing.
    public PartitionChanges changesSince(long tableId, long commitNumber) {
        return database.read(handle -> {
            List<Partition> added = handle.createQuery("SELECT " + StoredLayout.FILE_COLUMNS + " " + """
                            FROM table_partitions JOIN files USING (file_id)
                            WHERE table_id = :table AND valid_from > :since AND valid_from <= :at
                                AND (valid_to IS NULL OR valid_to > :at)
                            ORDER BY valid_from, file_id""")
                    .bind("table", tableId)
                    .bind("since", commitNumber)
                    .bind("at", number)
                    .map((row, _) -> StoredLayout.partition(database, row))
                    .list();
            Set<String> removed = handle.createQuery("""
                            SELECT location FROM table_partitions JOIN files USING (file_id)
                            WHERE table_id = :table AND valid_to > :since AND valid_to <= :at
                                AND valid_from <= :since""")
                    .bind("table", tableId)
                    .bind("since", commitNumber)
                    .bind("at", number)
                    .mapTo(String.class)
                    .set();
            return new PartitionChanges(added, removed);
        });
    }

    static CatalogObject object(Sealer sealer, ResultSet row) throws SQLException {
        return new CatalogObject(
                row.getLong(1),
                row.getLong(2),
                row.getString(3),
                Database.instant(row.getLong(4)),
                new Owner(row.getLong(5), row.getString(10)),
                sealer.unsealOrNull(row.getString(6)),
                StoredKind.valueOf(row.getString(7)).read(sealer, row.getString(8)),
                row.getObject(9) == null ? null : row.getLong(9));
    }
}
