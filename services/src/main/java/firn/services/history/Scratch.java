package firn.services.history;

import firn.storage.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// A temporary folder, which only its owner can read, for a copy of the catalog.
record Scratch(Path folder) implements AutoCloseable {
    static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory("firn-catalog"));
    }

    static Scratch in(Path parent) throws IOException {
        return new Scratch(Files.createTempDirectory(parent, "restoring"));
    }

    Path catalogFile() {
        return folder.resolve("catalog.db");
    }

    @Override
    public void close() throws IOException {
        Leftovers.delete(folder);
    }
}
