package firn.services;

import static firn.services.TimeTravelTest.at;
import static firn.services.TimeTravelTest.before;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import firn.catalog.Catalog;
import firn.catalog.SnapshotPins;
import firn.services.history.Cleanup;
import firn.storage.ObjectStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What must stay is known from watching which statement wrote which file, never from the catalog.
class CleanupTest {
    private static final Duration PAST_RETENTION = Duration.ofHours(25);

    private static LocalServices local;
    private static History history;
    private static Catalog catalog;
    private static ObjectStore store;

    @BeforeAll
    static void start(@TempDir Path folder) {
        local = new LocalServices(folder);
        local.services().compactor().stop();
        history = new History(local);
        catalog = local.services().catalog();
        store = local.services().store();
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    @BeforeEach
    void startEmpty() {
        local.run("CREATE OR REPLACE DATABASE d");
        local.pass(Duration.ofDays(91));
        sweep();
        assertThat(history.files()).isEmpty();
    }

    @Test
    void withinRetentionEverythingStaysAndAfterItOnlyWhatIsReachable() {
        List<String> reachable = makeHistory();
        List<String> all = history.files();
        String stranded = strand("partitions/");
        strand("stages/");

        local.pass(Duration.ofHours(23));
        sweep();
        assertThat(history.files()).isEqualTo(all).doesNotContain(stranded).hasSizeGreaterThan(reachable.size());

        local.pass(Duration.ofHours(2));
        sweep();
        assertOnly(reachable);
    }

    @Test
    void aStoppedCompactorLeavesChangedTablesAloneAndDoesNotFail() {
        makeHistory();
        List<String> before = history.files();

        local.services().compactor().runRound();

        assertThat(history.files()).isEqualTo(before);
    }

    @Test
    void theStoreFailsAtEachStepInTurn() {
        int failures = 0;
        for (boolean failed = true; failed; failures++) {
            local.run("CREATE OR REPLACE DATABASE d");
            List<String> reachable = makeHistory();
            strand("partitions/");
            local.pass(PAST_RETENTION);

            var cleanup = new Cleanup(
                    catalog,
                    HookedStore.failingAfter(failures, store),
                    local.services().clock().instant());
            Throwable failure = catchThrowable(cleanup::run);
            failed = failure != null;
            if (failed) {
                assertThat(failure).hasMessageContaining("the store is down");
            }
            assertThat(history.problems()).isEmpty();
            sweep();
            assertOnly(reachable);
        }
        assertThat(failures).isGreaterThan(6);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT ON commits",
                "DELETE ON table_partitions",
                "INSERT ON garbage",
                "DELETE ON files",
                "DELETE ON stage_files",
                "DELETE ON objects",
                "INSERT ON oldest_versions",
                "DELETE ON table_versions",
                "DELETE ON garbage"
            })
    void theCatalogFailsAtEachStepInTurn(String step) {
        List<String> reachable = makeHistory();
        local.pass(PAST_RETENTION);

        Runnable mend = local.failAt(step);
        try {
            assertThatThrownBy(CleanupTest::sweep).hasStackTraceContaining("disk full");
        } finally {
            mend.run();
        }
        assertThat(history.problems()).isEmpty();
        sweep();
        assertOnly(reachable);
    }

    @Test
    void aLongerRetentionDoesNotBringBackWhatWasPurged() {
        local.run("CREATE TABLE t AS SELECT 1 a");
        String update = history.run("UPDATE t SET a = 2");
        local.run("UPDATE t SET a = 3");
        local.pass(PAST_RETENTION);
        sweep();
        local.run("ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 10");

        assertThat(history.error("SELECT * FROM t" + before(update))).isEqualTo("000707");
        assertThat(history.error("CREATE TABLE c CLONE t" + at(update))).isEqualTo("000707");
        // The server last listed the table's partitions before the last UPDATE, whose removal is now forgotten.
        assertThat(history.values("t")).containsExactly("3");
        assertThat(history.values("t AT (OFFSET => -3600)")).containsExactly("3");
    }

    @Test
    void aDroppedTableKeepsTheRetentionThatItHad() {
        local.run("CREATE SCHEMA s DATA_RETENTION_TIME_IN_DAYS = 5");
        local.run("CREATE TABLE t AS SELECT 1 a");
        local.run("DROP TABLE t");
        local.run("CREATE TABLE moved AS SELECT 2 a");
        local.run("ALTER TABLE moved RENAME TO d.public.moved");
        local.run("ALTER SCHEMA s SET DATA_RETENTION_TIME_IN_DAYS = 0");
        local.pass(Duration.ofDays(4));
        sweep();

        local.run("UNDROP TABLE t");
        assertThat(history.values("t")).containsExactly("1");
        local.run("DROP SCHEMA s");
        sweep();
        assertThat(history.files()).hasSize(1);
        assertThat(history.values("d.public.moved")).containsExactly("2");
    }

    @Test
    void aRunningStatementKeepsWhatItCouldReach() {
        List<String> old = history.written("CREATE TABLE t AS SELECT 1 a");
        local.run("UPDATE t SET a = 2");
        try (SnapshotPins.Pin travelling = catalog.pins().pin()) {
            travelling.narrowTo(catalog.snapshot());
            local.run("UPDATE t SET a = 3");
            local.run("DROP TABLE t");
            local.pass(PAST_RETENTION);
            sweep();
            sweep();
            assertThat(history.files()).containsAll(old).hasSize(3);
        }
        sweep();
        assertThat(history.files()).isEmpty();
    }

