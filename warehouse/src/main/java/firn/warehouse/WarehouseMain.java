package firn.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.sql.DeepStack;
import firn.sql.Traces;
import firn.storage.Leftovers;
import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.Wire;
import firn.warehouse.spread.Drill;
import firn.warehouse.spread.Nodes;
import firn.warehouse.write.Sizes;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/// A warehouse process. It reads its start-up line, prints its port, and serves until its standard input ends, which
/// it does when the server that started it stops or dies.
public final class WarehouseMain {
    private WarehouseMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        // Nobody reads standard output beyond the port, so whatever else is printed goes to the log.
        PrintStream parent = System.out;
        System.setOut(System.err);
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> System.err.print(Traces.withoutValues(failure)));
        serve(System.in, parent, () -> System.exit(1));
        System.exit(0);
    }

    /// Returns the closed server, if it was told to start one. Its tasks may still be running.
    static Optional<TaskServer> serve(InputStream orders, PrintStream parent, Runnable whenBroken)
            throws IOException, InterruptedException, ExecutionException {
        BufferedReader input = new BufferedReader(new InputStreamReader(orders, UTF_8));
        String line = input.readLine();
        if (line == null) {
            return Optional.empty();
        }
        Wire.Startup startup = Wire.decode(line.getBytes(UTF_8), Wire.Startup.class);
        Path folder = Path.of(startup.folder());
        Leftovers.deleteAll(folder.resolveSibling("")
                .toFile()
                .listFiles(other ->
                        other.getName().startsWith(Wire.Startup.FOLDER_PREFIX) && !other.equals(folder.toFile())));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Leftovers.delete(folder)));

        FutureTask<Warehouse> opening = new FutureTask<>(
                () -> new Warehouse(startup.config(), folder.resolve("kernel"), Sizes.of(startup.config())));
        DeepStack.threads("start").newThread(opening).start();
        Optional<ClusterConfig> cluster = ClusterConfig.inherited();
        if (cluster.isPresent()) {
            opening.get()
                    .spreadOver(
                            Nodes.Manager.find().orElseThrow().connect(cluster.get(), startup.config()),
                            Drill.prices(Runtime.getRuntime().availableProcessors()));
        }
        try (var server = new TaskServer(opening.get(), startup.secret(), whenBroken)) {
            parent.println(server.port());
            parent.flush();
            opening.get().hotTier().fillInBackground();
            input.transferTo(Writer.nullWriter());
            return Optional.of(server);
        }
    }
}
