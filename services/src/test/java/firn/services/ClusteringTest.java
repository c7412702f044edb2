package firn.services;

import static org.assertj.core.api.Assertions.assertThat;

import firn.services.compaction.Compactor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// Background reclustering, and the functions that measure it.
class ClusteringTest extends SharedServices {
    /// About 5 MB, which is too much for compaction, with every `k` from 0 to 999.
    private static final String BATCH = "SELECT SEQ8() % 1000 AS k, RANDOM() AS a, RANDOM() AS b, RANDOM() AS c"
            + " FROM TABLE(GENERATOR(ROWCOUNT => 200000))";

    private History history;

    @BeforeEach
    void connect() {
        history = new History(firn);
    }

    private String one(String sql) {
        return history.column(sql).getFirst();
    }

    private String information(String arguments, String path) {
        return one("SELECT PARSE_JSON(SYSTEM$CLUSTERING_INFORMATION(%s)):%s::TEXT".formatted(arguments, path));
    }

    private double depth(String arguments) {
        return Double.parseDouble(one("SELECT SYSTEM$CLUSTERING_DEPTH(%s)".formatted(arguments)));
    }

    private int assigned(String source) {
        return Integer.parseInt(history.shown("EXPLAIN SELECT a FROM " + source, "MAX(\"partitionsAssigned\")")
                .getFirst());
    }

    private String automatic(String table) {
        return history.shown("SHOW TABLES LIKE '%s'".formatted(table), "\"automatic_clustering\"")
                .getFirst();
    }

    /// Ends with a round that writes nothing.
    private void settle() {
        Compactor compactor = firn.services().compactor();
        synchronized (compactor) {
            int rounds = 0;
            while (!history.written(compactor::runRound).isEmpty()) {
                assertThat(++rounds).isLessThan(10);
            }
        }
    }

    /// Ranges 1–10, 3–5, 4–12, 12–15 and 7–7. The first three all cover 4–5, so each has depth 3 and two overlaps.
    /// The fourth only touches the third, and the last is constant.
    @Test
    void functionsCountOverlapsAndDepths() {
        history.run("CREATE TABLE ranges (n INT, s TEXT) CLUSTER BY (n)");
        assertThat(depth("'ranges'")).isZero();
        for (String rows : List.of(
                "(1, 'a'), (10, 'a')",
                "(3, 'a'), (5, 'a')",
                "(4, 'b'), (12, 'b')",
                "(12, 'c'), (15, 'c')",
                "(7, NULL)")) {
            history.run("INSERT INTO ranges VALUES " + rows);
        }
        assertThat(one("SELECT SYSTEM$CLUSTERING_INFORMATION('ranges')")).isEqualToIgnoringWhitespace("""
                {"cluster_by_keys": "LINEAR(N)", "version": "CLASSIC", "total_partition_count": 5,
                "total_constant_partition_count": 1, "average_overlaps": 1.2, "average_depth": 2.2,
                "partition_depth_histogram": {"00000": 0, "00001": 2, "00002": 0, "00003": 3, "00004": 0, "00005": 0,
                "00006": 0, "00007": 0, "00008": 0, "00009": 0, "00010": 0, "00011": 0, "00012": 0, "00013": 0,
                "00014": 0, "00015": 0, "00016": 0}, "clustering_errors": []}""");
        // Only the two with 'a' overlap: (2 + 2 + 1 + 1 + 1) / 5.
        assertThat(depth("'ranges', '(s, n)'")).isEqualTo(1.4);
        assertThat(information("'ranges', '(s)'", "total_constant_partition_count"))
                .isEqualTo("5");
        // 0–1, 0, 0–1, 1 and 0.
        assertThat(depth("'ranges', '(FLOOR(n / 10))'")).isEqualTo(1.4);
        // 1–10, 4–12 and 12–15 are left: (2 + 2 + 1) / 3.
        assertThat(depth("'ranges', '(n)', 'n > 8'")).isEqualTo(1.6667);
        assertThat(depth("'ranges', '(n)', 's = ''a'''")).isEqualTo(2);

        assertThat(information("'ranges', 5", "total_partition_count")).isEqualTo("5");
        history.run("INSERT INTO ranges VALUES (20, 'd')");
        assertThat(information("'ranges', 5", "total_partition_count")).isEqualTo("6");
    }

