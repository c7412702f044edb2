package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.UserProperty;
import firn.services.reply.Outcome;
import firn.services.session.Sessions;
import firn.services.session.Totp;
import firn.services.statement.Errors;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// CREATE USER, and what is particular to ALTER USER.
public record UserDdl(StatementContext context) {
    public Outcome create(Statement.CreateAccessObject create) {
        List<String> name = context.fullName(ObjectKind.USER, create.name(), "CREATE USER");
        var options = new Options(context.planner(), create.options());
        String comment = options.comment();
        boolean exists = create.ifExists() == Statement.IfExists.ALTER
                && context.names().find(ObjectKind.USER, name).isPresent();
        var edit = new UserEdit(context, options, !exists);
        var draft = new Lifecycle.Draft(
                ObjectKind.USER,
                name,
                create.ifExists(),
                comment,
                edit.applyTo(Definition.User.BLANK, name.getFirst()));
        Outcome outcome = new Lifecycle(context).create(draft, edit::finish);
        shutOutIfDisabled(name);
        return outcome;
    }

    public Outcome alter(List<String> name, Options options) {
        Optional<Option> comment = options.take("COMMENT");
        String text = comment.map(options::textOrNull).orElse(null);
        var edit = new UserEdit(context, options, false);
        Outcome outcome = context.commit(change -> {
            CatalogObject old = change.names().require(ObjectKind.USER, name);
            CatalogObject changed = old.withComment(comment.isPresent() ? text : old.comment())
                    .withDefinition(edit.applyTo((Definition.User) old.definition(), old.name()));
            change.commit().alter(changed);
            edit.finish(change, changed);
            return context.executed();
        });
        shutOutIfDisabled(name);
        return outcome;
    }

    public Outcome act(List<String> name, Alteration.OfUser action) {
        return switch (action) {
            case Alteration.OfToken change -> new TokenDdl(context, name).run(change);
            case Alteration.EnrollMfa _ -> enroll(name);
            case Alteration.RemoveMfa(Identifier method) -> removeSecondFactor(name, method);
            case Alteration.AbortQueries _ -> {
                context.others()
                        .cancelAllOfUser(
                                context.names().require(ObjectKind.USER, name).id());
                yield context.remember(context.executed());
            }
        };
    }

    /// Ends the statements and sessions of a user that can no longer start any.
    public static void shutOut(StatementContext context, long userId, List<Long> sessionIds) {
        context.others().cancelAllOfUser(userId);
        sessionIds.forEach(id -> Sessions.end(context.catalog(), id));
    }

    private void shutOutIfDisabled(List<String> name) {
        context.catalog()
                .users()
                .find(context.session().user().accountName(), name.getFirst())
                .filter(user -> user.properties().flag(UserProperty.DISABLED))
                .ifPresent(user ->
                        shutOut(context, user.id(), context.catalog().sessions().of(user.id())));
    }

    private Outcome enroll(List<String> name) {
        Totp totp = Totp.random();
        return new Disclosure(context, List.of("name", "secret", "url"), Set.of("secret", "url")).commit(change -> {
            CatalogObject user = change.names().require(ObjectKind.USER, name);
            if (!((Definition.User) user.definition()).takesSecondFactor()) {
                throw Errors.compilation(
                        ErrorCode.CANNOT_PERFORM_OPERATION, "Only a user with TYPE = PERSON can enroll in MFA.");
            }
            context.catalog()
                    .secondFactors()
                    .put(user, totp.secret(), change.commit().snapshot().time());
            return Optional.of(List.of(
                    Totp.NAME, totp.secret(), totp.url(context.session().user().accountName(), user.name())));
        });
    }

    private Outcome removeSecondFactor(List<String> name, Identifier method) {
        return context.commit(change -> {
            long userId = change.names().require(ObjectKind.USER, name).id();
            if (!method.text().equals(Totp.NAME)
                    || context.catalog().secondFactors().find(userId).isEmpty()) {
                throw SqlException.compilation(
                        ErrorCode.CONTAINER_NOT_FOUND,
                        method.position(),
                        "MFA method '%s' does not exist.".formatted(method.text()));
            }
            context.catalog().secondFactors().remove(userId);
            return context.executed();
        });
    }
}
