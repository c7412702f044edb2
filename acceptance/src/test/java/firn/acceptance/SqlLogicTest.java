package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/// Runs every `.slt` file through the JDBC driver, in a new database, once with JSON results and once with Arrow.
/// `-Dslt=REGEX` runs only the files in whose path it is found. [SqlScript] describes the format.
class SqlLogicTest {
    private static final Path ROOT = Path.of("src/test/resources/sql");

    @TestFactory
    List<DynamicTest> scripts() throws IOException {
        return scripts(System.getProperty("slt", ""), List.of("JSON", "ARROW"), Server::shared, true);
    }

    /// @param wanted a regular expression that is sought in each file's path
    /// @param keepsArrival whether rows that no ORDER BY orders come as they were inserted
    static List<DynamicTest> scripts(String wanted, List<String> formats, Supplier<Server> server, boolean keepsArrival)
            throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.walk(ROOT)) {
            files.filter(file -> file.toString().endsWith(".slt")
                            && Pattern.compile(wanted).matcher(file.toString()).find())
                    .sorted()
                    .forEach(file -> formats.forEach(format -> tests.add(DynamicTest.dynamicTest(
                            ROOT.relativize(file) + " as " + format,
                            () -> run(file, format, server.get(), keepsArrival)))));
        }
        assertThat(tests).isNotEmpty();
        return tests;
    }

    private static void run(Path file, String format, Server server, boolean keepsArrival)
            throws IOException, SQLException {
        try (Connection connection = server.connectToNewDatabase(Map.of("JDBC_QUERY_RESULT_FORMAT", format))) {
            SqlScript.run(file, connection, keepsArrival);
        } catch (AssertionError failures) {
            throw new AssertionError("As " + format + ": " + failures.getMessage(), failures);
        }
    }
}