    @Test
    void depthsAboveSixteenShareBuckets() {
        history.run("CREATE TABLE deep (n INT); BEGIN");
        for (int count = 0; count < 17; count++) {
            history.run("INSERT INTO deep VALUES (1), (2)");
        }
        assertThat(information("'deep', '(n)'", "partition_depth_histogram['00032']"))
                .isEqualTo("17");
        history.run("ROLLBACK");
    }

    @Test
    void badArgumentsAreRefused() {
        history.run("CREATE TABLE plain (n INT); CREATE VIEW seen AS SELECT 1 n");
        Map.of(
                        "'plain'", "not clustered",
                        "'absent'", "does not exist",
                        "'seen', '(n)'", "does not exist",
                        "'plain', 'n'", "in parentheses",
                        "'plain', '(m)'", "invalid identifier",
                        "'plain', '(RANDOM())'", "non-deterministic",
                        "'plain', NULL", "needs to be a text",
                        "'plain', -1", "number of errors",
                        "NULL", "invalid name")
                .forEach((arguments, message) -> assertThat(LocalServices.failure(
                                        firn.submit("SELECT SYSTEM$CLUSTERING_INFORMATION(%s)".formatted(arguments)))
                                .message())
                        .contains(message));
        assertThat(LocalServices.failure(firn.submit("ALTER TABLE plain RESUME RECLUSTER"))
                        .message())
                .contains("not clustered");
    }

    @Test
    void aConsumerLearnsNothingOfASharedTable() {
        new Client(firn).newAccount("consumer").close();
        history.run(
                "CREATE TABLE lent CLUSTER BY (n) AS SELECT 1 n; CREATE SHARE s; GRANT USAGE ON DATABASE d TO SHARE s;"
                        + " GRANT USAGE ON SCHEMA public TO SHARE s; GRANT SELECT ON TABLE lent TO SHARE s;"
                        + " ALTER SHARE s ADD ACCOUNTS = consumer");
        var consumer = new Client(firn, firn.connect("consumer", "boss"));
        consumer.run("CREATE DATABASE theirs FROM SHARE firn.s");
        assertThat(consumer.answer("SELECT n FROM theirs.public.lent")).isEqualTo("1");
        assertThat(consumer.answer("SELECT SYSTEM$CLUSTERING_DEPTH('theirs.public.lent')"))
                .isEqualTo("error 003001");
    }

    @Test
    void reclusteringLetsFiltersPruneAndChangesNoAnswer() {
        history.run(
                "CREATE TABLE events (k INT, a INT, b INT, c INT) CLUSTER BY (k); ALTER TABLE events SUSPEND RECLUSTER");
        String first = history.run("INSERT INTO events " + BATCH);
        String digest = "SELECT COUNT(*) || ' ' || SUM(k * (a % 1000) + b % 1000 + c % 1000) FROM events";
        String early = one(digest);
        for (int count = 1; count < 7; count++) {
            history.run("INSERT INTO events " + BATCH);
        }
        settle();
        assertThat(depth("'events'")).isEqualTo(7);
        assertThat(assigned("events WHERE k = 5")).isEqualTo(7);
        history.run("CREATE TABLE by_formula CLONE events; ALTER TABLE by_formula CLUSTER BY (-k, a)");
        String before = one(digest);

        // A round never fails a writer, even one that will not wait.
        history.run("ALTER TABLE events RESUME RECLUSTER");
        var round = CompletableFuture.runAsync(firn.services().compactor()::runRound);
        history.run(
                "ALTER SESSION SET LOCK_TIMEOUT = 0; INSERT INTO events VALUES (-1, 0, 0, 0); UPDATE events SET a = a WHERE k = 7;"
                        + " DELETE FROM events WHERE k = -1");
        round.join();
        settle();

        assertThat(one(digest)).isEqualTo(before);
        assertThat(one(digest + " AT (STATEMENT => '%s')".formatted(first))).isEqualTo(early);
        for (String table : List.of("events", "by_formula")) {
            assertThat(depth("'" + table + "'")).isEqualTo(1);
            assertThat(assigned(table)).isGreaterThan(1);
            assertThat(assigned(table + " WHERE k = 5")).isEqualTo(1);
        }
        assertThat(history.problems()).isEmpty();
    }

