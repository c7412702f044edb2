package firn.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// A folder under `releases`: an installation that some version wrote, and the scripts that made and check it.
record Release(Path folder) {
    static final String PASSWORD = "Released-Passw0rd";

    private static final Path ROOT = Path.of("src/test/resources/releases");
    private static final String WRITTEN_AT = "written-at";

    static Release named(String version) {
        return new Release(ROOT.resolve(version));
    }

    static List<Release> all() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT)) {
            return folders.sorted().map(Release::new).toList();
        }
    }

    Path archive() {
        return folder.resolve("installation.zip");
    }

    Path script(String name) {
        return folder.resolve(name + ".slt");
    }

    Instant writtenAt() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(archive())) {
            return Instant.parse(Files.readString(zip.getPath(WRITTEN_AT), UTF_8));
        }
    }

    /// @param part `data` or `backup`
    void unpack(String part, Path target) {
        try (FileSystem zip = FileSystems.newFileSystem(archive())) {
            copy(zip.getPath(part), target);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void pack(Path data, Path backup) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(archive(), Map.of("create", true))) {
            for (String durable : List.of("catalog", "objects", "keys")) {
                copy(data.resolve(durable), zip.getPath("data", durable));
            }
            copy(backup, zip.getPath("backup"));
            Files.writeString(zip.getPath(WRITTEN_AT), Instant.now().toString(), UTF_8);
        }
    }

    private static void copy(Path source, Path target) throws IOException {
        try (Stream<Path> paths = Files.walk(source)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Path copy = target.resolve(source.relativize(file).toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}
