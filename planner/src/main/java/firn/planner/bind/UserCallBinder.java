package firn.planner.bind;

import firn.planner.SessionContext;
import firn.planner.function.Coercions;
import firn.planner.plan.Expression;
import firn.planner.table.FunctionDefinition;
import firn.planner.table.FunctionDefinition.Slot;
import firn.planner.table.ObjectName;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Finds the overload of a user's function that a call means, and has it inlined.
final class UserCallBinder {
    private final ExpressionBinder expressions;
    private final Environment environment;
    private final Expr.Call call;
    private final List<Expression> positional = new ArrayList<>();
    private final Map<String, Expression> named = new LinkedHashMap<>();

    /// An overload that takes the call's arguments.
    ///
    /// @param arguments by the parameters' names
    /// @param distance 0 if no argument has to be converted
    private record Match(FunctionDefinition function, Map<String, Expression> arguments, int distance) {}

    UserCallBinder(ExpressionBinder expressions, Expr.Call call) {
        this.expressions = expressions;
        this.environment = expressions.environment();
        this.call = call;
    }

    Expression scalar() {
        Match match = resolve(false);
        var inliner = new FunctionInliner(environment, match.function(), call.position());
        return environment
                .budget()
                .inlineOnce(
                        Arrays.asList(match, environment.past()),
                        call.position(),
                        () -> inliner.scalar(match.arguments()));
    }

    BoundRelation table() {
        Match match = resolve(true);
        return new FunctionInliner(environment, match.function(), call.position()).table(match.arguments());
    }

    /// The first schema that has a match wins, even over a closer one in the next.
    private Match resolve(boolean wantsTable) {
        List<String> parts = environment.nameParts(call.name());
        String name = String.join(".", parts);
        SessionContext session = environment.session();
        boolean hasNoPlace =
                parts.size() == 1 ? session.searchPath().isEmpty() : parts.size() == 2 && session.database() == null;
        List<ObjectName> candidates = hasNoPlace ? List.of() : session.candidates(parts, "SELECT");
        List<List<FunctionDefinition>> bySchema = candidates.stream()
                .map(candidate -> environment.metadata().findFunctions(candidate).stream()
                        .filter(function -> (function.returnType() == null) == wantsTable)
                        .toList())
                .filter(overloads -> !overloads.isEmpty())
                .toList();
        if (bySchema.isEmpty()) {
            throw error(
                    ErrorCode.UNKNOWN_FUNCTION, (wantsTable ? "Unknown table function " : "Unknown function ") + name);
        }
        bindArguments(name);
        return bySchema.stream()
                .flatMap(overloads -> overloads.stream()
                        .flatMap(function -> match(function).stream())
                        .min(Comparator.comparingInt(Match::distance))
                        .stream())
                .findFirst()
                .orElseThrow(() ->
                        mismatch(name, bySchema.stream().flatMap(List::stream).toList()));
    }

    private void bindArguments(String name) {
        if (expressions.clause().isStored()) {
            throw SqlException.unsupported(
                    call.position(), "a user's function in a " + expressions.clause().description);
        }
        CallBinder.refuseModifiers(name, call);
        for (Expr argument : call.arguments()) {
            if (argument instanceof Expr.Star star) {
                Stars.expand(star, expressions).forEach(field -> positional.add(field.value()));
            } else {
                positional.add(expressions.bind(argument));
            }
        }
        for (Expr.NamedArgument argument : call.namedArguments()) {
            if (named.put(argument.name().text(), expressions.bind(argument.value())) != null) {
                throw error(
                        ErrorCode.INVALID_ARGUMENT_TYPES,
                        "Argument %s is given twice".formatted(argument.name().text()));
            }
        }
    }

    private Optional<Match> match(FunctionDefinition function) {
        Map<String, Expression> arguments = new HashMap<>();
        int distance = 0;
        for (int index = 0; index < function.parameters().size(); index++) {
            Slot parameter = function.parameters().get(index);
            Expression argument = index < positional.size() ? positional.get(index) : named.get(parameter.name());
            if (argument == null
                    ? parameter.defaultText() == null
                    : !Coercions.isAssignable(
                            argument.type().kind(), parameter.type().kind())) {
                return Optional.empty();
            }
            if (argument != null) {
                arguments.put(parameter.name(), argument);
                distance += distance(argument.type().kind(), parameter.type().kind());
            }
        }
        return arguments.size() == positional.size() + named.size()
                ? Optional.of(new Match(function, arguments, distance))
                : Optional.empty();
    }

    /// A kind's own family is nearest, and then text, which loses nothing.
    private static int distance(TypeKind from, TypeKind to) {
        if (from == to) {
            return 0;
        }
        return FunctionInliner.areAkin(from, to) ? 1 : to == TypeKind.TEXT ? 2 : 3;
    }

    private SqlException mismatch(String name, List<FunctionDefinition> overloads) {
        int count = positional.size() + named.size();
        if (overloads.stream().allMatch(function -> function.parameters().size() < count)) {
            return error(
                    ErrorCode.TOO_MANY_ARGUMENTS,
                    "too many arguments for function [%s], got %d".formatted(name, count));
        }
        if (overloads.stream()
                .allMatch(function -> function.parameters().size() > count
                        && function.parameters().get(count).defaultText() == null)) {
            return error(
                    ErrorCode.TOO_FEW_ARGUMENTS,
                    "not enough arguments for function [%s], got %d".formatted(name, count));
        }
        List<String> types = Lists.map(positional, argument -> argument.type().toString());
        named.forEach((parameter, argument) -> types.add(parameter + " => " + argument.type()));
        return error(
                ErrorCode.INVALID_ARGUMENT_TYPES,
                "Invalid argument types for function '%s': (%s)".formatted(name, String.join(", ", types)));
    }

    private SqlException error(ErrorCode code, String detail) {
        return SqlException.compilation(code, call.position(), detail);
    }
}
