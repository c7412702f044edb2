package firn.cli.load;

import firn.server.LoadPlanner;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.parser.Spelling;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Identifier;
import firn.warehouse.api.FileFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import picocli.CommandLine;

/// The detection of `firn load`, for a file that was dropped on the console.
public final class UploadPlanner implements LoadPlanner {
    /// A footer is held in memory, which here is the server's.
    private static final int MAX_FOOTER_ROWS = 1000;

    @Override
    public Plan plan(Path path, String table, String location, List<String> flags) throws IOException {
        Path folder = Objects.requireNonNull(path.getParent());
        // Messages name the file, whose folder is the server's own affair.
        UnaryOperator<String> withoutFolder = text -> text.replace(folder + "/", "");
        String name = Spelling.qualified(SqlParser.DEFAULT.objectName(table).parts().stream()
                .map(Identifier::text)
                .toList());
        StringWriter notes = new StringWriter();
        try (Report report = new Report(new PrintWriter(notes), new PrintWriter(Writer.nullWriter()))) {
            LoadOptions options = new LoadOptions();
            new CommandLine(options).setExpandAtFiles(false).parseArgs(flags.toArray(String[]::new));
            options.check();
            if (Objects.requireNonNullElse(options.footerRows, 0) > MAX_FOOTER_ROWS) {
                throw new LoadRefusal("The console skips at most %d footer rows. Skip more with firn load."
                        .formatted(MAX_FOOTER_ROWS));
            }
            SourceFile file = new SourceFile(path);
            FileFormat.Type type = options.format == null ? file.type() : options.format;
            if (type == FileFormat.Type.PARQUET || type == FileFormat.Type.AVRO) {
                throw new LoadRefusal("The console takes CSV, JSON and XML. Load %s with firn load.".formatted(type));
            }
            Survey survey = Survey.ofText(file, type, Map.of(), options, report, folder);
            if (survey.rows().orElse(1) == 0) {
                throw new LoadRefusal("The file has no rows of data.");
            }
            TablePlan plan = new TablePlan(List.of(survey), Map.of(), options, report);
            return new Plan(
                    withoutFolder.apply(notes.toString()).lines().toList(),
                    plan.types(),
                    survey.rows(),
                    plan.createTable(name),
                    LoadSession.copy(name, Spelling.string(location), survey, plan.values(survey)),
                    survey.content());
        } catch (LoadRefusal | SqlException | CommandLine.ParameterException refusal) {
            throw new SqlException(ErrorCode.BAD_REQUEST, withoutFolder.apply(String.valueOf(refusal.getMessage())));
        }
    }
}
