package firn.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.cli.client.Login;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/// `firn demo`.
@Command(
        name = "demo",
        description =
                "Make the database FIRN_DEMO on a running server, with sample tables and JSON events. What exists is kept.",
        customSynopsis = "firn demo [OPTIONS]",
        sortOptions = false)
public final class DemoCommand implements Callable<Integer> {
    private static final String SCRIPT = "/firn/server/demo.sql";

    @Mixin
    private Login login = new Login();

    @Spec
    private @Nullable CommandSpec spec;

    /// Prints only what each statement says that it did.
    private record StatusPrinter(PrintWriter out) implements ResultPrinter {
        @Override
        public void row(List<@Nullable String> values) {
            out.println(Visible.of(String.valueOf(values.getFirst())));
        }

        @Override
        public void finish() {}
    }

    @Override
    public Integer call() throws IOException {
        var command = Objects.requireNonNull(spec).commandLine();
        PrintWriter out = command.getOut();
        try (var script = new InputStreamReader(
                        Objects.requireNonNull(DemoCommand.class.getResourceAsStream(SCRIPT)), UTF_8);
                var runner = new Runner(login.connect(), _ -> new StatusPrinter(out), out, command.getErr())) {
            if (!runner.runScript(script, null)) {
                return 1;
            }
        }
        out.println("""

                Try these in `firn sql --database firn_demo`:
                  SELECT DATE_TRUNC(MONTH, order_date) AS month, SUM(amount) FROM orders GROUP BY 1 ORDER BY 1;
                  SELECT event:device.os::VARCHAR AS os, COUNT(*) FROM events GROUP BY 1 ORDER BY 2 DESC;""");
        return 0;
    }
}
