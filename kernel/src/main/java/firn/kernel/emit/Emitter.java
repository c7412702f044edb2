package firn.kernel.emit;

import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.Encoding;
import firn.sql.Lists;
import firn.sql.Settings;
import java.util.ArrayList;
import java.util.List;

/// Writes a plan as one kernel query.
public final class Emitter {
    private Emitter() {}

    /// How a scan would hold each of its columns, as a table with no name.
    public static StagedTable describe(Plan.Scan scan) {
        List<Fragment> columns = Lists.map(scan.fields(), field -> ScanEmitter.describe(field, scan.partitions()));
        return new StagedTable(
                "", Lists.map(columns, Fragment::column), scan.rowCount(), Lists.map(columns, Fragment::range));
    }

    /// In how many partitions' ranges a value of the scan's only column lies, on average.
    public static double overlap(Plan.Scan column) {
        double parts = column.partitions().stream()
                .mapToDouble(partition -> width(column.of(List.of(partition))))
                .sum();
        return parts / Math.max(width(column), Double.MIN_NORMAL);
    }

    private static double width(Plan.Scan column) {
        Range range = describe(column).ranges().getFirst();
        return range.max().subtract(range.min()).doubleValue();
    }

    public static EmittedQuery emit(Plan plan, Settings settings, Sources sources) {
        Context context = new Context();
        var emitter = new PlanEmitter(context, settings, sources);
        Block block = emitter.emit(plan, Scope.EMPTY);
        List<String> items = new ArrayList<>();
        List<KernelColumn> columns = new ArrayList<>();
        for (Column output : plan.output()) {
            Fragment value = block.column(output);
            KernelColumn column = Unifier.column(List.of(value), output.type());
            boolean isText =
                    column.encoding() == Encoding.TEXT && value.encoding() == Encoding.TEXT && Block.isName(value);
            items.add((isText ? value : "CAST(" + value.as(column) + " AS " + column.sqlType() + ")") + " AS "
                    + StagedTable.columnName(items.size()));
            columns.add(column);
        }
        return new EmittedQuery(
                context.expandPlaceholders(block.sql(items)),
                columns,
                Lists.map(plan.output(), output -> block.column(output).range()),
                block.maxRows(),
                emitter.denseKeyBits(),
                isLookup(plan));
    }

    private static boolean isLookup(Plan plan) {
        return switch (plan) {
            case Plan.Project project ->
                Plans.expressions(project).stream().allMatch(Terms::isAtom) && isLookup(project.input());
            case Plan.Scan scan -> hasValue(scan.predicates());
            case Plan.Filter(Plan.Input _, List<Expression> conjuncts) ->
                hasValue(conjuncts) && conjuncts.stream().noneMatch(Effects::varies);
            default -> false;
        };
    }

    private static boolean hasValue(List<Expression> conjuncts) {
        return conjuncts.stream().anyMatch(Expressions::equatesToLiteral);
    }
}