    @Test
    void anOpenTransactionKeepsItsSnapshotAndItsFilesUntilItEnds() {
        local.run("CREATE TABLE t DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 1 a");
        List<String> current;
        try (var reader = new Client(local)) {
            reader.run("ALTER SESSION SET TRANSACTION_DEFAULT_ISOLATION_LEVEL = 'SNAPSHOT'");
            reader.run("BEGIN", "INSERT INTO d.public.t VALUES (2)");
            current = history.written("UPDATE t SET a = 3");
            sweep();
            assertThat(history.files()).hasSize(3);
            assertThat(reader.answer("SELECT a FROM d.public.t")).isEqualTo("1 2");
            reader.run("ROLLBACK");
        }
        local.pass(Cleanup.GRACE.plusMinutes(1));
        sweep();
        assertThat(history.files()).isEqualTo(current);
    }

    @Test
    void aTemporaryTableGoesWithItsSessionButNotItsClonesFiles() {
        List<String> shared;
        try (var owner = new Client(local)) {
            shared = history.written(() -> owner.run("CREATE TEMPORARY TABLE d.public.t AS SELECT 1 a"));
            owner.run("CREATE TRANSIENT TABLE d.public.c CLONE d.public.t", "INSERT INTO d.public.t VALUES (2)");
        }
        sweep();
        assertThat(history.files()).isEqualTo(shared);
        assertThat(history.values("c")).containsExactly("1");
    }

    @Test
    void aWriteInFlightIsNotStranded() {
        String prefix = "partitions/ab/ab-write-";
        catalog.writesInFlight().begin(prefix);
        store.put(prefix + "0", new byte[1]);
        sweep();
        assertThat(history.files()).containsExactly(prefix + "0");

        local.pass(Duration.ofDays(9));
        sweep();
        assertThat(history.files()).isEmpty();
        assertThatThrownBy(() -> catalog.writesInFlight().accept(prefix)).hasMessageContaining("abandoned");
    }

    @Test
    void theHoldOfABackupThatDiedLapses() {
        local.run("CREATE TABLE t DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 1 a");
        var _ = catalog.holdFiles();
        local.run("DROP TABLE t");
        sweep();
        assertThat(history.files()).hasSize(1);

        local.pass(Duration.ofHours(3));
        sweep();
        assertThat(history.files()).isEmpty();
    }

    @Test
    void theCatalogShrinksBack() {
        List<String> tables = List.of(
                "commits",
                "objects",
                "files",
                "table_partitions",
                "table_versions",
                "oldest_versions",
                "garbage",
                "statement_points",
                "load_history",
                "stage_files",
                "queries",
                "sessions",
                "writes_in_flight",
                "locked_changes");
        local.pass(Duration.ofDays(91));
        sweep();
        List<Long> atRest = rowCounts(tables);

        makeHistory();
        local.run("CREATE STAGE files");
        local.put("PUT file:///a.csv @files", "1\n");
        local.run("COPY INTO t FROM @files");
        local.run("ALTER SCHEMA public SET COMMENT = 'changed'");
        List.of("TABLE t", "TABLE c", "STAGE files").forEach(object -> local.run("DROP " + object));
        catalog.timeline().flush();
        for (int round = 0; round < 2; round++) {
            local.pass(Duration.ofDays(91));
            sweep();
        }
        assertThat(rowCounts(tables)).isEqualTo(atRest);
    }

    /// Leaves T holding 3 and C holding 1, and returns their files. Three others are history alone.
    private static List<String> makeHistory() {
        local.run("CREATE SCHEMA gone");
        local.run("CREATE STAGE files");
        local.put("PUT file:///a.csv @files", "1\n");
        local.run("CREATE TABLE inside AS SELECT 1 a");
        local.run("DROP SCHEMA gone");
        local.run("USE SCHEMA public");
        List<String> reachable = new ArrayList<>(history.written("CREATE TABLE t AS SELECT 1 a"));
        local.run("CREATE TABLE c CLONE t");
        local.run("UPDATE t SET a = 2");
        reachable.addAll(history.written("UPDATE t SET a = 3"));
        return reachable;
    }

    private static void assertOnly(List<String> reachable) {
        assertThat(history.files()).containsExactlyInAnyOrderElementsOf(reachable);
        assertThat(history.values("t")).containsExactly("3");
        assertThat(history.values("c")).containsExactly("1");
    }

    /// Leaves a file as a crash would.
    private static String strand(String prefix) {
        return store.put(prefix + "00/" + UUID.randomUUID(), new byte[1]).key();
    }

    private static void sweep() {
        local.services().upkeep().sweep();
    }

    private static List<Long> rowCounts(List<String> tables) {
        return database()
                .withHandle(handle -> tables.stream()
                        .map(table -> handle.select("SELECT count(*) FROM " + table)
                                .mapTo(long.class)
                                .one())
                        .toList());
    }

    private static Jdbi database() {
        return Jdbi.create(local.catalogUrl());
    }
}
