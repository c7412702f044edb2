package firn.planner.bind;

import firn.planner.function.Expansion;
import firn.planner.function.Functions;
import firn.planner.function.SqlFunction;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Relation;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/// Binds FLATTEN and its kin. One that reads the relations before it is put on top of them rather than joined, so that
/// their rows stream through it.
record ExpansionBinder(Environment environment, Scope outer) {
    boolean handles(Expr.Call call) {
        return function(call).isPresent();
    }

    private Optional<SqlFunction> function(Expr.Call call) {
        return Functions.find(String.join(".", environment.nameParts(call.name())))
                .filter(function -> function.body() instanceof SqlFunction.Expanding);
    }

    /// The function's own rows, in a plan that may read the lateral fields.
    BoundRelation bind(Expr.Call call, List<Field> lateral) {
        SqlFunction function = function(call).orElseThrow();
        ExpressionBinder expressions =
                ExpressionBinder.of(environment, outer.withFields(lateral), Clause.TABLE_FUNCTION);
        CallBinder.checkModifiers(function, call);
        Expansion expansion = ((SqlFunction.Expanding) function.body())
                .lowering()
                .apply(Arguments.resolve(function, call, expressions));
        Plan.Assignment subject = environment.assign(expansion.subject());
        List<Plan.Assignment> lists = Lists.map(
                expansion.lists().apply(subject.column().ref()),
                list -> new Plan.Assignment(environment.newColumn(DataType.VARIANT), list));
        Column sequence = environment.newColumn(DataType.INTEGER);
        Plan row = new Plan.Project(Plan.Values.EMPTY_ROW, List.of(subject));
        List<Field> fields = new ArrayList<>(List.of(Field.of("SEQ", sequence.ref())));
        expansion
                .columns()
                .apply(
                        subject.column().ref(),
                        Lists.map(lists, list -> list.column().ref()))
                .forEach(column -> fields.add(Field.of(column.getKey(), column.getValue())));
        return QueryBinder.project(environment, new Plan.Unnest(row, lists, expansion.outer(), sequence), fields);
    }

    /// The join of a relation with such a function's rows; empty if the right side is anything else. As in Snowflake,
    /// a row that gives no rows is dropped by a LEFT JOIN too.
    Optional<Plan> stack(Plan left, Relation.Join join, Plan right, List<Expression> conjuncts) {
        Relation item = join.right() instanceof Relation.Aliased aliased ? aliased.relation() : join.right();
        if (!(item instanceof Relation.TableFunction function && handles(function.call()))) {
            return Optional.empty();
        }
        if (join.kind() == Relation.JoinKind.LEFT && join.condition() != null) {
            throw SqlException.unsupported(
                    join.position(), "a lateral table function in an outer join with a condition; use OUTER => TRUE");
        }
        Plan stacked = onTop(right, left);
        return Optional.of(conjuncts.isEmpty() ? stacked : new Plan.Filter(stacked, conjuncts));
    }

    /// Whether [#stack] made the plan.
    static boolean isStacked(Plan plan) {
        return plan instanceof Plan.Filter filter
                ? isStacked(filter.input())
                : plan instanceof Plan.Project project
                        && project.input() instanceof Plan.Unnest unnest
                        && !Collections.disjoint(unnest.input().output(), plan.output());
    }

    /// Changes the relations under a stacked function, to a plan with the same columns.
    static Plan mapBottom(Plan stacked, UnaryOperator<Plan> change) {
        return Plans.mapInputs(
                stacked,
                input -> stacked instanceof Plan.Unnest ? Plans.mapInputs(input, change) : mapBottom(input, change));
    }

    private static Plan onTop(Plan plan, Plan bottom) {
        if (plan instanceof Plan.Project project) {
            List<Plan.Assignment> assignments = Lists.map(bottom.output(), Plan.Assignment::keep);
            assignments.addAll(project.assignments());
            return new Plan.Project(onTop(project.input(), bottom), assignments);
        }
        return plan instanceof Plan.Values ? bottom : Plans.mapInputs(plan, input -> onTop(input, bottom));
    }
}
