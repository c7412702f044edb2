package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// An object, with the containers that it was reached through.
///
/// @param parent null for what lies directly in an account
record Located(CatalogObject object, @Nullable Located parent) {
    private static final int DEFAULT_RETENTION_DAYS = 1;

    /// Empty if the object or a container of it was dropped.
    static Optional<Located> find(Snapshot snapshot, long id) {
        return snapshot.find(id)
                .flatMap(object -> object.kind().nameLength() == 1
                        ? Optional.of(new Located(object, null))
                        : find(snapshot, object.parentId()).map(parent -> new Located(object, parent)));
    }

    /// False for an account, and for what was dropped.
    static boolean isTransient(Snapshot snapshot, long id) {
        return find(snapshot, id).filter(found -> found.isTransient()).isPresent();
    }

    ObjectKind kind() {
        return object.kind();
    }

    /// The outermost of it and its containers.
    Located database() {
        return parent == null ? this : parent.database();
    }

    /// The same object, as a member of another database.
    Located through(Located database) {
        return parent == null ? database : new Located(object, parent.through(database));
    }

    /// Whether it is a database that is made from a share.
    boolean isImported() {
        return object.definition() instanceof Definition.Database database && database.shareId() != null;
    }

    /// Whether it is the database `SNOWFLAKE`.
    boolean isSystem() {
        return object.definition().equals(Definition.Database.SYSTEM);
    }

    boolean isManaged() {
        return object.definition() instanceof Definition.Schema schema && schema.managedAccess();
    }

    boolean isInManagedSchema() {
        return parent != null && parent.isManaged();
    }

    /// Whether it is another account's, reached through such a database.
    boolean isShared() {
        return parent != null && !isBuiltIn() && database().isImported();
    }

    /// Without a function's argument types.
    String name() {
        return Names.plainName(object);
    }

    List<String> fullName() {
        return parent == null ? List.of(name()) : Lists.plus(parent.fullName(), name());
    }

    /// Whether this is the other object, or inside it.
    boolean isWithin(CatalogObject other) {
        return object.id() == other.id() || (parent != null && parent.isWithin(other));
    }

    /// Whether this is a [BuiltInSchema], or one of its views.
    boolean isBuiltIn() {
        return object.id() < 0;
    }

    Instant createdAt() {
        return object.createdAt();
    }

    String owner() {
        return isShared() ? "" : object.owner().name();
    }

    String comment() {
        return Objects.requireNonNullElse(object.comment(), "");
    }

    /// Null for a database itself.
    @Nullable
    String databaseName() {
        if (parent == null) {
            return null;
        }
        return parent.parent == null ? parent.name() : parent.databaseName();
    }

    /// Null for a database or a schema.
    @Nullable
    String schemaName() {
        return parent == null || parent.parent == null ? null : parent.name();
    }

    List<Definition.Column> columns() {
        return switch (object.definition()) {
            case Definition.Table table -> table.columns();
            case Definition.View view -> view.columns();
            default -> List.of();
        };
    }

    List<String> columnNames(List<Integer> fieldIds) {
        var table = (Definition.Table) object.definition();
        return Lists.map(
                fieldIds, fieldId -> table.column(fieldId).orElseThrow().name());
    }

    List<Definition.Key> keys() {
        return object.definition() instanceof Definition.Table table ? table.keys() : List.of();
    }

    /// Everything in a transient container is transient.
    boolean isTransient() {
        return !retention().failSafe() || (parent != null && parent.isTransient());
    }

    /// Its own DEFAULT_DDL_COLLATION, or else its containers'. Empty for none.
    String defaultCollation() {
        String own = object.definition().defaultCollation();
        return own != null ? own : parent == null ? "" : parent.defaultCollation();
    }

    int retentionDays() {
        Integer own = retention().days();
        int days = own != null ? own : parent == null ? DEFAULT_RETENTION_DAYS : parent.retentionDays();
        return isTransient() ? Math.min(days, 1) : days;
    }

    private Definition.Retention retention() {
        return object.definition().retention();
    }
}
