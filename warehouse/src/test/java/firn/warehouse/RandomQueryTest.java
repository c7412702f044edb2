package firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.plan.QueryPlan;
import firn.planner.rewrite.Shortcut;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.testing.RandomSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Checks random queries against themselves: the rows for which a predicate is true, false and NULL make up the whole,
/// and no rewrite, pruning or hot table changes an answer. `-Dqueries=N` and `-Dseed=N` vary it.
@ExtendWith(OnDeepStack.class)
class RandomQueryTest {
    private static final List<TableColumn> COLUMNS = List.of(
            new TableColumn(1, "D", DataType.number(5, 2), true, null),
            new TableColumn(2, "DAY", DataType.DATE, true, null),
            new TableColumn(3, "N", DataType.INTEGER, true, null),
            new TableColumn(4, "S", DataType.TEXT, true, null));

    @TempDir
    Path folder;

    @Test
    void answersAreConsistent() {
        long seed = Long.getLong("seed", 1);
        RandomSql random = new RandomSql(new Random(seed));
        int count = Integer.getInteger("queries", 40);
        int withRows = 0;
        try (PlannedTables tables = new PlannedTables(folder, COLUMNS);
                PlannedTables hot = new PlannedTables(folder, COLUMNS)) {
            for (String name : RandomSql.TABLES) {
                fill(tables, name, random);
                // The first table is left with one partition that is not hot.
                List<Partition> all = tables.partitions(name);
                hot.partitions(name)
                        .addAll(name.equals(RandomSql.TABLES.getFirst()) ? all.subList(1, all.size()) : all);
                hot.heat("SELECT * FROM " + name);
                hot.partitions(name).clear();
                hot.partitions(name).addAll(all);
            }
            for (int i = 0; i < count; i++) {
                RandomSql.From from = random.from(2);
                String whole = "SELECT " + random.columns(from) + " FROM " + from.sql();
                String predicate = random.predicate(from.tables(), 2, true);
                List<String> parts = new ArrayList<>();
                for (String test : List.of("%s", "NOT (%s)", "(%s) IS NULL")) {
                    parts.addAll(answer(tables, hot, whole + " WHERE " + test.formatted(predicate), seed));
                }
                assertThat(parts)
                        .as("seed %d: %s, split by %s", seed, whole, predicate)
                        .containsExactlyInAnyOrderElementsOf(answer(tables, hot, whole, seed));
                withRows += parts.isEmpty() ? 0 : 1;
            }
        }
        assertThat(withRows).as("queries that have rows").isGreaterThan(count / 2);
    }

    /// Partitions of two rows, so that statistics prune many.
    private static void fill(PlannedTables tables, String name, RandomSql random) {
        for (int i = 0; i < 4; i++) {
            tables.insert(name, random.rows());
        }
    }

    private static List<String> answer(PlannedTables tables, PlannedTables hot, String sql, long seed) {
        try {
            QueryPlan plan = tables.bind(sql);
            List<String> rows = tables.lines(plan);
            QueryPlan rewritten = tables.rewrite(plan);
            assertThat(tables.lines(rewritten))
                    .as("seed %d: %s", seed, sql)
                    .isEqualTo(rows)
                    .isEqualTo(hot.lines(rewritten));
            for (Shortcut shortcut : Shortcut.values()) {
                QueryPlan without = tables.rewriteWithout(shortcut, plan);
                if (!without.equals(rewritten)) {
                    assertThat(tables.lines(without))
                            .as("seed %d, without %s: %s", seed, shortcut, sql)
                            .isEqualTo(rows);
                }
            }
            return rows;
        } catch (SqlException e) {
            throw new AssertionError("seed %d: %s".formatted(seed, sql), e);
        }
    }
}
