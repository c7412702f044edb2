package firn.planner.bind;

import firn.planner.function.Calls;
import firn.planner.function.Invocation;
import firn.planner.function.Parameter;
import firn.planner.function.ParameterType;
import firn.planner.function.SqlFunction;
import firn.planner.function.SqlFunction.Trait;
import firn.planner.function.Terms;
import firn.planner.plan.Expression;
import firn.planner.plan.Origin;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/// Binds the arguments of a built-in function, as its declaration has it read them.
final class Arguments {
    private Arguments() {}

    static Invocation resolve(SqlFunction function, Expr.Call call, ExpressionBinder binder) {
        return Calls.resolve(
                function, bind(function, call, binder), binder.environment().settings(), new Origin(call.position()));
    }

    static List<Expression> bind(SqlFunction function, Expr.Call call, ExpressionBinder binder) {
        List<Expression> arguments = new ArrayList<>();
        if (function.has(Trait.ROW_SEQUENCE)
                || (function.has(Trait.SEEDED) && !call.arguments().isEmpty())) {
            if (binder.select() == null) {
                throw SqlException.unsupported(call.position(), function.name() + " in " + binder.clause().description);
            }
            arguments.add(binder.select().rowNumber());
        }
        if (function.has(Trait.COUNTS_ROWS)
                && !call.distinct()
                && call.arguments().size() == 1
                && call.arguments().getFirst() instanceof Expr.Star star
                && star.isBare()) {
            return List.of(Terms.TRUE);
        }
        List<Expr> written = inOrder(function, call);
        int count = arguments.size() + written.size();
        for (Expr argument : written) {
            List<Parameter> parameters = Calls.parametersAt(function, arguments.size(), count);
            if (argument instanceof Expr.Star star) {
                for (Field field : Stars.expand(star, binder)) {
                    if (function.has(Trait.NAMES_STAR)) {
                        arguments.add(Terms.text(field.name()));
                    }
                    arguments.add(field.value());
                }
            } else if (argument instanceof Expr.Lambda lambda
                    && !parameters.isEmpty()
                    && parameters.getFirst().type().isLambda()) {
                new LambdaBinder(binder, lambda)
                        .addTo(arguments, parameters.getFirst().type() == ParameterType.PREDICATE);
            } else if (argument instanceof Expr.Column column && isDatePart(column, parameters, binder)) {
                arguments.add(
                        Terms.text(binder.environment().nameParts(column.name()).getFirst()));
            } else {
                Expression bound = binder.bind(argument);
                boolean needsConstant = parameters.stream().anyMatch(Parameter::needsLiteral);
                arguments.add(needsConstant ? binder.environment().fold(bound) : bound);
            }
        }
        return arguments;
    }

    /// A bare word is a date part if nothing else can stand there, or if it spells one.
    private static boolean isDatePart(Expr.Column column, List<Parameter> parameters, ExpressionBinder binder) {
        long dateParts = parameters.stream()
                .filter(parameter -> parameter.type() == ParameterType.DATE_PART)
                .count();
        if (dateParts == 0) {
            return false;
        }
        List<String> name = binder.environment().nameParts(column.name());
        return name.size() == 1
                && (dateParts == parameters.size()
                        || binder.scope().findHere(name, column.position()).isEmpty());
    }

    /// With the named ones in their parameters' places.
    static List<Expr> inOrder(SqlFunction function, Expr.Call call) {
        if (call.namedArguments().isEmpty()) {
            return call.arguments();
        }
        List<Parameter> parameters = function.signatures().getFirst();
        List<String> names = Lists.map(parameters, parameter -> parameter.name().toUpperCase(Locale.ROOT));
        TreeMap<Integer, Expr> byPlace = new TreeMap<>();
        for (Expr.NamedArgument argument : call.namedArguments()) {
            String name = argument.name().text();
            int place = names.indexOf(name);
            if (place < call.arguments().size() || byPlace.put(place, argument.value()) != null) {
                throw invalid((place < 0 ? "unknown" : "repeated") + " argument " + name, function.name(), call);
            }
        }
        List<Expr> arguments = new ArrayList<>(call.arguments());
        for (int place = arguments.size(); place <= byPlace.lastKey(); place++) {
            if (!byPlace.containsKey(place) && !parameters.get(place).mustBeConstant()) {
                throw invalid("missing argument " + names.get(place), function.name(), call);
            }
            arguments.add(byPlace.getOrDefault(place, new Expr.Literal(call.position(), Value.NULL)));
        }
        return arguments;
    }

    static SqlException invalid(String detail, String function, Expr.Call call) {
        return SqlException.compilation(
                ErrorCode.INVALID_ARGUMENT_TYPES, call.position(), detail + " for function " + function);
    }
}
