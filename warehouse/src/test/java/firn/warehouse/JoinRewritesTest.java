package firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.QueryPlan;
import firn.planner.rewrite.ReadOuterKeys;
import firn.planner.table.TableColumn;
import firn.sql.type.DataType;
import firn.testing.RandomSql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Compares each answer with that of the plan as it was bound.
@ExtendWith(OnDeepStack.class)
class JoinRewritesTest {
    private static final List<TableColumn> COLUMNS = List.of(
            new TableColumn(1, "K", DataType.INTEGER, true, null),
            new TableColumn(2, "V", DataType.number(5, 2), true, null),
            new TableColumn(3, "S", DataType.TEXT, true, null));
    private static final String ROWS = """
            SELECT NULLIF(UNIFORM(0, %d, RANDOM(%d)), 3)::INT, NULLIF(UNIFORM(-3, 3, RANDOM(%<d + 50)) / 4, 0)::NUMBER(5, 2),
                NULLIF(UNIFORM(0, 4, RANDOM(%<d + 99)), 0)::TEXT FROM TABLE(GENERATOR(ROWCOUNT => %d))""";

    /// A table, and views of it that compute a column.
    private static final List<String> SOURCES = List.of(
            "c",
            "(SELECT k, v * 2 AS v, s FROM c)",
            "(SELECT a AS k, b - 1 AS v, s FROM (SELECT v + 1 AS b, k AS a, s FROM c))");

    @Test
    void aggregatingBeforeAnOuterJoinChangesNoAnswer(@TempDir Path folder) {
        try (var tables = new PlannedTables(folder, COLUMNS)) {
            tables.insert("parents", ROWS.formatted(14, 1, 30));
            tables.insert("children", ROWS.formatted(9, 2, 40));
            tables.insert("children", ROWS.formatted(9, 3, 40));
            for (String keys : List.of("p.k, ", "p.s, p.v, ", "")) {
                for (String filter : List.of("", " AND c.v > 0", " AND c.s || '' = 'none'")) {
                    String sql =
                            "SELECT %sCOUNT(c.s), SUM(c.v), AVG(c.v), MIN(c.s), MAX(c.k) FROM parents p LEFT JOIN children c ON c.k = p.k%s GROUP BY ALL"
                                    .formatted(keys, filter);
                    QueryPlan bound = tables.bind(sql);
                    QueryPlan rewritten = tables.rewrite(bound);
                    assertThat(aggregatesFirst(rewritten)).as(sql).isTrue();
                    assertThat(tables.lines(rewritten)).as(sql).isEqualTo(tables.lines(bound));
                }
            }
        }
    }

    @Test
    void aggregatingFirstSeesThroughRenames(@TempDir Path folder) {
        try (var tables = new PlannedTables(folder, COLUMNS)) {
            tables.insert("parents", ROWS.formatted(14, 1, 30));
            tables.insert("children", ROWS.formatted(9, 2, 80));
            QueryPlan bound = tables.bind("""
                    SELECT a, COUNT(y) FROM (SELECT k AS a FROM parents)
                    LEFT JOIN (SELECT k AS x, s AS y FROM children WHERE v > 0) ON x = a GROUP BY a""");
            QueryPlan rewritten = tables.rewrite(bound);
            assertThat(aggregatesFirst(rewritten)).isTrue();
            assertThat(tables.lines(rewritten)).isNotEmpty().isEqualTo(tables.lines(bound));
        }
    }

