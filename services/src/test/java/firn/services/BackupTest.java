package firn.services;

import static firn.services.TimeTravelTest.at;
import static firn.services.TimeTravelTest.before;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.services.history.Backup;
import firn.services.history.BackupStore;
import firn.services.history.Manifest;
import firn.services.history.Verification;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Verify, backup and restore, beside running services.
class BackupTest extends OwnInstallation {
    private static final InstantSource CLOCK = InstantSource.system();

    private BackupStore backups;

    @BeforeEach
    void openBackups() {
        backups = new BackupStore(open("backups"));
    }

    @Test
    void verifyNamesEachMissingOrDamagedFileAndABackupRefusesIt() throws IOException {
        String missing = history.written("CREATE TABLE lost AS SELECT 1 a").getFirst();
        String flipped = history.written("CREATE TABLE t AS SELECT 2 a").getFirst();
        local.run("DELETE FROM t");
        String cut = history.written("INSERT INTO t VALUES (3)").getFirst();
        local.run("CREATE STAGE files");
        String staged = history.written(() -> local.put("PUT file:///a.csv @files", "1\n"))
                .getFirst();
        String sibling = history.written(() -> local.put("PUT file:///b.csv @files", "2\n"))
                .getFirst();
        assertThat(history.problems()).isEmpty();

        byte[] whole = store.read(flipped);
        for (int position = 0; position < whole.length; position += 16) {
            byte[] bytes = whole.clone();
            bytes[position] ^= 1;
            store.put(flipped, bytes);
            assertThat(history.problems()).singleElement().asString().contains(flipped, "is damaged", "D.PUBLIC.T");
        }
        assertThatThrownBy(() -> backUp(store, backups)).hasMessageContaining(flipped);
        assertThat(backups.ids()).isEmpty();
        assertThat(backups.store().find("files/" + flipped)).isEmpty();

        store.delete(missing);
        store.put(cut, Arrays.copyOf(store.read(cut), 10));
        store.put(staged, store.read(sibling));
        assertThat(history.problems())
                .hasSize(4)
                .anySatisfy(line -> assertThat(line).contains(missing, "not found", "table FIRN.D.PUBLIC.LOST"))
                .anySatisfy(line -> assertThat(line).contains(cut, "10 bytes"))
                .anySatisfy(
                        line -> assertThat(line).contains(staged, "fails authentication", "stage FIRN.D.PUBLIC.FILES"));
    }

