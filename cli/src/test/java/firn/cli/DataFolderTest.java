package firn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.services.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @Test
    void oneServerHoldsItAndTheNextClearsTheCache(@TempDir Path parent) throws IOException {
        Path root = parent.resolve("data");
        Path leftover;
        try (DataFolder folder = DataFolder.open(root)) {
            leftover = Files.createFile(folder.warehouseCaches().resolve("leftover"));
            assertThat(Files.getPosixFilePermissions(root)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
            assertThatThrownBy(() -> DataFolder.open(root))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("Another server");
            assertThat(leftover).exists();
        }
        try (DataFolder _ = DataFolder.open(root)) {
            assertThat(leftover).doesNotExist();
        }
    }
}
