package firn.planner.bind;

import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/// Completes one call whose last argument is a lambda.
final class LambdaCall {
    private final Environment environment;
    private final Expression.Lambda lambda;
    private final Position position;
    private final Set<Column> outside;
    private final List<Plan.Assignment> subqueries = new ArrayList<>();

    LambdaCall(Environment environment, Expression.Lambda lambda, Position position) {
        this.environment = environment;
        this.lambda = lambda;
        this.position = position;
        this.outside = Expressions.freeColumns(lambda);
    }

    /// The kernel runs no subquery in a lambda, so each is computed ahead of the call. Lambdas that differ only in
    /// their parameters become one, so that a call matches its twin in GROUP BY.
    Expression bind(Function<Expression, Expression> callWith) {
        Expression plain = withoutSubqueries(lambda);
        Expression call = callWith.apply(environment.budget().inlineOnce(anonymous(plain, 0), position, () -> plain));
        for (Plan.Assignment subquery : subqueries) {
            var rest = new Expression.Lambda(List.of(subquery.column()), call);
            call = Terms.operation(Primitive.BIND, call.type(), subquery.expression(), rest);
        }
        return call;
    }

    private Expression withoutSubqueries(Expression expression) {
        if (Expressions.subquery(expression).isEmpty()) {
            return Expressions.mapOperands(expression, this::withoutSubqueries);
        }
        if (!outside.containsAll(Expressions.freeColumns(expression))) {
            throw SqlException.unsupported(position, "a subquery that depends on a lambda's argument");
        }
        subqueries.add(environment.assign(expression));
        return subqueries.getLast().column().ref();
    }

    /// The expression with its lambdas' parameters numbered by their place.
    private static Expression anonymous(Expression expression, int enclosing) {
        if (!(expression instanceof Expression.Lambda(List<Column> parameters, Expression body))) {
            return Expressions.mapOperands(expression, operand -> anonymous(operand, enclosing));
        }
        Map<Column, Column> numbered = new HashMap<>();
        parameters.forEach(
                parameter -> numbered.put(parameter, new Column(-1 - enclosing - numbered.size(), parameter.type())));
        Expression renamed = Expressions.rename(body, numbered);
        return new Expression.Lambda(
                Lists.map(parameters, numbered::get), anonymous(renamed, enclosing + parameters.size()));
    }
}
