package firn.cli;

import firn.services.StartupException;
import firn.services.history.Backup;
import firn.services.history.BackupStore;
import firn.services.history.Manifest;
import firn.services.history.Tally;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn restore`.
@Command(name = "restore", description = "Make a new installation from a backup.", sortOptions = false)
final class RestoreCommand implements Callable<Integer> {
    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--from",
            paramLabel = "DIR|URL",
            defaultValue = "${env:FIRN_RESTORE_FROM}",
            description = "The folder or bucket that holds the backups (FIRN_RESTORE_FROM).")
    private @Nullable String place;

    @Mixin
    private BackupIdOption backup = new BackupIdOption();

    @Override
    public Integer call() throws IOException {
        if (place == null) {
            throw new StartupException("Say where the backups are, with --from.");
        }
        BackupStore backups = BackupPlace.existing(place, data);
        Manifest manifest = backups.manifest(backup.id());
        try (DataFolder folder = DataFolder.open(data.path())) {
            Tally restored = Backup.restore(
                    backups, manifest, data.rootKey(), data.catalog(), data.store(), InstantSource.system());
            System.out.printf(
                    "Restored backup %s, with %s. Start it with: firn serve --data %s%s%s%n",
                    manifest.id(),
                    restored,
                    folder.root(),
                    data.rootKeyFlag(),
                    data.isRemote() ? ", and the same catalog and storage" : "");
            return CommandLine.ExitCode.OK;
        }
    }
}
