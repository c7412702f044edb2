package firn.cli;

import firn.services.StartupException;
import firn.storage.Leftovers;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/// An installation's folder, held by one server. The operating system frees the lock however that server ends.
final class DataFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /// Creates what is missing, and clears away what the last server left in `cache/`.
    static DataFolder open(Path path) throws IOException {
        Path root = path.toAbsolutePath().normalize();
        PrivateFolders.create(root);
        for (String name : List.of("catalog", "keys", "logs")) {
            Files.createDirectories(root.resolve(name));
        }
        var folder = new DataFolder(root, lock(root));
        for (Path disposable : List.of(folder.warehouseCaches(), folder.temporaryFiles())) {
            Leftovers.delete(disposable);
            Files.createDirectories(disposable);
        }
        return folder;
    }

    private static FileChannel lock(Path root) throws IOException {
        FileChannel file = FileChannel.open(
                root.resolve("catalog/server.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (file.tryLock() != null) {
                return file;
            }
        } catch (OverlappingFileLockException _) {
            // The other server is in this very process.
        }
        file.close();
        throw new StartupException(
                "Another server is already using the data folder %s. Stop it, or choose another folder with --data."
                        .formatted(root));
    }

    Path root() {
        return root;
    }

    Path catalogFile() {
        return catalogFile(root);
    }

    static Path catalogFile(Path root) {
        return root.resolve("catalog/catalog.db");
    }

    static Path rootKey(Path root) {
        return root.resolve("keys/root.key");
    }

    static Path objects(Path root) {
        return root.resolve("objects");
    }

    Path log(String name) {
        return root.resolve("logs").resolve(name + ".log");
    }

    /// Failures in full, which may quote users' values.
    Path incidents() {
        return root.resolve("cache/incidents.log");
    }

    Path warehouseCaches() {
        return root.resolve("cache/warehouses");
    }

    /// The launcher makes this the JVM's temporary folder, into which libraries unpack their native code.
    private Path temporaryFiles() {
        return root.resolve("cache/tmp");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
