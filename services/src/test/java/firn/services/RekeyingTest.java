package firn.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.Catalog;
import firn.services.history.Backup;
import firn.services.history.BackupStore;
import firn.services.history.Manifest;
import firn.services.history.Rekeying;
import firn.services.history.Verification;
import firn.storage.StoreLocation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/// Keys from their first use to their destruction.
class RekeyingTest extends OwnInstallation {
    private static final Duration PAST_ROTATION = Duration.ofDays(31);
    private static final Duration ALMOST_A_YEAR = Duration.ofDays(365).minusMinutes(20);
    private static final Duration THE_REST = Duration.ofMinutes(21);
    private static final Duration PAST_GRACE = Duration.ofHours(7);

    @Test
    void eachTableHasAKeyForThirtyDaysAndTheOldOneIsGoneAYearLater() throws IOException {
        String first = history.written("CREATE TABLE t (a INT, b TEXT DEFAULT 'kept') AS SELECT 1, 'x'")
                .getFirst();
        local.run("CREATE TABLE u (a INT); CREATE VIEW v AS SELECT b FROM t; CREATE STAGE s");
        // A name that looks like a sealed text must hold nothing up.
        String firstAccountKey =
                column("SELECT key_id FROM account_keys WHERE account_id <> 0").getFirst();
        local.run("CREATE TABLE \"sealed:1:%s:AAAA\" (a INT)".formatted(firstAccountKey));
        local.put("PUT file:///a.csv @s", "7\n");
        local.put("PUT file:///b.csv @s", "8\n");
        local.run("COPY INTO u FROM @s/a.csv");
        passAndSweep(Duration.ofDays(29));
        List<String> both = history.written("INSERT ALL INTO t (a) INTO u SELECT 2");
        assertThat(both)
                .hasSize(2)
                .filteredOn(object -> keyOf(object).equals(keyOf(first)))
                .hasSize(1);
        List<String> old = history.files();
        List<String> oldKeys =
                column("SELECT wrapped_key FROM account_keys UNION ALL SELECT wrapped_key FROM table_keys");
        assertThat(catalogBytes()).contains(oldKeys);
        var backups = new BackupStore(
                StoreLocation.Folder.of(folder.resolve("backups")).open());
        Manifest backup = Backup.take(
                        local.services().catalog(), local.rootKey(), store, backups, InstantSource.system())
                .manifest();

        passAndSweep(Duration.ofDays(2));
        assertThat(keyOf(history.written("INSERT INTO t (a) VALUES (3)").getFirst()))
                .isNotEqualTo(keyOf(first));
        passAndSweep(ALMOST_A_YEAR);
        assertThat(history.files()).containsAll(old).hasSize(old.size() + 1);

        List<String> versions = column("SELECT table_id || ' ' || commit_number FROM table_versions");
        assertThat(history.values("v")).hasSize(3);
        passAndSweep(THE_REST);
        assertThat(history.files()).as("for readers that hold no snapshot").containsAll(old);
        passAndSweep(PAST_GRACE);
        assertThat(history.files())
                .doesNotContainAnyElementsOf(old)
                .map(History::nameOf)
                .containsAll(old.stream().map(History::nameOf).toList());
        assertThat(column("SELECT table_id || ' ' || commit_number FROM table_versions"))
                .isEqualTo(versions);
        assertThat(catalogBytes()).doesNotContain(oldKeys);

        for (int run = 0; run < 2; run++) {
            // First with the partitions that the services had cached, then with no key in memory.
            local.run("CREATE OR REPLACE WAREHOUSE cold");
            assertThat(history.values("v")).containsExactly("kept", "kept", "x");
            assertThat(history.values("(SELECT $1 FROM @s)")).containsExactly("7", "8");
            assertThat(history.problems()).isEmpty();
            local.restart(() -> {});
        }
        local.run("COPY INTO u FROM @s");
        assertThat(history.values("u")).containsExactly("2", "7", "8");

        List<String> problems = new ArrayList<>();
        new Verification(problems::add).check(backups, backup, local.rootKey(), InstantSource.system());
        assertThat(problems).isEmpty();
    }

