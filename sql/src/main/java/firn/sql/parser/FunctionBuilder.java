package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.optional;
import static firn.sql.parser.TreeBuilder.upper;

import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.grammar.FirnParser.FunctionDefinitionContext;
import firn.sql.grammar.FirnParser.ParameterContext;
import firn.sql.grammar.FirnParser.ParametersContext;
import firn.sql.tree.FunctionTrait;
import firn.sql.tree.Identifier;
import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Builds one CREATE FUNCTION.
record FunctionBuilder(TreeBuilder tree, FunctionDefinitionContext function) {
    private static final int MAX_PARAMETERS = 500;
    private static final Pattern SCRIPT = Pattern.compile("\\s*(BEGIN|DECLARE)\\b", Pattern.CASE_INSENSITIVE);

    /// The phrases that may follow the result's type, with the trait that each declares.
    private static final Map<String, Optional<FunctionTrait>> PHRASES = Map.of(
            "NULL", Optional.empty(),
            "NOT NULL", Optional.empty(),
            "LANGUAGE SQL", Optional.empty(),
            "VOLATILE", Optional.empty(),
            "CALLED ON NULL INPUT", Optional.empty(),
            "RETURNS NULL ON NULL INPUT", Optional.of(FunctionTrait.STRICT),
            "STRICT", Optional.of(FunctionTrait.STRICT),
            "IMMUTABLE", Optional.of(FunctionTrait.IMMUTABLE),
            "MEMOIZABLE", Optional.of(FunctionTrait.MEMOIZABLE));

    Statement build(Position position, Statement.IfExists ifExists, Statement.Persistence persistence, boolean secure) {
        Set<FunctionTrait> traits = traits();
        if (secure) {
            traits.add(FunctionTrait.SECURE);
        }
        if (function.AS() == null) {
            throw ParseErrors.invalid(function.stop, "A function needs AS and its body.");
        }
        if (function.string() == null
                || SCRIPT.matcher(TreeBuilder.string(function.string())).lookingAt()) {
            throw ParseErrors.unsupported(function.AS().getSymbol(), "Snowflake Scripting");
        }
        List<Statement.Parameter> columns = function.columns == null ? List.of() : parameters(function.columns);
        if (function.columns != null
                && (columns.isEmpty() || columns.stream().anyMatch(column -> column.defaultValue() != null))) {
            throw ParseErrors.invalid(
                    function.columns.start, "RETURNS TABLE needs the names and types of its columns.");
        }
        return new Statement.CreateFunction(
                position,
                tree.objectName(function.objectName()),
                ifExists,
                persistence,
                parameters(function.inputs),
                optional(function.dataType(), TypeNames::of),
                columns,
                traits,
                comment(),
                TreeBuilder.string(function.string()),
                at(function.string()),
                function.GRANTS() != null);
    }

    private @Nullable String comment() {
        var comments = Lists.without(function.functionTrait(), trait -> trait.string() == null);
        if (comments.size() > 1) {
            throw ParseErrors.unexpected(comments.get(1).start);
        }
        return comments.isEmpty()
                ? null
                : TreeBuilder.string(comments.getFirst().string());
    }

    private Set<FunctionTrait> traits() {
        List<Token> tokens = function.functionTrait().stream()
                .filter(trait -> trait.string() == null)
                .map(trait -> trait.start)
                .toList();
        List<String> words = each(tokens, TreeBuilder::upper);
        int language = words.indexOf("LANGUAGE") + 1;
        if (language > 0 && language < words.size() && !words.get(language).equals("SQL")) {
            throw ParseErrors.unsupported(
                    tokens.get(language), "LANGUAGE " + ParseErrors.abbreviate(words.get(language)));
        }
        Set<FunctionTrait> traits = EnumSet.noneOf(FunctionTrait.class);
        int index = 0;
        while (index < tokens.size()) {
            Token first = tokens.get(index);
            List<String> rest = words.subList(index, words.size());
            List<String> phrase = PHRASES.keySet().stream()
                    .map(known -> List.of(known.split(" ")))
                    .filter(known -> known.equals(rest.subList(0, Math.min(known.size(), rest.size()))))
                    .findFirst()
                    .orElseThrow(() -> rest.size() > 1 && rest.get(1).equals("=")
                            ? ParseErrors.unsupported(first, ParseErrors.abbreviate(upper(first)))
                            : ParseErrors.unexpected(first));
            PHRASES.getOrDefault(String.join(" ", phrase), Optional.empty()).ifPresent(traits::add);
            index += phrase.size();
        }
        return traits;
    }

    private List<Statement.Parameter> parameters(ParametersContext list) {
        if (list.parameter().size() > MAX_PARAMETERS) {
            throw ParseErrors.invalid(
                    list.start, "A function has at most %d arguments, and as many columns.".formatted(MAX_PARAMETERS));
        }
        Set<String> names = new HashSet<>();
        List<Statement.Parameter> parameters = new ArrayList<>();
        for (ParameterContext written : list.parameter()) {
            Identifier name = tree.identifier(written.identifier());
            if (!names.add(name.text())) {
                throw ParseErrors.invalid(written.start, "Duplicate name '%s'.".formatted(name.text()));
            }
            if (written.DEFAULT() == null
                    && !parameters.isEmpty()
                    && parameters.getLast().defaultValue() != null) {
                throw ParseErrors.invalid(written.start, "A required argument cannot follow an optional one.");
            }
            parameters.add(new Statement.Parameter(
                    name, TypeNames.of(written.dataType()), optional(written.expression(), tree::written)));
        }
        return parameters;
    }
}
