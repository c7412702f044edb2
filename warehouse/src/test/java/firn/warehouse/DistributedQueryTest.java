package firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.planner.distribute.Prices;
import firn.planner.plan.QueryPlan;
import firn.planner.table.TableColumn;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.testing.RandomSql;
import firn.warehouse.spread.Placement;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Compares the answers of three nodes with those of one process. `-Dqueries=N` and `-Dseed=N` vary it.
@ExtendWith(OnDeepStack.class)
class DistributedQueryTest {
    private static final List<TableColumn> COLUMNS = List.of(
            new TableColumn(1, "D", DataType.number(5, 2), true, null),
            new TableColumn(2, "DAY", DataType.DATE, true, null),
            new TableColumn(3, "N", DataType.INTEGER, true, null),
            new TableColumn(4, "S", DataType.TEXT, true, null));
    private static final Prices FREE_STAGES = new Prices(1, 1e9, 0, 0, 1000);
    private static final long LARGE_CACHE = 1L << 30;

    @TempDir
    Path folder;

    private PlannedTables one;
    private PlannedTables three;
    private LocalNodes nodes;

    private void withTables(Prices prices, long cacheBytes, Runnable test) {
        try (var alone = new PlannedTables(folder, COLUMNS);
                var spread = new PlannedTables(folder, COLUMNS)) {
            one = alone;
            three = spread;
            nodes = spread.warehouse().spread(prices, cacheBytes);
            var random = new RandomSql(new Random(Long.getLong("seed", 1)));
            for (String name : RandomSql.TABLES) {
                for (int partition = 0; partition < 6; partition++) {
                    one.insert(name, random.rows());
                }
            }
            three.share(one);
            test.run();
        }
    }

    private List<List<Value>> assertSame(String sql) {
        nodes.stages = 0;
        QueryPlan plan = one.rewrite(one.bind(sql));
        List<List<Value>> expected = one.warehouse().rows(plan.root());
        List<List<Value>> found;
        try {
            found = three.warehouse().rows(plan.root());
        } catch (RuntimeException e) {
            throw new AssertionError(sql, e);
        }
        assertThat(found).as(sql).containsExactlyInAnyOrderElementsOf(expected);
        if (sql.contains("ORDER BY ALL") && !sql.contains("LIMIT")) {
            assertThat(found).as(sql).isEqualTo(expected);
        }
        return found;
    }

    @Test
    void randomQueriesGiveTheSameRows() {
        withTables(Prices.FORCED, LARGE_CACHE, () -> {
            var random = new RandomSql(new Random(Long.getLong("seed", 1)));
            int count = Integer.getInteger("queries", 30);
            int spread = 0;
            for (int index = 0; index < count; index++) {
                assertSame(random.query());
                spread += nodes.stages == 0 ? 0 : 1;
            }
            assertThat(spread).isGreaterThan(count * 3 / 4);
        });
    }

