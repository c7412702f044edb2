package firn.warehouse.load;

import firn.kernel.KernelSession;
import firn.kernel.PlanSources;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.StagedTable;
import firn.planner.function.Coercions;
import firn.planner.function.VariantShortcuts;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import firn.sql.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Computes new columns from each row of a staged table.
record Projection(KernelSession session, StagedTable table) {
    private static final String INPUT = "rows";

    /// Above the id of any plan's column.
    private static final int FIRST_ID = 1 << 30;

    /// A new list.
    List<Expression> columns() {
        return Lists.map(input().output(), Column::ref);
    }

    Expression last() {
        return column(table.columns().size() - 1).ref();
    }

    /// An expression over a plan's columns, as one over the table's at the same positions. Where a plan's variant is
    /// held as another type, the variant is the one that holds the table's value.
    Expression rebind(Expression value, List<Column> planned) {
        return Expressions.replaceColumns(value, column -> {
            int index = planned.indexOf(column);
            return index < 0 ? column.ref() : Coercions.cast(column(index).ref(), column.type(), false, Origin.UNKNOWN);
        });
    }

    /// @param conditions keep only some rows
    StagedTable stage(List<Expression> values, List<Expression> conditions, Settings settings) {
        List<Plan.Assignment> assignments = new ArrayList<>();
        for (Expression value : values) {
            assignments.add(new Plan.Assignment(
                    new Column(Integer.MAX_VALUE - assignments.size(), value.type()), VariantShortcuts.apply(value)));
        }
        Plan rows = conditions.isEmpty() ? input() : new Plan.Filter(input(), conditions);
        return session.stage(
                Emitter.emit(new Plan.Project(rows, assignments), settings, PlanSources.of(Map.of(INPUT, table))));
    }

    /// Drops the table, once the new one is there.
    StagedTable replace(List<Expression> values, Settings settings) {
        StagedTable projected = stage(values, List.of(), settings);
        session.drop(table);
        return projected;
    }

    private Plan.Input input() {
        return new Plan.Input(
                INPUT,
                IntStream.range(0, table.columns().size())
                        .mapToObj(this::column)
                        .toList());
    }

    private Column column(int index) {
        return new Column(FIRST_ID + index, table.columns().get(index).type());
    }
}
