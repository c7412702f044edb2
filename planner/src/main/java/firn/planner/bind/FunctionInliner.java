package firn.planner.bind;

import firn.planner.function.Coercions;
import firn.planner.function.Effects;
import firn.planner.function.Lowering;
import firn.planner.function.Terms;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Expressions;
import firn.planner.plan.Origin;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.plan.Primitive;
import firn.planner.table.Custody;
import firn.planner.table.FunctionDefinition;
import firn.planner.table.FunctionDefinition.Slot;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.parser.Selects;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectName;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/// Binds the body of a user's function in place of one call. Each argument that is not constant stands in the body
/// as a column, which its value then replaces.
final class FunctionInliner {
    private static final int MAX_COPIED_NODES = 100;
    private static final String EXPANSION = "Failure during expansion of function";

    private final Environment inside;
    private final FunctionDefinition function;
    private final Position position;
    private final Origin origin;
    private final Map<Column, Expression> values = new LinkedHashMap<>();

    FunctionInliner(Environment caller, FunctionDefinition function, Position position) {
        this.inside = caller.inside(function.custody(), position);
        this.function = function;
        this.position = position;
        this.origin = new Origin(position);
    }

    /// Whether values of the two kinds are of one sort: numbers, or points in time.
    static boolean areAkin(TypeKind one, TypeKind other) {
        return (one.isNumeric() && other.isNumeric()) || (one.isTemporal() && other.isTemporal());
    }

    /// Binds the body for arguments of which only the types are known.
    void check() {
        Map<String, Expression> arguments = new HashMap<>();
        for (Slot parameter : function.parameters()) {
            if (parameter.defaultText() != null) {
                convert(defaultOf(parameter), parameter.type());
            }
            arguments.put(parameter.name(), inside.newColumn(parameter.type()).ref());
        }
        try {
            var _ = function.returnType() == null ? table(arguments) : scalar(arguments);
        } catch (SqlException failure) {
            // A call may well give a constant.
            if (failure.errorCode() != ErrorCode.ARGUMENT_NOT_CONSTANT) {
                throw failure;
            }
        }
    }

    /// @param arguments by the parameters' names; the others take their defaults
    Expression scalar(Map<String, Expression> arguments) {
        Scope scope = parameters(arguments);
        Expression body = inBody(() -> {
            Expr written = parser().expression("(" + function.body() + "\n)");
            // With no subquery around it, the value can be folded, grouped by and used to prune.
            if (written instanceof Expr.Subquery subquery
                    && Selects.loneValue(subquery.query()).isPresent()) {
                BoundRelation bound = new QueryBinder(inside).bind(subquery.query(), scope);
                Optional<Expression> value = withoutRow(bound.plan());
                return result(
                        value.orElseGet(() -> new Expression.ScalarSubquery(bound.plan())),
                        Objects.requireNonNull(function.returnType()));
            }
            return result(
                    ExpressionBinder.of(inside, scope, Clause.VALUES).bind(written),
                    Objects.requireNonNull(function.returnType()));
        });
        return substitute(body);
    }

    /// The one value that a plan computes from a row of no columns.
    private static Optional<Expression> withoutRow(Plan plan) {
        if (!(plan instanceof Plan.Project project) || project.assignments().size() != 1) {
            return Optional.empty();
        }
        Expression value = project.assignments().getFirst().expression();
        if (project.input().equals(Plan.Values.EMPTY_ROW)) {
            return Optional.of(value);
        }
        return project.input().output().size() == 1
                        && value.equals(project.input().output().getFirst().ref())
                ? withoutRow(project.input())
                : Optional.empty();
    }

    BoundRelation table(Map<String, Expression> arguments) {
        Scope scope = parameters(arguments);
        BoundRelation body = inBody(() -> {
            BoundRelation rows = new QueryBinder(inside).bind(parser().query(function.body()), scope);
            if (rows.fields().size() != function.columns().size()) {
                throw origin.error(
                        ErrorCode.INCOMPATIBLE_TYPES,
                        "The function declares %d column(s), but its query gives %d."
                                .formatted(
                                        function.columns().size(), rows.fields().size()));
            }
            List<Field> fields = new ArrayList<>();
            for (Slot column : function.columns()) {
                fields.add(Field.of(
                        column.name(), result(rows.fields().get(fields.size()).value(), column.type())));
            }
            return QueryBinder.project(inside, rows.plan(), fields);
        });
        // An argument that varies is drawn once, into a row that the body is joined to.
        Map<Column, Expression> drawn = new LinkedHashMap<>(values);
        drawn.values().removeIf(value -> !Effects.varies(value));
        values.keySet().removeAll(drawn.keySet());
        Plan plan = Expressions.replaceColumns(body.plan(), this::copy);
        if (!drawn.isEmpty()) {
            var row = new Plan.Values(List.copyOf(drawn.keySet()), List.of(List.copyOf(drawn.values())));
            plan = new Plan.Join(Plan.JoinKind.INNER, row, plan, List.of(), true);
        }
        return new BoundRelation(
                function.custody().secure()
                        ? new Plan.Barrier(plan, function.name().toString())
                        : plan,
                body.fields());
    }

