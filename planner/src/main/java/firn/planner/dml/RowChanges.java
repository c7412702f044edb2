package firn.planner.dml;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.SortKey;
import firn.planner.table.Partition;
import firn.planner.table.RowIds;
import firn.sql.Lists;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// An UPDATE, DELETE or MERGE. A warehouse first runs the query that finds the changes, and keeps its rows as the input
/// [#CHANGES]. The plans that follow from here then count them and apply them to the partitions that they touch.
///
/// @param query gives at most one row for each row of the table: its id (NULL for a new row), the code of its
///     [RowAction], and a checked value for each of `valueFields`
/// @param updatedFields those of `valueFields` that an update sets; it keeps the row's other columns
/// @param target reads every column of the table, then the row id, from the partitions that the query may touch
public record RowChanges(QueryPlan query, List<Integer> valueFields, Set<Integer> updatedFields, Plan.Scan target) {
    public static final String CHANGES = "changes";
    private static final int FIRST_VALUE = 2;

    /// The same changes from a rewritten query, whose pruning also narrows the target.
    public RowChanges foundBy(QueryPlan rewritten) {
        Set<String> read = new HashSet<>();
        Plans.forEachNode(rewritten.root(), node -> {
            if (node instanceof Plan.Scan scan
                    && scan.fields().contains(target.fields().getLast())) {
                scan.partitions().forEach(partition -> read.add(partition.location()));
            }
        });
        List<Partition> candidates = target.partitions().stream()
                .filter(partition -> read.contains(partition.location()))
                .toList();
        return new RowChanges(rewritten, valueFields, updatedFields, scan(candidates));
    }

    private Plan.Scan scan(List<Partition> partitions) {
        return target.where(List.of()).of(partitions).narrowed();
    }

    /// Rows of a partition's index (NULL for new rows), an action's code, and how many rows there have that action.
    public Plan summary() {
        Steps steps = new Steps();
        Expression partition = Terms.integer(Primitive.FLOOR_DIVIDE, steps.rowId(), Terms.number(RowIds.STRIDE));
        var count = new Plan.Measure(steps.newColumn(DataType.INTEGER), Reduction.of(Reducer.COUNT, Terms.TRUE));
        return new Plan.Aggregate(
                steps.changes,
                List.of(steps.assign(partition), steps.assign(steps.action())),
                List.of(),
                List.of(count));
    }

    /// The new rows, for a statement that has some.
    public Plan inserted() {
        Steps steps = new Steps();
        List<Column> values = steps.changes
                .output()
                .subList(FIRST_VALUE, steps.changes.output().size());
        return new Plan.Project(
                new Plan.Filter(steps.changes, List.of(Terms.isNull(steps.rowId()))),
                Lists.map(values, Plan.Assignment::keep));
    }

    /// What remains of some of the target's partitions, in the order that their rows had.
    public Plan rewritten(List<Partition> partitions) {
        Steps steps = new Steps();
        Expression rowId = target.output().getLast().ref();
        Plan nearby = new Plan.Filter(
                steps.changes,
                List.of(
                        Terms.greater(steps.rowId(), Terms.number(RowIds.first(partitions.getFirst()) - 1)),
                        Terms.less(steps.rowId(), Terms.number(RowIds.first(partitions.getLast()) + RowIds.STRIDE))));

        Plan joined = new Plan.Join(
                Plan.JoinKind.LEFT, scan(partitions), nearby, List.of(Terms.equal(rowId, steps.rowId())), false);
        Expression deleted = Terms.compare(
                Primitive.NOT_DISTINCT, steps.action(), Terms.number(RowAction.DELETE.code()), Origin.UNKNOWN);
        List<Plan.Assignment> values = new ArrayList<>();
        for (Plan.Field field : target.fields().subList(0, target.fields().size() - 1)) {
            Expression value = field.column().ref();
            if (updatedFields.contains(field.fieldId())) {
                Expression changed = steps.changes
                        .output()
                        .get(FIRST_VALUE + valueFields.indexOf(field.fieldId()))
                        .ref();
                value = Terms.choose(Terms.isNull(steps.action()), value, changed);
            }
            values.add(steps.assign(value));
        }
        Plan kept = new Plan.Filter(joined, List.of(Terms.not(deleted)));
        return new Plan.Project(new Plan.Sort(kept, List.of(new SortKey(rowId, false, false))), values);
    }

    /// The columns of one plan, whose ids follow the target's.
    private final class Steps {
        private int lastId = target.output().stream().mapToInt(Column::id).max().orElseThrow();
        private final Plan.Input changes =
                new Plan.Input(CHANGES, Lists.map(query.columns(), column -> newColumn(column.type())));

        Column newColumn(DataType type) {
            return new Column(++lastId, type);
        }

        Plan.Assignment assign(Expression value) {
            return new Plan.Assignment(newColumn(value.type()), value);
        }

        Expression rowId() {
            return changes.output().get(0).ref();
        }

        Expression action() {
            return changes.output().get(1).ref();
        }
    }
}
