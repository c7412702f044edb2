package firn.planner.bind;

import firn.planner.Bindings;
import firn.planner.Writes;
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
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Binds the rows of an INSERT as a query that gives the table's own columns.
record InsertBinder(Environment environment) {
    QueryPlan bind(TableDefinition table, List<Identifier> columnNames, Query source) {
        List<TableColumn> targets = targets(table, columnNames);
        BoundRelation rows = source.body() instanceof QueryBody.Values values && source.equals(Query.of(values))
                ? values(values, targets)
                : query(source, targets);
        Map<TableColumn, Expression> given = new HashMap<>();
        for (int i = 0; i < targets.size(); i++) {
            given.put(targets.get(i), rows.fields().get(i).value());
        }
        List<Expression> row = List.copyOf(
                complete(table, given, new Origin(source.position())).values());
        return checked(table, new Plan.Project(rows.plan(), Lists.map(row, environment::assign)));
    }

    /// One new row from a list of values, as MERGE and multi-table INSERT write it.
    Map<TableColumn, Expression> row(
            TableDefinition table,
            List<Identifier> columnNames,
            List<Expr> values,
            ExpressionBinder expressions,
            Position position) {
        List<TableColumn> targets = targets(table, columnNames);
        requireWidth(targets, values.size(), position);
        Map<TableColumn, Expression> given = new HashMap<>();
        for (int i = 0; i < targets.size(); i++) {
            given.put(targets.get(i), cell(values.get(i), targets.get(i), expressions));
        }
        return complete(table, given, new Origin(position));
    }

    /// A converted value for each of the table's columns, in order.
    private Map<TableColumn, Expression> complete(
            TableDefinition table, Map<TableColumn, Expression> given, Origin origin) {
        Map<TableColumn, Expression> row = new LinkedHashMap<>();
        for (TableColumn column : table.columns()) {
            Expression value = given.get(column);
            row.put(column, value == null ? checkedDefault(column) : Writes.convert(value, column, origin));
        }
        return row;
    }

    /// Rows that have the table's columns in order, once they have passed its CHECK constraints.
    QueryPlan checked(TableDefinition table, Plan rows) {
        List<ResultColumn> columns = Lists.map(
                table.columns(),
                column -> new ResultColumn(column.name(), column.type(), column.nullable(), table.name()));
        Plan checked = Checks.over(environment, table, table.columns(), rows).enforce(rows, Terms.FALSE);
        return new QueryPlan(checked, columns, environment.settings());
    }

    static List<TableColumn> targets(TableDefinition table, List<Identifier> names) {
        if (names.isEmpty()) {
            return table.columns();
        }
        Map<String, TableColumn> byName = new HashMap<>();
        table.columns().forEach(column -> byName.put(column.name(), column));
        Set<TableColumn> targets = new LinkedHashSet<>();
        for (Identifier name : names) {
            TableColumn column = byName.get(name.text());
            if (column == null) {
                throw Scope.invalidIdentifier(List.of(name.text()), name.position());
            }
            if (!targets.add(column)) {
                throw Scope.duplicateColumn(name.text(), name.position());
            }
        }
        return List.copyOf(targets);
    }

    private BoundRelation query(Query source, List<TableColumn> targets) {
        environment.refuseArrayBinds(source.position());
        BoundRelation rows = new QueryBinder(environment).bind(source, Scope.EMPTY);
        requireWidth(targets, rows.fields().size(), source.position());
        for (int i = 0; i < targets.size(); i++) {
            requireAssignable(rows.fields().get(i).value().type(), targets.get(i), source.position());
        }
        return rows;
    }

    /// Each cell goes straight to its column's type. An array bind repeats the rows once for each set of values.
    private BoundRelation values(QueryBody.Values values, List<TableColumn> targets) {
        Bindings bindings = environment.bindings();
        List<Bindings> executions = bindings.rows().size() <= 1
                ? List.of(bindings)
                : Lists.map(bindings.rows(), row -> new Bindings(List.of(row), bindings.describing()));
        List<List<Expression>> rows = new ArrayList<>();
        Map<Integer, Expression> firstRow = new HashMap<>();
        for (Bindings execution : executions) {
            ExpressionBinder expressions =
                    ExpressionBinder.of(environment.with(environment.session(), execution), Scope.EMPTY, Clause.VALUES);
            for (List<Expr> written : values.rows()) {
                requireWidth(targets, written.size(), written.getFirst().position());
                List<Expression> row = new ArrayList<>();
                for (Expr cell : written) {
                    TableColumn target = targets.get(row.size());
                    Expression value = value(cell, target, expressions);
                    Expression first = firstRow.computeIfAbsent(row.size(), _ -> value);
                    row.add(assigned(guidedBy(first, value, target, cell.position()), target, cell.position()));
                }
                rows.add(row);
            }
        }
        List<Column> output = Lists.map(targets, target -> environment.newColumn(target.type()));
        return new BoundRelation(
                new Plan.Values(output, rows), Lists.map(output, column -> Field.of("", column.ref())));
    }

    Expression cell(Expr cell, TableColumn target, ExpressionBinder expressions) {
        return assigned(value(cell, target, expressions), target, cell.position());
    }

    private Expression value(Expr cell, TableColumn target, ExpressionBinder expressions) {
        return cell instanceof Expr.Default ? defaultValue(target) : expressions.bind(cell);
    }

    /// As in Snowflake, a text below a number in the first row must be a number too, even for a text column.
    private static Expression guidedBy(Expression first, Expression value, TableColumn target, Position position) {
        if (!first.type().kind().isNumeric()
                || !value.type().is(TypeKind.TEXT)
                || !target.type().is(TypeKind.TEXT)) {
            return value;
        }
        var origin = new Origin(position);
        return Coercions.cast(value, Coercions.commonType(List.of(first, value), origin), false, origin);
    }

    private static Expression assigned(Expression value, TableColumn target, Position position) {
        requireAssignable(value.type(), target, position);
        return Coercions.cast(value, target.type(), false, new Origin(position));
    }

    Expression checkedDefault(TableColumn column) {
        return Writes.convert(defaultValue(column), column);
    }

    private Expression defaultValue(TableColumn column) {
        var sequences = new SequenceBinder(environment);
        if (column.identity() != null) {
            return sequences.next(column.identity());
        }
        if (column.defaultText() == null) {
            return Terms.nullOf(column.type());
        }
        Expr written = SqlParser.DEFAULT.expression(column.defaultText());
        Expression value = ExpressionBinder.of(
                        environment.with(environment.session(), Bindings.NONE),
                        sequences.scopeOfDefault(column),
                        Clause.DEFAULT)
                .bind(written);
        requireAssignable(value.type(), column, written.position());
        return value;
    }

    static void requireWidth(List<TableColumn> targets, int actual, Position position) {
        if (targets.size() != actual) {
            throw SqlException.compilation(
                    ErrorCode.INSERT_COLUMN_COUNT,
                    position,
                    "Insert value list does not match column list expecting %d but got %d"
                            .formatted(targets.size(), actual));
        }
    }

    static void requireAssignable(DataType type, TableColumn column, Position position) {
        if (!Coercions.isAssignable(type.kind(), column.type().kind())) {
            throw SqlException.compilation(
                    ErrorCode.INSERT_TYPE_MISMATCH,
                    position,
                    "Expression type does not match column data type, expecting %s but got %s for column %s"
                            .formatted(column.type(), type, column.name()));
        }
    }
}
