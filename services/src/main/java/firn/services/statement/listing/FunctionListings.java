package firn.services.statement.listing;

import firn.catalog.Definition;
import firn.planner.function.Functions;
import firn.planner.function.Parameter;
import firn.planner.function.SqlFunction;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.tree.FunctionTrait;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// SHOW and DESCRIBE of functions.
final class FunctionListings {
    private static final Listing<Shown> COMMON = new Listing<Shown>()
            .optionalTimestamp("created_on", shown -> shown.own().map(Located::createdAt))
            .text("name", Shown::name)
            .text("schema_name", shown -> shown.own().map(Located::schemaName).orElse(""))
            .flag("is_builtin", shown -> shown.own().isEmpty())
            .flag("is_aggregate", Shown::aggregates)
            .constant("is_ansi", "N")
            .number("min_num_arguments", Shown::least)
            .number("max_num_arguments", Shown::most)
            .text("arguments", Shown::arguments)
            .text("description", Shown::description)
            .text(
                    "catalog_name",
                    shown -> shown.own().map(Located::databaseName).orElse(""))
            .flag("is_table_function", shown -> shown.is(function -> function.returnType() == null))
            .constant("valid_for_clustering", "N")
            .flag("is_secure", shown -> shown.is(function -> function.has(FunctionTrait.SECURE)));

    /// A row of SHOW.
    ///
    /// @param own empty for a built-in function
    /// @param most -1 for any number of arguments
    private record Shown(
            Optional<Located> own,
            String name,
            boolean aggregates,
            long least,
            long most,
            String arguments,
            String description) {
        boolean is(Predicate<Definition.Function> test) {
            return own.filter(located ->
                            test.test((Definition.Function) located.object().definition()))
                    .isPresent();
        }
    }

    private FunctionListings() {}

    static Outcome show(StatementContext context, Statement.Show show, List<Located> functions) {
        boolean onlyOwn = show.kind() == Statement.ShowKind.USER_FUNCTIONS;
        List<Shown> all = Stream.concat(
                        onlyOwn ? Stream.empty() : builtIn(), functions.stream().map(FunctionListings::shown))
                .toList();
        return (onlyOwn ? COMMON.constant("secrets", "").constant("external_access_integrations", "") : COMMON)
                .constant("is_external_function", "N")
                .constant("language", "SQL")
                .flag("is_memoizable", shown -> shown.is(function -> function.has(FunctionTrait.MEMOIZABLE)))
                .constant("is_data_metric", "N")
                .of(context, ShowFilter.apply(show, all, Shown::name));
    }

    /// There are none, and JDBC asks.
    static Outcome procedures(StatementContext context, ShowScope scope) {
        // A scope that does not exist is an error, as it is for any other kind.
        var _ = scope.ofSchemaObjects();
        return COMMON.of(context, List.of());
    }

    static Outcome describe(StatementContext context, Definition.Function function) {
        return new Listing<Map.Entry<String, String>>()
                .text("property", Map.Entry::getKey)
                .text("value", Map.Entry::getValue)
                .of(
                        context,
                        List.of(
                                Map.entry("signature", signature(function.parameters())),
                                Map.entry("returns", result(function, DataType::toString)),
                                Map.entry("language", "SQL"),
                                Map.entry("body", function.body())));
    }

    /// Such as `(WIDTH NUMBER, UNIT VARCHAR)`. JDBC splits it at the commas, so no type has a precision.
    static String signature(List<Definition.Parameter> parameters) {
        return parameters.stream()
                .map(parameter -> parameter.name() + " " + parameter.type().family())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    static String result(Definition.Function function, Function<DataType, String> spelling) {
        DataType type = function.returnType();
        return type == null ? "TABLE " + signature(function.columns()) : spelling.apply(type);
    }

    private static Shown shown(Located located) {
        var function = (Definition.Function) located.object().definition();
        List<String> types = Lists.map(
                function.parameters(),
                parameter -> (parameter.defaultText() == null ? "" : "DEFAULT ")
                        + parameter.type().family());
        return new Shown(
                Optional.of(located),
                located.name(),
                false,
                function.required().size(),
                types.size(),
                "%s(%s) RETURN %s"
                        .formatted(located.name(), String.join(", ", types), result(function, DataType::family)),
                Objects.requireNonNullElse(located.object().comment(), "user-defined function"));
    }

    private static Stream<Shown> builtIn() {
        return Functions.all().stream()
                .filter(function -> !function.has(SqlFunction.Trait.OPERATOR))
                .flatMap(function -> function.names().stream().map(name -> shown(function, name)))
                .sorted(Comparator.comparing(Shown::name));
    }

    private static Shown shown(SqlFunction function, String name) {
        List<List<Parameter>> signatures = function.writtenSignatures();
        boolean repeats = signatures.stream()
                .flatMap(List::stream)
                .anyMatch(parameter -> parameter.arity() == Parameter.Arity.REPEATED);
        return new Shown(
                Optional.empty(),
                name,
                function.body() instanceof SqlFunction.OverRows && !function.has(SqlFunction.Trait.ORDERED_WINDOW),
                signatures.stream()
                        .mapToLong(signature -> signature.stream()
                                .filter(parameter -> parameter.arity() == Parameter.Arity.REQUIRED)
                                .count())
                        .min()
                        .orElse(0),
                repeats ? -1 : signatures.stream().mapToLong(List::size).max().orElse(0),
                signatures.stream()
                        .map(signature -> signature.stream()
                                .map(FunctionListings::shown)
                                .collect(Collectors.joining(", ", name + "(", ")")))
                        .distinct()
                        .collect(Collectors.joining(", ")),
                function.description());
    }

    private static String shown(Parameter parameter) {
        String type = switch (parameter.type()) {
            case UNTOUCHED, COMMON -> "ANY";
            case NUMERIC, SUMMABLE, INTEGER -> "NUMBER";
            case TEXT, DATE_PART -> "VARCHAR";
            default -> parameter.type().name();
        };
        return switch (parameter.arity()) {
            case REQUIRED -> type;
            case OPTIONAL -> "DEFAULT " + type;
            case REPEATED -> type + "...";
        };
    }
}
