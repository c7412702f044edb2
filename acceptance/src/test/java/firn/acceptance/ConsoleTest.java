package firn.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Builds the web console as the launcher does, and runs its suite in Chromium against a new server.
class ConsoleTest {
    @Test
    void inABrowser() throws Exception {
        Installed.path("../console/node_modules/playwright-core");
        Path chromium = Installed.path(output("command -v chromium || command -v google-chrome || echo chromium"));
        String built =
                output("root=$(cd .. && pwd) && source ../scripts/console.sh && build_console && echo \"$console\"");
        try (Server server = new Server(Map.of("JDK_JAVA_OPTIONS", "\"-Dfirn.console=" + built + "\""))) {
            assertThat(DriverSuitesTest.run(
                            server,
                            Map.of(
                                    "FIRN_TEST_CHROMIUM", chromium.toString(),
                                    "FIRN_TEST_PYTHON",
                                            Installed.path("../.tools/python/bin/python")
                                                    .toString(),
                                    "FIRN_TEST_CATALOG",
                                            server.data()
                                                    .resolve("catalog/catalog.db")
                                                    .toString()),
                            "node",
                            "--test",
                            "--test-reporter=tap",
                            "../../console/test/console.test.js",
                            "../../console/test/session.test.js"))
                    .containsPattern("# pass [1-9]");
        }
    }

    private static String output(String script) throws Exception {
        Process shell = new ProcessBuilder("bash", "-c", script)
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as(output).isZero();
        return output.lines().toList().getLast();
    }
}
