package firn.testing;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/// Writes random queries over tables that all have the columns `n`, `d`, `s` and `day`.
public final class RandomSql {
    public static final List<String> TABLES = List.of("a", "b", "c");

    /// Each column, with values for it.
    private static final Map<String, List<String>> VALUES = new TreeMap<>(Map.of(
            "n", List.of("-3", "0", "1", "2", "7", "3000000000"),
            "d", List.of("-0.5", "0", "1", "2.25", "7"),
            "s", List.of("''", "'a'", "'ab'", "'B'"),
            "day", List.of("'1969-12-31'::DATE", "'2024-02-28'::DATE", "'2024-02-29'::DATE")));

    private static final List<String> COLUMNS = List.copyOf(VALUES.keySet());
    private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");

    private final Random random;
    private int aliases;

    /// A FROM clause, and the aliases of its tables.
    public record From(String sql, List<String> tables) {}

    public RandomSql(Random random) {
        this.random = random;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String literal(String column) {
        return random.nextInt(6) == 0 ? "NULL" : pick(Objects.requireNonNull(VALUES.get(column)));
    }

    /// Two rows for a table.
    public String rows() {
        Supplier<String> row =
                () -> VALUES.keySet().stream().map(this::literal).collect(Collectors.joining(", ", "(", ")"));
        return "SELECT $1::NUMBER(5,2) d, $2::DATE day, $3::INT n, $4::TEXT s FROM VALUES " + row.get() + ", "
                + row.get();
    }

    public String query() {
        From from = from(2);
        return "SELECT %s FROM %s WHERE %s".formatted(columns(from), from.sql, predicate(from.tables, 2, true));
    }

    public From from(int depth) {
        String left = "t" + aliases++;
        String sql = relation(depth) + " " + left;
        if (random.nextInt(3) == 0) {
            return new From(sql, List.of(left));
        }
        String right = "t" + aliases++;
        List<String> both = List.of(left, right);
        String column = pick(COLUMNS);
        String equality = "%1$s.%3$s = %2$s.%3$s".formatted(left, right, column);
        String join = switch (random.nextInt(6)) {
            case 0 -> ", LATERAL (SELECT * FROM %s %s WHERE %s) %2$s".formatted(relation(0), right, equality);
            // Distinct keys, since any one of several nearest rows would do.
            case 1 ->
                " ASOF JOIN (%s) %s MATCH_CONDITION (%s.%s %s %2$s.%4$s)"
                        .formatted(grouped(column, depth), right, left, column, pick(List.of("<", "<=", ">", ">=")));
            default ->
                " %s JOIN %s %s ON %s %s %s"
                        .formatted(
                                pick(List.of("INNER", "LEFT", "RIGHT", "FULL")),
                                relation(depth),
                                right,
                                equality,
                                pick(List.of("AND", "AND", "OR")),
                                predicate(both, 1, false));
        };
        return new From(sql + join, both);
    }

    /// Each of the four columns, from any of the tables.
    public String columns(From from) {
        return COLUMNS.stream()
                .map(column -> value(column, from.tables) + " AS " + column)
                .collect(Collectors.joining(", "));
    }

    private String relation(int depth) {
        if (depth <= 0 || random.nextInt(3) == 0) {
            return pick(TABLES);
        }
        String query = switch (random.nextInt(9)) {
            case 0 ->
                select(depth) + pick(List.of(" UNION ALL ", " UNION ", " EXCEPT ", " INTERSECT ")) + select(depth);
            case 1 -> grouped(pick(COLUMNS), depth);
            case 2 ->
                "SELECT SUM(d) AS d, day, COUNT(*) AS n, s FROM (%s) GROUP BY ROLLUP (s, day)".formatted(select(depth));
            case 3 -> select(depth) + " ORDER BY ALL LIMIT " + (1 + random.nextInt(8));
            case 4 ->
                "SELECT * REPLACE (RANK() OVER (PARTITION BY s ORDER BY d) AS n) FROM (%s)".formatted(select(depth));
            case 5 ->
                "WITH w AS (%s) SELECT * FROM w UNION ALL SELECT * FROM w WHERE %s"
                        .formatted(select(depth), predicate(List.of("w"), 1, false));
            case 6 ->
                "WITH r AS (%s UNION ALL SELECT d, day + 1, n + 1, s FROM r WHERE n < 2) SELECT * FROM r"
                        .formatted(select(depth));
            default -> select(depth);
        };
        return "(" + query + ")";
    }

    private String select(int depth) {
        From from = from(depth - 1);
        return "SELECT %s FROM %s WHERE %s".formatted(columns(from), from.sql, predicate(from.tables, 1, false));
    }

    private String grouped(String key, int depth) {
        String items = COLUMNS.stream()
                .map(column ->
                        column.equals(key) ? key : "%s(%s) AS %2$s".formatted(pick(List.of("MIN", "MAX")), column))
                .collect(Collectors.joining(", "));
        return "SELECT %s FROM %s GROUP BY %s".formatted(items, relation(depth - 1), key);
    }

    private String value(String column, List<String> tables) {
        String reference = pick(tables) + "." + column;
        boolean numeric = column.equals("n") || column.equals("d");
        return switch (random.nextInt(10)) {
            case 0 -> "COALESCE(%s, %s)".formatted(reference, literal(column));
            case 1 -> numeric ? "(%s - %s.d)".formatted(reference, pick(tables)) : reference;
            case 2 -> numeric ? "IFF(%s = 0, NULL, 7 / %1$s)".formatted(reference) : reference;
            default -> reference;
        };
    }

    public String predicate(List<String> tables, int depth, boolean withSubqueries) {
        String column = pick(COLUMNS);
        String value = value(column, tables);
        Supplier<String> inner = () -> predicate(tables, depth - 1, withSubqueries);
        return switch (random.nextInt(depth == 0 ? 5 : withSubqueries ? 12 : 9)) {
            case 0, 1 -> "%s %s %s".formatted(value, pick(COMPARISONS), literal(column));
            case 2 -> "%s %s %s".formatted(value, pick(COMPARISONS), value(column, tables));
            case 3 -> "%s IN (%s, %s)".formatted(value, literal(column), literal(column));
            case 4 -> value + pick(List.of(" IS NULL", " IS NOT NULL", " IS DISTINCT FROM " + literal(column)));
            case 5 -> "NOT (%s)".formatted(inner.get());
            case 6 -> "(%s AND %s)".formatted(inner.get(), inner.get());
            case 7, 8 -> "(%s OR %s)".formatted(inner.get(), inner.get());
            case 9 -> "EXISTS (%s)".formatted(subquery("%s", column, tables));
            case 10 ->
                "%s %s %s (%s)"
                        .formatted(
                                value, pick(COMPARISONS), pick(List.of("ANY", "ALL")), subquery("%s", column, tables));
            default -> "%s %s (%s)".formatted(value, pick(COMPARISONS), subquery("MAX(%s)", column, tables));
        };
    }

    private String subquery(String item, String column, List<String> outer) {
        String alias = "t" + aliases++;
        String condition = predicate(List.of(alias, pick(outer)), 1, false);
        return "SELECT %s FROM %s %s WHERE %s"
                .formatted(item.formatted(alias + "." + column), pick(TABLES), alias, condition);
    }
}
