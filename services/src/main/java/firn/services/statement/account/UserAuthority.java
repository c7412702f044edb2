package firn.services.statement.account;

import firn.catalog.Privilege;
import firn.catalog.SessionOrigin;
import firn.catalog.SessionOrigin.Factor;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Alterations;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Set;

/// What a session may do to a user and see of it. Users have some rights over themselves, but a session's credential
/// must not be a way to a stronger or longer-lived one.
public record UserAuthority(StatementContext context, Names names) {
    private static final Set<String> OWN_PROPERTIES =
            Set.of("DEFAULT_ROLE", "DEFAULT_WAREHOUSE", "DEFAULT_NAMESPACE", "DEFAULT_MFA_METHOD");

    public void requireMayAlter(Located user, Alteration alteration) {
        SessionOrigin origin = context.session().origin();
        boolean isOwnRight = isOwn(user)
                && !origin.restrictsRole()
                && switch (alteration) {
                    case Alteration.EnrollMfa _, Alteration.RemoveMfa _ -> origin.factor() == Factor.PASSWORD;
                    case Alteration.OfToken _, Alteration.AbortQueries _ -> true;
                    default ->
                        Alterations.properties(alteration)
                                .filter(all -> all.stream()
                                        .allMatch(name -> OWN_PROPERTIES.contains(name)
                                                || SessionParameter.named(name).isPresent()))
                                .isPresent();
                };
        boolean isOfToken = alteration instanceof Alteration.OfToken;
        if (isOfToken && isOwn(user) && origin.factor() == Factor.PROGRAMMATIC_ACCESS_TOKEN) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "SQL access control error:\nA session that a programmatic access token opened cannot change its user's tokens.");
        }
        if (!isOwnRight) {
            names.access()
                    .require(
                            user,
                            isOfToken ? Privilege.MODIFY_PROGRAMMATIC_AUTHENTICATION_METHODS : Privilege.OWNERSHIP);
        }
    }

    public void requireMayDescribe(Located user) {
        if (!monitors(user)) {
            throw Errors.insufficient(user);
        }
    }

    /// Whether SHOW USERS gives more than the name.
    public boolean seesProperties(Located user) {
        return monitors(user) || names.access().managesGrants(user);
    }

    /// Tokens, second factors, or a user's parameters.
    public static boolean listsPrivateThings(Statement.Show show) {
        Statement.Scope scope = show.scope();
        return show.kind() == Statement.ShowKind.USER_PATS
                || show.kind() == Statement.ShowKind.MFA_METHODS
                || (show.kind() == Statement.ShowKind.PARAMETERS
                        && scope != null
                        && scope.kind() == Statement.ScopeKind.USER);
    }

    public void requireMayList(Statement.Show show) {
        Located user = subject(show);
        if (show.kind() != Statement.ShowKind.USER_PATS
                || !names.access().has(user, Privilege.MODIFY_PROGRAMMATIC_AUTHENTICATION_METHODS)) {
            requireMayDescribe(user);
        }
    }

    /// The user after FOR USER, or else the session's.
    public Located subject(Statement.Show show) {
        Statement.Scope scope = show.scope();
        if (scope != null && scope.kind() != Statement.ScopeKind.USER) {
            throw Errors.cannotPerform();
        }
        ObjectName name = scope == null ? null : scope.name();
        return names.locate(
                ObjectKind.USER,
                name == null
                        ? List.of(context.session().user().name())
                        : context.fullName(ObjectKind.USER, name, "SHOW"));
    }

    public boolean monitors(Located user) {
        return isOwn(user)
                || names.access().has(user, Privilege.MONITOR)
                || names.rights().hasOnAccount(Privilege.MONITOR_USER);
    }

    private boolean isOwn(Located user) {
        return user.object().id() == context.session().user().id();
    }
}
