package firn.services.statement.listing;

import static firn.services.statement.listing.ViewColumns.dated;
import static firn.services.statement.listing.ViewColumns.named;
import static firn.services.statement.listing.ViewColumns.sized;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.TableVersion;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.listing.InformationSchema.View;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The views of INFORMATION_SCHEMA for tables, views, their columns and their owners.
final class RelationViews {
    static final List<View<?>> ALL = List.of(tables(), views(), columns(), privileges());

    private RelationViews() {}

    private static View<Definition> tables() {
        var start = ViewColumns.<Definition>owned("TABLE")
                .text(
                        "TABLE_TYPE",
                        entry -> !isTable(entry)
                                ? "VIEW"
                                : entry.located().object().isTemporary() ? "TEMPORARY TABLE" : "BASE TABLE")
                .text(
                        "IS_TRANSIENT",
                        entry -> !isTable(entry) ? null : entry.located().isTransient() ? "YES" : "NO")
                .text(
                        "CLUSTERING_KEY",
                        entry -> ObjectListings.clusteringKey(entry.located()).orElse(null))
                .number("ROW_COUNT", entry -> isTable(entry) ? version(entry).rowCount() : null)
                .number("BYTES", entry -> isTable(entry) ? version(entry).sizeBytes() : null)
                .number(
                        "RETENTION_TIME",
                        entry -> isTable(entry) ? entry.located().retentionDays() : null)
                .absent("SELF_REFERENCING_COLUMN_NAME", "REFERENCE_GENERATION")
                .absent("USER_DEFINED_TYPE_CATALOG", "USER_DEFINED_TYPE_SCHEMA", "USER_DEFINED_TYPE_NAME")
                .yesOrNo("IS_INSERTABLE_INTO", RelationViews::isTable)
                .constant("IS_TYPED", "YES")
                .absent("COMMIT_ACTION");
        return new View<>(
                "TABLES",
                "This database's tables and views",
                (reader, database) -> reader.entries(reader.members(database, Namespace.RELATION), Definition.class),
                withLastDdl(start)
                        .yesOrNo("AUTO_CLUSTERING_ON", entry -> ObjectListings.reclusters(entry.located()))
                        .text("COMMENT", Entry::comment)
                        .yesOrNo(
                                "IS_TEMPORARY",
                                entry -> entry.located().object().isTemporary())
                        .constant("IS_ICEBERG", "NO")
                        .constant("IS_DYNAMIC", "NO")
                        .constant("IS_IMMUTABLE", "NO")
                        .constant("IS_HYBRID", "NO"));
    }

    private static View<Definition.View> views() {
        var start = ViewColumns.<Definition.View>owned("TABLE")
                .text(
                        "VIEW_DEFINITION",
                        entry -> entry.part().text().isEmpty()
                                ? null
                                : entry.part().text())
                .constant("CHECK_OPTION", "NONE")
                .constant("IS_UPDATABLE", "NO")
                .constant("INSERTABLE_INTO", "NO")
                .yesOrNo("IS_SECURE", entry -> entry.part().secure());
        return new View<>(
                "VIEWS",
                "This database's views",
                (reader, database) ->
                        reader.entries(reader.members(database, Namespace.RELATION), Definition.View.class),
                withLastDdl(start).text("COMMENT", Entry::comment));
    }