    @Test
    void randomQueriesOfTheseShapesKeepTheirAnswers(@TempDir Path folder) {
        long seed = Long.getLong("seed", 1);
        var random = new RandomSql(new Random(seed));
        List<String> tests = List.of("%s.v > 0", "%s.s = '2'", "%s.s <> '1'", "%s.k < 5", "%s.v IS NULL", "TRUE");
        List<String> measures = List.of("COUNT(%s.s)", "SUM(%s.v)", "AVG(%s.v)", "MIN(%s.v)", "MAX(%s.k)", "COUNT(*)");
        BiFunction<List<String>, String, String> any =
                (forms, alias) -> random.pick(forms).formatted(alias);
        int aggregated = 0;
        int shared = 0;
        try (var tables = new PlannedTables(folder, COLUMNS);
                var hot = new PlannedTables(folder, COLUMNS)) {
            tables.insert("p", ROWS.formatted(14, seed, 30));
            tables.insert("c", ROWS.formatted(9, seed + 1, 150));
            tables.insert("c", ROWS.formatted(12, seed + 2, 150));
            for (String name : List.of("p", "c")) {
                hot.partitions(name).addAll(tables.partitions(name));
                hot.heat("SELECT * FROM " + name);
            }
            for (int index = 0; index < Integer.getInteger("queries", 60); index++) {
                String sql = index % 2 == 0
                        ? "SELECT %s%s, %s FROM p LEFT JOIN c ON c.k = p.k AND %s GROUP BY ALL"
                                .formatted(
                                        random.pick(List.of("", "p.k, ", "p.s, ", "p.k, p.v, ")),
                                        any.apply(measures, "c"),
                                        any.apply(measures, "c"),
                                        any.apply(tests, "c"))
                        : "SELECT * FROM %s c, p WHERE c.k = p.k AND p.s = '%s' AND %s AND c.v %s (SELECT %s FROM %s o WHERE o.k = p.k AND %s)"
                                .formatted(
                                        random.pick(SOURCES),
                                        random.pick(List.of(1, 2, 3)),
                                        any.apply(tests, "p"),
                                        random.pick(List.of("<", ">=", "<>")),
                                        any.apply(measures, "o"),
                                        random.pick(SOURCES),
                                        random.pick(List.of("TRUE", "o.v <> p.v")));
                QueryPlan bound = tables.bind(sql);
                QueryPlan rewritten = tables.rewrite(bound);
                aggregated += aggregatesFirst(rewritten) ? 1 : 0;
                shared += Plans.anyNode(rewritten.root(), Plan.With.class::isInstance) ? 1 : 0;
                assertThat(tables.lines(rewritten))
                        .as("seed %d: %s", seed, sql)
                        .isEqualTo(tables.lines(bound))
                        .isEqualTo(hot.lines(rewritten));
            }
        }
        assertThat(List.of(aggregated, shared)).as("queries rewritten").allMatch(count -> count >= 5);
    }

    @Test
    void readingOnlyTheOuterKeysChangesNoAnswer(@TempDir Path folder) {
        long seed = Long.getLong("seed", 1);
        var random = new RandomSql(new Random(seed));
        List<String> outers = List.of(
                "p WHERE p.s = '2'",
                "p WHERE p.s IN ('1', '3') AND 1 / p.v > -3",
                "c p WHERE p.k IN (SELECT k FROM p WHERE s LIKE '2%')",
                "(SELECT c.* FROM p JOIN c USING (k) WHERE p.s = '1') p WHERE TRUE",
                "(SELECT c.* FROM (SELECT * FROM p WHERE s = '1') p LEFT JOIN c USING (k)) p WHERE TRUE");
        List<String> lookups = List.of(
                "NOT EXISTS (SELECT 1 %s)",
                "(EXISTS (SELECT 1 %s) OR p.k IS NULL)",
                "p.v NOT IN (SELECT o.v %s)",
                "p.v < (SELECT AVG(o.v) %s)",
                "(SELECT COUNT(*) %s) < 2");
        List<String> tests = List.of("o.s = p.s", "p.v = o.v AND o.s <> '1'", "o.v > p.v", "o.s IS DISTINCT FROM p.s");
        int withRows = 0;
        int count = Integer.getInteger("queries", 40);
        try (var tables = new PlannedTables(folder, COLUMNS);
                var hot = new PlannedTables(folder, COLUMNS)) {
            tables.insert("p", ROWS.formatted(60, seed, 30));
            tables.insert("c", ROWS.formatted(40, seed + 1, 150));
            tables.insert("c", ROWS.formatted(50, seed + 2, 150));
            hot.share(tables);
            hot.heat("SELECT * FROM c");
            for (int index = 0; index < count; index++) {
                String sql = "SELECT %s FROM %s AND %s"
                        .formatted(
                                random.pick(List.of("p.*", "p.s")),
                                random.pick(outers),
                                random.pick(lookups)
                                        .formatted("FROM %s o WHERE o.k = p.k AND %s"
                                                .formatted(random.pick(SOURCES), random.pick(tests))));
                QueryPlan bound = tables.bind(sql);
                QueryPlan rewritten = tables.rewrite(bound);
                assertThat(List.of(readsOuterKeys(bound), readsOuterKeys(rewritten)))
                        .as(sql)
                        .containsExactly(false, true);
                List<String> rows = tables.lines(bound);
                assertThat(tables.lines(rewritten))
                        .as("seed %d: %s", seed, sql)
                        .isEqualTo(rows)
                        .isEqualTo(hot.lines(rewritten));
                withRows += rows.isEmpty() ? 0 : 1;
            }
        }
        assertThat(withRows).as("queries that have rows").isGreaterThan(count / 2);
    }

