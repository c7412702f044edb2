package firn.kernel;

import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.StagedTable;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/// Computes expressions over columns of values in the kernel.
///
/// @param knowsRange whether the emitter knows the values' bounds, or only their physical type
record ColumnEvaluator(KernelSession session, Settings settings, boolean knowsRange) {
    /// For each formula, its result for each value.
    List<List<Value>> evaluate(DataType type, List<Value> values, List<UnaryOperator<Expression>> formulas) {
        return evaluate(
                values.stream()
                        .map(value -> List.<Expression>of(new Expression.Literal(type, value)))
                        .toList(),
                references -> Lists.map(formulas, formula -> formula.apply(references.getFirst())));
    }

    /// For each formula over the columns of some rows of literals, its result for each row.
    List<List<Value>> evaluate(List<List<Expression>> rows, UnaryOperator<List<Expression>> formulas) {
        List<Column> columns = new ArrayList<>();
        rows.getFirst().forEach(value -> columns.add(new Column(columns.size(), value.type())));
        Plan input = new Plan.Values(columns, rows);
        Map<String, StagedTable> staged = Map.of();
        if (!knowsRange) {
            staged = Map.of("values", session.stage(Emitter.emit(input, settings, PlanSources.of(staged))));
            input = new Plan.Input("values", columns);
        }
        List<Plan.Assignment> assignments = new ArrayList<>();
        for (Expression expression : formulas.apply(Lists.map(columns, Column::ref))) {
            assignments.add(new Plan.Assignment(
                    new Column(columns.size() + assignments.size(), expression.type()), expression));
        }
        return columns(Emitter.emit(new Plan.Project(input, assignments), settings, PlanSources.of(staged)));
    }

    private List<List<Value>> columns(EmittedQuery query) {
        List<List<Value>> columns = new ArrayList<>();
        session.query(query, new RowSink() {
            @Override
            public void begin(long rowCount, BitSet wideNumbers) {
                query.columns().forEach(_ -> columns.add(new ArrayList<>()));
            }

            @Override
            public void accept(Batch batch) {
                for (int column = 0; column < columns.size(); column++) {
                    for (int row = 0; row < batch.rowCount(); row++) {
                        columns.get(column).add(batch.value(column, row));
                    }
                }
            }
        });
        return columns;
    }
}
