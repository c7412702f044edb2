package firn.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import net.snowflake.client.api.connection.SnowflakeConnection;
import net.snowflake.client.api.connection.UploadStreamConfig;

/// Runs a `.slt` file. Its steps are separated by blank lines:
///
/// ```text
/// # A comment says where the expected answers come from.
/// statement ok
/// SQL
///
/// statement error CODE REGEX      the regex is sought in the message, whose line breaks count as blanks
/// SQL
///
/// query [rowsort]                 rowsort compares the lines in any order
/// SQL
/// ----
/// cell | cell                     NULL, (empty), TRUE, FALSE; a FLOAT as Java prints it
///
/// file STAGE PATH                 uploads the lines that follow
/// LINES
///
/// describe
/// SQL
/// ----
/// NAME | TYPE
/// ```
final class SqlScript {
    private SqlScript() {}

    private record Step(int line, List<String> head, String sql, List<String> expected) {
        Step inAnyOrder() {
            String outermost = sql;
            for (int depth = 0; depth < 20; depth++) {
                outermost = outermost.replaceAll("\\([^()]*\\)", "");
            }
            boolean isOrdered = outermost.toUpperCase(Locale.ROOT).contains("ORDER BY");
            return head.equals(List.of("query")) && !isOrdered
                    ? new Step(line, List.of("query", "rowsort"), sql, expected)
                    : this;
        }
    }

    static void run(Path file, Connection connection) throws IOException {
        run(file, connection, true);
    }

    /// @param keepsArrival whether rows that no ORDER BY orders come as they were inserted
    static void run(Path file, Connection connection, boolean keepsArrival) throws IOException {
        List<String> failures = new ArrayList<>();
        for (Step step : read(file)) {
            String failure = failure(connection, keepsArrival ? step : step.inAnyOrder());
            if (failure != null) {
                failures.add("%s:%d%n%s%n%s%n".formatted(file, step.line(), step.sql(), failure));
            }
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    private static List<Step> read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file);
        List<Step> steps = new ArrayList<>();
        int start = 0;
        while (start < lines.size()) {
            if (lines.get(start).isEmpty() || lines.get(start).startsWith("#")) {
                start++;
                continue;
            }
            int length = lines.subList(start, lines.size()).indexOf("");
            List<String> body = lines.subList(start + 1, length < 0 ? lines.size() : start + length);
            int divider = body.contains("----") ? body.indexOf("----") : body.size();
            steps.add(new Step(
                    start + 1,
                    List.of(lines.get(start).split(" ", 4)),
                    String.join("\n", body.subList(0, divider)),
                    body.subList(Math.min(divider + 1, body.size()), body.size())));
            start += body.size() + 1;
        }
        return steps;
    }

    private static String failure(Connection connection, Step step) {
        List<String> head = step.head();
        boolean expectsError = head.size() > 2 && head.subList(0, 2).equals(List.of("statement", "error"));
        try {
            if (head.getFirst().equals("file")) {
                byte[] content = (step.sql() + "\n").getBytes(UTF_8);
                int slash = head.get(2).lastIndexOf('/');
                connection
                        .unwrap(SnowflakeConnection.class)
                        .uploadStream(
                                head.get(1),
                                head.get(2).substring(slash + 1),
                                new ByteArrayInputStream(content),
                                UploadStreamConfig.builder()
                                        .setDestPrefix(head.get(2).substring(0, slash + 1))
                                        .setCompressData(false)
                                        .build());
                return null;
            }
            if (expectsError) {
                Rows.execute(connection, step.sql());
                return "expected error " + head.get(2);
            }
            return switch (String.join(" ", head)) {
                case "statement ok" -> {
                    Rows.execute(connection, step.sql());
                    yield null;
                }
                case "query" -> difference(step.expected(), Rows.query(connection, step.sql()));
                case "query rowsort" -> difference(sorted(step.expected()), sorted(Rows.query(connection, step.sql())));
                case "describe" -> difference(step.expected(), Rows.describe(connection, step.sql()));
                default -> "unknown kind of step: " + head;
            };
        } catch (SQLException e) {
            String message = e.getMessage().replace('\n', ' ');
            boolean matches = expectsError
                    && e.getErrorCode() == Integer.parseInt(head.get(2))
                    && (head.size() < 4
                            || Pattern.compile(head.get(3)).matcher(message).find());
            return matches ? null : "error %06d %s".formatted(e.getErrorCode(), message);
        }
    }

    private static List<String> sorted(List<String> lines) {
        return lines.stream().sorted().toList();
    }

    private static String difference(List<String> expected, List<String> actual) {
        return expected.equals(actual)
                ? null
                : "expected:\n" + String.join("\n", expected) + "\ngot:\n" + String.join("\n", actual);
    }
}
