package firn.services.history;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.catalog.FileHold;
import firn.services.Installation;
import firn.services.StartupException;
import firn.services.statement.StoreKeys;
import firn.storage.ObjectStore;
import firn.storage.crypto.EncryptedObject;
import firn.storage.crypto.RootKey;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;

/// Takes and restores backups. A backup is the catalog as of one commit, and every file that this copy names.
public final class Backup {
    private static final DateTimeFormatter ID_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);

    /// What a backup did.
    ///
    /// @param shared the files that earlier backups had already copied
    public record Report(Manifest manifest, Tally copied, Tally shared) {}

    private Backup() {}

    /// A server may be running on the catalog, in this process or another.
    public static Report take(Catalog catalog, RootKey root, ObjectStore store, BackupStore target, InstantSource clock)
            throws IOException {
        Installation.requireMarked(catalog, store);
        target.claim(catalog.installationId());
        try (FileHold hold = catalog.holdFiles();
                Scratch scratch = Scratch.create()) {
            Instant now = clock.instant();
            String id = ID_TIME.format(now) + "-" + UUID.randomUUID().toString().substring(0, 8);
            catalog.inventory().copyTo(new CatalogLocation.Embedded(scratch.catalogFile()));
            var copied = new Tally();
            var shared = new Tally();
            long commit;
            try (Catalog frozen = Catalog.open(scratch.catalogFile(), clock, root)) {
                requireSound(frozen);
                commit = frozen.snapshot().number();
                frozen.inventory().forEachFile(file -> {
                    hold.renew();
                    String key = file.object();
                    boolean isNew =
                            CheckedStream.copyIfAbsent(file, store, key, target.store(), BackupStore.fileKey(key));
                    (isNew ? copied : shared).add(file.sizeBytes());
                });
            }
            target.putCatalog(id, scratch.catalogFile());
            var manifest =
                    new Manifest(Manifest.FORMAT, id, now.toString(), commit, Digests.sha256(scratch.catalogFile()));
            target.publish(manifest);
            return new Report(manifest, copied, shared);
        }
    }

    /// The catalog appears last, so a restore that was interrupted can be run again.
    public static Tally restore(
            BackupStore source,
            Manifest manifest,
            RootKey root,
            CatalogLocation target,
            ObjectStore store,
            InstantSource clock)
            throws IOException {
        if (target instanceof CatalogLocation.Embedded(Path file)) {
            refuseOtherCatalog(file);
            Path folder = file.toAbsolutePath().resolve("..").normalize();
            try (Scratch scratch = Scratch.in(folder)) {
                source.fetchCatalog(manifest, scratch.catalogFile());
                Tally restored;
                try (Catalog catalog = Catalog.open(scratch.catalogFile(), clock, root)) {
                    restored = restoreFiles(catalog, source, store);
                }
                sync(scratch.catalogFile());
                Files.move(scratch.catalogFile(), file, StandardCopyOption.ATOMIC_MOVE);
                sync(folder);
                return restored;
            }
        }
        if (Catalog.exists(target, root)) {
            throw new StartupException("%s already has a catalog. Restore into a new database.".formatted(target));
        }
        try (Scratch scratch = Scratch.create()) {
            source.fetchCatalog(manifest, scratch.catalogFile());
            try (Catalog catalog = Catalog.open(scratch.catalogFile(), clock, root)) {
                Tally restored = restoreFiles(catalog, source, store);
                catalog.inventory().copyTo(target);
                return restored;
            }
        }
    }

    private static Tally restoreFiles(Catalog catalog, BackupStore source, ObjectStore store) {
        var restored = new Tally();
        refuseOtherFiles(catalog, store);
        Installation.requireKin(catalog, store);
        catalog.inventory().forEachFile(file -> {
            String key = file.object();
            CheckedStream.copy(
                    file, source.store(), BackupStore.fileKey(key), new EncryptedObject(store, key, file.key()));
            restored.add(file.sizeBytes());
        });
        catalog.inventory().forgetActivity();
        Installation.takeOver(catalog, store);
        return restored;
    }

    private static void refuseOtherCatalog(Path catalogFile) {
        if (Files.exists(catalogFile)) {
            throw new StartupException("The data folder already has a catalog. Restore into a new folder.");
        }
        // SQLite would replay such a log into whichever catalog has the name.
        for (String suffix : List.of("-wal", "-journal")) {
            Path log = Path.of(catalogFile + suffix);
            if (Files.exists(log)) {
                throw new StartupException(
                        "The data folder still has part of a catalog, %s. Restore into a new folder.".formatted(log));
            }
        }
    }

    /// They may be the only copy of what was written after the backup, and clean-up would take them for stranded.
    private static void refuseOtherFiles(Catalog restored, ObjectStore store) {
        var others = new TreeSet<String>();
        StoreKeys.CATALOGED.forEach(prefix -> store.list(prefix).forEach(file -> others.add(file.key())));
        if (!others.isEmpty()) {
            restored.inventory().forEachFile(file -> others.remove(file.object()));
        }
        if (!others.isEmpty()) {
            throw new StartupException(("The object store has files that are not in this backup, such as '%s'."
                            + " The restored server would delete them. Restore into an empty store.")
                    .formatted(others.first()));
        }
    }

    private static void requireSound(Catalog catalog) {
        List<String> problems = catalog.inventory().problems();
        if (!problems.isEmpty()) {
            throw new StartupException(problems.getFirst() + " Run `firn verify`.");
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
