package firn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.catalog.StageFile;
import firn.services.Installation;
import firn.sql.FileKey;
import firn.storage.ExpectedObject;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupCommandsTest {
    /// RFC 1321's example.
    private static final String MD5_OF_ABC = "900150983cd24fb0d6963f7d28e17f72";

    @Test
    void exitCodesSayWhetherAllIsWell(@TempDir Path parent) throws IOException {
        String data = parent.resolve("data").toString();
        String backups = parent.resolve("backups").toString();
        String restored = parent.resolve("restored").toString();
        assertThat(Main.run("verify", "--data", data)).isEqualTo(1);
        assertThat(Path.of(data)).doesNotExist();

        try (DataFolder held = DataFolder.open(Path.of(data));
                Catalog catalog = Catalog.open(
                        held.catalogFile(), InstantSource.system(), new RootKeyFile(DataFolder.rootKey(held.root())))) {
            ObjectStore store =
                    StoreLocation.Folder.of(DataFolder.objects(held.root())).open();
            Installation.takeOver(catalog, store);
            FileKey key = catalog.writesInFlight().begin("stages/_", 1).file("stages/_a");
            ExpectedObject file = ExpectedObject.put(store, "stages/_a", key, "abc".getBytes(StandardCharsets.UTF_8));
            catalog.stageFiles()
                    .put(new StageFile(
                            1, "a.csv", file.name(), key.parentId(), 3, MD5_OF_ABC, file.checksum(), Instant.EPOCH));

            assertThat(Main.run("verify", "--data", data)).isZero();
            assertThat(Main.run("backup", "--data", data, "--to", backups)).isZero();
            store.delete(key.objectOf(file.name()));
            assertThat(Main.run("verify", "--data", data)).isEqualTo(1);
        }
        assertThat(Main.run("verify", "--backup", backups, "--data", data)).isZero();
        assertThat(Main.run("restore", "--from", backups, "--data", data)).isEqualTo(1);
        assertThat(Main.run("restore", "--from", backups, "--data", restored, "--id", "none"))
                .isEqualTo(1);
        assertThat(Main.run("restore", "--from", backups, "--data", restored)).isEqualTo(1);
        Files.copy(DataFolder.rootKey(Path.of(data)), DataFolder.rootKey(Path.of(restored)));
        assertThat(Main.run("restore", "--from", backups, "--data", restored)).isZero();
        assertThat(Main.run("verify", "--data", restored)).isZero();

        Files.writeString(DataFolder.catalogFile(Path.of(restored)), "not a database".repeat(100));
        assertThatThrownBy(() -> Catalog.join(
                        new CatalogLocation.Embedded(DataFolder.catalogFile(Path.of(restored))),
                        InstantSource.system(),
                        new RootKeyFile(DataFolder.rootKey(Path.of(restored)))))
                .hasMessage("Failed to open the catalog: its file is damaged.");
        assertThat(Main.run("verify", "--data", restored)).isEqualTo(1);
    }
}