    @Test
    void transactionsHistoryClonesAndSharesGoOnThroughIt() {
        local.run("CREATE TABLE t AS SELECT 1 a; INSERT INTO t VALUES (2); CREATE TABLE gone AS SELECT 5 a");
        local.run("CREATE TABLE c CLONE gone; CREATE SHARE s; GRANT USAGE ON DATABASE d TO SHARE s");
        local.run("GRANT USAGE ON SCHEMA public TO SHARE s; GRANT SELECT ON TABLE c TO SHARE s; DROP TABLE gone");
        Client consumer = new Client(local).newAccount("consumer");
        local.run("ALTER SHARE s ADD ACCOUNTS = consumer");
        consumer.run("CREATE DATABASE lent FROM SHARE firn.s");
        local.run("CREATE TABLE dropped AS SELECT 6 a");
        List<String> old = history.files();
        passAndSweep(PAST_ROTATION);
        passAndSweep(ALMOST_A_YEAR);
        String deletion = history.run("DELETE FROM t WHERE a = 2");
        local.run("DROP TABLE dropped");
        var writer = new Client(local);
        writer.run("BEGIN", "UPDATE t SET a = 9");

        try (var _ = local.services().catalog().pins().pin()) {
            passAndSweep(THE_REST);
            writer.run("COMMIT");
            passAndSweep(PAST_GRACE);
            assertThat(history.files()).as("for a query that is still running").containsAll(old);
        }
        passAndSweep(Duration.ZERO);
        assertThat(history.files()).doesNotContainAnyElementsOf(old);

        local.run("CREATE WAREHOUSE cold");
        local.run("UNDROP TABLE dropped");
        assertThat(history.values("t")).containsExactly("9");
        assertThat(history.values("t BEFORE (STATEMENT => '%s')".formatted(deletion)))
                .containsExactly("1", "2");
        assertThat(history.values("dropped")).containsExactly("6");
        assertThat(new Client(local, local.connect("consumer", "boss")).answer("SELECT a FROM lent.public.c"))
                .isEqualTo("5");
    }

    @Test
    void aFaultAtAnyStepLosesNothingAndADamagedFileKeepsItsKey() {
        String damaged = history.written("CREATE TABLE t AS SELECT 1 a").getFirst();
        String sound = history.written("INSERT INTO t VALUES (2)").getFirst();
        byte[] intact = store.read(damaged);
        passAndSweep(PAST_ROTATION);
        local.pass(ALMOST_A_YEAR.plus(THE_REST));
        Catalog catalog = local.services().catalog();

        for (String step : List.of("INSERT ON writes_in_flight", "UPDATE ON files", "INSERT ON garbage")) {
            Runnable mend = local.failAt(step);
            assertThatThrownBy(() -> passAndSweep(Duration.ZERO)).hasStackTraceContaining("disk full");
            mend.run();
            assertThat(history.problems()).isEmpty();
        }
        for (int calls = 0; calls < 3; calls++) {
            var rekeying = new Rekeying(catalog, HookedStore.failingAfter(calls, store), () -> true);
            assertThatThrownBy(rekeying::run).hasMessageContaining("the store is down");
            assertThat(history.problems()).isEmpty();
        }

        store.put(damaged, store.read(sound));
        for (int round = 0; round < 3; round++) {
            assertThatThrownBy(() -> passAndSweep(PAST_GRACE)).hasMessageContaining(damaged + "' is damaged");
        }
        assertThat(history.files()).hasSize(2).contains(damaged).doesNotContain(sound);

        store.put(damaged, intact);
        local.restart(() -> {});
        passAndSweep(Duration.ZERO);
        passAndSweep(PAST_GRACE);
        assertThat(history.files()).hasSize(2).doesNotContain(damaged);
        assertThat(history.values("t")).containsExactly("1", "2");
    }

    private void passAndSweep(Duration time) {
        local.pass(time);
        local.services().upkeep().sweep();
    }

    private static String keyOf(String object) {
        return object.substring(object.lastIndexOf('.') + 1);
    }

    private Jdbi database() {
        return Jdbi.create(local.catalogUrl());
    }

    private List<String> column(String select) {
        return database()
                .withHandle(handle -> handle.select(select).mapTo(String.class).list());
    }

    private String catalogBytes() throws IOException {
        return Files.readString(local.catalogFile(), StandardCharsets.ISO_8859_1)
                + Files.readString(Path.of(local.catalogFile() + "-wal"), StandardCharsets.ISO_8859_1);
    }
}
