package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import firn.cli.shell.DemoCommand;
import firn.cli.shell.SqlCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/// `firn sql` and `firn demo`.
class ShellTest {
    @TempDir
    Path folder;

    private record Run(int status, String out, String err) {}

    @Test
    void aTableAlignsItsCellsAndShowsControlCharacters() throws IOException {
        assertThat(sql("-q", "SELECT * FROM VALUES (1, '雪'), (NULL, 'a\\nb' || CHR(27) || '[2J') v(n, t)")
                        .out())
                .isEqualTo("""
                +------+------------+
                |    N | T          |
                +------+------------+
                |    1 | 雪         |
                | NULL | a          |
                |      | b\\u001B[2J |
                +------+------------+
                """);
    }

    @Test
    void csvTellsNullFromEmptyAndHoldsNoFormula() throws IOException {
        String query = "SELECT NULL a, '' b, 'x,\"y' c, '=1' d, -1.5::NUMBER(3, 2) e, '1500-02-03'::DATE f";
        assertThat(sql("--format=CSV", "-q", query).out())
                .isEqualTo("A,B,C,D,E,F\n,\"\",\"x,\"\"y\",'=1,-1.50,1500-02-03\n");
        assertThat(sql("--format=CSV", "-q", "SELECT ' =1' d").out()).isEqualTo("D\n' =1\n");
        assertThat(sql("--format=CSV", "--raw", "-q", "SELECT '=1' d").out()).isEqualTo("D\n=1\n");
    }

    @Test
    void jsonKeepsTypesAndDigits() throws IOException {
        String query =
                "SELECT 12345678901234567890.1::NUMBER(22, 2) a, TRUE a, {'k': [1.5]} v, 'NaN'::FLOAT f, NULL n, CHR(155) t";
        assertThat(sql("--format=JSON", "-q", query + "; SELECT 1 WHERE FALSE").out())
                .isEqualTo("""
                [
                {"A":12345678901234567890.10,"A_2":true,"V":{"k":[1.5]},"F":"NaN","N":null,"T":"\\u009B"}
                ]
                []
                """);
    }

    @Test
    void aScriptIsSplitByTheLexerAndStopsAtItsFirstError() throws IOException {
        Path script = Files.writeString(
                folder.resolve("a.sql"),
                "\uFEFFSELECT LENGTH($$;\r\n$$) a; /* ;\n*/ -- ;\nSELECT 2 b;\n\nSELECT nope;\nSELECT 3 c");
        Run run = sql("--format=CSV", "-f", script.toString());
        assertThat(run.out()).isEqualTo("A\n3\nB\n2\n");
        assertThat(run.err()).contains("a.sql:6: 000904 (42000)", "invalid identifier 'NOPE'");
        assertThat(run.status()).isEqualTo(1);
    }

    @Test
    void theDemoAddsOnlyWhatIsMissing() throws IOException {
        sql("-q", "CREATE OR REPLACE DATABASE firn_demo; CREATE TABLE products AS SELECT 'mine' a");
        assertThat(run(new DemoCommand()).status()).isZero();
        assertThat(run(new DemoCommand()).out()).contains("ORDERS already exists");
        Run run = sql("--format=CSV", "--database=firn_demo", "-q", """
                SELECT a, (SELECT COUNT(*) FROM orders JOIN customers USING (customer_id)) o,
                    (SELECT COUNT(event:device.os) FROM events) e FROM products;
                DROP DATABASE firn_demo""");
        assertThat(run.out()).startsWith("A,O,E\nmine,100000,30000\n");
    }

    /// Python has the terminal that Java lacks.
    @Test
    void thePromptCompletesCancelsAndKeepsNoPassword() throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Installed.path("../.tools/python/bin/python").toString(), "-B", "drive_prompt.py"));
        command.addAll(Server.command(List.of("sql")).command());
        DriverSuitesTest.run(
                Server.shared(), Map.of("SNOWFLAKE_HOME", folder.toString()), command.toArray(String[]::new));
    }

    private Run sql(String... arguments) throws IOException {
        return run(new SqlCommand(), arguments);
    }

    private Run run(Object command, String... arguments) throws IOException {
        Path password = Files.writeString(folder.resolve("password"), Server.PASSWORD);
        var out = new StringWriter();
        var err = new StringWriter();
        int status = new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(
                                Stream.of("--url", Server.shared().url(), "--password-file", password.toString()),
                                Stream.of(arguments))
                        .toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }
}
