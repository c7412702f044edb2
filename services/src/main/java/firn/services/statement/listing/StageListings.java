package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.StoredJson;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.listing.FormatListings.Property;
import firn.services.statement.stage.ExternalOptions;
import firn.services.statement.stage.FileFormats;
import firn.services.statement.stage.StageDefaults;
import firn.sql.tree.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/// How SHOW, DESCRIBE and INFORMATION_SCHEMA show a stage. Of its credentials they tell only that it has some.
final class StageListings {
    static final Listing<Located> SHOW = new Listing<Located>()
            .timestamp("created_on", Located::createdAt)
            .text("name", Located::name)
            .text("database_name", Located::databaseName)
            .text("schema_name", Located::schemaName)
            .text("url", stage -> external(stage).map(Definition.External::url).orElse(""))
            .flag(
                    "has_credentials",
                    stage -> external(stage)
                            .filter(place -> !place.credentials().isEmpty())
                            .isPresent())
            .constant("has_encryption_key", "N")
            .text("owner", Located::owner)
            .text("comment", Located::comment)
            .constant("region", null)
            .text("type", stage -> kind(stage) + (stage.object().isTemporary() ? " TEMPORARY" : ""))
            .text(
                    "cloud",
                    stage -> external(stage)
                            .map(place -> ExternalOptions.url(place).cloud().name())
                            .orElse(null))
            .absent("notification_channel", "storage_integration")
            .text(
                    "endpoint",
                    stage -> external(stage).map(Definition.External::endpoint).orElse(null))
            .constant("owner_role_type", "ROLE")
            .constant("directory_enabled", "N");

    private record Row(String parent, Property property) {}

    private static final Listing<Row> DESCRIBE = new Listing<Row>()
            .text("parent_property", Row::parent)
            .text("property", row -> row.property().name())
            .text("property_type", row -> row.property().type())
            .text("property_value", row -> row.property().value())
            .text("property_default", row -> row.property().defaultValue());

    private StageListings() {}

    static Optional<Definition.External> external(Located stage) {
        return Optional.ofNullable(((Definition.Stage) stage.object().definition()).external());
    }

    static String kind(Located stage) {
        return external(stage).isPresent() ? "EXTERNAL" : "INTERNAL";
    }

    static Outcome describe(StatementContext context, Definition.Stage stage) {
        List<Row> rows = new ArrayList<>();
        List<String> named = stage.fileFormat().get(FileFormats.FORMAT_NAME);
        if (named != null) {
            rows.add(text("STAGE_FILE_FORMAT", FileFormats.FORMAT_NAME, String.join(".", named)));
        }
        // A named format may have been dropped since.
        if (named == null
                || context.names().probe(ObjectKind.FILE_FORMAT, named).isPresent()) {
            FormatListings.properties(new FileFormats(context).resolve(stage.fileFormat()))
                    .forEach(property -> rows.add(new Row("STAGE_FILE_FORMAT", property)));
        }
        for (StageDefaults.CopyOption option : StageDefaults.COPY_OPTIONS) {
            String value = stage.copyOptionsGiven().getOrDefault(option.name(), option.defaultValue());
            rows.add(new Row(
                    "STAGE_COPY_OPTIONS", new Property(option.name(), option.type(), value, option.defaultValue())));
        }
        Definition.External external = stage.external();
        rows.add(text("STAGE_LOCATION", "URL", external == null ? "" : StoredJson.write(List.of(external.url()))));
        if (external != null) {
            Optional.ofNullable(external.endpoint()).ifPresent(at -> rows.add(text("STAGE_LOCATION", "ENDPOINT", at)));
            external.credentials().keySet().stream()
                    .sorted()
                    .forEach(name -> rows.add(text("STAGE_CREDENTIALS", name, "")));
            new TreeMap<>(external.encryption())
                    .forEach((name, value) -> rows.add(text("STAGE_ENCRYPTION", name, value)));
        }
        List.of("ENABLE", "AUTO_REFRESH")
                .forEach(name -> rows.add(new Row("DIRECTORY", new Property(name, "Boolean", "false", "false"))));
        return DESCRIBE.of(context, rows);
    }

    private static Row text(String parent, String name, String value) {
        return new Row(parent, new Property(name, "String", value, ""));
    }
}
