package firn.cli;

import firn.services.StartupException;
import firn.services.history.BackupStore;
import firn.storage.StoreLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Opens the place that a flag names for backups.
final class BackupPlace {
    private BackupPlace() {}

    /// A new folder is its owner's alone, since a backup holds all the data.
    static BackupStore create(String place, DataOption data) throws IOException {
        if (isUrl(place)) {
            return existing(place, data);
        }
        Path folder = folder(place);
        if (!Files.isDirectory(folder)) {
            PrivateFolders.create(folder);
        }
        return existing(place, data);
    }

    static BackupStore existing(String place, DataOption data) {
        if (isUrl(place)) {
            return new BackupStore(data.bucket(place).open());
        }
        Path folder = folder(place);
        if (!Files.isDirectory(folder)) {
            throw new StartupException("There is no folder %s.".formatted(place));
        }
        return new BackupStore(StoreLocation.Folder.of(folder).open());
    }

    private static boolean isUrl(String place) {
        return place.contains("://");
    }

    private static Path folder(String place) {
        if (place.isEmpty()) {
            throw new StartupException("Backups are kept in a folder or a bucket, and '' is neither.");
        }
        return Path.of(place);
    }
}
