package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.StoredJson;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.stage.FileFormats;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FormatOption;
import firn.warehouse.api.FormatOption.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// How SHOW, DESCRIBE, GET_DDL and INFORMATION_SCHEMA show a file format.
final class FormatListings {
    /// A row of DESCRIBE FILE FORMAT or DESCRIBE STAGE.
    record Property(String name, String type, String value, String defaultValue) {}

    static final Listing<Located> SHOW = new Listing<Located>()
            .text("format_options", located -> json(FileFormats.of(located.object())))
            .timestamp("created_on", Located::createdAt)
            .text("name", Located::name)
            .text("database_name", Located::databaseName)
            .text("schema_name", Located::schemaName)
            .text("type", located -> FileFormats.of(located.object()).type().name())
            .text("owner", Located::owner)
            .text("comment", Located::comment)
            .constant("owner_role_type", "ROLE");

    /// Unlike a stage's, its flags are in upper case.
    static final Listing<Property> DESCRIBE = new Listing<Property>()
            .text("property", Property::name)
            .text("property_type", Property::type)
            .text("property_value", property -> loud(property, property.value()))
            .text("property_default", property -> loud(property, property.defaultValue()));

    private FormatListings() {}

    static List<Property> properties(FileFormat format) {
        List<Property> properties = new ArrayList<>();
        properties.add(new Property(FileFormats.TYPE, "String", format.type().name(), "CSV"));
        for (FormatOption option : FormatOption.of(format.type())) {
            String type = switch (option.domain()) {
                case FLAG -> "Boolean";
                case COUNT -> "Integer";
                case TEXTS -> "List";
                default -> "String";
            };
            properties.add(new Property(
                    option.name(),
                    type,
                    option.escaped(format.value(option)),
                    option.escaped(option.defaultValue(FileFormat.Type.CSV))));
        }
        return properties;
    }

    static InformationSchema.View<Definition> view() {
        Listing<Entry<Definition>> columns = ViewColumns.<Definition>owned("FILE_FORMAT")
                .text(
                        "FILE_FORMAT_TYPE",
                        entry -> FileFormats.of(entry.located().object()).type().name());
        for (FormatOption option : List.of(
                FormatOption.RECORD_DELIMITER,
                FormatOption.FIELD_DELIMITER,
                FormatOption.SKIP_HEADER,
                FormatOption.DATE_FORMAT,
                FormatOption.TIME_FORMAT,
                FormatOption.TIMESTAMP_FORMAT,
                FormatOption.BINARY_FORMAT,
                FormatOption.ESCAPE,
                FormatOption.ESCAPE_UNENCLOSED_FIELD,
                FormatOption.TRIM_SPACE,
                FormatOption.FIELD_OPTIONALLY_ENCLOSED_BY,
                FormatOption.NULL_IF,
                FormatOption.COMPRESSION,
                FormatOption.ERROR_ON_COLUMN_COUNT_MISMATCH)) {
            columns = option.domain() == Domain.COUNT
                    ? columns.number(option.name(), entry -> cell(entry, option, FileFormat::skipHeader))
                    : columns.text(option.name(), entry -> cell(entry, option, format -> plain(format, option)));
        }
        return new InformationSchema.View<>(
                "FILE_FORMATS",
                "This database's file formats",
                (reader, database) -> reader.entries(reader.members(database, Namespace.FILE_FORMAT), Definition.class),
                ViewColumns.dated(columns).text("COMMENT", Entry::comment));
    }

    /// Null if the format's type lacks the option.
    private static <T> @Nullable T cell(Entry<Definition> entry, FormatOption option, Function<FileFormat, T> value) {
        FileFormat format = FileFormats.of(entry.located().object());
        return FormatOption.of(format.type()).contains(option) ? value.apply(format) : null;
    }

    private static String json(FileFormat format) {
        return FormatOption.of(format.type()).stream()
                .map(option -> "\"%s\":%s"
                        .formatted(
                                option,
                                switch (option.domain()) {
                                    case FLAG, COUNT -> format.text(option);
                                    case TEXTS -> StoredJson.write(format.value(option));
                                    default ->
                                        plain(format, option).isEmpty()
                                                ? "null"
                                                : StoredJson.write(plain(format, option));
                                }))
                .collect(Collectors.joining(",", "{\"TYPE\":\"" + format.type() + "\",", "}"));
    }

    private static String plain(FileFormat format, FormatOption option) {
        return option.plain(format.value(option));
    }

    private static String loud(Property property, String value) {
        return property.type().equals("Boolean") ? value.toUpperCase(Locale.ROOT) : value;
    }
}
