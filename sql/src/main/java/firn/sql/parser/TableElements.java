package firn.sql.parser;

import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.optional;

import firn.sql.grammar.FirnParser.*;
import firn.sql.grammar.FirnParser.CheckContext;
import firn.sql.grammar.FirnParser.ClusterByContext;
import firn.sql.grammar.FirnParser.ColumnCheckContext;
import firn.sql.grammar.FirnParser.ColumnCollationContext;
import firn.sql.grammar.FirnParser.ColumnCommentContext;
import firn.sql.grammar.FirnParser.ColumnDefaultContext;
import firn.sql.grammar.FirnParser.ColumnDefinitionContext;
import firn.sql.grammar.FirnParser.ColumnGovernanceContext;
import firn.sql.grammar.FirnParser.ColumnIdentityContext;
import firn.sql.grammar.FirnParser.ColumnKeyContext;
import firn.sql.grammar.FirnParser.ColumnOptionContext;
import firn.sql.grammar.FirnParser.IdentifierContext;
import firn.sql.grammar.FirnParser.KeyTraitContext;
import firn.sql.grammar.FirnParser.NullabilityContext;
import firn.sql.grammar.FirnParser.ReferencesContext;
import firn.sql.grammar.FirnParser.TableConstraintContext;
import firn.sql.grammar.FirnParser.TableElementContext;
import firn.sql.grammar.FirnParser.TableElementsContext;
import firn.sql.grammar.FirnParser.VirtualColumnContext;
import firn.sql.tree.ColumnDefinition;
import firn.sql.tree.Constraint;
import firn.sql.tree.Identifier;
import firn.sql.tree.Numbering;
import firn.sql.tree.TypeName;
import firn.sql.tree.WrittenExpr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/// The columns and constraints of a table or view.
final class TableElements {
    /// No key is enforced, so these change nothing.
    private static final Set<String> KEY_TRAITS =
            Set.of("ENFORCED", "ENABLE", "DISABLE", "VALIDATE", "NOVALIDATE", "RELY", "NORELY");

    private final TreeBuilder tree;
    private final List<ColumnDefinition> columns = new ArrayList<>();
    private final List<Constraint> constraints = new ArrayList<>();

    TableElements(TreeBuilder tree, @Nullable TableElementsContext elements, boolean needTypes) {
        this.tree = tree;
        for (TableElementContext element :
                elements == null ? List.<TableElementContext>of() : elements.tableElement()) {
            if (element.columnDefinition() != null) {
                addColumn(element.columnDefinition(), needTypes);
            } else {
                addConstraint(element.tableConstraint());
            }
        }
    }

    List<ColumnDefinition> columns() {
        return List.copyOf(columns);
    }

    List<Constraint> constraints() {
        return List.copyOf(constraints);
    }

    void addColumn(ColumnDefinitionContext column, boolean needType) {
        Identifier name = tree.identifier(column.identifier());
        TypeName type = optional(column.dataType(), TypeNames::of);
        boolean notNull = false;
        WrittenExpr defaultValue = null;
        Numbering identity = null;
        String comment = null;
        requireNoRivals(column.columnOption());
        for (ColumnOptionContext option : column.columnOption()) {
            switch (option) {
                case NullabilityContext nullability -> notNull = nullability.NOT() != null;
                case ColumnDefaultContext value -> defaultValue = tree.written(value.expression());
                case ColumnIdentityContext numbered ->
                    identity = SequenceBuilder.numbering(numbered.signedNumber(), numbered.sequenceOption());
                case ColumnCollationContext collate -> type = TypeNames.collated(type, collate.string());
                case ColumnCommentContext text -> comment = TreeBuilder.string(text.string());
                case ColumnKeyContext key ->
                    addKey(key, key.identifier(), key.PRIMARY() != null, List.of(name), key.references());
                case ColumnCheckContext check -> addCheck(check, check.identifier(), List.of(name), check.check());
                case VirtualColumnContext _ -> throw ParseErrors.unsupported(option.start, "virtual column");
                case ColumnGovernanceContext governance ->
                    throw ParseErrors.unsupported(option.start, OptionBuilder.feature(governance.governance()));
                default -> throw ParseErrors.unsupported(option.start, TreeBuilder.upper(option.start));
            }
        }
        if (needType && column.dataType() == null) {
            throw ParseErrors.invalid(column.start, "Column '%s' needs a data type.".formatted(name.text()));
        }
        boolean collates = column.columnOption().stream().anyMatch(ColumnCollationContext.class::isInstance);
        columns.add(new ColumnDefinition(at(column), name, type, collates, notNull, defaultValue, identity, comment));
    }

