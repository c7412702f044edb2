package firn.cli.shell;

import firn.cli.client.Login;
import firn.sql.SqlException;
import firn.sql.parser.Secrets;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/// The interactive shell.
final class Prompt {
    private static final String HELP = """
            End a statement with ; and Enter. Tab completes, Up and Ctrl-R find earlier statements,
            Ctrl-C cancels, and Ctrl-D or exit leaves.""";

    private Prompt() {}

    static void run(Login login, Connection connection, Runner runner, Path history) throws IOException, SQLException {
        try (Terminal terminal =
                        TerminalBuilder.builder().system(true).dumb(true).build();
                var completer = new NameCompleter(login, connection)) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new SqlLineParser())
                    .completer(completer)
                    .history(new HistoryWithoutSecrets())
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
                    .option(LineReader.Option.INSERT_TAB, true)
                    .build();
            try {
                reader.setVariable(LineReader.HISTORY_FILE, privateFile(history));
            } catch (IOException failure) {
                runner.report("History is not saved: " + failure);
            }
            terminal.handle(Terminal.Signal.INT, _ -> runner.cancel());
            runner.report(HELP);
            while (answer(reader, connection, runner)) {
                completer.forget();
            }
        }
    }

    /// False when the user leaves.
    private static boolean answer(LineReader reader, Connection connection, Runner runner)
            throws IOException, SQLException {
        try {
            String input = reader.readLine(prompt(connection));
            Matcher command = SqlLineParser.COMMAND.matcher(input);
            if (!command.matches()) {
                runner.runScript(new StringReader(input), null);
            } else if (command.group(1).equalsIgnoreCase("help")) {
                runner.report(HELP);
            } else {
                return false;
            }
        } catch (UserInterruptException _) {
            // Drops what was typed.
        } catch (SqlException tooLarge) {
            runner.report(String.valueOf(tooLarge.getMessage()));
        } catch (EndOfFileException _) {
            return false;
        }
        return true;
    }

    private static String prompt(Connection connection) throws SQLException {
        String place = Stream.of(connection.getCatalog(), connection.getSchema())
                .takeWhile(Objects::nonNull)
                .collect(Collectors.joining("."));
        // The editor expands what follows a percent sign.
        return (place.isEmpty() ? "firn" : Visible.of(place).replace("%", "%%")) + "> ";
    }

    private static Path privateFile(Path file) throws IOException {
        if (!Files.exists(file)) {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        return file;
    }

    private static final class HistoryWithoutSecrets extends DefaultHistory {
        @Override
        public void add(Instant time, String input) {
            if (Secrets.redact(input).equals(input)) {
                super.add(time, input);
            }
        }
    }
}
