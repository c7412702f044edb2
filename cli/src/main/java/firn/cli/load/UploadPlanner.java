package firn.cli.load;

import firn.server.LoadPlanner;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.parser.Spelling;
import firn.sql.parser.SqlParser;
import firn.warehouse.api.FileFormat;
import firn.warehouse.load.StagedInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import picocli.CommandLine;

/// The detection of `firn load`, for a file that was dropped on the console.
public final class UploadPlanner implements LoadPlanner {
    /// A footer is held in memory, which here is the server's.
    private static final int MAX_FOOTER_ROWS = 1000;

    private static final long MAX_UNPACKED_BYTES = 1L << 30;

    private final long maxUnpackedBytes;

    public UploadPlanner() {
        this(MAX_UNPACKED_BYTES);
    }

    UploadPlanner(long maxUnpackedBytes) {
        this.maxUnpackedBytes = maxUnpackedBytes;
    }

    @Override
    public Plan plan(Path path, Request request) throws IOException {
        Path folder = Objects.requireNonNull(path.getParent());
        // Messages name the file, whose folder is the server's own affair.
        UnaryOperator<String> withoutFolder = text -> text.replace(folder + "/", "");
        String name =
                Spelling.qualified(SqlParser.DEFAULT.objectName(request.table()).texts());
        Map<String, ColumnType> existing = new LinkedHashMap<>();
        request.tableColumns().forEach((column, type) -> existing.put(column, ColumnType.described(type)));
        StringWriter notes = new StringWriter();
        try (Report report = new Report(new PrintWriter(notes), new PrintWriter(Writer.nullWriter()))) {
            LoadOptions options = options(request.options());
            SourceFile file = new SourceFile(path);
            requireSmallWhenUnpacked(file);
            FileFormat.Type type = options.format == null ? file.type() : options.format;
            Survey survey;
            if (!Survey.declaresColumns(type)) {
                survey = Survey.ofText(file, type, existing, options, report, folder);
            } else if (options.keepsDocumentsWhole(existing)) {
                survey = Survey.unread(file, Survey.declaringFormat(type), List.of());
            } else if (request.fileColumns().isEmpty()) {
                return new Undecided(LoadSession.options(Survey.declaringFormat(type)), path);
            } else {
                survey = Survey.unread(file, Survey.declaringFormat(type), declared(request.fileColumns()));
            }
            if (survey.rows().orElse(1) == 0) {
                throw new LoadRefusal("The file has no rows of data.");
            }
            TablePlan plan = new TablePlan(List.of(survey), existing, options, report);
            return new Decided(
                    withoutFolder.apply(notes.toString()).lines().toList(),
                    plan.types(),
                    survey.rows(),
                    existing.isEmpty() ? plan.createTable(name) : null,
                    LoadSession.copy(name, Spelling.string(request.location()), survey, plan.values(survey)),
                    survey.content());
        } catch (LoadRefusal | SqlException | CommandLine.ParameterException refusal) {
            throw new SqlException(ErrorCode.BAD_REQUEST, withoutFolder.apply(String.valueOf(refusal.getMessage())));
        }
    }

    private LoadOptions options(List<String> flags) {
        LoadOptions options = new LoadOptions();
        new CommandLine(options).setExpandAtFiles(false).parseArgs(flags.toArray(String[]::new));
        options.check();
        if (Objects.requireNonNullElse(options.footerRows, 0) > MAX_FOOTER_ROWS) {
            throw new LoadRefusal(
                    "The console skips at most %d footer rows. Skip more with firn load.".formatted(MAX_FOOTER_ROWS));
        }
        options.maxCopyBytes = maxUnpackedBytes;
        return options;
    }

    private void requireSmallWhenUnpacked(SourceFile file) throws IOException {
        try (InputStream content = StagedInput.decompressed(Files.newInputStream(file.path()), file.name())) {
            if (content.skip(maxUnpackedBytes + 1) > maxUnpackedBytes) {
                throw new LoadRefusal("The file is larger than %d MiB when it is unpacked. Load it with firn load."
                        .formatted(maxUnpackedBytes >> 20));
            }
        }
    }

    private static List<Survey.Column> declared(Map<String, String> types) {
        return types.entrySet().stream()
                .map(column -> Survey.Column.declared(column.getKey(), column.getValue()))
                .toList();
    }
}
