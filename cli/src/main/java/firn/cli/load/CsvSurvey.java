package firn.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.warehouse.api.FileEncoding;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FormatOption;
import firn.warehouse.load.LocalReader;
import firn.warehouse.load.LocalReader.Row;
import firn.warehouse.load.StagedInput;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads every row of a CSV file. If some are not data, it also writes a copy without them, since COPY cannot filter.
final class CsvSurvey {
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|average|итого|合计|合計)\\s*:?");

    private final SourceFile file;
    private final CsvLayout layout;
    private final LoadOptions options;
    private final Report report;
    private final List<ColumnProfile> profiles;
    private final Tally emptyRows = new Tally();
    private final Tally repeatedHeaders = new Tally();
    private final Tally rows = new Tally();
    private final Tally withoutFirstField = new Tally();
    private boolean hasPadding;
    private @Nullable Row last;

    private CsvSurvey(SourceFile file, CsvLayout layout, LoadOptions options, Report report) {
        this.file = file;
        this.layout = layout;
        this.options = options;
        this.report = report;
        this.profiles =
                layout.names().stream().map(_ -> new ColumnProfile(List.of())).toList();
    }

    /// A file is UTF-8 until a line shows that it is not.
    ///
    /// @param scratch where a copy may be written
    static Survey of(SourceFile file, Collection<String> tableColumns, LoadOptions options, Report report, Path scratch)
            throws IOException {
        byte[] head = file.head(FileFormat.Avro.DEFAULTS);
        FileEncoding encoding = options.encoding == null
                ? StagedInput.markedEncoding(head)
                        .or(() -> EncodingGuess.wide(head))
                        .orElse(FileEncoding.UTF8)
                : FileEncoding.named(options.encoding)
                        .orElseThrow(() -> new LoadRefusal("--encoding does not know " + options.encoding + "."));
        try {
            return of(file, encoding, tableColumns, options, report, scratch);
        } catch (WrongEncoding wrong) {
            if (options.encoding != null || encoding != FileEncoding.UTF8) {
                throw wrong.refusal(file, encoding);
            }
            FileEncoding guess = EncodingGuess.legacy(file, wrong.line, report);
            try {
                return of(file, guess, tableColumns, options, report, scratch);
            } catch (WrongEncoding again) {
                throw again.refusal(file, guess);
            }
        }
    }

    private static Survey of(
            SourceFile file,
            FileEncoding encoding,
            Collection<String> tableColumns,
            LoadOptions options,
            Report report,
            Path scratch)
            throws IOException {
        FileFormat format = FileFormat.Csv.DEFAULTS
                .with(FormatOption.ENCODING, List.of(encoding.name()))
                .with(FormatOption.FIELD_OPTIONALLY_ENCLOSED_BY, List.of(CsvSample.spelled(options.quote)))
                .with(FormatOption.ESCAPE_UNENCLOSED_FIELD, List.of(""))
                .with(FormatOption.TRIM_SPACE, List.of("true"))
                .with(FormatOption.SKIP_BLANK_LINES, List.of("true"))
                .with(
                        FormatOption.NULL_IF,
                        Stream.concat(Stream.of("", "\\N"), options.nulls.stream())
                                .toList());
        CsvSample sample = CsvSample.of(file, format, options);
        sample.rows().forEach(CsvSurvey::requireDecoded);
        return new CsvSurvey(file, CsvLayout.of(file, sample, tableColumns, options, report), options, report)
                .run(scratch);
    }

    private static final class WrongEncoding extends RuntimeException {
        private static final long serialVersionUID = 1;

        final long line;

        WrongEncoding(long line) {
            this.line = line;
        }

        LoadRefusal refusal(SourceFile file, FileEncoding tried) {
            return file.refusal(
                    line, "The line is not in the encoding %s. Pass --encoding with the right one.".formatted(tried));
        }
    }

    private static void requireDecoded(Row row) {
        SqlException fault = row.fault();
        if (fault != null && fault.errorCode() == ErrorCode.INVALID_UTF8) {
            throw new WrongEncoding(row.line());
        }
    }

    static LoadRefusal malformed(SourceFile file, Row row) {
        requireDecoded(row);
        return file.refusal(
                row.line(),
                "%s. Correct the line, or pass --quote none if quotes enclose nothing."
                        .formatted(Objects.requireNonNull(row.fault()).getMessage()));
    }

    private Survey run(Path scratch) throws IOException {
        forEachRow("Reading", this::profile);
        if (options.footerRows == null && last != null && isTotal(last)) {
            throw file.refusal(
                    last.line(),
                    "%s seems to be a row of totals. Pass --footer-rows 1 to leave it out, or --footer-rows 0 to load it."
                            .formatted(Tally.quote(String.join(layout.format().fieldDelimiter(), last.fields()))));
        }
        noteSkipped(emptyRows, "Empty rows");
        noteSkipped(repeatedHeaders, "Repeats of the header");
        boolean needsCopy = emptyRows.any() || repeatedHeaders.any() || hasPadding || footerRows() > 0;
        List<Survey.Column> columns = IntStream.range(0, profiles.size())
                .mapToObj(index ->
                        new Survey.Column(layout.names().get(index), "$" + (index + 1), profiles.get(index), null))
                .toList();
        return new Survey(
                file,
                needsCopy ? writeCopy(Files.createTempFile(scratch, "rows", ".csv")) : file.path(),
                needsCopy ? formatOfCopy() : layout.format(),
                columns,
                layout.hasHeader(),
                OptionalLong.of(rows.count()),
                rows.line(),
                last == null ? 0 : last.line());
    }

    /// Gives the rows of data.
    private void forEachRow(String activity, Consumer<Row> consumer) throws IOException {
        Deque<Row> footer = new ArrayDeque<>();
        List<String> header = layout.hasHeader() ? layout.names() : List.of();
        LocalReader.csv(report.reading(activity, file.path()), file.name(), layout.format(), row -> {
            if (CsvSample.isEmpty(row)) {
                emptyRows.add(row.line(), "");
            } else if (header.size() > 1 && row.fields().equals(header)) {
                repeatedHeaders.add(row.line(), "");
            } else {
                footer.add(row);
                if (footer.size() > footerRows()) {
                    consumer.accept(footer.remove());
                }
            }
        });
    }

    private int footerRows() {
        return Objects.requireNonNullElse(options.footerRows, 0);
    }

    private void profile(Row row) {
        if (row.fault() != null) {
            throw malformed(file, row);
        }
        List<String> fields = row.fields();
        if (fields.size() != profiles.size()) {
            requireOnlyPaddingDiffers(row);
            hasPadding = true;
        }
        for (int index = 0; index < Math.min(fields.size(), profiles.size()); index++) {
            if (!fields.get(index).isEmpty()) {
                profiles.get(index).add(row.line(), fields.get(index));
            }
        }
        if (fields.getFirst().isEmpty()) {
            withoutFirstField.add(row.line(), "");
        }
        rows.add(row.line(), "");
        last = row;
    }

    /// A separator at the end of only the header, or only the rows, loses nothing.
    private void requireOnlyPaddingDiffers(Row row) {
        List<String> fields = row.fields();
        List<String> longer = fields.size() > profiles.size() ? fields : layout.names();
        boolean isPadding = longer.subList(Math.min(fields.size(), profiles.size()), longer.size()).stream()
                .allMatch(String::isEmpty);
        // In one row alone, an empty last field may have been pushed there by a separator in a value.
        boolean likeOthers = last == null || last.fields().size() == fields.size();
        if (!isPadding || !likeOthers || !layout.hasHeader()) {
            throw file.refusal(
                    row.line(),
                    "%s has %s where the table has %d. Correct the line, or pass %s."
                            .formatted(
                                    Tally.quote(String.join(layout.format().fieldDelimiter(), fields)),
                                    Report.count(fields.size(), "field"),
                                    profiles.size(),
                                    profiles.size() == 1
                                            ? "--separator none if there is one column"
                                            : "--footer-rows N if the data ends above it"));
        }
    }

    /// Totals have a label, or are the only row of numbers without a first field.
    private boolean isTotal(Row row) {
        List<String> filled =
                row.fields().stream().filter(field -> !field.isEmpty()).toList();
        return rows.count() > 1
                && filled.stream().anyMatch(ColumnProfile::isTyped)
                && (filled.stream()
                                .limit(2)
                                .anyMatch(field -> TOTAL.matcher(field).matches())
                        || (withoutFirstField.line() == row.line()
                                && filled.stream().allMatch(ColumnProfile::isTyped)));
    }

    private void noteSkipped(Tally skipped, String what) {
        if (skipped.any()) {
            report.note(file, "%s are left out: %d, from line %d".formatted(what, skipped.count(), skipped.line()));
        }
    }

    private FileFormat.Csv formatOfCopy() {
        return (FileFormat.Csv) FileFormat.Csv.DEFAULTS
                .with(FormatOption.FIELD_OPTIONALLY_ENCLOSED_BY, List.of("\""))
                .with(FormatOption.NULL_IF, List.of());
    }

    private Path writeCopy(Path copy) throws IOException {
        report.note(file, "COPY reads a copy with only the rows of data");
        AtomicLong size = new AtomicLong();
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(copy))) {
            forEachRow("Copying", row -> {
                List<String> quoted = new ArrayList<>();
                for (int index = 0; index < profiles.size(); index++) {
                    String field = index < row.fields().size() ? row.fields().get(index) : "";
                    quoted.add(field.isEmpty() ? "" : '"' + field.replace("\"", "\"\"") + '"');
                }
                byte[] line = (String.join(",", quoted) + "\n").getBytes(UTF_8);
                if (size.addAndGet(line.length) > options.maxCopyBytes) {
                    throw file.refusal(
                            row.line(),
                            "The copy with only the rows of data would be larger than %d MiB. Load the file with firn load."
                                    .formatted(options.maxCopyBytes >> 20));
                }
                try {
                    out.write(line);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
        return copy;
    }
}
