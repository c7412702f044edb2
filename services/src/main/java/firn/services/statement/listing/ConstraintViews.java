package firn.services.statement.listing;

import static firn.services.statement.listing.ViewColumns.dated;
import static firn.services.statement.listing.ViewColumns.inSchema;
import static firn.services.statement.listing.ViewColumns.named;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.services.statement.Listing;
import firn.services.statement.ddl.ForeignKey;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.listing.InformationSchema.View;
import java.util.List;
import java.util.Locale;

/// The views of INFORMATION_SCHEMA for keys and checks.
final class ConstraintViews {
    static final List<View<?>> ALL = List.of(keys(), foreignKeys(), checks());

    private ConstraintViews() {}

    private static View<Definition.Key> keys() {
        var start = inSchema(new Listing<Entry<Definition.Key>>(), "CONSTRAINT")
                .text("CONSTRAINT_NAME", entry -> entry.part().name());
        return new View<>(
                "TABLE_CONSTRAINTS",
                "The keys of this database's tables",
                (reader, database) -> reader.parts(
                        reader.members(database, Namespace.RELATION),
                        table -> ForeignKey.shownKeys(reader.snapshot(), reader.names(), table)),
                dated(named(start, "TABLE")
                                .text(
                                        "CONSTRAINT_TYPE",
                                        entry -> DdlWriter.keyword(entry.part().kind())
                                                .toUpperCase(Locale.ROOT))
                                .constant("IS_DEFERRABLE", "NO")
                                .constant("INITIALLY_DEFERRED", "YES")
                                .constant("ENFORCED", "NO")
                                .absent("COMMENT"))
                        .constant("RELY", "NO"));
    }

    private static View<ForeignKey> foreignKeys() {
        return new View<>(
                "REFERENTIAL_CONSTRAINTS",
                "The foreign keys of this database's tables",
                (reader, database) -> reader.parts(
                        reader.members(database, Namespace.RELATION),
                        table -> ForeignKey.shown(reader.snapshot(), reader.names(), table)),
                dated(inSchema(new Listing<Entry<ForeignKey>>(), "CONSTRAINT")
                        .text("CONSTRAINT_NAME", entry -> entry.part().key().name())
                        .text(
                                "UNIQUE_CONSTRAINT_CATALOG",
                                entry -> entry.part().parent().databaseName())
                        .text(
                                "UNIQUE_CONSTRAINT_SCHEMA",
                                entry -> entry.part().parent().schemaName())
                        .text("UNIQUE_CONSTRAINT_NAME", entry -> entry.part().parentKeyName())
                        .constant("MATCH_OPTION", "FULL")
                        .constant("UPDATE_RULE", "NO ACTION")
                        .constant("DELETE_RULE", "NO ACTION")
                        .absent("COMMENT")));
    }

    private static View<Definition.Check> checks() {
        return new View<>(
                "CHECK_CONSTRAINTS",
                "The checks of this database's tables",
                (reader, database) -> reader.parts(
                        reader.members(database, Namespace.RELATION),
                        located -> located.object().definition() instanceof Definition.Table table
                                ? table.checks()
                                : List.of()),
                inSchema(new Listing<Entry<Definition.Check>>(), "CONSTRAINT")
                        .text("CONSTRAINT_TABLE", entry -> entry.located().name())
                        .text("CONSTRAINT_NAME", entry -> entry.part().name())
                        .text("CHECK_CLAUSE", entry -> entry.part().condition().text()));
    }
}