    /// A column of a table in the body hides a parameter of its name.
    private Scope parameters(Map<String, Expression> arguments) {
        List<Field> fields = new ArrayList<>();
        for (Slot parameter : function.parameters()) {
            Expression given = arguments.get(parameter.name());
            Expression value = convert(given == null ? defaultOf(parameter) : given, parameter.type());
            Expression inBody = Lowering.foldInJava(value, inside.settings())
                    .<Expression>map(literal -> literal)
                    .orElseGet(() -> {
                        Column column = inside.newColumn(value.type());
                        values.put(column, value);
                        return column.ref();
                    });
            fields.add(Field.of(parameter.name(), inBody));
        }
        return Scope.EMPTY.withFields(fields);
    }

    private Expression substitute(Expression body) {
        Map<Column, Integer> uses = new HashMap<>();
        Expressions.replaceColumns(body, column -> {
            uses.merge(column, 1, Integer::sum);
            return column.ref();
        });
        Set<Column> inSubqueries = new HashSet<>();
        Expressions.mapSubqueries(body, plan -> {
            inSubqueries.addAll(Plans.freeColumns(plan));
            return plan;
        });
        Map<Column, Expression> computedOnce = new LinkedHashMap<>();
        values.forEach((column, value) -> {
            if (!inSubqueries.contains(column)) {
                if (uses.getOrDefault(column, 0) > 1 && !mayBeCopied(value)) {
                    computedOnce.put(column, value);
                }
            } else if (Effects.varies(value)) {
                throw SqlException.unsupported(
                        position, "a random value as an argument that a function's subquery reads");
            }
        });
        values.keySet().removeAll(computedOnce.keySet());
        Expression result = Expressions.replaceColumns(body, this::copy);
        for (Map.Entry<Column, Expression> argument : computedOnce.entrySet()) {
            var lambda = new Expression.Lambda(List.of(argument.getKey()), result);
            result = Terms.operation(Primitive.BIND, result.type(), argument.getValue(), lambda);
        }
        return result;
    }

    /// Copies of a short, steady value keep the call equal to its twin in GROUP BY, and open to pruning.
    private static boolean mayBeCopied(Expression value) {
        return !Expressions.isLargerThan(value, MAX_COPIED_NODES)
                && !Expressions.hasSubquery(value)
                && !Effects.varies(value);
    }

    private Expression copy(Column column) {
        Expression value = values.get(column);
        if (value == null) {
            return column.ref();
        }
        inside.budget().copy(value, 1, position);
        return value;
    }

    private Expression defaultOf(Slot parameter) {
        String text = Objects.requireNonNull(parameter.defaultText());
        return inBody(
                () -> ExpressionBinder.of(inside, Scope.EMPTY, Clause.CONSTANT).bind(parser().expression(text)));
    }

    private Expression result(Expression value, DataType declared) {
        TypeKind kind = value.type().kind();
        boolean fits = kind == TypeKind.NULL
                || (Coercions.isAssignable(kind, declared.kind())
                        && (kind == TypeKind.TEXT) == declared.is(TypeKind.TEXT));
        if (!fits) {
            throw origin.error(
                    ErrorCode.INCOMPATIBLE_TYPES,
                    "Declared return type '%s' is incompatible with actual return type '%s'"
                            .formatted(declared, value.type()));
        }
        return convert(value, declared);
    }

    /// As in Snowflake, a text's declared length is not enforced, and no collation passes into or out of a function.
    private Expression convert(Expression value, DataType type) {
        boolean isText = type.is(TypeKind.TEXT);
        return isText && value.type().is(TypeKind.TEXT)
                ? Coercions.cast(value, value.type().collated(null), false, origin)
                : Coercions.cast(value, isText ? DataType.TEXT : type, false, origin);
    }

    private SqlParser parser() {
        return SqlParser.of(inside.settings());
    }

    /// An error is placed at the call, since the body is no part of the statement.
    private <T> T inBody(Supplier<T> work) {
        String overload = ObjectName.signed(function.name().toString(), Lists.map(function.parameters(), Slot::type));
        return inside.budget().inFunction(overload, position, () -> {
            try {
                return work.get();
            } catch (SqlException failure) {
                String message =
                        function.custody().concealed() ? Custody.REDACTED : String.valueOf(failure.getMessage());
                if (failure.errorCode() == ErrorCode.LIMIT_EXCEEDED
                        || failure.position().isEmpty()
                        || message.contains(EXPANSION)) {
                    throw new SqlException(failure.errorCode(), message, position, null);
                }
                throw origin.error(
                        failure.errorCode(),
                        "%s '%s': %s".formatted(EXPANSION, function.name().name(), message));
            }
        });
    }
}
