package firn.planner.bind;

import firn.planner.Bindings;
import firn.planner.ConstantEvaluator;
import firn.planner.Metadata;
import firn.planner.SessionContext;
import firn.planner.dml.RowChanges;
import firn.planner.dml.Spread;
import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.load.LoadPlan;
import firn.planner.load.LoadRequest;
import firn.planner.plan.ClusteringKey;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.planner.plan.ResultColumn;
import firn.planner.table.FunctionDefinition;
import firn.planner.table.Partition;
import firn.planner.table.PastPoint;
import firn.planner.table.TableCheck;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.Position;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Modification;
import firn.sql.tree.MultiInsert;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Query;
import firn.sql.tree.Relation;
import firn.sql.tree.TimeTravel;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Binds the parts of one statement.
public final class Binder {
    private final Environment environment;

    public Binder(Metadata metadata, ConstantEvaluator evaluator, SessionContext session, Bindings bindings) {
        this.environment = new Environment(metadata, evaluator, session, bindings, new Budget(), null);
    }

    public RelationUses uses() {
        return environment.budget().uses;
    }

    public QueryPlan bindQuery(Query query) {
        environment.refuseArrayBinds(query.position());
        BoundRelation bound = new QueryBinder(environment).bind(query, Scope.EMPTY);
        List<Plan.Assignment> outputs = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        for (Field field : bound.fields()) {
            Expression value = Coercions.concrete(field.value());
            outputs.add(environment.assign(value));
            columns.add(new ResultColumn(field.name(), value.type(), field.nullable(), field.source()));
        }
        return new QueryPlan(new Plan.Project(bound.plan(), outputs), columns, environment.settings());
    }

    public QueryPlan bindUnload(Relation source, @Nullable Expr partition, boolean jsonTexts) {
        QueryPlan plan = bindQuery(UnloadBinder.query(source, partition));
        return jsonTexts ? new UnloadBinder(environment).withJsonTexts(plan) : plan;
    }

    public QueryPlan bindInsert(TableDefinition table, List<Identifier> columns, Query source) {
        return new InsertBinder(environment).bind(table, columns, source);
    }

    public RowChanges bindModification(TableDefinition table, Modification statement) {
        return new ModificationBinder(environment, table, statement).bind();
    }

    public Spread bindSpread(MultiInsert insert, Function<ObjectName, TableDefinition> tables) {
        return new MultiInsertBinder(environment, tables).bind(insert);
    }

    public QueryPlan bindViolations(TableDefinition table, TableCheck check, List<Partition> partitions) {
        Plan rows = new FormulaBinder(environment).scan(table, partitions);
        return count(new Plan.Filter(
                rows,
                List.of(Checks.over(environment, table, table.columns(), rows).violated(check))));
    }

    public ClusteringKey bindKey(TableDefinition table, List<Expr> key) {
        return new FormulaBinder(environment).key(table, key);
    }

    public QueryPlan bindCount(TableDefinition table, Expr condition, List<Partition> partitions) {
        return count(new FormulaBinder(environment).filter(table, condition, partitions));
    }

    public LoadPlan bindLoad(LoadRequest request) {
        return new LoadBinder(environment, request).bind();
    }

    private QueryPlan count(Plan rows) {
        var count = new Plan.Measure(environment.newColumn(DataType.INTEGER), Reduction.of(Reducer.COUNT, Terms.TRUE));
        Plan counted = new Plan.Aggregate(rows, List.of(), List.of(), List.of(count));
        return new QueryPlan(counted, List.of(ResultColumn.of("COUNT", DataType.INTEGER)), environment.settings());
    }

    public Expression bindDefault(TableColumn column) {
        return new InsertBinder(environment).checkedDefault(column);
    }

    public Map<Position, String> references(Expr formula, List<TableColumn> columns, boolean isCondition) {
        return new FormulaBinder(environment).references(formula, columns, isCondition);
    }

    public List<String> nameParts(ObjectName name) {
        return environment.nameParts(name);
    }

    public void check(FunctionDefinition function, Position position) {
        new FunctionInliner(environment, function, position).check();
    }

    public PastPoint bindPastPoint(TimeTravel clause) {
        return new TimeTravelBinder(environment).bind(clause);
    }

    public Value evaluate(Expr expression) {
        return environment.evaluate(expression, "the value");
    }
}