    @Test
    void aBackupUnderWritesAndCleanUpRestoresWithItsHistory() throws IOException {
        local.run("CREATE TABLE t AS SELECT 1 a");
        String update = history.run("UPDATE t SET a = 2");
        local.run("CREATE TABLE dropped AS SELECT 3 a");
        local.run("DROP TABLE dropped");
        local.run("CREATE STAGE files");
        local.put("PUT file:///a.csv @files", "4\n");
        local.run("CREATE TABLE unkept DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 5 a");
        local.run("CREATE TABLE accounts DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 100 balance");
        local.run("INSERT INTO accounts VALUES (-100)");

        var uncommitted = new Client(local);
        uncommitted.run(
                "CREATE TABLE d.public.open AS SELECT 1 a",
                "BEGIN",
                "DELETE FROM d.public.open",
                "INSERT INTO d.public.open VALUES (2)");

        var done = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                local.run("UPDATE accounts SET balance = balance + sign(balance)");
                local.services().upkeep().sweep();
            }
        });
        try {
            backUp(
                    new HookedStore(store, key -> {
                        if (key.startsWith("partitions/")) {
                            local.run("DROP TABLE IF EXISTS unkept");
                            local.run("UPDATE t SET a = 9");
                            local.services().upkeep().sweep();
                        }
                    }),
                    backups);
        } finally {
            done.set(true);
            writer.join();
        }

        try (var restored = restore(backups.manifest(null))) {
            var copy = new History(restored);
            restored.run("USE DATABASE d");
            assertThat(copy.problems()).isEmpty();
            assertThat(copy.column("SELECT count(*) || ' ' || sum(balance) FROM accounts"))
                    .containsExactly("2 0");
            assertThat(copy.values("unkept")).containsExactly("5");
            assertThat(copy.values("t" + before(update))).containsExactly("1");
            assertThat(copy.values("t" + at(update))).containsExactly("2");
            restored.run("UPDATE open SET a = a + 2");
            assertThat(copy.values("open")).containsExactly("3");
            restored.run("UNDROP TABLE dropped");
            restored.run("COPY INTO dropped FROM @files");
            assertThat(copy.values("dropped")).containsExactly("3", "4");
            assertThat(copy.values("t")).containsExactly("2");
        }
    }

    @Test
    void aLaterBackupCopiesOnlyNewFilesAndSpoilsNothingWhereverItStops() throws IOException {
        local.run("CREATE TABLE t AS SELECT 1 a");
        Manifest first = backUp(store, backups).manifest();
        local.run("INSERT INTO t VALUES (2)");

        var calls = new AtomicInteger();
        while (catchThrowable(
                        () -> backUp(store, new BackupStore(HookedStore.failingAfter(calls.get(), backups.store()))))
                != null) {
            assertThat(calls.incrementAndGet()).isLessThan(20);
            assertThat(backups.manifest(null)).isEqualTo(first);
            assertThat(problems(first)).isEmpty();
        }
        assertThat(calls).hasValueGreaterThan(5);
        assertThat(problems(backups.manifest(null))).isEmpty();

        local.run("INSERT INTO t VALUES (3)");
        Backup.Report third = backUp(store, backups);
        assertThat(third.copied().files()).isEqualTo(1);
        assertThat(third.shared().files()).isEqualTo(2);
        try (var restored = restore(backups.manifest(first.id()))) {
            assertThat(new History(restored).values("d.public.t")).containsExactly("1");
        }
    }

    @Test
    void nothingIsOverwrittenAndNoDamagedBackupIsRestored() throws IOException {
        String key = history.written("CREATE TABLE t AS SELECT 1 a").getFirst();
        Manifest manifest = backUp(store, backups).manifest();

        assertThatThrownBy(() -> backUp(store, new BackupStore(store))).hasMessageContaining("own object store");
        assertThatThrownBy(() -> Backup.restore(backups, manifest, local.rootKey(), local.catalog(), store, CLOCK))
                .hasMessageContaining("already has a catalog");

        backups.store().put("files/" + key, new byte[1]);
        assertThat(problems(manifest)).singleElement().asString().contains(key);
        assertThatThrownBy(() -> restore(manifest)).hasMessageContaining(key);
        assertThat(folder.resolve("restored/catalog.db")).doesNotExist();

        backups.store().put("catalogs/" + manifest.id(), new byte[1]);
        assertThatThrownBy(() -> restore(manifest)).hasMessageContaining("SHA-256");
        backups.store().put("manifests/" + manifest.id(), "{\"format\": 2}".getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> backups.manifest(null)).hasMessageContaining("later release");
    }

    @Test
    void theLogOfALostCatalogIsNotReplayedIntoARestoredOne() throws IOException {
        local.run("CREATE TABLE t AS SELECT 1 a");
        Manifest manifest = backUp(store, backups).manifest();
        local.run("INSERT INTO t VALUES (2)");
        Path target = Files.createDirectories(folder.resolve("restored"));
        Files.copy(Path.of(local.catalogFile() + "-wal"), target.resolve("catalog.db-wal"));

        assertThatThrownBy(() -> restore(manifest).close()).hasMessageContaining("catalog.db-wal");
        assertThat(target.resolve("catalog.db")).doesNotExist();
    }

    @Test
    void aRestoreOverOldFilesMendsThemAndCondemnsNoNewerOne() throws IOException {
        String old = history.written("CREATE TABLE t AS SELECT 1 a").getFirst();
        Manifest manifest = backUp(store, backups).manifest();
        String newer = history.written("INSERT INTO t VALUES (2)").getFirst();
        ObjectStore left = open("restored/objects");
        left.put(Installation.MARKER_KEY, store.read(Installation.MARKER_KEY));
        left.put(old, new byte[store.read(old).length]);
        left.put(newer, store.read(newer));

        assertThatThrownBy(() -> restore(manifest).close()).hasMessageContaining(newer);
        assertThat(left.find(newer)).isPresent();

        left.delete(newer);
        try (var restored = restore(manifest)) {
            assertThat(new History(restored).values("d.public.t")).containsExactly("1");
        }
    }

    @Test
    void aRestoreIntoTheLiveStoreTakesItFromTheOriginalCatalog() throws IOException {
        history.run("CREATE TABLE t AS SELECT 1 a");
        Manifest manifest = backUp(store, backups).manifest();
        var copy = new CatalogLocation.Embedded(folder.resolve("copy.db"));
        Backup.restore(backups, manifest, local.rootKey(), copy, store, CLOCK);
        store.put("partitions/of-the-copy", new byte[1]);

        assertThatThrownBy(local.services().upkeep()::sweep).hasMessageContaining("another copy of this catalog");
        assertThat(store.find("partitions/of-the-copy")).isPresent();
        try (Catalog restored = Catalog.join(copy, CLOCK, local.rootKey())) {
            Installation.requireMarked(restored, store);
        }
    }

    @Test
    void aNewCatalogAdoptsNoFilesThatItWouldDelete() throws IOException {
        String key = history.written("CREATE TABLE t AS SELECT 1 a").getFirst();
        ObjectStore left = open("other/objects");
        left.put(key, store.read(key));

        assertThatThrownBy(() -> new LocalServices(folder.resolve("other")).close())
                .hasMessageContaining("no installation id");
        assertThat(left.find(key)).isPresent();
    }

    /// On a connection of its own, as the command has.
    private Backup.Report backUp(ObjectStore from, BackupStore to) throws IOException {
        try (Catalog catalog = Catalog.join(local.catalog(), CLOCK, local.rootKey())) {
            return Backup.take(catalog, local.rootKey(), from, to, CLOCK);
        }
    }

    private LocalServices restore(Manifest manifest) throws IOException {
        Path target = Files.createDirectories(folder.resolve("restored"));
        CatalogLocation catalog = LocalServices.newCatalog(target);
        Backup.restore(backups, manifest, local.rootKey(), catalog, open("restored/objects"), CLOCK);
        Files.copy(folder.resolve("live/root.key"), target.resolve("root.key"), StandardCopyOption.REPLACE_EXISTING);
        return new LocalServices(target, catalog);
    }

    private List<String> problems(Manifest manifest) throws IOException {
        List<String> problems = new ArrayList<>();
        new Verification(problems::add).check(backups, manifest, local.rootKey(), CLOCK);
        return problems;
    }

    private ObjectStore open(String name) {
        return StoreLocation.Folder.of(folder.resolve(name)).open();
    }
}
