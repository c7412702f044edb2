package firn.services;

import firn.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/// Gives each test an installation that compacts nothing, in a folder that has room for backups beside it.
abstract class OwnInstallation {
    Path folder;
    LocalServices local;
    History history;
    ObjectStore store;

    @BeforeEach
    void start(@TempDir Path scratch) throws IOException {
        folder = scratch;
        local = new LocalServices(Files.createDirectory(folder.resolve("live")));
        local.services().compactor().stop();
        history = new History(local);
        store = local.services().store();
    }

    @AfterEach
    void stop() {
        local.close();
    }
}
