package firn.warehouse.api;

import firn.planner.distribute.Prices;
import firn.storage.StorageSettings;
import firn.storage.crypto.RootKeys;
import firn.warehouse.spread.Drill;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Starts a process on this JDK, class path, AOT cache and choice of compilers.
///
/// @param cores for each node; 0 for all of its machine's
/// @param cluster null for none
public record SeparateJvm(Path logFile, int cores, @Nullable ClusterConfig cluster) implements Launcher {
    private static final Pattern INHERITED = Pattern.compile("-XX:(AOTCache|TieredStopAtLevel)=.*|-D(firn|spark)\\..*");
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    public static final String CORES_FLAG = "-XX:ActiveProcessorCount=";

    private static final String MAIN_CLASS = "firn.warehouse.WarehouseMain";

    public SeparateJvm(Path logFile) {
        this(logFile, 0, null);
    }

    /// The flags of this process that its children share.
    public static List<String> inheritedFlags() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(INHERITED.asMatchPredicate())
                .toList();
    }

    @Override
    public Optional<Prices> clusterPrices() {
        return Optional.ofNullable(cluster)
                .map(_ -> Drill.prices(cores > 0 ? cores : Runtime.getRuntime().availableProcessors()));
    }

    @Override
    public Process launch(WarehouseConfig config, Path folder) throws IOException {
        Files.createDirectories(logFile.toAbsolutePath().resolveSibling(""));
        var builder = new ProcessBuilder(command(config, folder))
                .redirectError(ProcessBuilder.Redirect.appendTo(logFile.toFile()));
        RootKeys.CREDENTIALS.forEach(builder.environment()::remove);
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("FIRN_CATALOG") || name.startsWith(StorageSettings.VARIABLES));
        // The kernel's planner makes many small allocations, and glibc's threads keep only seven of each size at hand.
        builder.environment().putIfAbsent("GLIBC_TUNABLES", "glibc.malloc.tcache_count=256");
        if (cluster != null) {
            builder.environment().putAll(cluster.environment(folder));
        }
        return builder.start();
    }

    private List<String> command(WarehouseConfig config, Path folder) {
        List<String> command = new ArrayList<>(List.of(
                JAVA,
                "-Xmx" + (config.heapBytes() >> 20) + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+PerfDisableSharedMem",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Xlog:all=warning:stderr",
                // A report of a crash quotes memory, and a core dump is all of it.
                "-XX:ErrorFile="
                        + Path.of(config.cacheFolder()).toAbsolutePath().resolveSibling("warehouse.crash"),
                "-XX:-CreateCoredumpOnCrash",
                "-Djava.io.tmpdir=" + folder,
                "--enable-native-access=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow"));
        command.addAll(inheritedFlags());
        if (cores > 0) {
            command.add(CORES_FLAG + cores);
        }
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MAIN_CLASS));
        return command;
    }
}
