package firn.services;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Gives a class's tests one installation.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedServices {
    Path folder;
    LocalServices firn;

    @BeforeAll
    void start(@TempDir Path scratch) {
        folder = scratch;
        firn = open(scratch);
    }

    LocalServices open(Path scratch) {
        return new LocalServices(scratch);
    }

    @AfterAll
    void stop() {
        firn.close();
    }
}
