package firn.planner.plan;

import firn.planner.plan.Expression.AnySubquery;
import firn.planner.plan.Expression.Call;
import firn.planner.plan.Expression.Case;
import firn.planner.plan.Expression.Cast;
import firn.planner.plan.Expression.ColumnRef;
import firn.planner.plan.Expression.Exists;
import firn.planner.plan.Expression.InList;
import firn.planner.plan.Expression.JavaCall;
import firn.planner.plan.Expression.Let;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Expression.Operation;
import firn.planner.plan.Expression.Raise;
import firn.planner.plan.Expression.ScalarSubquery;
import firn.planner.plan.Expression.Variable;
import firn.planner.plan.Expression.When;
import firn.sql.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Walks and rebuilds expressions.
public final class Expressions {
    private Expressions() {}

    /// The two sides of an equality; empty for anything else.
    public static List<Expression> equated(Expression conjunct) {
        return conjunct instanceof Expression.Operation test && test.primitive() == Primitive.EQUAL
                ? test.arguments()
                : List.of();
    }

    public static boolean isEquality(Expression conjunct) {
        return !equated(conjunct).isEmpty();
    }

    public static boolean equatesToLiteral(Expression conjunct) {
        return equated(conjunct).stream().anyMatch(Expression.Literal.class::isInstance);
    }

    /// The direct operands. A subquery's plan is not one: see [#subquery].
    public static List<Expression> operands(Expression expression) {
        List<Expression> operands = new ArrayList<>();
        mapOperands(expression, operand -> {
            operands.add(operand);
            return operand;
        });
        return operands;
    }

    public static Expression mapOperands(Expression expression, UnaryOperator<Expression> change) {
        return switch (expression) {
            case Literal _, ColumnRef _, Variable _, ScalarSubquery _, Exists _ -> expression;
            case Call call ->
                new Call(call.function(), Lists.map(call.arguments(), change), call.type(), call.origin());
            case Cast cast -> new Cast(change.apply(cast.operand()), cast.type(), cast.lenient(), cast.origin());
            case Operation operation ->
                new Operation(operation.primitive(), Lists.map(operation.arguments(), change), operation.type());
            case Case choice ->
                new Case(
                        Lists.map(
                                choice.branches(),
                                when -> new When(change.apply(when.condition()), change.apply(when.result()))),
                        change.apply(choice.otherwise()),
                        choice.type());
            case InList in -> new InList(change.apply(in.operand()), Lists.map(in.candidates(), change));
            case AnySubquery any -> new AnySubquery(Lists.map(any.operands(), change), any.comparison(), any.plan());
            case Expression.Lambda lambda -> new Expression.Lambda(lambda.parameters(), change.apply(lambda.body()));
            case Raise raise -> new Raise(raise.errorCode(), change.apply(raise.message()), raise.type());
            case Let let -> new Let(let.variable(), change.apply(let.value()), change.apply(let.body()));
            case JavaCall call -> new JavaCall(call.function(), Lists.map(call.arguments(), change), call.type());
        };
    }

    /// The plan that this very node holds.
    public static Optional<Plan> subquery(Expression expression) {
        return switch (expression) {
            case ScalarSubquery scalar -> Optional.of(scalar.plan());
            case Exists exists -> Optional.of(exists.plan());
            case AnySubquery any -> Optional.of(any.plan());
            default -> Optional.empty();
        };
    }

    /// Changes the plan of every subquery in the expression, but not those nested in such a plan.
    public static Expression mapSubqueries(Expression expression, UnaryOperator<Plan> change) {
        return withSubquery(mapOperands(expression, operand -> mapSubqueries(operand, change)), change);
    }

    /// Changes the plan that this very node holds.
    public static Expression withSubquery(Expression expression, UnaryOperator<Plan> change) {
        return switch (expression) {
            case ScalarSubquery scalar -> new ScalarSubquery(change.apply(scalar.plan()));
            case Exists exists -> new Exists(change.apply(exists.plan()));
            case AnySubquery any -> new AnySubquery(any.operands(), any.comparison(), change.apply(any.plan()));
            case Expression other -> other;
        };
    }

    /// Whether the expression or an operand at any depth matches. Does not enter subqueries.
    public static boolean any(Expression expression, Predicate<Expression> test) {
        if (test.test(expression)) {
            return true;
        }
        for (Expression operand : operands(expression)) {
            if (any(operand, test)) {
                return true;
            }
        }
        return false;
    }

    /// Whether it has more than so many nodes, outside its subqueries. No more than those are visited.
    public static boolean isLargerThan(Expression expression, int nodes) {
        int[] visited = {0};
        return any(expression, _ -> ++visited[0] > nodes);
    }

    public static boolean hasSubquery(Expression expression) {
        return any(expression, node -> subquery(node).isPresent());
    }

    /// The columns that the expression needs from outside itself, also through its subqueries.
    public static Set<Column> freeColumns(Expression expression) {
        Set<Column> columns = new HashSet<>();
        addFreeColumns(expression, columns);
        return columns;
    }

    static void addFreeColumns(Expression expression, Set<Column> columns) {
        if (expression instanceof ColumnRef(Column column)) {
            columns.add(column);
        }
        subquery(expression).ifPresent(plan -> columns.addAll(Plans.freeColumns(plan)));
        if (expression instanceof Expression.Lambda lambda) {
            freeColumns(lambda.body()).stream()
                    .filter(column -> !lambda.parameters().contains(column))
                    .forEach(columns::add);
        } else {
            operands(expression).forEach(operand -> addFreeColumns(operand, columns));
        }
    }

    /// Replaces references to columns, inside subqueries too.
    public static Expression replaceColumns(Expression expression, Function<Column, Expression> replacement) {
        return mapSubqueries(replaceOwnColumns(expression, replacement), plan -> replaceColumns(plan, replacement));
    }

    /// Replaces the columns that the map has.
    public static Expression substitute(Expression expression, Map<Column, Expression> values) {
        return replaceColumns(expression, column -> values.getOrDefault(column, column.ref()));
    }

    /// Gives other ids to the columns that the map has.
    public static Expression rename(Expression expression, Map<Column, Column> ids) {
        return replaceColumns(
                expression, column -> ids.getOrDefault(column, column).ref());
    }

    public static Plan replaceColumns(Plan plan, Function<Column, Expression> replacement) {
        return Plans.mapExpressions(
                Plans.mapInputs(plan, input -> replaceColumns(input, replacement)),
                expression -> replaceColumns(expression, replacement));
    }

    private static Expression replaceOwnColumns(Expression expression, Function<Column, Expression> replacement) {
        return expression instanceof ColumnRef(Column column)
                ? replacement.apply(column)
                : mapOperands(expression, operand -> replaceOwnColumns(operand, replacement));
    }

    /// The operands of a tree of ANDs.
    public static List<Expression> conjuncts(Expression predicate) {
        if (predicate instanceof Operation operation && operation.primitive() == Primitive.AND) {
            return operation.arguments().stream()
                    .flatMap(operand -> conjuncts(operand).stream())
                    .toList();
        }
        return List.of(predicate);
    }
}
