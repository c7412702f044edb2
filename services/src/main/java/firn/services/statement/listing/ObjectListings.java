package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.TableVersion;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.account.ShareDdl;
import firn.sql.Lists;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The columns that SHOW gives for each kind of object. JDBC reads them by position.
final class ObjectListings {
    private static final Listing<Located> NAMED =
            new Listing<Located>().timestamp("created_on", Located::createdAt).text("name", Located::name);

    static final Listing<Located> TERSE = NAMED.text("kind", ObjectListings::kind)
            .text("database_name", Located::databaseName)
            .text("schema_name", Located::schemaName);

    private final StatementContext context;

    ObjectListings(StatementContext context) {
        this.context = context;
    }

    Listing<Located> databases() {
        Listing<Located> start = NAMED.constant("is_default", "N")
                .flag(
                        "is_current",
                        database -> database.name().equals(context.state().database()))
                .text("origin", new ShareDdl(context)::origin);
        return container(start).text("kind", ObjectListings::kind).constant("owner_role_type", "ROLE");
    }

    Listing<Located> schemas() {
        Listing<Located> start = NAMED.constant("is_default", "N")
                .flag(
                        "is_current",
                        schema -> schema.name().equals(context.state().schema())
                                && Objects.equals(
                                        schema.databaseName(), context.state().database()))
                .text("database_name", Located::databaseName);
        return container(start).constant("owner_role_type", "ROLE");
    }

    Listing<Located> objects() {
        return relations(ObjectListings::kind)
                .constant("owner_role_type", "ROLE")
                .constant("is_hybrid", "N")
                .constant("is_dynamic", "N")
                .constant("is_iceberg", "N");
    }

    Listing<Located> tables() {
        return relations(ObjectListings::tableKind)
                .text("automatic_clustering", table -> reclusters(table) ? "ON" : "OFF")
                .constant("change_tracking", "OFF")
                .constant("search_optimization", "OFF")
                .number("search_optimization_progress", _ -> null)
                .number("search_optimization_bytes", _ -> null)
                .constant("is_external", "N")
                .constant("enable_schema_evolution", "N")
                .constant("owner_role_type", "ROLE")
                .constant("is_event", "N")
                .constant("is_hybrid", "N")
                .constant("is_iceberg", "N")
                .constant("is_dynamic", "N");
    }

    Listing<Located> views() {
        return NAMED.constant("reserved", "")
                .text("database_name", Located::databaseName)
                .text("schema_name", Located::schemaName)
                .text("owner", Located::owner)
                .text("comment", Located::comment)
                .text("text", view -> ((Definition.View) view.object().definition()).text())
                .text(
                        "is_secure",
                        view -> String.valueOf(((Definition.View) view.object().definition()).secure()))
                .constant("is_materialized", "false")
                .constant("owner_role_type", "ROLE")
                .constant("change_tracking", "OFF");
    }

    private static Listing<Located> container(Listing<Located> start) {
        return start.text("owner", Located::owner)
                .text("comment", Located::comment)
                .text(
                        "options",
                        container -> Stream.of(
                                        container.isTransient() ? "TRANSIENT" : "",
                                        container.isManaged() ? "MANAGED ACCESS" : "")
                                .filter(option -> !option.isEmpty())
                                .collect(Collectors.joining(", ")))
                .text("retention_time", container -> String.valueOf(container.retentionDays()));
    }

    private Listing<Located> relations(Listing.TextCell<Located> kind) {
        return NAMED.text("database_name", Located::databaseName)
                .text("schema_name", Located::schemaName)
                .text("kind", kind)
                .text("comment", Located::comment)
                .text("cluster_by", relation -> clusteringKey(relation).orElse(""))
                .number("rows", relation -> version(relation).rowCount())
                .number("bytes", relation -> version(relation).sizeBytes())
                .text("owner", Located::owner)
                .text("retention_time", relation -> String.valueOf(relation.retentionDays()));
    }

    static @Nullable String kind(Located located) {
        return switch (located.object().definition()) {
            case Definition.Database _, Definition.Warehouse _ ->
                located.isImported() ? "IMPORTED DATABASE" : "STANDARD";
            case Definition.Schema _,
                    Definition.Account _,
                    Definition.Role _,
                    Definition.Share _,
                    Definition.User _,
                    Definition.NetworkPolicy _ -> null;
            case Definition.Table _ -> "TABLE";
            case Definition.View _ -> "VIEW";
            case Definition.Sequence _ -> "SEQUENCE";
            case Definition.FileFormat _ -> "FILE_FORMAT";
            case Definition.Function _ -> "FUNCTION";
            case Definition.Stage _ -> StageListings.kind(located);
        };
    }

    private static String tableKind(Located table) {
        if (table.object().isTemporary()) {
            return "TEMPORARY";
        }
        return table.isTransient() ? "TRANSIENT" : "TABLE";
    }

    static boolean reclusters(Located relation) {
        return relation.object().definition() instanceof Definition.Table table && table.reclusters();
    }

    static Optional<String> clusteringKey(Located relation) {
        return relation.object().definition() instanceof Definition.Table table
                        && !table.clusterBy().isEmpty()
                ? Optional.of(
                        "LINEAR(" + String.join(", ", Lists.map(table.clusterBy(), Definition.Formula::text)) + ")")
                : Optional.empty();
    }

    private TableVersion version(Located relation) {
        return context.snapshot().version(relation.object().id());
    }
}