    private static boolean readsOuterKeys(QueryPlan plan) {
        return Plans.anyNode(ReadOuterKeys.apply(plan.root()), Plan.With.class::isInstance);
    }

    /// Each key has two rows. Only those of 5, 6 and NULL have a positive sum.
    @Test
    void theKeysThatHavingLeavesPruneTheOuterTable(@TempDir Path folder) {
        try (var tables = new PlannedTables(folder, COLUMNS)) {
            tables.insert("c", """
                    SELECT NULLIF(FLOOR(SEQ8() / 2), 9)::INT k, IFF(k IN (5, 6) OR k IS NULL, 1, 0)::NUMBER(5, 2), ''::TEXT
                    FROM TABLE(GENERATOR(ROWCOUNT => 600000))""");
            tables.insert("p", "SELECT $1::INT, 0::NUMBER(5, 2), $2::TEXT FROM VALUES (5, 'a'), (7, 'b'), (NULL, 'c')");
            tables.insert("p", "SELECT $1::INT, 0::NUMBER(5, 2), $2::TEXT FROM VALUES (100, 'd'), (200, 'e')");
            String sql = "SELECT s FROM p WHERE k IN (SELECT k FROM c GROUP BY k HAVING SUM(v) > %d)";
            assertThat(tables.lines(sql.formatted(0))).isEqualTo(tables.lines("SELECT 'a'"));
            assertThat(tables.warehouse().takeUsage().sparedPartitions()).isEqualTo(1);
            assertThat(tables.lines(sql.formatted(2))).isEmpty();
            assertThat(tables.lines(sql.formatted(-1))).hasSize(4);
        }
    }

    private static boolean aggregatesFirst(QueryPlan plan) {
        return Plans.anyNode(
                plan.root(), node -> node instanceof Plan.Join join && join.right() instanceof Plan.Aggregate);
    }

    @Test
    void sharingACorrelatedScanChangesNoAnswer(@TempDir Path folder) {
        try (var tables = new PlannedTables(folder, COLUMNS)) {
            tables.insert("parents", ROWS.formatted(14, 1, 40));
            tables.insert("children", ROWS.formatted(9, 2, 400));
            for (String measure : List.of("AVG(o.v)", "SUM(o.v) / 10", "COUNT(o.s) - 33", "MIN(o.v + p.v)")) {
                String sql =
                        "SELECT * FROM children c, parents p WHERE c.k = p.k AND p.s = '2' AND c.v > (SELECT %s FROM children o WHERE o.k = p.k)"
                                .formatted(measure);
                QueryPlan bound = tables.bind(sql);
                QueryPlan rewritten = tables.rewrite(bound);
                assertThat(Plans.anyNode(rewritten.root(), Plan.With.class::isInstance))
                        .as(sql)
                        .isTrue();
                assertThat(tables.lines(rewritten)).as(sql).isNotEmpty().isEqualTo(tables.lines(bound));
            }
        }
    }

    @Test
    void aScanIsSharedBelowComputedColumnsUnlessTheyChangeTheKeyOrCountRows(@TempDir Path folder) {
        try (var tables = new PlannedTables(folder, COLUMNS)) {
            tables.insert("p", ROWS.formatted(14, 1, 40));
            tables.insert("c", ROWS.formatted(9, 2, 400));
            Map.of("k, v * 2 AS v", true, "(k + 1)::INT AS k, v", false, "k, v + SEQ8() AS v", false)
                    .forEach((items, isShared) -> {
                        String sql = """
                        SELECT * FROM (SELECT %s FROM c) c, p
                        WHERE c.k = p.k AND p.s = '2' AND c.v > (SELECT AVG(o.v) FROM (SELECT %<s FROM c) o WHERE o.k = p.k)""".formatted(items);
                        QueryPlan bound = tables.bind(sql);
                        QueryPlan rewritten = tables.rewrite(bound);
                        assertThat(Plans.anyNode(rewritten.root(), Plan.With.class::isInstance))
                                .as(sql)
                                .isEqualTo(isShared);
                        assertThat(tables.lines(rewritten)).as(sql).isNotEmpty().isEqualTo(tables.lines(bound));
                    });
        }
    }
}