    /// A column has one default, collation and so on, so a second would silently replace the first.
    private static void requireNoRivals(List<ColumnOptionContext> options) {
        Set<Class<?>> seen = new HashSet<>();
        Set<Boolean> nullabilities = new HashSet<>();
        for (ColumnOptionContext option : options) {
            boolean isRival = switch (option) {
                case ColumnKeyContext _, ColumnCheckContext _, ColumnGovernanceContext _ -> false;
                case NullabilityContext nullability ->
                    nullabilities.add(nullability.NOT() == null) && nullabilities.size() > 1;
                default -> !seen.add(option.getClass());
            };
            if (isRival) {
                throw ParseErrors.unexpected(option.start);
            }
        }
    }

    void addConstraint(TableConstraintContext key) {
        if (key.check() != null) {
            addCheck(key, key.identifier(), List.of(), key.check());
        } else {
            List<Identifier> keyColumns = tree.identifiers(key.identifierList());
            addKey(key, key.identifier(), key.PRIMARY() != null, keyColumns, key.references());
        }
    }

    private void addCheck(
            ParserRuleContext whole, @Nullable IdentifierContext name, List<Identifier> column, CheckContext check) {
        boolean sparesExistingRows = false;
        for (TerminalNode word : check.WORD()) {
            switch (TreeBuilder.upper(word.getSymbol())) {
                case "ENABLE", "VALIDATE" -> {}
                case "NOVALIDATE" -> sparesExistingRows = true;
                case "DISABLE" -> throw ParseErrors.unsupported(word.getSymbol(), "CHECK with DISABLE");
                default -> throw ParseErrors.unexpected(word.getSymbol());
            }
        }
        constraints.add(new Constraint(
                at(whole),
                optional(name, tree::identifier),
                Constraint.Kind.CHECK,
                column,
                null,
                new Constraint.Check(tree.written(check.expression()), sparesExistingRows)));
    }

    private void addKey(
            ParserRuleContext key,
            @Nullable IdentifierContext name,
            boolean primary,
            List<Identifier> keyColumns,
            @Nullable ReferencesContext references) {
        for (KeyTraitContext trait : key.getRuleContexts(KeyTraitContext.class)) {
            boolean bareWord = trait.WORD() != null && trait.INITIALLY() == null && trait.MATCH() == null;
            if (bareWord && !KEY_TRAITS.contains(TreeBuilder.upper(trait.stop))) {
                throw ParseErrors.unexpected(trait.stop);
            }
        }
        Constraint.Kind kind = primary ? Constraint.Kind.PRIMARY_KEY : Constraint.Kind.UNIQUE;
        constraints.add(new Constraint(
                at(key),
                optional(name, tree::identifier),
                references == null ? kind : Constraint.Kind.FOREIGN_KEY,
                keyColumns,
                references == null
                        ? null
                        : new Constraint.References(
                                tree.objectName(references.objectName()),
                                tree.identifiers(references.identifierList())),
                null));
    }

    static List<WrittenExpr> clusteringKey(TreeBuilder tree, ClusterByContext cluster) {
        if (cluster.WORD() != null
                && !TreeBuilder.upper(cluster.WORD().getSymbol()).equals("LINEAR")) {
            throw ParseErrors.unexpected(cluster.WORD().getSymbol());
        }
        return TreeBuilder.each(cluster.expression(), tree::written);
    }
}
