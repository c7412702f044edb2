package firn.acceptance;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import firn.cli.Main;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The JDK's AOT cache for the tests' many `firn` processes, as the launcher records one. It holds only what is in
/// jars, so `mvn package` has it and `mvn test` does not. No test waits for it.
final class AotCache {
    private static final Path FOLDER = Path.of("target/aot").toAbsolutePath();
    private static final Path CACHE = FOLDER.resolve("firn.aot");
    private static final List<String> ENTRIES =
            List.of(System.getProperty("java.class.path").split(File.pathSeparator));
    private static final List<String> JARS =
            ENTRIES.stream().filter(entry -> entry.endsWith(".jar")).toList();
    private static final boolean IS_PACKAGED = Main.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath()
            .endsWith(".jar");

    private AotCache() {}

    /// A JVM's command with the class path, and with the cache if it is ready. The first call starts its recording.
    static List<String> addTo(List<String> java) {
        List<String> command = new ArrayList<>(java);
        if (IS_PACKAGED && Files.exists(CACHE)) {
            command.addAll(List.of("-XX:AOTCache=" + CACHE, "-Xlog:aot*=off", "-Xlog:cds*=off"));
        } else if (IS_PACKAGED) {
            record(java);
        }
        // The cache fits only a class path that starts as its own did.
        command.addAll(classPath(
                Stream.concat(JARS.stream(), ENTRIES.stream()).distinct().toList()));
        return command;
    }

    private static List<String> classPath(List<String> entries) {
        return List.of("-cp", String.join(File.pathSeparator, entries));
    }

    private static void record(List<String> java) {
        Path unfinished = FOLDER.resolve("unfinished.aot");
        List<String> command = new ArrayList<>(java);
        command.add("-XX:AOTCacheOutput=" + unfinished);
        command.addAll(classPath(JARS));
        command.addAll(
                List.of(Main.class.getName(), "rehearse", FOLDER.resolve("data").toString(), "--rounds", "1"));
        try {
            Files.createDirectory(FOLDER);
            Process rehearsal = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(FOLDER.resolve("rehearsal.log").toFile())
                    .start();
            var _ = Thread.startVirtualThread(() -> publish(rehearsal, unfinished));
        } catch (FileAlreadyExistsException _) {
            // Another test has begun it, perhaps in another process.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void publish(Process rehearsal, Path recorded) {
        try {
            if (rehearsal.onExit().join().exitValue() == 0) {
                Files.move(recorded, CACHE, ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
