package firn.sql.parser;

import static firn.sql.parser.AlterBuilder.requireWords;
import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.each;
import static firn.sql.parser.TreeBuilder.upper;

import firn.sql.grammar.FirnLexer;
import firn.sql.grammar.FirnParser.AbortQueriesContext;
import firn.sql.grammar.FirnParser.AccessTokenContext;
import firn.sql.grammar.FirnParser.AddTokenContext;
import firn.sql.grammar.FirnParser.AlterOwnContext;
import firn.sql.grammar.FirnParser.AlterUserContext;
import firn.sql.grammar.FirnParser.EnrollMfaContext;
import firn.sql.grammar.FirnParser.ModifyTokenContext;
import firn.sql.grammar.FirnParser.OtherMfaActionContext;
import firn.sql.grammar.FirnParser.OwnAlterationContext;
import firn.sql.grammar.FirnParser.PropertyChangeContext;
import firn.sql.grammar.FirnParser.RemoveMfaContext;
import firn.sql.grammar.FirnParser.RemoveTokenContext;
import firn.sql.grammar.FirnParser.RotateTokenContext;
import firn.sql.grammar.FirnParser.UserActionContext;
import firn.sql.tree.Alteration;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.List;

/// Builds the statements that only users have, and ALTER of the session's own user or account.
record UserBuilder(TreeBuilder tree) {
    Statement alter(AlterOwnContext alter) {
        ObjectKind kind = ObjectKind.valueOf(upper(alter.kind));
        OwnAlterationContext written = alter.ownAlteration();
        if (written.propertyChange() == null) {
            throw ParseErrors.unsupported(
                    written.start,
                    "ALTER " + kind + " " + UnsupportedStatements.leadingWords(written, written.getChildCount() - 1));
        }
        return new Statement.AlterOwn(at(alter), kind, change(written.propertyChange()));
    }

    Statement alter(AlterUserContext alter) {
        Alteration action = action(alter.userAction());
        return alter.objectName() == null
                ? new Statement.AlterOwn(at(alter), ObjectKind.USER, action)
                : new Statement.Alter(
                        at(alter),
                        ObjectKind.USER,
                        tree.objectName(alter.objectName()),
                        alter.ifExists() != null,
                        action);
    }

    private Alteration action(UserActionContext action) {
        for (AccessTokenContext token : action.getRuleContexts(AccessTokenContext.class)) {
            requireWords(token.getTokens(FirnLexer.WORD), List.of("TOKEN"));
        }
        return switch (action) {
            case AddTokenContext add ->
                new Alteration.AddToken(
                        tree.identifier(add.identifier()),
                        add.ifNotExists() != null,
                        tree.options().options(add.option()));
            case ModifyTokenContext modify ->
                new Alteration.ModifyToken(
                        tree.identifier(modify.identifier()),
                        modify.ifExists() != null,
                        change(modify.propertyChange()));
            case RemoveTokenContext remove ->
                new Alteration.RemoveToken(tree.identifier(remove.identifier()), remove.ifExists() != null);
            case RotateTokenContext rotate -> {
                requireWords(List.of(rotate.WORD()), List.of("ROTATE"));
                yield new Alteration.RotateToken(
                        tree.identifier(rotate.identifier()),
                        rotate.ifExists() != null,
                        tree.options().options(rotate.option()));
            }
            case EnrollMfaContext enroll -> {
                requireWords(List.of(enroll.WORD()), List.of("ENROLL"));
                yield new Alteration.EnrollMfa();
            }
            case RemoveMfaContext remove -> {
                requireWords(List.of(remove.WORD()), List.of("METHOD"));
                yield new Alteration.RemoveMfa(tree.identifier(remove.identifier()));
            }
            case AbortQueriesContext abort -> {
                requireWords(abort.WORD(), List.of("ABORT", "QUERIES"));
                yield new Alteration.AbortQueries();
            }
            case OtherMfaActionContext _ ->
                throw ParseErrors.unsupported(
                        action.start, "ALTER USER " + UnsupportedStatements.leadingWords(action, 3));
            default -> throw TreeBuilder.unknown(action);
        };
    }

    private Alteration change(PropertyChangeContext change) {
        if (change.RENAME() != null) {
            return new Alteration.Rename(tree.objectName(change.objectName()));
        }
        return change.SET() != null
                ? new Alteration.SetProperties(tree.options().options(change.option()))
                : new Alteration.UnsetProperties(each(change.propertyName(), tree::identifier));
    }
}
