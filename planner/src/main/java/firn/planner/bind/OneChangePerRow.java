package firn.planner.bind;

import static firn.planner.bind.ModificationBinder.code;

import firn.planner.bind.ModificationBinder.Changes;
import firn.planner.dml.RowAction;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.SortKey;
import firn.planner.plan.WindowSpec;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SessionParameter;
import firn.sql.tree.Modification;
import firn.sql.type.DataType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/// Several source rows may match one row. Deleting it twice is harmless; an update has to pick one, or fail. Only the
/// rows that do match several go through the window that picks, since it sorts.
record OneChangePerRow(Environment environment, Modification statement, Expression rowId) {
    Changes apply(Plan matches, Expression action) {
        List<Plan.Assignment> shared = Lists.map(matches.output(), column -> environment.assign(column.ref()));
        shared.add(environment.assign(action));
        var all = new Plan.Project(matches, shared);
        int cteId =
                environment.budget().nextCteId(statement.branches().getFirst().position());
        int idIndex = Lists.map(matches.output(), Column::ref).indexOf(rowId);
        Supplier<Plan> read = () -> new Plan.CteScan(cteId, all.output(), Lists.map(all.output(), this::like));

        Plan repeated = repeatedIds(read.get(), idIndex);
        int repeatedId =
                environment.budget().nextCteId(statement.branches().getFirst().position());
        BiFunction<Plan, Boolean, Plan> keep = (rows, wanted) -> {
            Column id = like(repeated.output().getFirst());
            Expression isRepeated = new Expression.Exists(new Plan.Filter(
                    new Plan.CteScan(repeatedId, List.of(repeated.output().getFirst()), List.of(id)),
                    List.of(Terms.equal(id.ref(), rows.output().get(idIndex).ref()))));
            return new Plan.Filter(rows, List.of(wanted ? isRepeated : Terms.not(isRepeated)));
        };
        Column finalAction = environment.newColumn(action.type());
        Plan union = new Plan.SetOperation(
                Plan.SetOperator.UNION_ALL,
                List.of(keep.apply(read.get(), false), pick(keep.apply(read.get(), true), idIndex)),
                Lists.both(matches.output(), List.of(finalAction)));
        return new Changes(new Plan.With(cteId, all, new Plan.With(repeatedId, repeated, union)), finalAction.ref());
    }

    private Plan repeatedIds(Plan rows, int idIndex) {
        Expression id = rows.output().get(idIndex).ref();
        var count = new Plan.Measure(environment.newColumn(DataType.INTEGER), Reduction.of(Reducer.COUNT, id));
        return new Plan.Filter(
                new Plan.Aggregate(rows, List.of(environment.assign(id)), List.of(), List.of(count)),
                List.of(Terms.greater(count.column().ref(), Terms.number(1))));
    }

    /// The rows' last column is their action.
    private Plan pick(Plan rows, int idIndex) {
        Expression action = rows.output().getLast().ref();
        var sameRow = new WindowSpec(
                List.of(rows.output().get(idIndex).ref()), List.of(new SortKey(action, false, false)), null);
        Column place = environment.newColumn(DataType.INTEGER);
        Column highest = environment.newColumn(action.type());
        Plan placed = new Plan.Window(
                rows,
                List.of(
                        new Plan.WindowColumn(place, Reduction.of(Reducer.ROW_NUMBER), sameRow),
                        new Plan.WindowColumn(
                                highest,
                                Reduction.of(Reducer.MAX, action),
                                sameRow.withFrame(WindowSpec.Frame.WHOLE_PARTITION))));
        Expression keeps = Terms.equal(place.ref(), Terms.number(1));
        SessionParameter strict = statement.kind() == Modification.Kind.MERGE
                ? SessionParameter.ERROR_ON_NONDETERMINISTIC_MERGE
                : SessionParameter.ERROR_ON_NONDETERMINISTIC_UPDATE;
        if (environment.settings().flag(strict)) {
            Expression failure = Terms.raise(
                    ErrorCode.DUPLICATE_ROW, DataType.BOOLEAN, Terms.text("Duplicate row detected during DML action"));
            keeps = Terms.choose(Terms.equal(highest.ref(), code(RowAction.UPDATE)), failure, keeps);
        }
        List<Plan.Assignment> output = Lists.map(rows.output(), Plan.Assignment::keep);
        Expression picked =
                Terms.choose(Terms.equal(action, code(RowAction.UPDATE)), code(RowAction.MULTI_JOINED_UPDATE), action);
        output.set(output.size() - 1, new Plan.Assignment(environment.newColumn(action.type()), picked));
        return new Plan.Project(new Plan.Filter(placed, List.of(keeps)), output);
    }

    private Column like(Column column) {
        return environment.newColumn(column.type());
    }
}
