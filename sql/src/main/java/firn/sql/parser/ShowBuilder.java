package firn.sql.parser;

import static firn.sql.parser.AlterBuilder.requireWords;
import static firn.sql.parser.TreeBuilder.at;
import static firn.sql.parser.TreeBuilder.optional;
import static firn.sql.parser.TreeBuilder.upper;

import firn.sql.grammar.FirnParser.ShowContext;
import firn.sql.grammar.FirnParser.ShowKindContext;
import firn.sql.grammar.FirnParser.ShowScopeContext;
import firn.sql.tree.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// Builds SHOW of anything but grants.
record ShowBuilder(TreeBuilder tree) {
    Statement show(ShowContext show) {
        if (show.WORD() != null) {
            throw ParseErrors.unsupported(show.WORD().getSymbol(), "SHOW WITH PRIVILEGES");
        }
        return new Statement.Show(
                at(show),
                credentialKind(show.showKind()).orElseGet(() -> showKind(show)),
                show.TERSE() != null,
                show.HISTORY() != null,
                optional(show.like, TreeBuilder::string),
                optional(show.showScope(), this::scope),
                optional(show.prefix, TreeBuilder::string),
                show.NUMBER() == null ? null : Literals.whole(show.NUMBER().getSymbol()),
                optional(show.from, TreeBuilder::string));
    }

    /// The grammar lets any word through, since some kinds' names are not keywords.
    private static Statement.ShowKind showKind(ShowContext show) {
        ShowKindContext written = show.showKind();
        String words = UnsupportedStatements.leadingWords(written, written.getChildCount());
        return Arrays.stream(Statement.ShowKind.values())
                .filter(kind -> kind.name().replace('_', ' ').equals(words))
                .findFirst()
                .orElseThrow(() -> UnsupportedStatements.refuseKind(show.start, written, 0));
    }

    /// Empty for a SHOW of anything else.
    private static Optional<Statement.ShowKind> credentialKind(ShowKindContext kind) {
        if (kind.MFA() == null && kind.PROGRAMMATIC() == null) {
            return Optional.empty();
        }
        requireWords(List.of(kind.WORD()), List.of(kind.MFA() == null ? "TOKENS" : "METHODS"));
        return Optional.of(kind.MFA() == null ? Statement.ShowKind.USER_PATS : Statement.ShowKind.MFA_METHODS);
    }

    private Statement.Scope scope(ShowScopeContext scope) {
        if (scope.remainder() != null) {
            throw UnsupportedStatements.refuseKind(scope.start, scope, 1);
        }
        return new Statement.Scope(
                at(scope),
                scope.kind == null ? null : Statement.ScopeKind.valueOf(upper(scope.kind)),
                optional(scope.objectName(), tree::objectName));
    }
}
