package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;

import firn.sql.Position;
import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser.*;
import firn.sql.grammar.FirnParser.ClauseContext;
import firn.sql.grammar.FirnParser.PropertyContext;
import firn.sql.tree.Expr;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Builds `name = value` lists.
record OptionBuilder(TreeBuilder tree) {
    /// The clauses that are options without a value.
    private static final Set<String> SWITCHES = Set.of("COPY GRANTS", "COPY TAGS", "MANAGED ACCESS");

    List<Option> options(List<OptionContext> options) {
        return each(options, this::option);
    }

    /// Those that stand directly in a statement.
    List<Option> of(StatementContext statement) {
        return options(statement.getRuleContexts(OptionContext.class));
    }

    List<Option> properties(List<PropertyContext> properties) {
        return each(properties, this::property);
    }

    private Option property(PropertyContext property) {
        ClauseContext clause = property.clause();
        if (clause != null && SWITCHES.contains(feature(clause))) {
            return new Option(at(clause), feature(clause), word(at(clause), "TRUE"));
        }
        if (property.clause() != null) {
            throw ParseErrors.unsupported(property.clause().start, feature(property.clause()));
        }
        return property.option() != null
                ? option(property.option())
                : new Option(
                        at(property), "COMMENT", text(at(property.string()), TreeBuilder.string(property.string())));
    }

    static String feature(ClauseContext clause) {
        return switch (clause.start.getType()) {
            case FirnLexer.CLONE -> "CLONE";
            case FirnLexer.LIKE -> "LIKE";
            case FirnLexer.FROM -> UnsupportedStatements.leadingWords(clause, clause.SET() == null ? 2 : 3);
            case FirnLexer.USING, FirnLexer.CLUSTER, FirnLexer.COPY, FirnLexer.MANAGED ->
                UnsupportedStatements.leadingWords(clause, 2);
            default ->
                clause.governance() == null
                        ? UnsupportedStatements.leadingWords(clause, 3)
                        : feature(clause.governance());
        };
    }

    static String feature(GovernanceContext governance) {
        return UnsupportedStatements.leadingWords(
                governance, governance.POLICY() == null ? 1 : governance.ROW() != null ? 3 : 2);
    }

    private Option option(OptionContext option) {
        String name = tree.identifier(option.anyWord()).text().toUpperCase(Locale.ROOT);
        return new Option(at(option), name, setting(option.optionValue()));
    }

    private Option.Setting setting(OptionValueContext value) {
        Position position = at(value);
        return switch (value) {
            case ConstantValueContext constant -> new Option.Constant(position, constant(constant));
            case WordValueContext word ->
                word.DASH() == null
                        ? new Option.Word(position, tree.objectName(word.objectName()))
                        : word(position, TreeBuilder.upper(word.start) + "-" + TreeBuilder.upper(word.stop));
            case NestedValueContext nested -> new Option.Nested(position, options(nested.option()));
            case ListValueContext list -> new Option.Items(position, each(list.optionValue(), this::setting));
            case RawValueContext raw -> raw.ALL() != null ? word(position, "ALL") : text(position, raw.getText());
            default -> throw TreeBuilder.unknown(value);
        };
    }

    private Expr constant(ConstantValueContext value) {
        Expr constant = tree.constant(value.constant());
        if (value.DASH() == null) {
            return constant;
        }
        if (constant instanceof Expr.Literal literal && literal.value() instanceof Value.Decimal number) {
            return new Expr.Literal(at(value), new Value.Decimal(number.value().negate()));
        }
        throw ParseErrors.unexpected(value.constant().start);
    }

    private static Option.Setting word(Position position, String word) {
        return new Option.Word(
                position, new ObjectName.Parts(position, List.of(new Identifier(position, word, false))));
    }

    private static Option.Setting text(Position position, String text) {
        return new Option.Constant(position, new Expr.Literal(position, Value.of(text)));
    }
}
