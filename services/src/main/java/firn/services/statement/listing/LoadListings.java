package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.catalog.LoadReport;
import firn.catalog.Namespace;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.listing.InformationSchema.View;
import firn.sql.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/// The LOAD_HISTORY view and the rows of COPY_HISTORY.
public final class LoadListings {
    public static final Duration SHOWN = Duration.ofDays(14);

    /// One file of one COPY.
    public record Load(Located table, LoadReport report, LoadReport.File file) {
        public static List<Load> of(Located table, List<LoadReport> reports) {
            return reports.stream()
                    .flatMap(report -> report.files().stream().map(file -> new Load(table, report, file)))
                    .toList();
        }

        public Instant time() {
            return Instant.ofEpochMilli(report.loadedAt());
        }

        String status() {
            return file.status().name().replace('_', ' ');
        }
    }

    static final List<View<?>> VIEWS = List.of(new View<Load>(
            "LOAD_HISTORY",
            "The files that COPY has read for this database's tables in the last 14 days",
            (reader, database) -> reader.parts(
                    Lists.without(
                            reader.members(database, Namespace.RELATION),
                            relation -> !(relation.object().definition() instanceof Definition.Table)),
                    table -> Load.of(table, reader.recentLoads().apply(table))),
            new Listing<Entry<Load>>()
                    .text("SCHEMA_NAME", entry -> entry.located().schemaName())
                    .text("FILE_NAME", entry -> entry.part().file().fullName())
                    .text("TABLE_NAME", entry -> entry.located().name())
                    .timestamp("LAST_LOAD_TIME", entry -> entry.part().time())
                    .text("STATUS", entry -> entry.part().status())
                    .number("ROW_COUNT", entry -> entry.part().file().rowsLoaded())
                    .number("ROW_PARSED", entry -> entry.part().file().rowsParsed())
                    .text("FIRST_ERROR_MESSAGE", entry -> entry.part().file().firstError())
                    .number(
                            "FIRST_ERROR_LINE_NUMBER",
                            entry -> entry.part().file().firstErrorLine())
                    .number(
                            "FIRST_ERROR_CHARACTER_POSITION",
                            entry -> entry.part().file().firstErrorCharacter())
                    .text("FIRST_ERROR_COL_NAME", entry -> entry.part().file().firstErrorColumn())
                    .number("ERROR_COUNT", entry -> entry.part().file().errors())
                    .number("ERROR_LIMIT", entry -> entry.part().file().errorLimit())));

    public static final Listing<Load> COPY_HISTORY = new Listing<Load>()
            .text("FILE_NAME", load -> load.file().name())
            .text("STAGE_LOCATION", load -> stageOf(load.file()))
            .timestamp("LAST_LOAD_TIME", Load::time)
            .number("ROW_COUNT", load -> load.file().rowsLoaded())
            .number("ROW_PARSED", load -> load.file().rowsParsed())
            .number("FILE_SIZE", load -> load.file().sizeBytes())
            .text("FIRST_ERROR_MESSAGE", load -> load.file().firstError())
            .number("FIRST_ERROR_LINE_NUMBER", load -> load.file().firstErrorLine())
            .number("FIRST_ERROR_CHARACTER_POS", load -> load.file().firstErrorCharacter())
            .text("FIRST_ERROR_COLUMN_NAME", load -> load.file().firstErrorColumn())
            .number("ERROR_COUNT", load -> load.file().errors())
            .number("ERROR_LIMIT", load -> load.file().errorLimit())
            .text(
                    "STATUS",
                    load -> load.status().charAt(0) + load.status().substring(1).toLowerCase(Locale.ROOT))
            .text("TABLE_CATALOG_NAME", load -> load.table().databaseName())
            .text("TABLE_SCHEMA_NAME", load -> load.table().schemaName())
            .text("TABLE_NAME", load -> load.table().name())
            .absent("PIPE_CATALOG_NAME", "PIPE_SCHEMA_NAME", "PIPE_NAME")
            .unknownTimestamp("PIPE_RECEIVED_TIME")
            .number("BYTES_BILLED", _ -> null);

    private LoadListings() {}

    private static String stageOf(LoadReport.File file) {
        return file.fullName()
                .substring(0, Math.max(0, file.fullName().length() - file.name().length()));
    }
}
