package firn.planner.bind;

import firn.planner.function.Calls;
import firn.planner.function.Coercions;
import firn.planner.function.Effects;
import firn.planner.function.Functions;
import firn.planner.function.Operators;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.plan.Reducer;
import firn.planner.plan.Reduction;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Expr.ComparisonOperator;
import firn.sql.tree.Query;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;

/// Binds comparisons, pattern matches and subqueries.
record PredicateBinder(ExpressionBinder expressions) {
    /// An operand up to this size is repeated in the plan, where pruning can see each comparison with it.
    private static final int SMALL_OPERAND_NODES = 8;

    Expression comparison(Expr.Comparison comparison) {
        return compareRows(
                comparison.operator(), row(comparison.left()), row(comparison.right()), comparison.position());
    }

    private List<Expression> row(Expr value) {
        return expressions.bind(value instanceof Expr.Row row ? row.items() : List.of(value));
    }

    private static Expression compareRows(
            ComparisonOperator operator, List<Expression> left, List<Expression> right, Position position) {
        requireWidth(left.size(), right.size(), position);
        if (operator == ComparisonOperator.DISTINCT) {
            return Terms.not(compareRows(ComparisonOperator.NOT_DISTINCT, left, right, position));
        }
        Primitive primitive = primitive(operator);
        if (left.size() > 1
                && primitive != Primitive.EQUAL
                && primitive != Primitive.NOT_EQUAL
                && primitive != Primitive.NOT_DISTINCT) {
            throw SqlException.unsupported(position, "ordering comparison of lists");
        }
        List<Expression> pairs = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            pairs.add(Terms.compare(primitive, left.get(i), right.get(i), new Origin(position)));
        }
        return primitive == Primitive.NOT_EQUAL ? Terms.or(pairs) : Terms.and(pairs);
    }

    private static void requireWidth(int expected, int actual, Position position) {
        if (expected != actual) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_ARGUMENT_TYPES,
                    position,
                    "Expected %d value(s) to compare, but found %d".formatted(expected, actual));
        }
    }

    private static Primitive primitive(ComparisonOperator operator) {
        return switch (operator) {
            case EQUAL -> Primitive.EQUAL;
            case NOT_EQUAL -> Primitive.NOT_EQUAL;
            case LESS -> Primitive.LESS;
            case LESS_OR_EQUAL -> Primitive.LESS_OR_EQUAL;
            case GREATER -> Primitive.GREATER;
            case GREATER_OR_EQUAL -> Primitive.GREATER_OR_EQUAL;
            case DISTINCT, NOT_DISTINCT -> Primitive.NOT_DISTINCT;
        };
    }

    Expression between(Expr.Between between) {
        List<Expression> operands = expressions.bind(List.of(between.operand(), between.low(), between.high()));
        return isRepeatable(operands.getFirst())
                ? Operators.between(Calls.resolve(
                        Operators.BETWEEN,
                        operands,
                        expressions.environment().settings(),
                        new Origin(between.position())))
                : expressions.call(Operators.BETWEEN, operands, between.position());
    }

    private static boolean isRepeatable(Expression operand) {
        return !Expressions.isLargerThan(operand, SMALL_OPERAND_NODES)
                && !Expressions.hasSubquery(operand)
                && !Effects.varies(operand);
    }

    Expression inList(Expr.InList in) {
        Origin origin = new Origin(in.position());
        if (in.operand() instanceof Expr.Row) {
            List<Expression> operand = row(in.operand());
            if (operand.stream().anyMatch(Effects::varies)) {
                throw SqlException.unsupported(in.position(), "a random value in a list before IN");
            }
            Budget budget = expressions.environment().budget();
            operand.forEach(value -> budget.copy(value, in.items().size() - 1, in.position()));
            return Terms.or(Lists.map(
                    in.items(), item -> compareRows(ComparisonOperator.EQUAL, operand, row(item), in.position())));
        }
        List<Expression> values = new ArrayList<>();
        values.add(expressions.bind(in.operand()));
        values.addAll(expressions.bind(in.items()));
        DataType type = Coercions.concrete(Coercions.commonType(values, origin));
        List<Expression> keys = Lists.map(values, value -> key(value, type, origin));
        return new Expression.InList(keys.getFirst(), List.copyOf(keys.subList(1, keys.size())));
    }

    private static Expression key(Expression value, DataType type, Origin origin) {
        return Terms.comparisonKey(Coercions.cast(value, type, false, origin));
    }

    Expression inQuery(Expr.InQuery in) {
        return any(row(in.operand()), Primitive.EQUAL, in.query(), in.position());
    }

    /// `x op ALL (…)` is true exactly when the opposite comparison holds for none.
    Expression quantified(Expr.Quantified quantified) {
        Primitive comparison = primitive(quantified.operator());
        List<Expression> operands = row(quantified.operand());
        return quantified.quantifier() == Expr.Quantifier.ANY
                ? any(operands, comparison, quantified.query(), quantified.position())
                : Terms.not(any(operands, comparison.opposite(), quantified.query(), quantified.position()));
    }

    private Expression any(List<Expression> operands, Primitive comparison, Query query, Position position) {
        if (operands.size() > 1 && comparison != Primitive.EQUAL) {
            throw SqlException.unsupported(position, "ANY or ALL over a list, other than as IN");
        }
        Origin origin = new Origin(position);
        BoundRelation subquery = subquery(query);
        requireWidth(operands.size(), subquery.fields().size(), position);
        if (operands.size() > 1 && !Plans.freeColumns(subquery.plan()).isEmpty()) {
            return inCorrelatedRows(operands, subquery, position);
        }
        List<Expression> keys = new ArrayList<>();
        List<Plan.Assignment> members = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Expression member = subquery.fields().get(i).value();
            DataType type = Coercions.concrete(Coercions.commonType(List.of(operands.get(i), member), origin));
            keys.add(key(operands.get(i), type, origin));
            members.add(expressions.environment().assign(key(member, type, origin)));
        }
        return new Expression.AnySubquery(keys, comparison, new Plan.Project(subquery.plan(), members));
    }

    /// The kernel has no correlated IN over several columns, so the subquery finds its own best match: 2 for a row that
    /// is equal, 1 for one that may be, and 0 for one that differs.
    private Expression inCorrelatedRows(List<Expression> operands, BoundRelation subquery, Position position) {
        if (operands.stream().anyMatch(Effects::varies)) {
            throw SqlException.unsupported(position, "a random value in a list before IN");
        }
        Environment environment = expressions.environment();
        Plan.Assignment equal = environment.assign(
                compareRows(ComparisonOperator.EQUAL, operands, Lists.map(subquery.fields(), Field::value), position));
        Expression isEqual = equal.column().ref();
        Expression match = Terms.choose(
                isEqual, Terms.number(2), Terms.choose(Terms.isNull(isEqual), Terms.number(1), Terms.number(0)));
        var best = new Plan.Measure(environment.newColumn(match.type()), Reduction.of(Reducer.MAX, match));
        Plan matches = new Plan.Aggregate(
                new Plan.Project(subquery.plan(), List.of(equal)), List.of(), List.of(), List.of(best));
        Expression answer = Terms.choose(
                Terms.equal(best.column().ref(), Terms.number(2)),
                Terms.TRUE,
                Terms.choose(
                        Terms.equal(best.column().ref(), Terms.number(1)),
                        Terms.nullOf(DataType.BOOLEAN),
                        Terms.FALSE));
        return new Expression.ScalarSubquery(new Plan.Project(matches, List.of(environment.assign(answer))));
    }

    Expression exists(Expr.Exists exists) {
        return new Expression.Exists(subquery(exists.query()).plan());
    }

    Expression scalar(Expr.Subquery subquery) {
        BoundRelation bound = subquery(subquery.query());
        if (bound.fields().size() != 1) {
            throw SqlException.compilation(
                    ErrorCode.UNSUPPORTED_SUBQUERY,
                    subquery.position(),
                    "Unsupported: Scalar subquery with multi-column SELECT clause.");
        }
        return new Expression.ScalarSubquery(bound.plan());
    }

    /// One that a table keeps would be bound with the rights of whoever writes to it.
    private BoundRelation subquery(Query query) {
        if (expressions.clause() == Clause.FORMULA) {
            throw FormulaBinder.refuse("A subquery", query.position());
        }
        if (expressions.clause() == Clause.DEFAULT) {
            throw SqlException.unsupported(query.position(), "a subquery in DEFAULT");
        }
        return new QueryBinder(expressions.environment()).bind(query, expressions.scope());
    }

    Expression like(Expr.Like like) {
        Expression subject = expressions.bind(like.operand());
        if (like.patterns().size() > 1 && Effects.varies(subject)) {
            throw SqlException.unsupported(like.position(), "a random value before LIKE ANY or LIKE ALL");
        }
        expressions.environment().budget().copy(subject, like.patterns().size() - 1, like.position());
        List<Expression> matches = Lists.map(like.patterns(), pattern -> {
            List<Expression> arguments = new ArrayList<>(List.of(subject, expressions.bind(pattern)));
            if (like.escape() != null) {
                arguments.add(expressions.bind(like.escape()));
            }
            return expressions.call(Functions.get(like.kind().name()), arguments, like.position());
        });
        return like.quantifier() == Expr.Quantifier.ANY ? Terms.or(matches) : Terms.and(matches);
    }
}
