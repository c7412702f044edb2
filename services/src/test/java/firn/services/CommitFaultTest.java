package firn.services;

import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Namespace;
import firn.catalog.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Fails the catalog and the object store under a write, and damages files under a read.
class CommitFaultTest extends TwoSessions {
    private static final String BOTH = "SELECT * FROM a, b";

    @Test
    void eachCatalogStepOfAStatementFailsInTurn() {
        failEachStep(() -> {}, "INSERT OVERWRITE ALL INTO a INTO b SELECT 2", () -> {});
    }

    @Test
    void eachCatalogStepOfAStatementInATransactionFailsInTurn() {
        failEachStep(() -> one.run("BEGIN"), "INSERT OVERWRITE ALL INTO a INTO b SELECT 2", () -> one.run("COMMIT"));
    }

    @Test
    void eachCatalogStepOfACommitFailsInTurnAndLeavesTheTransactionOpen() {
        one.run("BEGIN", "UPDATE a SET n = 2", "UPDATE b SET n = 2");
        failEachStep(() -> {}, "COMMIT", () -> {});
    }

    /// Fails the first row that the statement writes to the catalog, then the second, until it gets through.
    private void failEachStep(Runnable before, String sql, Runnable after) {
        List<String> files = namedFiles();
        int step = 0;
        try (Handle catalog = Jdbi.open("jdbc:sqlite:" + firn.catalogFile() + "?busy_timeout=30000")) {
            installFuse(catalog);
            while (true) {
                before.run();
                catalog.execute("INSERT INTO fuse VALUES (?)", ++step);
                String answer = one.answer(sql);
                catalog.execute("DELETE FROM fuse");
                after.run();
                if (!answer.startsWith("error")) {
                    break;
                }
                // Locks that could not be freed while the catalog failed are freed soon after.
                Client.await(() -> firn.services().catalog().transactions().running().stream()
                        .allMatch(transaction -> transaction.queryId() == null));
                assertThat(namedFiles()).as("files after step %d", step).isEqualTo(files);
                assertThat(two.answer(BOTH)).as("after step %d", step).isEqualTo("1:1");
            }
        }
        assertThat(step).isGreaterThan(10);
        assertThat(namedFiles()).hasSize(2).doesNotContainAnyElementsOf(files);
        assertThat(two.answer(BOTH)).isEqualTo("2:2");
    }

    static void installFuse(Handle catalog) {
        catalog.execute("CREATE TABLE IF NOT EXISTS fuse (steps_left INT)");
        List<String> tables = catalog.select("SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'fuse'")
                .mapTo(String.class)
                .list();
        for (String table : tables) {
            for (String event : List.of("INSERT", "UPDATE", "DELETE")) {
                catalog.execute("""
                        CREATE TRIGGER IF NOT EXISTS %1$s_%2$s BEFORE %2$s ON %1$s BEGIN
                            UPDATE fuse SET steps_left = steps_left - 1;
                            SELECT RAISE(ABORT, 'injected') FROM fuse WHERE steps_left = 0;
                        END""".formatted(table, event));
            }
        }
    }

    /// The partitions of both tables, as a catalog that is opened anew has them.
    private List<String> namedFiles() {
        try (Catalog reopened = Catalog.open(firn.catalog(), InstantSource.system(), firn.rootKey())) {
            Snapshot snapshot = reopened.snapshot();
            CatalogObject database = snapshot.find(firn.session().user().accountId(), Namespace.DATABASE, "D")
                    .orElseThrow();
            CatalogObject schema =
                    snapshot.find(database.id(), Namespace.SCHEMA, "PUBLIC").orElseThrow();
            return snapshot.children(schema.id(), Namespace.RELATION).stream()
                    .flatMap(table -> snapshot.changesSince(table.id(), 0).added().stream())
                    .map(partition -> partition.key().objectOf(partition.location()))
                    .toList();
        }
    }

    /// A put writes into the first folder, and then moves its file into the second.
    @ParameterizedTest
    @ValueSource(strings = {".incoming", "partitions"})
    void failingStoreFailsTheStatementAloneAndRecovers(String name) throws IOException {
        one.run("BEGIN", "UPDATE a SET n = 2");
        Path broken;
        try (Stream<Path> folders = Files.list(folder.resolve("objects"))) {
            broken = folders.filter(path -> path.getFileName().toString().startsWith(name))
                    .findAny()
                    .orElseThrow();
        }
        Path aside = Files.move(broken, folder.resolve("aside"));
        Files.createFile(broken);
        String failure = one.failure("UPDATE b SET n = 2");
        Files.delete(broken);
        Files.move(aside, broken);
        assertThat(failure)
                .startsWith("100089 Failed to write file 'partitions/")
                .endsWith("Not a directory.");
        assertThat(one.answer(BOTH)).isEqualTo("2:1");
        one.run("UPDATE b SET n = 2", "COMMIT");
        assertThat(two.answer(BOTH)).isEqualTo("2:2");
    }

    @Test
    void damagedOrMissingPartitionIsNamedUntilItIsPutBack() throws IOException {
        one.run("INSERT OVERWRITE INTO a VALUES (2), (5)");
        String key = namedFiles().getFirst();
        String query = "SELECT sum(n * n) FROM a";
        byte[] intact = firn.services().store().read(key);
        byte[] damaged = intact.clone();
        damaged[20] ^= 1;
        firn.services().store().put(key, damaged);
        assertThat(one.answer(query)).as("from the cache").isEqualTo("29");
        for (Path cached : filesUnder("cache")) {
            if (cached.toString().endsWith(".parquet")) {
                Files.write(cached, damaged);
            }
        }
        assertThat(one.failure(query)).startsWith("100089 File '%s' is damaged".formatted(key));
        assertThat(one.failure("UPDATE a SET n = n + 1")).contains(key);
        firn.services().store().delete(key);
        assertThat(one.failure(query)).startsWith("100112").contains(key);
        firn.services().store().put(key, intact);
        assertThat(one.answer(query)).isEqualTo("29");
    }

    @Test
    void cacheCanBeDeletedUnderARunningWarehouse() throws IOException {
        Files.move(folder.resolve("cache"), folder.resolve("deleted"));
        one.run("UPDATE a SET n = n + 1");
        assertThat(one.answer(BOTH)).isEqualTo("2:1");
    }

    private List<Path> filesUnder(String name) throws IOException {
        try (Stream<Path> paths = Files.walk(folder.resolve(name))) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
