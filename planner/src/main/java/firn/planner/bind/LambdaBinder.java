package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Binds a lambda. Its parameters and its value are variants to the kernel, and are cast where it uses them.
record LambdaBinder(ExpressionBinder expressions, Expr.Lambda lambda) {
    /// Adds the lambda to a call's arguments. It has a parameter for each of those: the last for an element, and one
    /// before that for the value so far, whose initial value is converted here to the type that it needs.
    void addTo(List<Expression> arguments, boolean isCondition) {
        List<Expr.LambdaParameter> parameters = lambda.parameters();
        if (parameters.size() != arguments.size()) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_ARGUMENT_TYPES,
                    lambda.position(),
                    "The lambda takes %d argument(s), but must take %d".formatted(parameters.size(), arguments.size()));
        }
        Origin origin = new Origin(lambda.position());
        List<Column> columns =
                Lists.map(parameters, _ -> expressions.environment().newColumn(DataType.VARIANT));
        List<DataType> types =
                Lists.map(parameters, parameter -> declared(parameter).orElse(DataType.VARIANT));
        Expression body;
        if (parameters.size() == 1) {
            body = body(columns, types, isCondition);
        } else {
            Expression initial = arguments.getLast();
            types.set(0, declared(parameters.getFirst()).orElseGet(() -> widest(initial.type())));
            body = body(columns, types, false);
            DataType needed = widest(Coercions.commonType(List.of(Terms.nullOf(types.getFirst()), body), origin));
            if (parameters.getFirst().type() == null && !needed.equals(types.getFirst())) {
                types.set(0, needed);
                body = body(columns, types, false);
            }
            arguments.set(1, Coercions.cast(initial, types.getFirst(), false, origin));
            body = Coercions.cast(body, types.getFirst(), false, origin);
        }
        arguments.add(new Expression.Lambda(
                columns, isCondition ? body : Coercions.cast(body, DataType.VARIANT, false, origin)));
    }

    private Optional<DataType> declared(Expr.LambdaParameter parameter) {
        return Optional.ofNullable(parameter.type())
                .map(type -> type.resolve(expressions.environment().settings()));
    }

    private static DataType widest(DataType type) {
        return switch (type.kind()) {
            case NUMBER -> DataType.number(DataType.MAX_PRECISION, type.scale());
            case TEXT -> DataType.LONGEST_TEXT;
            case NULL -> DataType.VARIANT;
            default -> DataType.of(type.kind());
        };
    }

    private Expression body(List<Column> columns, List<DataType> types, boolean isCondition) {
        List<Field> fields = new ArrayList<>();
        for (Expr.LambdaParameter parameter : lambda.parameters()) {
            Origin origin = new Origin(parameter.name().position());
            fields.add(Field.of(
                    parameter.name().text(),
                    Coercions.cast(columns.get(fields.size()).ref(), types.get(fields.size()), false, origin)));
        }
        Clause clause = expressions.clause().isStored() ? expressions.clause() : Clause.LAMBDA;
        var inner = new ExpressionBinder(
                expressions.environment(), expressions.scope().shadowedBy(fields), clause, expressions.select());
        Expression body = isCondition ? inner.condition(lambda.body()) : inner.bind(lambda.body());
        // A value so far may be bound twice, so nested lambdas would otherwise take exponential time.
        expressions.environment().budget().copy(body, 1, lambda.position());
        return body;
    }
}
