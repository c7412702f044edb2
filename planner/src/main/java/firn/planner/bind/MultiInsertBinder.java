package firn.planner.bind;

import firn.planner.dml.Spread;
import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.Lists;
import firn.sql.tree.Expr;
import firn.sql.tree.MultiInsert;
import firn.sql.tree.ObjectName;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Binds INSERT ALL and INSERT FIRST. The source's rows carry whether each branch takes them, so that both they and
/// the conditions are computed once.
///
/// @param tables resolves the name of a target
record MultiInsertBinder(Environment environment, Function<ObjectName, TableDefinition> tables) {
    Spread bind(MultiInsert insert) {
        BoundRelation source = new QueryBinder(environment).bind(insert.source(), Scope.EMPTY);
        ExpressionBinder expressions =
                ExpressionBinder.of(environment, Scope.EMPTY.withFields(source.fields()), Clause.DML);
        List<Plan.Assignment> columns =
                Lists.map(source.fields(), field -> environment.assign(Coercions.concrete(field.value())));
        List<Expression> conditions = Lists.map(insert.branches(), branch -> expressions.condition(branch.condition()));
        if (insert.firstOnly()) {
            List<Expression.When> first = new ArrayList<>();
            conditions.forEach(condition -> first.add(new Expression.When(condition, Terms.number(first.size()))));
            columns.add(environment.assign(Terms.choose(first, Terms.number(-1), Origin.UNKNOWN)));
        } else {
            conditions.forEach(
                    condition -> columns.add(environment.assign(Terms.choose(condition, Terms.TRUE, Terms.FALSE))));
        }
        List<DataType> types = Lists.map(columns, column -> column.column().type());

        Map<TableDefinition, List<Plan>> plans = new LinkedHashMap<>();
        for (int branch = 0; branch <= conditions.size(); branch++) {
            for (MultiInsert.Target target :
                    branch < conditions.size() ? insert.branches().get(branch).targets() : insert.otherwise()) {
                Plan.Input input = new Plan.Input(Spread.SOURCE, Lists.map(types, environment::newColumn));
                List<Expression> marks =
                        Lists.map(input.output().subList(source.fields().size(), types.size()), Column::ref);
                Plan taken = new Plan.Filter(input, takes(branch, marks, insert));
                TableDefinition table = tables.apply(target.table());
                plans.computeIfAbsent(table, _ -> new ArrayList<>()).add(into(table, target, taken, source.fields()));
            }
        }
        List<Spread.Target> targets = new ArrayList<>();
        plans.forEach((table, parts) -> {
            List<Column> output = Lists.map(table.columns(), column -> environment.newColumn(column.type()));
            Plan rows = new Plan.SetOperation(Plan.SetOperator.UNION_ALL, parts, output);
            targets.add(new Spread.Target(table, new InsertBinder(environment).checked(table, rows)));
        });
        List<ResultColumn> described = Lists.map(types, type -> ResultColumn.of("", type));
        return new Spread(
                new QueryPlan(new Plan.Project(source.plan(), columns), described, environment.settings()), targets);
    }

    /// The conjuncts that a row of a branch passes. The branch after the last is ELSE.
    private static List<Expression> takes(int branch, List<Expression> marks, MultiInsert insert) {
        boolean otherwise = branch == insert.branches().size();
        if (insert.firstOnly()) {
            return List.of(Terms.equal(marks.getFirst(), Terms.number(otherwise ? -1 : branch)));
        }
        return otherwise ? Lists.map(marks, Terms::not) : List.of(marks.get(branch));
    }

    private Plan into(TableDefinition table, MultiInsert.Target target, Plan rows, List<Field> sourceFields) {
        List<Field> fields = new ArrayList<>();
        List<Expr> inOrder = new ArrayList<>();
        for (Field field : sourceFields) {
            // A bare NULL was staged as text, but still fits any column.
            boolean bareNull = field.value().type().equals(DataType.NULL);
            fields.add(field.holding(
                    bareNull
                            ? Terms.nullOf(DataType.NULL)
                            : rows.output().get(fields.size()).ref()));
            inOrder.add(new Expr.PositionalColumn(target.position(), List.of(), fields.size()));
        }
        ExpressionBinder expressions = ExpressionBinder.of(environment, Scope.EMPTY.withFields(fields), Clause.DML);
        Map<TableColumn, Expression> row = new InsertBinder(environment)
                .row(
                        table,
                        target.columns(),
                        target.values() == null ? inOrder : target.values(),
                        expressions,
                        target.position());
        return new Plan.Project(rows, Lists.map(List.copyOf(row.values()), environment::assign));
    }
}