    @Test
    void everyKindOfOperatorRunsOnTheNodes() {
        withTables(Prices.FORCED, LARGE_CACHE, () -> """
                SELECT COUNT(*), COUNT(DISTINCT s), AVG(d), MAX(day), BITOR_AGG(n) FROM a WHERE s || '' <> 'B'
                SELECT COUNT(DISTINCT s), SUM(DISTINCT d), COUNT(n), ANY_VALUE(1) FROM a WHERE n::TEXT = '3000000000'
                SELECT s, day, GROUPING(s), COUNT(DISTINCT n), SUM(d) FROM a GROUP BY CUBE (s, day)
                SELECT s, MEDIAN(d), LISTAGG(n, ',') WITHIN GROUP (ORDER BY n), MIN_BY(n + 1, n) FROM a GROUP BY s
                SELECT DISTINCT s COLLATE 'upper' = 'b', TO_VARIANT(d) FROM a
                SELECT *, SUM(n) OVER (PARTITION BY s), RANK() OVER (PARTITION BY day ORDER BY d) FROM a
                SELECT * FROM a ORDER BY ALL
                SELECT s, n + 1 FROM a ORDER BY ALL DESC NULLS LAST
                SELECT * FROM a ORDER BY ALL LIMIT 3 OFFSET 2
                SELECT COUNT(*) FROM (SELECT * FROM a WHERE s || '' <> 'B' LIMIT 2)
                SELECT * FROM a WHERE n NOT IN (SELECT n FROM b WHERE n > 0) AND d IN (SELECT d FROM c)
                SELECT *, (SELECT COUNT(*) FROM b WHERE b.n = a.n AND b.d <> a.d) FROM a
                SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.s = a.s AND b.day = a.day)
                SELECT * FROM a FULL JOIN b ON a.n = b.d
            SELECT * FROM a FULL JOIN b ON ('1' || a.s) RLIKE '[0-9]+' AND ('1' || a.s)::INT = b.n
            SELECT * FROM a FULL JOIN b ON (a.d / 1000)::NUMBER(17, 15) = (b.d / 1000)::NUMBER(17, 12)
                SELECT * FROM a FULL JOIN b ON a.day::TIMESTAMP_NTZ(0) = TIMEADD(NANOSECOND, IFF(b.n = 7, 1, 0), b.day::TIMESTAMP_NTZ)
                SELECT * FROM a FULL JOIN b ON a.d = b.d::NUMBER(30, 12) AND a.n::FLOAT = -b.n::FLOAT
                SELECT * FROM (SELECT * FROM a WHERE s <> 'a' AND s <> 'B' AND s <> 'ab') x JOIN b ON ('1' || x.s)::INT = b.n
                WITH w AS (SELECT RANDOM() r FROM a) SELECT COUNT(*) FROM w x JOIN w y USING (r)
                WITH w AS (SELECT ROW_NUMBER() OVER (PARTITION BY s ORDER BY 1) r, s FROM a) SELECT * FROM w JOIN w y USING (r, s)
                SELECT COUNT(*) FROM a, b, c, a d, b e, c f, a g, b h, c i WHERE a.n = b.n AND b.d = c.d AND c.s = d.s AND d.n = e.n AND e.d = f.d AND f.n = g.n AND g.s = h.s AND h.d = i.d
                """.lines().forEach(sql -> {
            assertSame(sql);
            assertThat(nodes.stages).as(sql).isPositive();
        }));
    }

    @Test
    void numbersOfEveryScaleAreHashed() {
        withTables(Prices.FORCED, LARGE_CACHE, () -> {
            assertSame(IntStream.rangeClosed(1, 37)
                    .mapToObj("(SIGN(d) * 0.9)::NUMBER(38, %d)"::formatted)
                    .collect(Collectors.joining(", ", "SELECT MEDIAN(n) FROM a GROUP BY ", "")));
            assertThat(nodes.fetched).isNotEmpty();
        });
    }

    @Test
    void withoutNodesTheDriverAnswers() {
        withTables(Prices.FORCED, 0, () -> {
            nodes.lastServedStage = 1;
            assertThat(assertSame("SELECT * FROM a FULL JOIN b USING (n)")).isNotEmpty();
            assertThat(nodes.stages).isEqualTo(2);
            assertThat(three.warehouse().store().list("results/")).isEmpty();
        });
    }

    @Test
    void aHeavyKeyIsJoinedBySeveralTasksUnlessEachWouldMakeOtherMatches() {
        withTables(new Prices(1, 1e15, 1e12, 0, 0), LARGE_CACHE, () -> {
            String rows =
                    "SELECT 1::NUMBER(5, 2), NULL::DATE, (%s)::INT, 'x'::TEXT FROM TABLE(GENERATOR(ROWCOUNT => %d))";
            for (int partition = 0; partition < 15; partition++) {
                one.insert("skewed", rows.formatted("IFF(SEQ4() < 75, 7, SEQ4())", 80));
            }
            one.insert("dense", rows.formatted("SEQ4()", 800));
            three.share(one);
            // A window costs too much for every task to compute it whole.
            String join = "SELECT skewed.n, w.k, w.r FROM skewed LEFT JOIN"
                    + " (SELECT n, RANK() OVER (PARTITION BY n ORDER BY n) k, %s r FROM dense) w USING (n)";
            assertThat(assertSame(join.formatted("-n"))).hasSize(1200);
            assertThat(nodes.fetches).anyMatch(fetch -> fetch.fromTask() > 0);

            // The keys are 7, and 75 to 79.
            assertThat(Set.copyOf(three.lines(join.formatted("RANDOM()")))).hasSize(6);
        });
    }

    @Test
    void blobsBeyondTheDiskBudgetGoThroughTheObjectStoreAndAreDeleted() {
        withTables(Prices.FORCED, 0, () -> {
            assertThat(assertSame("SELECT * FROM a FULL JOIN b USING (n)")).isNotEmpty();
            assertThat(nodes.fetched).isNotEmpty().allMatch(parcel -> parcel.bytes().length == 0);
            assertThat(three.warehouse().store().list("results/")).isEmpty();
        });
    }

