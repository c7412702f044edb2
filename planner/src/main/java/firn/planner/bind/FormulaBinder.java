package firn.planner.bind;

import firn.planner.Bindings;
import firn.planner.function.Coercions;
import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.ClusteringKey;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Binds a CHECK constraint or a clustering key, whose value must follow from one row alone.
record FormulaBinder(Environment environment) {
    /// The name of the column that each reference stands for.
    Map<Position, String> references(Expr formula, List<TableColumn> columns, boolean isCondition) {
        List<Field> fields = Lists.map(
                columns,
                column -> Field.of(
                        column.name(), environment.newColumn(column.type()).ref()));
        Map<Position, String> references = new HashMap<>();
        Scope scope = Scope.watched(fields, (position, field) -> references.put(position, field.name()));
        bind(formula, scope, isCondition);
        return references;
    }

    ClusteringKey key(TableDefinition table, List<Expr> key) {
        List<Plan.Field> fields = fields(table);
        Scope scope = scope(table, fields);
        List<Expression> parts =
                Lists.map(key, part -> Terms.comparisonKey(Coercions.concrete(bind(part, scope, false))));
        return new ClusteringKey(table.id(), table.name().toString(), fields, parts, environment.settings());
    }

    /// The rows of these partitions that meet a condition.
    Plan filter(TableDefinition table, Expr condition, List<Partition> partitions) {
        Plan.Scan scan = scan(table, partitions);
        return new Plan.Filter(scan, List.of(bind(condition, scope(table, scan.fields()), true)));
    }

    Plan.Scan scan(TableDefinition table, List<Partition> partitions) {
        return new Plan.Scan(
                table.id(), table.name().toString(), fields(table), List.of(), partitions, partitions.size());
    }

    private List<Plan.Field> fields(TableDefinition table) {
        return Lists.map(table.columns(), column -> Plan.Field.of(column, environment.newColumn(column.type())));
    }

    private static Scope scope(TableDefinition table, List<Plan.Field> fields) {
        List<Field> named = new ArrayList<>();
        for (Plan.Field field : fields) {
            named.add(Field.of(
                    table.columns().get(named.size()).name(), field.column().ref()));
        }
        return Scope.watched(named, (_, _) -> {});
    }

    private Expression bind(Expr formula, Scope scope, boolean isCondition) {
        var binder = ExpressionBinder.of(environment.with(environment.session(), Bindings.NONE), scope, Clause.FORMULA);
        Expression bound = isCondition ? binder.condition(formula) : binder.bind(formula);
        if (Effects.varies(bound)) {
            throw refuse("A non-deterministic function", formula.position());
        }
        return bound;
    }

    static SqlException refuse(String what, Position position) {
        return SqlException.compilation(
                ErrorCode.MISPLACED_FUNCTION, position, what + " cannot be used in a " + Clause.FORMULA.description);
    }
}