    /// A column's position is its field id, so a dropped column leaves a gap, as in Snowflake.
    private static View<Definition.Column> columns() {
        var start = named(new Listing<Entry<Definition.Column>>(), "TABLE")
                .text("COLUMN_NAME", entry -> entry.part().name())
                .number("ORDINAL_POSITION", entry -> entry.part().fieldId())
                .text(
                        "COLUMN_DEFAULT",
                        entry -> ColumnListings.shownDefault(entry.reader().names(), entry.part()))
                .yesOrNo("IS_NULLABLE", entry -> entry.part().nullable())
                .text("DATA_TYPE", entry -> entry.part().type().kind().name());
        return new View<>(
                "COLUMNS",
                "The columns of this database's tables and views",
                (reader, database) -> reader.parts(reader.members(database, Namespace.RELATION), Located::columns),
                sized(start, entry -> entry.part().type())
                        .number(
                                "DATETIME_PRECISION",
                                entry -> fractionDigits(entry.part().type()))
                        .absent("INTERVAL_TYPE")
                        .number("INTERVAL_PRECISION", _ -> null)
                        .absent("CHARACTER_SET_CATALOG", "CHARACTER_SET_SCHEMA", "CHARACTER_SET_NAME")
                        .absent("COLLATION_CATALOG", "COLLATION_SCHEMA")
                        .text(
                                "COLLATION_NAME",
                                entry -> Objects.toString(entry.part().type().collation(), null))
                        .absent(
                                "DOMAIN_CATALOG",
                                "DOMAIN_SCHEMA",
                                "DOMAIN_NAME",
                                "UDT_CATALOG",
                                "UDT_SCHEMA",
                                "UDT_NAME")
                        .absent("SCOPE_CATALOG", "SCOPE_SCHEMA", "SCOPE_NAME")
                        .number("MAXIMUM_CARDINALITY", _ -> null)
                        .absent("DTD_IDENTIFIER")
                        .constant("IS_SELF_REFERENCING", "NO")
                        .yesOrNo("IS_IDENTITY", entry -> entry.part().identity() != null)
                        .text("IDENTITY_GENERATION", identity(_ -> "BY DEFAULT"))
                        .text("IDENTITY_START", identity(sequence -> String.valueOf(sequence.start())))
                        .text("IDENTITY_INCREMENT", identity(sequence -> String.valueOf(sequence.increment())))
                        .absent("IDENTITY_MAXIMUM", "IDENTITY_MINIMUM")
                        .text("IDENTITY_CYCLE", identity(_ -> "NO"))
                        .text("IDENTITY_ORDERED", identity(sequence -> sequence.ordered() ? "YES" : "NO"))
                        .absent("SCHEMA_EVOLUTION_RECORD")
                        .text("COMMENT", entry -> entry.part().comment())
                        .absent("DATA_TYPE_ALIAS", "EXPRESSION")
                        .constant("KIND", "COLUMN"));
    }

    private static View<GrantListings.Row> privileges() {
        var start = new Listing<Entry<GrantListings.Row>>()
                .text("GRANTOR", entry -> entry.part().grantor())
                .text("GRANTEE", entry -> entry.part().grantee().name())
                .text("GRANTED_TO", entry -> entry.part().grantee().kind().name());
        return new View<>(
                "TABLE_PRIVILEGES",
                "The privileges on this database's tables and views",
                (reader, database) -> reader.parts(reader.members(database, Namespace.RELATION), reader.grants()),
                named(start, "TABLE")
                        .text(
                                "PRIVILEGE_TYPE",
                                entry -> entry.part().grant().privilege().words())
                        .yesOrNo("IS_GRANTABLE", entry -> entry.part().grant().withOption())
                        .constant("WITH_HIERARCHY", "NO")
                        .timestamp("CREATED", entry -> entry.part().grant().grantedAt()));
    }

    private static <T> Listing<Entry<T>> withLastDdl(Listing<Entry<T>> start) {
        return dated(start).optionalTimestamp("LAST_DDL", Entry::lastDdl).absent("LAST_DDL_BY");
    }

    private static Listing.TextCell<Entry<Definition.Column>> identity(Function<Definition.Sequence, String> cell) {
        return entry -> Optional.ofNullable(entry.part().identity()).map(cell).orElse(null);
    }

    private static @Nullable Integer fractionDigits(DataType type) {
        return type.kind().isTimestamp() || type.is(TypeKind.TIME) ? type.scale() : null;
    }

    private static boolean isTable(Entry<Definition> entry) {
        return entry.part() instanceof Definition.Table;
    }

    private static TableVersion version(Entry<Definition> entry) {
        return entry.reader().snapshot().version(entry.located().object().id());
    }
}
