package firn.planner.plan;

import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// A clustering key, bound to a row of its table.
///
/// @param fields all of the table's columns
/// @param parts compare as the key's expressions do
public record ClusteringKey(
        long tableId, String table, List<Plan.Field> fields, List<Expression> parts, Settings settings) {
    /// The same rows, which have the table's columns, in the key's order.
    public QueryPlan sort(QueryPlan rows) {
        List<Plan.Assignment> row = new ArrayList<>();
        for (Column column : rows.root().output()) {
            row.add(new Plan.Assignment(fields.get(row.size()).column(), column.ref()));
        }
        return new QueryPlan(sorted(new Plan.Project(rows.root(), row)), rows.columns(), rows.settings());
    }

    public QueryPlan readSorted(List<Partition> partitions) {
        return query(sorted(scan(fields, partitions)));
    }

    /// The column that a part is, if it is no more than that.
    public Optional<Plan.Field> fieldOf(Expression part) {
        return fields.stream()
                .filter(field -> field.column().ref().equals(part))
                .findFirst();
    }

    /// A row for each partition: its index, then each part's least value, greatest value and count of values.
    public QueryPlan measure(List<Partition> partitions) {
        Set<Column> read = new HashSet<>();
        parts.forEach(part -> read.addAll(Expressions.freeColumns(part)));
        List<Plan.Field> needed =
                fields.stream().filter(field -> read.contains(field.column())).toList();
        // Far above the ids that one statement can bind.
        int id = 1 << 30;
        List<Plan> branches = new ArrayList<>();
        for (Partition partition : partitions) {
            List<Plan.Measure> measures = new ArrayList<>();
            for (Expression part : parts) {
                measures.add(new Plan.Measure(new Column(id++, part.type()), Reduction.of(Reducer.MIN, part)));
                measures.add(new Plan.Measure(new Column(id++, part.type()), Reduction.of(Reducer.MAX, part)));
                measures.add(new Plan.Measure(new Column(id++, DataType.INTEGER), Reduction.of(Reducer.COUNT, part)));
            }
            Plan bounds = new Plan.Aggregate(scan(needed, List.of(partition)), List.of(), List.of(), measures);
            List<Plan.Assignment> row = new ArrayList<>();
            row.add(new Plan.Assignment(
                    new Column(id++, DataType.INTEGER),
                    new Expression.Literal(DataType.INTEGER, Value.of(branches.size()))));
            bounds.output().forEach(column -> row.add(Plan.Assignment.keep(column)));
            branches.add(new Plan.Project(bounds, row));
        }
        List<Column> output = new ArrayList<>();
        for (Column column : branches.getFirst().output()) {
            output.add(new Column(id++, column.type()));
        }
        return query(
                branches.size() == 1
                        ? branches.getFirst()
                        : new Plan.SetOperation(Plan.SetOperator.UNION_ALL, branches, output));
    }

    private Plan scan(List<Plan.Field> read, List<Partition> partitions) {
        return new Plan.Scan(tableId, table, read, List.of(), partitions, partitions.size()).narrowed();
    }

    private Plan sorted(Plan rows) {
        List<SortKey> keys = parts.stream()
                .filter(part -> !Expressions.freeColumns(part).isEmpty())
                .map(part -> new SortKey(part, false, false))
                .toList();
        return keys.isEmpty() ? rows : new Plan.Sort(rows, keys);
    }

    private QueryPlan query(Plan root) {
        return new QueryPlan(root, Lists.map(root.output(), column -> ResultColumn.of("", column.type())), settings);
    }
}
