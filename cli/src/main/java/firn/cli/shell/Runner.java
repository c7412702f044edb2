package firn.cli.shell;

import firn.cli.client.ClientFailure;
import firn.sql.ErrorCode;
import firn.sql.parser.SqlParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Runs statements in one session. Results go to standard output, and progress and errors to standard error.
final class Runner implements AutoCloseable {
    private static final long REDRAW_MILLIS = 250;
    private static final int ROWS_BETWEEN_CHECKS = 1000;
    private static final String CLEAR_LINE = "\r\u001B[K";

    private final Connection connection;
    private final Function<List<ResultPrinter.Heading>, ResultPrinter> printers;
    private final PrintWriter out;
    private final PrintWriter err;
    private final boolean isWatched = StandardStream.ERROR.isTerminal();
    private final Thread onExit = new Thread(this::abandon);
    private volatile @Nullable Statement running;
    private volatile boolean isCanceled;

    Runner(
            Connection connection,
            Function<List<ResultPrinter.Heading>, ResultPrinter> printers,
            PrintWriter out,
            PrintWriter err) {
        this.connection = connection;
        this.printers = printers;
        this.out = out;
        this.err = err;
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /// Runs each statement as soon as it has been read, so a script may be of any length. False at the first failure.
    ///
    /// @param name for errors, or null to leave the place out
    boolean runScript(Reader script, @Nullable String name) throws IOException {
        isCanceled = false;
        var pending = new StringBuilder();
        long line = 1;
        int lastVisible = 0;
        var buffered = new BufferedReader(script);
        // Not read as lines, which would lose a carriage return inside a string.
        for (int next = buffered.read(); next >= 0; next = buffered.read()) {
            pending.append((char) next);
            if (next == '\n' && lastVisible == ';' && SqlParser.isFinished(pending.toString())) {
                if (!runAll(pending.toString(), name, line)) {
                    return false;
                }
                line += lineFeeds(pending);
                pending.setLength(0);
            }
            lastVisible = next != '\n' && Character.isWhitespace(next) ? lastVisible : next;
        }
        return runAll(pending.toString(), name, line);
    }

    private boolean runAll(String text, @Nullable String name, long firstLine) {
        int end = 0;
        for (String piece : SqlParser.split(text)) {
            String sql = piece.strip();
            int start = text.indexOf(sql, end);
            end = start + sql.length();
            try {
                run(sql);
            } catch (SQLException failure) {
                String place =
                        name == null ? "" : "%s:%d: ".formatted(name, firstLine + lineFeeds(text.substring(0, start)));
                report(place
                        + "%06d (%s): %s"
                                .formatted(failure.getErrorCode(), failure.getSQLState(), failure.getMessage()));
                return false;
            }
        }
        return true;
    }

    private void run(String sql) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            running = statement;
            requireWanted();
            long rows = print(execute(statement, sql, start));
            if (isWatched) {
                report("%d row%s in %.2f s".formatted(rows, rows == 1 ? "" : "s", secondsSince(start)));
            }
        } finally {
            running = null;
            out.flush();
        }
    }

    private ResultSet execute(Statement statement, String sql, long start) throws SQLException {
        if (!isWatched) {
            return statement.executeQuery(sql);
        }
        try (var activity = new Activity(connection);
                var ticker = Executors.newSingleThreadScheduledExecutor()) {
            var _ = ticker.scheduleWithFixedDelay(
                    () -> status(
                            isCanceled
                                    ? "Canceling: %.0f s".formatted(secondsSince(start))
                                    : "%s: %.0f s. Ctrl-C cancels.".formatted(activity.latest(), secondsSince(start))),
                    REDRAW_MILLIS,
                    REDRAW_MILLIS,
                    TimeUnit.MILLISECONDS);
            return statement.executeQuery(sql);
        } finally {
            status("");
        }
    }

    private long print(ResultSet result) throws SQLException {
        List<ResultPrinter.Heading> headings = ResultPrinter.Heading.of(result.getMetaData());
        ResultPrinter printer = printers.apply(headings);
        long rows = 0;
        while (result.next()) {
            List<@Nullable String> values = new ArrayList<>(headings.size());
            for (int column = 1; column <= headings.size(); column++) {
                values.add(result.getString(column));
            }
            printer.row(values);
            if (++rows % ROWS_BETWEEN_CHECKS == 0) {
                requireWanted();
                requireWritten();
            }
        }
        printer.finish();
        requireWritten();
        return rows;
    }

    private void requireWanted() throws SQLException {
        if (isCanceled) {
            throw new SQLException(
                    "SQL execution canceled",
                    ErrorCode.CANCELED.sqlState(),
                    Integer.parseInt(ErrorCode.CANCELED.code()));
        }
    }

    /// Both layers swallow a full disk or a closed pipe.
    private void requireWritten() {
        if (out.checkError() || System.out.checkError()) {
            throw new ClientFailure("The output cannot be written.");
        }
    }

    /// From any thread.
    void cancel() {
        isCanceled = true;
        Statement statement = running;
        try {
            if (statement != null && !statement.isClosed()) {
                statement.cancel();
            }
        } catch (SQLException failure) {
            report("The statement could not be canceled: " + failure.getMessage());
        }
    }

    void report(String message) {
        err.println(Visible.of(message));
        err.flush();
    }

    private void status(String text) {
        err.print(CLEAR_LINE + text);
        err.flush();
    }

    /// Ending the session rolls back its transaction, which would otherwise keep its locks.
    private void abandon() {
        cancel();
        try {
            connection.close();
        } catch (SQLException failure) {
            report("The session could not be ended: " + failure.getMessage());
        }
    }

    @Override
    public void close() {
        abandon();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException _) {
            // A signal is ending the process.
        }
    }

    private static long lineFeeds(CharSequence text) {
        return text.chars().filter(character -> character == '\n').count();
    }

    private static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
