package firn.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.cli.client.ClientFailure;
import firn.cli.client.Login;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/// `firn sql`.
@Command(
        name = "sql",
        description = "Run SQL on a running server: at a prompt, or from -q, -f or standard input.",
        customSynopsis = "firn sql [OPTIONS] [-q SQL | -f FILE]",
        sortOptions = false)
public final class SqlCommand implements Callable<Integer> {
    private static final int BYTE_ORDER_MARK = 0xFEFF;

    enum Format {
        TABLE,
        CSV,
        JSON
    }

    @Option(
            names = {"-q", "--query"},
            paramLabel = "SQL",
            description = "Run these statements, and exit.")
    private @Nullable String query;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Run the statements in this file of UTF-8, and exit. The first error ends it.")
    private @Nullable Path file;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            defaultValue = "${env:FIRN_FORMAT:-TABLE}",
            description = "table, csv or json (FIRN_FORMAT; default: table).")
    private Format format = Format.TABLE;

    @Option(names = "--raw", description = "In CSV, put no ' before text that a spreadsheet would take for a formula.")
    private boolean isRaw;

    @Option(
            names = "--history",
            paramLabel = "FILE",
            defaultValue = "${env:FIRN_HISTORY:-${sys:user.home}/.firn/history}",
            description = "Where the prompt keeps its history (FIRN_HISTORY; default: ~/.firn/history).")
    private Path history = Path.of("");

    @Mixin
    private Login login = new Login();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        var command = Objects.requireNonNull(spec).commandLine();
        if (query != null && file != null) {
            throw new ParameterException(command, "Give -q or -f, not both.");
        }
        if (file != null && (!Files.isReadable(file) || Files.isDirectory(file))) {
            throw new ClientFailure("Cannot read %s.".formatted(file));
        }
        PrintWriter out = command.getOut();
        boolean isTerminal = StandardStream.OUTPUT.isTerminal();
        Connection connection = login.connect();
        try (var runner =
                new Runner(connection, headings -> printer(out, headings, isTerminal), out, command.getErr())) {
            if (query != null) {
                return runner.runScript(new StringReader(query), null) ? 0 : 1;
            }
            if (file == null && isTerminal && StandardStream.INPUT.isTerminal()) {
                Prompt.run(login, connection, runner, history);
                return 0;
            }
            try (var script = new BufferedReader(
                    new InputStreamReader(file == null ? System.in : Files.newInputStream(file), UTF_8.newDecoder()))) {
                script.mark(1);
                if (script.read() != BYTE_ORDER_MARK) {
                    script.reset();
                }
                return runner.runScript(script, file == null ? "stdin" : file.toString()) ? 0 : 1;
            }
        } catch (CharacterCodingException _) {
            throw new ClientFailure("The script is not in UTF-8.");
        } catch (SQLException failure) {
            throw new ClientFailure(Visible.of(String.valueOf(failure.getMessage())));
        }
    }

    private ResultPrinter printer(PrintWriter out, List<ResultPrinter.Heading> headings, boolean isTerminal) {
        return switch (format) {
            case TABLE -> new TablePrinter(out, headings);
            case CSV -> new CsvPrinter(out, headings, isRaw, isTerminal);
            case JSON -> new JsonPrinter(out, headings);
        };
    }
}