    @Test
    void aNewTableIsWrittenInOrder() {
        history.run("CREATE TABLE made CLUSTER BY (k) AS " + BATCH.replace("200000", "1400000"));
        assertThat(assigned("made")).isGreaterThan(1);
        assertThat(assigned("made WHERE k = 5")).isEqualTo(1);
    }

    @Test
    void compactionSortsByKeysOfEveryKind() {
        List<String> keys = List.of(
                "n", "v:n", "v:n::INT", "s", "tz", "TO_DATE(tz), LEFT(s, 1)", "f", "1, n", "ARRAY_CONSTRUCT(n)");
        for (String key : keys) {
            history.run(
                    "CREATE OR REPLACE TABLE kinds (n INT, v VARIANT, s TEXT COLLATE 'en-ci', tz TIMESTAMP_TZ, f FLOAT) CLUSTER BY (%s)"
                            .formatted(key));
            for (int n : List.of(5, 2, 7, 0, 3, 6, 1, 4)) {
                history.run(("INSERT INTO kinds SELECT %d n, {'n': n}, CHR(IFF(n %% 2 = 0, 97, 65) + n),"
                                + " DATEADD(day, n, '2020-01-01 12:00 +0100'::TIMESTAMP_TZ), IFF(n = 7, 'NaN'::FLOAT, n)")
                        .formatted(n));
            }
            firn.services().compactor().runRound();
            assertThat(information("'kinds'", "clustering_errors")).as(key).isEqualTo("[]");
            assertThat(history.column("SELECT n FROM kinds"))
                    .as(key)
                    .containsExactly("0", "1", "2", "3", "4", "5", "6", "7");
        }
    }

    @Test
    void aKeyThatFailsIsReportedAndTheTableStillCompacted() {
        history.run("CREATE TABLE failing (n INT) CLUSTER BY (1 / n)");
        for (int n = 0; n < 8; n++) {
            history.run("INSERT INTO failing VALUES (%d)".formatted(n));
        }
        settle();
        assertThat(information("'failing', '(n)'", "total_partition_count")).isEqualTo("1");
        assertThat(information("'failing', '(n)'", "clustering_errors[0].error"))
                .contains("Division by zero");
    }

    @Test
    void aCloneStartsSuspendedAndANewKeyResumes() {
        history.run(
                "CREATE TABLE source (m INT, n INT) CLUSTER BY (m); CREATE TABLE twin CLONE source; CREATE TABLE alike LIKE twin");
        assertThat(List.of(automatic("source"), automatic("twin"), automatic("alike")))
                .containsExactly("ON", "OFF", "ON");
        history.run("ALTER TABLE twin RENAME COLUMN m TO k");
        assertThat(automatic("twin")).isEqualTo("OFF");
        history.run("ALTER TABLE twin CLUSTER BY (n)");
        assertThat(one("SELECT auto_clustering_on FROM information_schema.tables WHERE table_name = 'TWIN'"))
                .isEqualTo("YES");
        history.run(
                "ALTER TABLE twin DROP CLUSTERING KEY; CREATE SCHEMA outer_one; CREATE TABLE inner_one (n INT) CLUSTER BY (n);"
                        + " CREATE SCHEMA outer_two CLONE outer_one");
        assertThat(automatic("inner_one")).isEqualTo("OFF");
        history.run("USE SCHEMA public");
        assertThat(automatic("twin")).isEqualTo("OFF");
    }
}
