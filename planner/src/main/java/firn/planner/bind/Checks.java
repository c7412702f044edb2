package firn.planner.bind;

import firn.planner.Bindings;
import firn.planner.function.Effects;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.table.TableCheck;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.type.DataType;
import java.util.List;
import java.util.function.Function;

/// Binds a table's CHECK constraints over the rows that a write makes.
///
/// @param row gives each column's value
record Checks(Environment environment, TableDefinition table, Function<TableColumn, Expression> row) {
    /// Over a plan whose output is these columns of the table.
    static Checks over(Environment environment, TableDefinition table, List<TableColumn> columns, Plan rows) {
        List<Column> output = rows.output();
        return new Checks(
                environment,
                table,
                column -> output.get(columns.indexOf(column)).ref());
    }

    /// True where the constraint is false. One that is NULL passes.
    Expression violated(TableCheck check) {
        List<Field> fields = Lists.map(
                table.columns(),
                column -> Field.of(column.name(), row.apply(column))
                        .in(List.of(table.name().name())));
        Environment inside = environment.with(environment.session().inSchemaOf(table.name()), Bindings.NONE);
        Expr written = SqlParser.DEFAULT.expression(check.expressionText());
        Expression holds = ExpressionBinder.of(inside, Scope.EMPTY.withFields(fields), Clause.FORMULA)
                .condition(written);
        if (Expressions.hasSubquery(holds) || Effects.varies(holds)) {
            throw SqlException.unsupported(written.position(), "a subquery or a random value in CHECK");
        }
        return Terms.not(holds);
    }

    /// The same rows, or a failure at the first that breaks a constraint and is not exempt.
    Plan enforce(Plan rows, Expression exempt) {
        List<Expression.When> failures = Lists.map(
                table.checks(),
                check -> new Expression.When(
                        violated(check),
                        Terms.raise(
                                ErrorCode.CHECK_VIOLATED,
                                DataType.BOOLEAN,
                                Terms.text(
                                        "Operation on table %s failed because CHECK constraint %s, which requires that %s, was violated"
                                                .formatted(
                                                        table.name().name(), check.name(), check.expressionText())))));
        if (failures.isEmpty()) {
            return rows;
        }
        failures.addFirst(new Expression.When(exempt, Terms.TRUE));
        return new Plan.Filter(rows, List.of(new Expression.Case(failures, Terms.TRUE, DataType.BOOLEAN)));
    }
}
