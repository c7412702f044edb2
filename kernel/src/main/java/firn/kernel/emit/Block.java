package firn.kernel.emit;

import firn.planner.plan.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;

/// One SELECT under construction. Operators join it for as long as SQL allows, because the kernel reorders joins only
/// within one, and nest it only when they must.
final class Block {
    /// The last clause that the block has.
    enum Stage {
        WHERE,
        ORDER_BY,
        /// GROUP BY, LIMIT or WITH: nothing more can join.
        CLOSED
    }

    private static final Pattern NAME = Pattern.compile("c\\d+|t\\d+\\.o\\d+");

    private Map<Column, Fragment> columns;
    private final String from;
    private final List<String> where = new ArrayList<>();
    private String head = "";
    private String tail = "";
    private Stage stage = Stage.WHERE;
    private long maxRows;
    private boolean isJoin;
    private boolean readsOuter;

    Block(String from, Map<Column, Fragment> columns, long maxRows) {
        this.from = from;
        this.columns = columns;
        this.maxRows = maxRows;
    }

    static Block join(String from, Map<Column, Fragment> columns, long maxRows) {
        Block block = new Block(from, columns, maxRows);
        block.isJoin = true;
        return block;
    }

    boolean isJoin() {
        return isJoin;
    }

    static String name(Column column) {
        return "c" + column.id();
    }

    String from() {
        return from;
    }

    List<String> where() {
        return where;
    }

    Stage stage() {
        return stage;
    }

    long maxRows() {
        return maxRows;
    }

    Map<Column, Fragment> columns() {
        return columns;
    }

    Fragment column(Column column) {
        return Objects.requireNonNull(columns.get(column));
    }

    /// Whether every column is a plain column of this block's own FROM, so that other clauses can use it freely.
    boolean selectsOnlyNames() {
        return columns.values().stream().allMatch(Block::isName) && !readsOuter;
    }

    static boolean isName(Fragment value) {
        return NAME.matcher(value.undecoded()).matches();
    }

    Block select(Map<Column, Fragment> newColumns, boolean correlated) {
        columns = newColumns;
        readsOuter |= correlated;
        return this;
    }

    Block append(String clause, Stage reached, long newMaxRows) {
        tail += " " + clause;
        stage = reached;
        maxRows = newMaxRows;
        return this;
    }

    /// Puts a CTE ahead of any that the block has.
    Block prepend(String cte) {
        head = head.isEmpty() ? cte : cte + ", " + head;
        stage = Stage.CLOSED;
        return this;
    }

    String sql() {
        return sql(items(Fragment::text));
    }

    private List<String> items(Function<Fragment, String> spelling) {
        List<String> items = new ArrayList<>();
        columns.forEach((column, value) -> {
            String text = spelling.apply(value);
            items.add(text.equals(name(column)) ? text : text + " AS " + name(column));
        });
        return items;
    }

    String sql(List<String> items) {
        return (head.isEmpty() ? "" : "WITH " + head + " ")
                + "SELECT " + (items.isEmpty() ? "1" : String.join(", ", items))
                + (from.isEmpty() ? "" : " FROM " + from)
                + (where.isEmpty() ? "" : " WHERE " + String.join(" AND ", where))
                + tail;
    }

    /// A new block that reads this one as a subquery.
    Block nest(Context context) {
        return nest(context, List.of());
    }

    /// Likewise, but if there are conditions, this one runs once with each.
    Block nest(Context context, List<String> conditions) {
        List<String> items = items(Fragment::undecoded);
        StringJoiner query = new StringJoiner(" UNION ALL ");
        if (conditions.isEmpty()) {
            query.add(sql(items));
        }
        for (String condition : conditions) {
            where.add(condition);
            query.add(sql(items));
            where.removeLast();
        }
        Map<Column, Fragment> named = new LinkedHashMap<>();
        columns.forEach((column, value) ->
                named.put(column, value.codes() == null ? value.named(name(column)) : value.coded(name(column))));
        return new Block("(" + query + ") " + context.freshName("t"), named, maxRows);
    }
}
