package firn.services.statement.listing;

import static firn.services.statement.listing.ViewColumns.dated;
import static firn.services.statement.listing.ViewColumns.digits;
import static firn.services.statement.listing.ViewColumns.named;
import static firn.services.statement.listing.ViewColumns.owned;
import static firn.services.statement.listing.ViewColumns.sized;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.services.statement.Listing;
import firn.services.statement.ddl.SequenceDdl;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.listing.InformationSchema.View;
import firn.sql.tree.FunctionTrait;
import firn.sql.type.DataType;
import java.util.List;
import java.util.Objects;

/// The views of INFORMATION_SCHEMA for databases, schemas, sequences, stages and functions.
final class ObjectViews {
    static final List<View<?>> ALL =
            List.of(catalogName(), databases(), schemata(), sequences(), stages(), FormatListings.view(), functions());

    private ObjectViews() {}

    private static View<Definition> catalogName() {
        return new View<>(
                "INFORMATION_SCHEMA_CATALOG_NAME",
                "The name of this database",
                (reader, database) -> reader.entries(List.of(database), Definition.class),
                new Listing<Entry<Definition>>()
                        .text("CATALOG_NAME", entry -> entry.located().name()));
    }

    private static View<Definition> databases() {
        var start = new Listing<Entry<Definition>>()
                .text("DATABASE_NAME", entry -> entry.located().name())
                .text("DATABASE_OWNER", Entry::owner)
                .yesOrNo("IS_TRANSIENT", entry -> entry.located().isTransient())
                .text("COMMENT", Entry::comment);
        return new View<>(
                "DATABASES",
                "The account's databases",
                (reader, _) -> reader.entries(reader.names().databases(), Definition.class),
                dated(start)
                        .number("RETENTION_TIME", entry -> entry.located().retentionDays())
                        .text("TYPE", entry -> ObjectListings.kind(entry.located()))
                        .constant("OWNER_ROLE_TYPE", "ROLE"));
    }

    private static View<Definition> schemata() {
        var start = new Listing<Entry<Definition>>()
                .text("CATALOG_NAME", entry -> entry.located().databaseName())
                .text("SCHEMA_NAME", entry -> entry.located().name())
                .text("SCHEMA_OWNER", Entry::owner)
                .yesOrNo("IS_TRANSIENT", entry -> entry.located().isTransient())
                .yesOrNo("IS_MANAGED_ACCESS", entry -> entry.located().isManaged())
                .number("RETENTION_TIME", entry -> entry.located().retentionDays())
                .absent(
                        "DEFAULT_CHARACTER_SET_CATALOG",
                        "DEFAULT_CHARACTER_SET_SCHEMA",
                        "DEFAULT_CHARACTER_SET_NAME",
                        "SQL_PATH");
        return new View<>(
                "SCHEMATA",
                "This database's schemas",
                (reader, database) -> reader.entries(reader.schemas(database), Definition.class),
                dated(start).text("COMMENT", Entry::comment));
    }

    private static View<Definition.Sequence> sequences() {
        Listing<Entry<Definition.Sequence>> start = owned("SEQUENCE");
        return new View<>(
                "SEQUENCES",
                "This database's sequences",
                (reader, database) ->
                        reader.entries(reader.members(database, Namespace.SEQUENCE), Definition.Sequence.class),
                dated(digits(start.constant("DATA_TYPE", "NUMBER"), _ -> DataType.INTEGER)
                                .text(
                                        "START_VALUE",
                                        entry -> String.valueOf(entry.part().start()))
                                .constant("MINIMUM_VALUE", String.valueOf(Long.MIN_VALUE))
                                .constant("MAXIMUM_VALUE", String.valueOf(Long.MAX_VALUE))
                                .text(
                                        "NEXT_VALUE",
                                        entry -> String.valueOf(entry.reader()
                                                .counters()
                                                .next(SequenceDdl.counter(
                                                        entry.located().object()))))
                                .text(
                                        "INCREMENT",
                                        entry -> String.valueOf(entry.part().increment()))
                                .constant("CYCLE_OPTION", "NO"))
                        .yesOrNo("ORDERED", entry -> entry.part().ordered())
                        .text("COMMENT", Entry::comment));
    }

    private static View<Definition> stages() {
        return new View<>(
                "STAGES",
                "This database's stages",
                (reader, database) -> reader.entries(reader.members(database, Namespace.STAGE), Definition.class),
                dated(named(new Listing<Entry<Definition>>(), "STAGE")
                        .text(
                                "STAGE_URL",
                                entry -> StageListings.external(entry.located())
                                        .map(Definition.External::url)
                                        .orElse(null))
                        .absent("STAGE_REGION")
                        .text(
                                "STAGE_TYPE",
                                entry -> StageListings.external(entry.located()).isPresent()
                                        ? "External Named"
                                        : "Internal Named")
                        .text("STAGE_OWNER", Entry::owner)
                        .text("COMMENT", Entry::comment)));
    }

    private static View<Definition.Function> functions() {
        var start = ViewColumns.<Definition.Function>owned("FUNCTION")
                .text(
                        "ARGUMENT_SIGNATURE",
                        entry -> FunctionListings.signature(entry.part().parameters()))
                .text("DATA_TYPE", entry -> FunctionListings.result(entry.part(), DataType::toString));
        return new View<>(
                "FUNCTIONS",
                "This database's functions",
                (reader, database) ->
                        reader.entries(reader.members(database, Namespace.FUNCTION), Definition.Function.class),
                dated(sized(
                                        start,
                                        entry -> Objects.requireNonNullElse(
                                                entry.part().returnType(), DataType.NULL))
                                .constant("FUNCTION_LANGUAGE", "SQL")
                                .text(
                                        "FUNCTION_DEFINITION",
                                        entry -> entry.part().body().isEmpty()
                                                ? null
                                                : entry.part().body())
                                .text(
                                        "VOLATILITY",
                                        entry -> entry.part().has(FunctionTrait.IMMUTABLE) ? "IMMUTABLE" : "VOLATILE")
                                .yesOrNo("IS_NULL_CALL", entry -> !entry.part().has(FunctionTrait.STRICT))
                                .yesOrNo("IS_SECURE", entry -> entry.part().has(FunctionTrait.SECURE)))
                        .text("COMMENT", Entry::comment)
                        .constant("IS_EXTERNAL", "NO")
                        .absent("API_INTEGRATION", "CONTEXT_HEADERS")
                        .number("MAX_BATCH_ROWS", _ -> null)
                        .absent("REQUEST_TRANSLATOR", "RESPONSE_TRANSLATOR", "COMPRESSION", "IMPORTS", "HANDLER")
                        .absent("TARGET_PATH", "RUNTIME_VERSION", "PACKAGES", "INSTALLED_PACKAGES")
                        .yesOrNo("IS_MEMOIZABLE", entry -> entry.part().has(FunctionTrait.MEMOIZABLE))
                        .absent("EXTERNAL_ACCESS_INTEGRATIONS", "SECRETS")
                        .constant("IS_DATA_METRIC", "NO")
                        .constant("IS_AGGREGATE", "NO")
                        .absent("ARTIFACT_REPOSITORY"));
    }
}
