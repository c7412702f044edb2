package firn.cli;

import firn.catalog.Catalog;
import firn.services.StartupException;
import firn.services.history.Backup;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn backup`.
@Command(
        name = "backup",
        description = "Copy an installation, running or not. Files that are already there are not copied again.",
        sortOptions = false)
final class BackupCommand implements Callable<Integer> {
    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--to",
            paramLabel = "DIR|URL",
            defaultValue = "${env:FIRN_BACKUP_TO}",
            description = "The folder or bucket that holds this installation's backups (FIRN_BACKUP_TO).")
    private @Nullable String place;

    @Override
    public Integer call() throws IOException {
        if (place == null) {
            throw new StartupException("Say where the backup goes, with --to.");
        }
        try (Catalog catalog = data.joinCatalog()) {
            Backup.Report report = Backup.take(
                    catalog, data.rootKey(), data.store(), BackupPlace.create(place, data), InstantSource.system());
            System.out.printf(
                    "Backup %s is complete. Copied: %s. Already there: %s.%n",
                    report.manifest().id(), report.copied(), report.shared());
            return CommandLine.ExitCode.OK;
        }
    }
}
