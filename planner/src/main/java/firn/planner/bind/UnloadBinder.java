package firn.planner.bind;

import firn.planner.function.Calls;
import firn.planner.function.Functions;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.sql.Position;
import firn.sql.parser.Selects;
import firn.sql.tree.Expr;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Relation;
import firn.sql.tree.SortItem;
import firn.sql.tree.TypeName;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Shapes the query of a COPY INTO a location.
record UnloadBinder(Environment environment) {
    /// With a partition, that comes first and orders the rows.
    static Query query(Relation source, @Nullable Expr partition) {
        if (partition == null) {
            return source instanceof Relation.Derived derived ? derived.query() : Selects.all(source);
        }
        Position position = partition.position();
        Expr text = new Expr.Cast(position, partition, new TypeName.Exact(position, DataType.LONGEST_TEXT), false);
        // Under a collation, the rows of two folders could be equal, and so mingle.
        Expr key = Expr.Call.of(position, "COLLATE", List.of(text, new Expr.Literal(position, Value.of(""))));
        Expr star = Expr.Star.bare(source.position());
        QueryBody body =
                Selects.of(position, "*", List.of(key, star), List.of(source)).body();
        var byKey = new SortItem(position, new Expr.Literal(position, Value.of(1)), false, null);
        return new Query(position, List.of(), body, List.of(byKey), null, null, null);
    }

    QueryPlan withJsonTexts(QueryPlan plan) {
        List<Plan.Assignment> outputs = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        for (ResultColumn column : plan.columns()) {
            Expression value = new Expression.ColumnRef(plan.root().output().get(columns.size()));
            if (column.type().kind().isSemiStructured()) {
                value = Calls.scalar(Functions.get("TO_JSON"), List.of(value), environment.settings(), Origin.UNKNOWN);
            }
            outputs.add(environment.assign(value));
            columns.add(ResultColumn.of(column.name(), value.type()));
        }
        return new QueryPlan(new Plan.Project(plan.root(), outputs), columns, plan.settings());
    }
}
