package firn.planner.bind;

import firn.planner.Bindings;
import firn.planner.ConstantEvaluator;
import firn.planner.Metadata;
import firn.planner.SessionContext;
import firn.planner.Variables;
import firn.planner.function.Effects;
import firn.planner.function.Lowering;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.Plan;
import firn.planner.table.Custody;
import firn.planner.table.PastPoint;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectName;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What every part of the binder can reach.
///
/// @param past the point at which tables are read; null for the present
record Environment(
        Metadata metadata,
        ConstantEvaluator evaluator,
        SessionContext session,
        Bindings bindings,
        Budget budget,
        @Nullable PastPoint past) {
    Settings settings() {
        return session.settings();
    }

    Environment with(SessionContext otherSession, Bindings otherBindings) {
        return new Environment(metadata, evaluator, otherSession, otherBindings, budget, past);
    }

    /// For the inside of a view or function.
    Environment inside(Custody custody, Position position) {
        if (custody.equals(Custody.DRAFT)) {
            return this;
        }
        if (past != null && custody.concealed()) {
            throw SqlException.unsupported(position, "time travel through another role's secure view or function");
        }
        Metadata.Inside inside = metadata.inside(custody);
        return new Environment(inside.metadata(), evaluator, inside.session(), Bindings.NONE, budget, past);
    }

    Environment at(PastPoint point) {
        return new Environment(metadata, evaluator, session, bindings, budget, point);
    }

    Column newColumn(DataType type) {
        return new Column(budget.nextId(), type);
    }

    Plan.Assignment assign(Expression value) {
        return new Plan.Assignment(newColumn(value.type()), value);
    }

    void refuseArrayBinds(Position position) {
        if (bindings.rows().size() > 1) {
            throw SqlException.unsupported(position, "array binds outside INSERT ... VALUES");
        }
    }

    Expression bound(Expr.Bind variable) {
        List<Literal> values =
                bindings.rows().isEmpty() ? List.of() : bindings.rows().getFirst();
        if (variable.ordinal() <= values.size()) {
            return values.get(variable.ordinal() - 1);
        }
        if (bindings.describing()) {
            return Terms.nullOf(DataType.NULL);
        }
        throw SqlException.compilation(
                ErrorCode.BIND_VARIABLE_NOT_SET,
                variable.position(),
                "Bind variable :%d not set.".formatted(variable.ordinal()));
    }

    List<String> nameParts(ObjectName name) {
        return switch (name) {
            case ObjectName.Parts parts -> parts.texts();
            case ObjectName.Overload overload -> {
                List<String> parts = new ArrayList<>(nameParts(overload.name()));
                parts.add(ObjectName.signed(
                        parts.removeLast(), Lists.map(overload.types(), type -> type.resolve(settings()))));
                yield parts;
            }
            case ObjectName.Dynamic dynamic -> {
                if (dynamic.source() instanceof Expr.Bind variable
                        && bindings.rows().isEmpty()) {
                    throw Variables.unsetName(variable);
                }
                if (!(evaluate(dynamic.source(), "IDENTIFIER's argument") instanceof Value.Text(String text))) {
                    throw SqlException.compilation(
                            ErrorCode.INVALID_IDENTIFIER, name.position(), "IDENTIFIER needs a name as text");
                }
                yield SqlParser.of(settings()).objectName(text).texts();
            }
        };
    }

    Expression variable(Expr.Variable variable, Clause clause) {
        if (clause.isStored()) {
            throw SqlException.unsupported(variable.position(), "a session variable in a " + clause.description);
        }
        return session.access()
                .variable(variable.name())
                .orElseThrow(() -> Variables.notFound(variable.position(), variable.name()));
    }

    /// The value of an expression that must be constant.
    Value evaluate(Expr expression, String what) {
        Expression bound =
                ExpressionBinder.of(this, Scope.EMPTY, Clause.CONSTANT).bind(expression);
        if (fold(bound) instanceof Literal literal) {
            return literal.value();
        }
        throw SqlException.compilation(
                ErrorCode.ARGUMENT_NOT_CONSTANT, expression.position(), what + " needs to be constant");
    }

    /// A literal if the expression is constant, and otherwise the expression.
    Expression fold(Expression expression) {
        if (!Effects.isConstant(expression) || Effects.mayBeHuge(expression)) {
            return expression;
        }
        return Lowering.foldInJava(expression, settings())
                .orElseGet(() -> new Literal(
                        expression.type(),
                        evaluator.evaluate(List.of(expression), settings()).getFirst()));
    }
}
