package firn.cli.load;

import firn.cli.client.ClientFailure;
import firn.cli.client.Login;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Identifier;
import firn.storage.Leftovers;
import firn.warehouse.api.FileFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `firn load`.
@Command(
        name = "load",
        description = "Load local files into a table of a running server, working out how they are written.",
        customSynopsis = "firn load [OPTIONS] FILE... TABLE",
        sortOptions = false)
public final class LoadCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE... TABLE",
            hideParamSyntax = true,
            description = "The table is made if it does not exist.")
    private List<String> arguments = List.of();

    @Mixin
    private Login login = new Login();

    @Mixin
    private LoadOptions options = new LoadOptions();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        checkOptions();
        List<SourceFile> files = arguments.subList(0, arguments.size() - 1).stream()
                .map(LoadCommand::source)
                .distinct()
                .toList();
        List<String> table = tableName(arguments.getLast());
        var command = Objects.requireNonNull(spec).commandLine();
        Path scratch = Files.createTempDirectory("firn-load");
        try (Connection connection = login.connect();
                Report report = new Report(command.getOut(), command.getErr())) {
            LoadSession session = new LoadSession(connection, table, report, scratch);
            Map<String, ColumnType> columns = session.columns();
            Map<SourceFile, FileFormat.Type> types = new LinkedHashMap<>();
            for (SourceFile file : files) {
                FileFormat.Type type = options.format == null ? file.type() : options.format;
                types.put(file, type);
                if (Survey.declaresColumns(type)) {
                    session.offer(file, file.path());
                }
            }
            List<Survey> surveys = new ArrayList<>();
            for (SourceFile file : files) {
                Survey survey =
                        survey(file, Objects.requireNonNull(types.get(file)), columns, session, report, scratch);
                if (survey.rows().orElse(1) > 0) {
                    surveys.add(survey);
                } else {
                    report.note(file, "It has no rows");
                }
            }
            if (surveys.isEmpty()) {
                throw new LoadRefusal("The files have no rows of data.");
            }
            long rows = session.load(surveys, new TablePlan(surveys, columns, options, report), columns.isEmpty());
            report.print("Loaded %s into %s.".formatted(Report.count(rows, "row"), String.join(".", table)));
            return 0;
        } catch (LoadRefusal | ClientFailure | SqlException refusal) {
            throw new LoadRefusal("Nothing was loaded.\n" + refusal.getMessage());
        } catch (SQLException failure) {
            throw new LoadRefusal(String.valueOf(failure.getMessage()));
        } catch (UncheckedIOException failure) {
            throw new IOException(failure.getMessage(), failure);
        } finally {
            Leftovers.delete(scratch);
        }
    }

    private Survey survey(
            SourceFile file,
            FileFormat.Type type,
            Map<String, ColumnType> columns,
            LoadSession session,
            Report report,
            Path scratch)
            throws IOException, SQLException {
        if (!Survey.declaresColumns(type)) {
            return Survey.ofText(file, type, columns, options, report, scratch);
        }
        FileFormat format = Survey.declaringFormat(type);
        return Survey.unread(
                file, format, options.keepsDocumentsWhole(columns) ? List.of() : session.declaredColumns(file, format));
    }

    private void checkOptions() {
        if (arguments.size() < 2) {
            throw new LoadRefusal("Name at least one file, and then the table.");
        }
        options.check();
    }

    private static SourceFile source(String name) {
        try {
            Path path = Path.of(name);
            if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
                throw new LoadRefusal(
                        name + (Files.exists(path) ? " is not a file that can be read." : " does not exist."));
            }
            return new SourceFile(path);
        } catch (InvalidPathException _) {
            throw new LoadRefusal(name + " cannot be named in this locale. Set LC_ALL=C.UTF-8.");
        }
    }

    private static List<String> tableName(String written) {
        try {
            if (!(written.contains(".") && Files.isRegularFile(Path.of(written)))) {
                return SqlParser.DEFAULT.objectName(written).parts().stream()
                        .map(Identifier::text)
                        .toList();
            }
        } catch (SqlException | InvalidPathException _) {
            // Refused below, like a file.
        }
        throw new LoadRefusal("The last argument must be a table's name, and %s is not.".formatted(written));
    }
}
