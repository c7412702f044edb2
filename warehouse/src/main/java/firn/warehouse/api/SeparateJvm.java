package firn.warehouse.api;

import firn.storage.crypto.RootKeys;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/// Starts a process on this JDK, class path, AOT cache and choice of compilers.
public record SeparateJvm(Path logFile) implements Launcher {
    private static final String MAIN_CLASS = "firn.warehouse.WarehouseMain";

    @Override
    public Process launch(WarehouseConfig config, Path folder) throws IOException {
        Files.createDirectories(logFile.toAbsolutePath().resolveSibling(""));
        var builder = new ProcessBuilder(command(config, folder))
                .redirectError(ProcessBuilder.Redirect.appendTo(logFile.toFile()));
        RootKeys.CREDENTIALS.forEach(builder.environment()::remove);
        builder.environment().keySet().removeIf(name -> name.startsWith("FIRN_CATALOG"));
        // The kernel's planner makes many small allocations, and glibc's threads keep only seven of each size at hand.
        builder.environment().putIfAbsent("GLIBC_TUNABLES", "glibc.malloc.tcache_count=256");
        return builder.start();
    }

    private static List<String> command(WarehouseConfig config, Path folder) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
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
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument ->
                        argument.startsWith("-XX:AOTCache=") || argument.startsWith("-XX:TieredStopAtLevel="))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), MAIN_CLASS));
        return command;
    }
}
