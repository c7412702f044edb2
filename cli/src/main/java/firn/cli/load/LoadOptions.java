package firn.cli.load;

import firn.warehouse.api.FileFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// What the user says of the files. Whatever is null is worked out.
final class LoadOptions {
    @Option(names = "--format", paramLabel = "TYPE", description = "CSV, JSON, PARQUET, AVRO or XML.")
    FileFormat.@Nullable Type format;

    @Option(names = "--encoding", paramLabel = "NAME", description = "A CSV file's encoding, such as windows-1252.")
    @Nullable
    String encoding;

    @Option(names = "--separator", paramLabel = "TEXT", description = "What separates fields; also tab or none.")
    @Nullable
    String separator;

    @Option(names = "--quote", paramLabel = "CHAR", description = "What encloses fields, or none (default: \").")
    String quote = "\"";

    @Option(names = "--skip-rows", paramLabel = "N", description = "The lines above the header or the data.")
    @Nullable
    Integer skipRows;

    @Option(names = "--header", negatable = true, description = "Whether a row names the columns.")
    @Nullable
    Boolean header;

    @Option(names = "--rows-below-header", paramLabel = "N", description = "Rows to skip there, such as one of units.")
    int rowsBelowHeader;

    @Option(names = "--footer-rows", paramLabel = "N", description = "Rows to skip at the end, such as totals.")
    @Nullable
    Integer footerRows;

    @Option(names = "--null", paramLabel = "TEXT", description = "A text that stands for NULL. May be repeated.")
    List<String> nulls = new ArrayList<>();

    @Option(names = "--decimal", paramLabel = "MARK", description = "POINT or COMMA.")
    NumberProfile.@Nullable Mark decimal;

    @Option(names = "--date-order", paramLabel = "ORDER", description = "DMY, MDY or YMD.")
    DateProfile.@Nullable Order dateOrder;

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "The type of a new table's column. May be repeated.")
    Map<String, String> types = new LinkedHashMap<>();

    @Option(names = "--skip-column", paramLabel = "COLUMN", description = "A column not to load. May be repeated.")
    List<String> skippedColumns = new ArrayList<>();

    @Option(names = "--round", description = "Let a column drop the decimals, time or offset that it cannot hold.")
    boolean round;

    @Option(names = "--variant", description = "Give a new table one VARIANT column, for whole documents.")
    boolean variant;

    @Option(names = "--strip-outer-element", description = "Load each second-level XML element as a row.")
    boolean stripOuterElement;

    /// No flag: it guards a server's disk.
    long maxCopyBytes = Long.MAX_VALUE;

    void check() {
        if (Stream.of(skipRows, rowsBelowHeader, footerRows).anyMatch(count -> count != null && count < 0)) {
            throw new LoadRefusal("A number of rows cannot be negative.");
        }
        if (!CsvSample.spelled(quote).matches("\\p{ASCII}?")) {
            throw new LoadRefusal("--quote takes one ASCII character, or none.");
        }
    }

    /// @param columns the table's; empty if it is to be made
    boolean keepsDocumentsWhole(Map<String, ColumnType> columns) {
        return variant
                || (columns.size() == 1
                        && columns.values().iterator().next().kind().isSemiStructured());
    }
}
