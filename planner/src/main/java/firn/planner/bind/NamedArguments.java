package firn.planner.bind;

import firn.planner.function.Parameter;
import firn.planner.function.SqlFunction;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/// Puts the named arguments of a built-in function in their parameters' places.
final class NamedArguments {
    private NamedArguments() {}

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
