package firn.services.statement;

import firn.planner.Planner;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.Option;
import firn.sql.type.Collation;
import firn.sql.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/// A statement's options. A handler takes those that it honours, and then has the rest refused.
public final class Options {
    public static final String DEFAULT_COLLATION = "DEFAULT_DDL_COLLATION";

    private final Planner planner;
    private final SequencedMap<String, Option> left = new LinkedHashMap<>();

    public Options(Planner planner, List<Option> options) {
        this.planner = planner;
        for (Option option : options) {
            if (left.put(option.name(), option) != null) {
                throw SqlException.compilation(
                        ErrorCode.INVALID_PARAMETER,
                        option.position(),
                        "duplicate property '%s'".formatted(option.name()));
            }
        }
    }

    public Optional<Option> take(String name) {
        return Optional.ofNullable(left.remove(name));
    }

    public Option required(Position statement, String name) {
        return take(name)
                .orElseThrow(() ->
                        SqlException.compilation(ErrorCode.INVALID_PARAMETER, statement, "Missing option(s): " + name));
    }

    public boolean copiesGrants() {
        return flag("COPY GRANTS", false);
    }

    public boolean has(String name) {
        return left.containsKey(name);
    }

    /// Adds a value that was stored, and checked then.
    public void addUnlessGiven(String name, String text) {
        var start = new Position(1, 0);
        left.putIfAbsent(
                name, new Option(start, name, new Option.Constant(start, new Expr.Literal(start, Value.of(text)))));
    }

    /// The options inside `name = (…)`.
    public Options nested(Option option) {
        return switch (option.value()) {
            case Option.Nested nested -> new Options(planner, nested.options());
            case Option.Items list when list.items().isEmpty() -> new Options(planner, List.of());
            default ->
                throw SqlException.compilation(
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        option.value().position(),
                        "invalid value for parameter '%s': expected (name = value ...)".formatted(option.name()));
        };
    }

    public List<Option> takeRest() {
        List<Option> rest = List.copyOf(left.values());
        left.clear();
        return rest;
    }

    public Optional<String> text(String name) {
        return take(name).map(this::text);
    }

    /// A bare word comes in upper case, and NULL as that word.
    public String text(Option option) {
        return text(option, option.value());
    }

    private String text(Option option, Option.Setting setting) {
        return switch (setting) {
            case Option.Word word -> String.join(".", planner.nameParts(word.name()));
            case Option.Constant constant ->
                switch (planner.evaluate(constant.value())) {
                    case Value.Text(String text) -> text;
                    case Value.Bool(boolean truth) -> String.valueOf(truth);
                    case Value.Decimal number -> number.value().toPlainString();
                    case Value.Null _ -> "NULL";
                    default -> throw invalid(option, "?");
                };
            case Option.Items _, Option.Nested _ -> throw invalid(option, "(...)");
        };
    }

    /// Null for NULL, but not for that word in quotes.
    public @Nullable String textOrNull(Option option) {
        return isNull(option) ? null : text(option);
    }

    public boolean isNull(Option option) {
        return option.value() instanceof Option.Constant constant
                && planner.evaluate(constant.value()) instanceof Value.Null;
    }

    /// One value, or a list of them.
    public List<String> texts(Option option) {
        return option.value() instanceof Option.Items list
                ? list.items().stream().map(item -> text(option, item)).toList()
                : List.of(text(option));
    }

    public @Nullable String comment() {
        return text("COMMENT").orElse(null);
    }

    /// A valid specification, which may be empty.
    public @Nullable String defaultCollation() {
        return take(DEFAULT_COLLATION)
                .map(option -> {
                    try {
                        return Objects.toString(Collation.named(text(option), false), "");
                    } catch (IllegalArgumentException _) {
                        throw invalid(option, text(option));
                    }
                })
                .orElse(null);
    }

    public boolean flag(String name, boolean otherwise) {
        return take(name).map(this::flag).orElse(otherwise);
    }

    public boolean flag(Option option) {
        return choice(option, List.of("TRUE", "FALSE")).equals("TRUE");
    }

    public Optional<Long> number(String name, long min, long max) {
        return take(name).map(option -> number(option, min, max));
    }

    public long number(Option option, long min, long max) {
        String text = text(option);
        if (!text.matches("[0-9]{1,18}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            throw invalid(option, text);
        }
        return Long.parseLong(text);
    }

    /// One of the choices, which are in upper case.
    public String choice(Option option, List<String> choices) {
        return choice(option, text(option), choices);
    }

    public List<String> choices(Option option, List<String> choices) {
        return Lists.map(texts(option), text -> choice(option, text, choices));
    }

    private static String choice(Option option, String text, List<String> choices) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (!choices.contains(upper)) {
            throw invalid(option, text);
        }
        return upper;
    }

    /// Takes options of which Firn has one value, and refuses any other.
    public void only(Map<String, String> honoured) {
        for (Option option : List.copyOf(left.values())) {
            String value = honoured.get(option.name());
            if (value != null) {
                if (!text(option).equalsIgnoreCase(value)) {
                    throw unsupportedValue(option);
                }
                left.remove(option.name());
            }
        }
    }

    public void refuseRest() {
        if (!left.isEmpty()) {
            Option first = left.firstEntry().getValue();
            throw SqlException.unsupported(first.position(), first.name());
        }
    }

    public SqlException unsupportedValue(Option option) {
        return SqlException.unsupported(option.position(), option.name() + " = " + text(option));
    }

    public static SqlException invalid(Option option, String value) {
        return SqlException.compilation(
                ErrorCode.INVALID_PARAMETER_VALUE,
                option.value().position(),
                "invalid value [%s] for parameter '%s'".formatted(value, option.name()));
    }
}
