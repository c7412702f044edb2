package firn.kernel.emit;

import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import firn.sql.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/// Emits the operators that have no input.
final class LeafEmitter {
    /// From this many rows, constant VALUES travel as one text a column: the kernel parses that a hundred times faster.
    private static final int PACKED_ROWS = 8;

    private static final String SEPARATOR = "\u0001";
    private static final String NULL_MARK = "\u0002";

    private final Context context;
    private final ExpressionEmitter expressions;
    private final Sources sources;

    LeafEmitter(Context context, ExpressionEmitter expressions, Sources sources) {
        this.context = context;
        this.expressions = expressions;
        this.sources = sources;
    }

    /// A FROM item whose columns take the given names by position.
    Block table(String item, Map<Column, Fragment> columns, long maxRows) {
        List<String> names = Lists.map(List.copyOf(columns.keySet()), Block::name);
        String alias = context.freshName("t") + (names.isEmpty() ? "" : "(" + String.join(", ", names) + ")");
        return new Block(item + " " + alias, columns, maxRows);
    }

    /// Gives each position of the rows one physical type, in place, and returns the columns that they make.
    Map<Column, Fragment> unifyRows(List<Column> output, List<List<Fragment>> rows) {
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        for (int i = 0; i < output.size(); i++) {
            int position = i;
            Column column = output.get(i);
            List<Fragment> cells =
                    expressions.primitives().conform(Lists.map(rows, row -> row.get(position)), column.type());
            for (int row = 0; row < rows.size(); row++) {
                rows.get(row).set(i, cells.get(row));
            }
            columns.put(column, cells.getFirst().named(Block.name(column)).within(Unifier.range(cells)));
        }
        return columns;
    }

    Block input(Plan.Input input) {
        StagedTable staged = sources.input(input.name());
        StagedTable.Excerpt excerpt = staged.excerpt();
        String alias = context.freshName("t");
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        for (int i = 0; i < input.output().size(); i++) {
            Column column = input.output().get(i);
            KernelColumn held =
                    new KernelColumn(column.type(), staged.columns().get(i).encoding());
            int index = excerpt == null ? i : excerpt.indexes().get(i);
            Fragment value = Fragment.of(
                    alias + "." + StagedTable.columnName(index),
                    held,
                    staged.ranges().get(i),
                    List.of());
            columns.put(column, excerpt != null && excerpt.coded().contains(index) ? value.coded(value.text()) : value);
        }
        Block block = new Block(staged.name() + " " + alias, columns, staged.rowCount());
        if (excerpt != null) {
            excerpt.conditions().forEach(condition -> block.where().add(condition.apply(alias)));
        }
        return block;
    }

    Block generate(Plan.Generate generate) {
        Column column = generate.rowNumber();
        Fragment number = NumberEmitter.bigint(Block.name(column), Range.of(0, generate.rowCount()), List.of());
        return table(
                "range(" + generate.rowCount() + ")", new LinkedHashMap<>(Map.of(column, number)), generate.rowCount());
    }

    Block values(Plan.Values values, Scope outer) {
        if (values.rows().isEmpty()) {
            return empty(values.output());
        }
        if (values.output().isEmpty()) {
            int count = values.rows().size();
            return count == 1
                    ? new Block("", new LinkedHashMap<>(), 1)
                    : table("range(" + count + ")", new LinkedHashMap<>(), count);
        }
        List<List<Fragment>> rows = Lists.map(values.rows(), row -> expressions.emit(row, outer));
        Map<Column, Fragment> columns = unifyRows(values.output(), rows);
        if (rows.size() >= PACKED_ROWS && rows.stream().flatMap(List::stream).allMatch(LeafEmitter::isPackable)) {
            return table(packed(rows), columns, rows.size());
        }
        List<String> tuples = Lists.map(rows, row -> "(" + PrimitiveEmitter.join(", ", row) + ")");
        return table("(VALUES " + String.join(", ", tuples) + ")", columns, rows.size());
    }

    private static boolean isPackable(Fragment cell) {
        return cell.constant() != null
                && !(cell.constant() instanceof Value.Text(String text)
                        && (text.contains(SEPARATOR) || text.equals(NULL_MARK)));
    }

    private static String packed(List<List<Fragment>> rows) {
        StringJoiner lists = new StringJoiner(", ");
        StringJoiner cells = new StringJoiner(", ");
        for (int i = 0; i < rows.getFirst().size(); i++) {
            KernelColumn column = rows.getFirst().get(i).column();
            StringJoiner texts = new StringJoiner(SEPARATOR);
            for (List<Fragment> row : rows) {
                Fragment cell = row.get(i);
                texts.add(cell.isNull() ? NULL_MARK : Literals.plain(Objects.requireNonNull(cell.constant()), column));
            }
            lists.add("unnest(string_split(" + Literals.text(texts.toString()) + ", chr(1))) AS p" + i);
            cells.add(Literals.fromPlain("nullif(p" + i + ", chr(2))", column));
        }
        return "(SELECT " + cells + " FROM (SELECT " + lists + "))";
    }

    Block empty(List<Column> output) {
        Map<Column, Fragment> columns = new LinkedHashMap<>();
        output.forEach(column -> columns.put(column, Fragment.literal(Value.NULL, column.type())));
        Block block = new Block("", columns, 0);
        block.where().add("false");
        return block.nest(context);
    }
}
