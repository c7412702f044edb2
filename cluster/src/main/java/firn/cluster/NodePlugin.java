package firn.cluster;

import firn.storage.Leftovers;
import firn.warehouse.Node;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.api.Wire;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;

/// Opens the node in each executor. Its configuration holds the store's credentials, so it is asked of the driver and
/// is no part of Spark's own.
public final class NodePlugin implements SparkPlugin {
    private static final String FOLDER_PREFIX = "node-";
    private static final CompletableFuture<byte[]> CONFIG = new CompletableFuture<>();
    private static final CompletableFuture<Node> NODE = new CompletableFuture<>();

    /// In the driver.
    static void offer(WarehouseConfig config) {
        CONFIG.complete(Wire.encode(config, WarehouseConfig.class));
    }

    /// In an executor.
    static Node node() {
        return NODE.join();
    }

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            @Override
            public Object receive(Object message) {
                return CONFIG.join();
            }
        };
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            @Override
            public void init(PluginContext context, Map<String, String> settings) {
                NODE.complete(open(context));
            }
        };
    }

    private static Node open(PluginContext context) {
        try {
            WarehouseConfig config = Wire.decode((byte[]) context.ask("config"), WarehouseConfig.class);
            Path working = Path.of("").toRealPath();
            deleteThoseOfEndedNodes(working.resolveSibling("").toFile());
            // On a POSIX file system, only its owner may enter a temporary directory.
            Path folder = Files.createTempDirectory(
                    working, FOLDER_PREFIX + ProcessHandle.current().pid() + "-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Leftovers.delete(folder)));
            return new Node(config, folder, NodePlugin::shuffledBytes);
        } catch (Exception failure) {
            throw new IllegalStateException("The node did not start", failure);
        }
    }

    /// A node that was killed has left its cache, beside those of its application's others.
    private static void deleteThoseOfEndedNodes(File application) {
        for (File executor : Objects.requireNonNullElse(application.listFiles(), new File[0])) {
            if (executor.getName().matches("\\d+")) {
                Leftovers.deleteAll(executor.listFiles((_, name) -> name.matches(FOLDER_PREFIX + "\\d+-.*")
                        && ProcessHandle.of(Long.parseLong(name.split("-", -1)[1]))
                                .isEmpty()));
            }
        }
    }

    private static long shuffledBytes() {
        return Arrays.stream(SparkEnv.get().blockManager().diskBlockManager().localDirs())
                .mapToLong(NodePlugin::bytes)
                .sum();
    }

    private static long bytes(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Arrays.stream(inside).mapToLong(NodePlugin::bytes).sum();
    }
}
