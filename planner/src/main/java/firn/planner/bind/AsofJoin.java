package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Plans one ASOF JOIN. What each condition compares is computed on its own side, in one type.
final class AsofJoin {
    private static final Set<Primitive> INEQUALITIES =
            Set.of(Primitive.LESS, Primitive.LESS_OR_EQUAL, Primitive.GREATER, Primitive.GREATER_OR_EQUAL);

    private final Environment environment;
    private final Side left;
    private final Side right;
    private final Position position;

    private record Side(Plan plan, List<Plan.Assignment> columns) {
        Side(Plan plan) {
            this(plan, Lists.map(plan.output(), Plan.Assignment::keep));
        }

        boolean computes(Expression value) {
            Set<Column> read = Expressions.freeColumns(value);
            return !read.isEmpty() && plan.output().containsAll(read);
        }
    }

    AsofJoin(Environment environment, Plan left, Plan right, Position position) {
        this.environment = environment;
        this.left = new Side(left);
        this.right = new Side(right);
        this.position = position;
    }

    Plan plan(List<Expression> on, Expression match) {
        if (!Collections.disjoint(Plans.freeColumns(right.plan), left.plan.output())) {
            throw invalid(ErrorCode.ASOF_LATERAL, "ASOF JOIN cannot have a lateral right side.");
        }
        List<Expression> conjuncts = Lists.map(
                on,
                conjunct -> equality(conjunct)
                        .orElseThrow(() -> invalid(
                                ErrorCode.ASOF_ON,
                                "The ON clause of an ASOF JOIN takes only equalities between its two tables.")));
        if (!(match instanceof Expression.Operation operation) || !INEQUALITIES.contains(operation.primitive())) {
            throw invalid(ErrorCode.ASOF_OPERATOR, "MATCH_CONDITION must be one comparison by >=, >, <= or <.");
        }
        conjuncts.add(comparison(operation.primitive(), operation.arguments())
                .orElseThrow(() ->
                        invalid(ErrorCode.ASOF_SIDES, "MATCH_CONDITION must compare the left table with the right.")));
        return new Plan.Join(
                Plan.JoinKind.ASOF,
                new Plan.Project(left.plan, left.columns),
                new Plan.Project(right.plan, right.columns),
                conjuncts,
                false);
    }

    private Optional<Expression> equality(Expression condition) {
        List<Expression> sides = Expressions.equated(condition);
        return sides.isEmpty()
                ? Optional.empty()
                : comparison(Primitive.EQUAL, sides).or(() -> comparison(Primitive.EQUAL, sides.reversed()));
    }

    private Optional<Expression> comparison(Primitive operator, List<Expression> sides) {
        if (!left.computes(sides.getFirst()) || !right.computes(sides.getLast())) {
            return Optional.empty();
        }
        DataType type = Coercions.commonType(sides, new Origin(position));
        return Optional.of(Terms.operation(
                operator,
                DataType.BOOLEAN,
                column(left, sides.getFirst(), type),
                column(right, sides.getLast(), type)));
    }

    private Expression column(Side side, Expression value, DataType type) {
        side.columns.add(environment.assign(Coercions.cast(value, type, false, new Origin(position))));
        return side.columns.getLast().column().ref();
    }

    private SqlException invalid(ErrorCode code, String detail) {
        return SqlException.compilation(code, position, detail);
    }
}