    @Test
    void aThirdNodeFetchesAboutAThirdOfTheFilesOnceTheyAreRead() {
        withTables(Prices.FORCED, LARGE_CACHE, () -> {
            for (int partition = 0; partition < 60; partition++) {
                one.insert("wide", "SELECT 1::NUMBER(5, 2), NULL::DATE, 1::INT, 'x'::TEXT");
            }
            three.share(one);
            String sql = "SELECT MAX(s || n) FROM wide";
            three.warehouse().resize(2);
            three.lines(sql);
            long all = three.warehouse().takeUsage().fetchedBytes();
            three.warehouse().resize(3);
            assertThat(three.warehouse().cachedFiles().resolveSibling("node2/partitions"))
                    .isEmptyDirectory();
            three.lines(sql);
            long moved = one.partitions("wide").stream()
                    .filter(file -> Placement.slot(file.location(), 3) == 2)
                    .count();
            assertThat(three.warehouse().takeUsage().fetchedBytes())
                    .isPositive()
                    .isEqualTo(all * moved / 60);
        });
    }

    @Test
    void anOrderedKeyIsGroupedInPlaceAlsoWherePartitionsTouch() {
        withTables(FREE_STAGES, LARGE_CACHE, () -> {
            for (int partition = 0; partition < 9; partition++) {
                one.insert(
                        "ordered",
                        "SELECT 1::NUMBER(5, 2), NULL::DATE, FLOOR((SEQ4() + %d) / 3)::INT, 'x'::TEXT FROM TABLE(GENERATOR(ROWCOUNT => 100000))"
                                .formatted(partition * 100_000));
            }
            three.share(one);
            assertThat(assertSame(
                            "SELECT n, SUM(d) FROM ordered GROUP BY n HAVING SUM(d) <> 3 OR MOD(n, 100000) = 33333"))
                    .hasSize(3);
            assertThat(assertSame("SELECT n FROM ordered GROUP BY n HAVING COUNT(*) < 3"))
                    .isEmpty();
            assertThat(nodes.stages).isPositive();
            assertThat(nodes.fetched).as("shuffled").isEmpty();
        });
    }

    @Test
    void aJoinsKeysPruneOnTheNodes() {
        withTables(FREE_STAGES, LARGE_CACHE, () -> {
            for (int partition = 0; partition < 30; partition++) {
                one.insert(
                        "facts",
                        "SELECT 1::NUMBER(5, 2), NULL::DATE, (SEQ4() + %d)::INT, 'x'::TEXT FROM TABLE(GENERATOR(ROWCOUNT => 100000))"
                                .formatted(partition * 100_000));
            }
            three.share(one);
            three.warehouse().takeUsage();
            assertSame(
                    "SELECT COUNT(*), MAX(f.s) FROM facts f JOIN (SELECT MOD(n, 5) n FROM a ORDER BY 1 LIMIT 3) USING (n)");
            assertThat(nodes.stages).isPositive();
            assertThat(three.warehouse().takeUsage().sparedPartitions()).isGreaterThan(20);
        });
    }

    @Test
    @Timeout(120)
    void aChainOfSharedCtesIsComputedOnceEach() {
        withTables(Prices.FORCED, LARGE_CACHE, () -> {
            int depth = 40;
            var sql = new StringBuilder("WITH w0 AS (SELECT MAX(LENGTH(s)) n FROM a)");
            for (int level = 1; level <= depth; level++) {
                sql.append(", w%d AS (SELECT MAX(n) n FROM (SELECT n FROM w%d UNION ALL SELECT n FROM w%<d))"
                        .formatted(level, level - 1));
            }
            assertThat(three.lines(sql + " SELECT n FROM w" + depth))
                    .isEqualTo(one.lines("SELECT MAX(LENGTH(s)) FROM a"));
            assertThat(nodes.stages).isBetween(1, 4 * depth);
        });
    }

    @Test
    void aSmallQueryStaysInTheDriver() {
        withTables(Prices.measured(1), LARGE_CACHE, () -> {
            assertSame("SELECT s, COUNT(*) FROM a JOIN b USING (s) GROUP BY s");
            assertThat(nodes.stages).isZero();
        });
    }

    @Test
    void aNodesFailureIsTheStatementsOwn() {
        withTables(
                Prices.FORCED,
                LARGE_CACHE,
                () -> assertThatThrownBy(() -> three.lines("SELECT SUM(1 / (n - n)) FROM a"))
                        .isInstanceOf(SqlException.class)
                        .hasMessageContaining("Division by zero"));
    }
}
