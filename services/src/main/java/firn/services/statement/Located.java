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
public record Located(CatalogObject object, @Nullable Located parent) {
    private static final int DEFAULT_RETENTION_DAYS = 1;

    /// Empty if the object or a container of it was dropped.
    public static Optional<Located> find(Snapshot snapshot, long id) {
        return snapshot.find(id)
                .flatMap(object -> object.kind().nameLength() == 1
                        ? Optional.of(new Located(object, null))
                        : find(snapshot, object.parentId()).map(parent -> new Located(object, parent)));
    }

    /// False for an account, and for what was dropped.
    public static boolean isTransient(Snapshot snapshot, long id) {
        return find(snapshot, id).filter(found -> found.isTransient()).isPresent();
    }

    public ObjectKind kind() {
        return object.kind();
    }

    /// The outermost of it and its containers.
    public Located database() {
        return parent == null ? this : parent.database();
    }

    /// The same object, as a member of another database.
    Located through(Located database) {
        return parent == null ? database : new Located(object, parent.through(database));
    }

    /// Whether it is a database that is made from a share.
    public boolean isImported() {
        return object.definition() instanceof Definition.Database database && database.shareId() != null;
    }

    /// Whether it is the database `SNOWFLAKE`.
    public boolean isSystem() {
        return object.definition().equals(Definition.Database.SYSTEM);
    }

    public boolean isManaged() {
        return object.definition() instanceof Definition.Schema schema && schema.managedAccess();
    }

    public boolean isInManagedSchema() {
        return parent != null && parent.isManaged();
    }

    /// Whether it is another account's, reached through such a database.
    public boolean isShared() {
        return parent != null && !isBuiltIn() && database().isImported();
    }

    /// Without a function's argument types.
    public String name() {
        return Names.plainName(object);
    }

    public List<String> fullName() {
        return parent == null ? List.of(name()) : Lists.plus(parent.fullName(), name());
    }

    /// Whether this is the other object, or inside it.
    public boolean isWithin(CatalogObject other) {
        return object.id() == other.id() || (parent != null && parent.isWithin(other));
    }

    /// Whether this is a `BuiltInSchema`, or one of its views.
    public boolean isBuiltIn() {
        return object.id() < 0;
    }

    public Instant createdAt() {
        return object.createdAt();
    }

    public String owner() {
        return isShared() ? "" : object.owner().name();
    }

    public String comment() {
        return Objects.requireNonNullElse(object.comment(), "");
    }

    /// Null for a database itself.
    public @Nullable String databaseName() {
        if (parent == null) {
            return null;
        }
        return parent.parent == null ? parent.name() : parent.databaseName();
    }

    /// Null for a database or a schema.
    public @Nullable String schemaName() {
        return parent == null || parent.parent == null ? null : parent.name();
    }

    public List<Definition.Column> columns() {
        return switch (object.definition()) {
            case Definition.Table table -> table.columns();
            case Definition.View view -> view.columns();
            default -> List.of();
        };
    }

    public List<String> columnNames(List<Integer> fieldIds) {
        var table = (Definition.Table) object.definition();
        return Lists.map(
                fieldIds, fieldId -> table.column(fieldId).orElseThrow().name());
    }

    public List<Definition.Key> keys() {
        return object.definition() instanceof Definition.Table table ? table.keys() : List.of();
    }

    /// Everything in a transient container is transient.
    public boolean isTransient() {
        return !retention().failSafe() || (parent != null && parent.isTransient());
    }

    /// Its own DEFAULT_DDL_COLLATION, or else its containers'. Empty for none.
    public String defaultCollation() {
        String own = object.definition().defaultCollation();
        return own != null ? own : parent == null ? "" : parent.defaultCollation();
    }

    public int retentionDays() {
        Integer own = retention().days();
        int days = own != null ? own : parent == null ? DEFAULT_RETENTION_DAYS : parent.retentionDays();
        return isTransient() ? Math.min(days, 1) : days;
    }

    private Definition.Retention retention() {
        return object.definition().retention();
    }
}
