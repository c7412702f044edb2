package firn.planner.rewrite;

import firn.planner.function.VariantPaths;
import firn.planner.function.VariantPaths.Items;
import firn.planner.function.VariantPaths.Path;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.sql.type.DataType;
import firn.sql.variant.Variant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Turns a path on FLATTEN's VALUE into one more list of the unnest. So no element is read by itself, and
/// [ReadShreds] can find the list stored.
final class FlattenPaths implements PathTracer.Rule {
    private final FreshColumns columns;
    private final Map<Column, Map<List<Variant>, Column>> wanted = new HashMap<>();

    private FlattenPaths(FreshColumns columns) {
        this.columns = columns;
    }

    static Plan apply(Plan plan) {
        return PathTracer.apply(plan, FlattenPaths::new);
    }

    @Override
    public List<Column> roots(Plan node) {
        return node instanceof Plan.Unnest unnest
                ? unnest.lists().stream()
                        .filter(list -> VariantPaths.items(list.expression()).isPresent())
                        .map(Plan.Assignment::column)
                        .toList()
                : List.of();
    }

    @Override
    public Optional<Expression> replace(Expression expression, PathTracer.Meanings meanings) {
        return expression instanceof Expression.Call
                ? meanings.path(expression)
                        .filter(path -> !path.steps().isEmpty())
                        .map(this::listed)
                : Optional.empty();
    }

    private Expression listed(Path path) {
        return wanted.computeIfAbsent(((Expression.ColumnRef) path.base()).column(), _ -> new LinkedHashMap<>())
                .computeIfAbsent(path.steps(), _ -> columns.next(DataType.VARIANT))
                .ref();
    }

    @Override
    public Plan widen(Plan node) {
        if (!(node instanceof Plan.Unnest unnest)) {
            return node;
        }
        List<Plan.Assignment> lists = new ArrayList<>(unnest.lists());
        for (Plan.Assignment list : unnest.lists()) {
            wanted.getOrDefault(list.column(), Map.of()).forEach((steps, column) -> {
                Items items = VariantPaths.items(list.expression()).orElseThrow();
                lists.add(new Plan.Assignment(column, new Items(items.subject(), items.mode(), steps).toExpression()));
            });
        }
        return new Plan.Unnest(unnest.input(), lists, unnest.outer(), unnest.sequence());
    }
}
