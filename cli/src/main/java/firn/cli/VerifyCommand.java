package firn.cli;

import firn.catalog.Catalog;
import firn.services.StartupException;
import firn.services.history.BackupStore;
import firn.services.history.Verification;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn verify`: prints a line for each problem, and fails if there is any.
@Command(
        name = "verify",
        description = "Check the catalog, and every file that it names, of an installation or a backup.",
        sortOptions = false)
final class VerifyCommand implements Callable<Integer> {
    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--backup",
            paramLabel = "DIR|URL",
            defaultValue = "${env:FIRN_VERIFY_BACKUP}",
            description = "Check a backup in this folder or bucket instead (FIRN_VERIFY_BACKUP).")
    private @Nullable String place;

    @Mixin
    private BackupIdOption backup = new BackupIdOption();

    @Override
    public Integer call() throws IOException {
        var verification = new Verification(System.out::println);
        if (place != null) {
            BackupStore backups = BackupPlace.existing(place, data);
            verification.check(backups, backups.manifest(backup.id()), data.rootKey(), InstantSource.system());
        } else if (backup.id() != null) {
            throw new StartupException("--id needs --backup.");
        } else {
            try (Catalog catalog = data.joinCatalog()) {
                verification.check(catalog, data.store());
            }
        }
        System.out.printf("Checked %s. Problems: %d.%n", verification.checked(), verification.problemCount());
        return verification.problemCount() == 0 ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }
}
