package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import firn.testing.RandomSql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// Three nodes on a real cluster give one node's answers, also while they die. `-Dslt=REGEX` chooses other scripts,
/// `-Dqueries=N` and `-Dseed=N` vary the random ones, and `-Dkills=N` tries up to so many stages of each statement.
/// `-Dthorough=true` also takes all nodes away, and the master.
@TestMethodOrder(MethodOrderer.MethodName.class)
class ClusterTest {
    private static final String ROWS =
            "SELECT SEQ8() + %d id, MOD(id, 97) kind, id * 3 amount FROM TABLE(GENERATOR(ROWCOUNT => %d))";
    private static final String QUERY = """
            SELECT n, COUNT(*), SUM(total) FROM (
                SELECT a.kind, COUNT(b.id) n, SUM(a.amount) total FROM facts a FULL JOIN facts b ON a.id = b.amount GROUP BY 1)
            GROUP BY n""";

    private static Cluster cluster;
    private static Connection spread;
    private static Connection alone;

    @BeforeAll
    static void start() throws Exception {
        cluster = new Cluster();
        spread = cluster.server.connectToNewDatabase(Map.of("USE_CACHED_RESULT", "false"));
        alone = cluster.server.connect(Map.of(
                "db", spread.getCatalog(), "schema", "PUBLIC", "warehouse", "ALONE", "USE_CACHED_RESULT", "false"));
        Rows.execute(spread, "CREATE TABLE facts AS " + ROWS.formatted(0, 200_000));
        cluster.awaitNodes(Cluster.NODES);
    }

    @AfterAll
    static void stop() throws Exception {
        if (cluster != null) {
            cluster.close();
        }
    }

    @TestFactory
    List<DynamicTest> answersAreThoseOfTheScripts() throws IOException {
        return SqlLogicTest.scripts(
                // The plans that EXPLAIN shows have fragments here.
                "^(?!.*/explain\\.slt).*(" + System.getProperty("slt", "queries/joins|/merge|multi-table") + ")",
                List.of("ARROW"),
                () -> cluster.server,
                false);
    }

    @Test
    void answersAreThoseOfOneNode() throws SQLException {
        var random = new RandomSql(new Random(Long.getLong("seed", 1)));
        for (String table : RandomSql.TABLES) {
            Rows.execute(
                    alone,
                    "CREATE TABLE %s AS %s UNION ALL %s UNION ALL %s"
                            .formatted(table, random.rows(), random.rows(), random.rows()));
        }
        for (int index = 0; index < Integer.getInteger("queries", 8); index++) {
            assertSame(random.query());
        }
    }

    @Test
    void copyingOutAndInKeepsEveryRow() throws SQLException {
        Rows.execute(
                spread,
                "CREATE STAGE trip",
                "COPY INTO @trip FROM facts MAX_FILE_SIZE = 500000",
                "CREATE TABLE back LIKE facts",
                "COPY INTO back FROM @trip");
        String sums = "SELECT COUNT(*), HASH_AGG(id, kind, amount) FROM ";
        assertThat(Rows.query(alone, sums + "back")).isEqualTo(Rows.query(alone, sums + "facts"));
    }

    @Test
    void explainShowsTheFragments() throws SQLException {
        assertThat(Rows.query(spread, "EXPLAIN USING TEXT " + QUERY).getFirst())
                .contains("Gather", "Shuffle  fragment: ", "keys: [FACTS.AMOUNT]");
        assertThat(Rows.query(alone, "EXPLAIN USING TEXT " + QUERY).getFirst()).doesNotContain("fragment");
    }

    @Test
    void aTimeoutStopsTheNodes() throws SQLException {
        Rows.execute(spread, "ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = 2");
        assertThatThrownBy(() -> Rows.query(spread, "SELECT MAX(HASH(a.id, b.id)) FROM facts a, facts b"))
                .hasMessageContaining("timeout");
        // A node runs one task at a time, so this would wait for hours.
        Rows.execute(spread, "ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = 120");
        assertSame(QUERY);
        Rows.execute(spread, "ALTER SESSION UNSET STATEMENT_TIMEOUT_IN_SECONDS");
    }

    @Test
    void losingANodeChangesNoAnswer() throws Exception {
        List<String> expected = Rows.query(alone, QUERY);
        killInEachStage(_ -> assertThat(Rows.query(spread, QUERY)).containsExactlyInAnyOrderElementsOf(expected));
    }

    @Test
    void losingANodeChangesNoMerge() throws Exception {
        Rows.execute(alone, "CREATE TABLE changes AS " + ROWS.formatted(150_000, 100_000));
        killInEachStage(stage -> {
            Rows.execute(alone, "CREATE OR REPLACE TABLE merged CLONE facts");
            assertThat(Rows.query(spread, """
                    MERGE INTO merged m USING (SELECT *, RANDOM() r FROM changes) c ON m.id = c.id
                    WHEN MATCHED AND c.r > 0 THEN UPDATE SET amount = m.amount + 1
                    WHEN MATCHED THEN UPDATE SET amount = m.amount + 1
                    WHEN NOT MATCHED THEN INSERT VALUES (c.id, c.kind, 0)""")).containsExactly("50000 | 50000");
            assertThat(Rows.query(alone, "SELECT COUNT(*), COUNT(DISTINCT id), SUM(amount) FROM merged"))
                    .as("stage %d", stage)
                    .containsExactly("250000 | 250000 | " + (3L * 199_999 * 200_000 / 2 + 50_000));
        });
    }

    @Test
    void severingALinkChangesNoAnswer() throws Exception {
        assumeTrue(cluster.hasNamespace() || Boolean.parseBoolean(System.getenv("CI")), "It needs root and iproute2");
        cluster.awaitNodes(Cluster.NODES);
        List<String> expected = Rows.query(alone, QUERY);
        var cutting = CompletableFuture.runAsync(
                () -> cluster.setLink(false), CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS));
        for (boolean isLast = false; !isLast; ) {
            isLast = cutting.isDone();
            assertThat(Rows.query(spread, QUERY)).containsExactlyInAnyOrderElementsOf(expected);
        }
        cutting.join();
    }

    @Test
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void nodesThatStartDuringAQueryRunIt() throws Exception {
        List<String> expected = Rows.query(alone, QUERY);
        cluster.awaitNodes(Cluster.NODES);
        cluster.killAllNodes();
        cluster.killANodeInStage(2);
        assertThat(Rows.query(spread, QUERY)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(cluster.hasKilled()).as("a new node ran its second stage").isTrue();
    }

    @Test
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void withoutAMasterStatementsGoOn() throws Exception {
        cluster.killMaster();
        assertSame(QUERY);
        cluster.killAllNodes();
        assertSame(QUERY);
    }

    private interface Trial {
        void run(int stage) throws SQLException;
    }

    /// By default only in the third, which loses blobs of the first two as well.
    private static void killInEachStage(Trial trial) throws Exception {
        int kills = Integer.getInteger("kills", 0);
        for (int stage = kills == 0 ? 3 : 1; stage <= (kills == 0 ? 3 : kills); stage++) {
            cluster.awaitNodes(Cluster.NODES);
            cluster.killANodeInStage(stage);
            trial.run(stage);
            if (!cluster.hasKilled()) {
                assertThat(stage).as("stages").isGreaterThan(3);
                System.out.printf("A node was killed in each of %d stages.%n", stage - 1);
                return;
            }
        }
    }

    private static void assertSame(String sql) throws SQLException {
        assertThat(Rows.query(spread, sql)).as(sql).containsExactlyInAnyOrderElementsOf(Rows.query(alone, sql));
    }
}
