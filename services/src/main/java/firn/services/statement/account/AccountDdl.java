package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.services.access.NewAccount;
import firn.services.access.SystemRole;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// CREATE, DROP and SHOW of accounts.
public record AccountDdl(StatementContext context) {
    private static final int MIN_GRACE_DAYS = 3;
    private static final int MAX_GRACE_DAYS = 90;
    private static final List<String> ADMIN_OPTIONS = List.of(
            "ADMIN_PASSWORD",
            "ADMIN_RSA_PUBLIC_KEY",
            "ADMIN_USER_TYPE",
            "FIRST_NAME",
            "LAST_NAME",
            "EMAIL",
            "MUST_CHANGE_PASSWORD");

    public Outcome create(Statement.CreateAccessObject create) {
        List<String> name = context.fullName(ObjectKind.ACCOUNT, create.name(), "CREATE ACCOUNT");
        requireLoginName(create.name(), name.getFirst());
        if (create.ifExists() == Statement.IfExists.REPLACE) {
            throw SqlException.unsupported(create.position(), "CREATE OR REPLACE ACCOUNT");
        }
        var options = new Options(context.planner(), create.options());
        String admin =
                options.text(options.required(create.position(), "ADMIN_NAME")).toUpperCase(Locale.ROOT);
        if (!options.has("ADMIN_RSA_PUBLIC_KEY") && !options.has("ADMIN_PASSWORD")) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_PARAMETER, create.position(), "Missing option(s): ADMIN_PASSWORD");
        }
        List<Option> ofAdmin = ADMIN_OPTIONS.stream()
                .flatMap(each -> options.take(each).stream())
                .map(option -> new Option(
                        option.position(), option.name().replaceFirst("^ADMIN_(USER_)?", ""), option.value()))
                .toList();
        var edit = new UserEdit(context, new Options(context.planner(), ofAdmin), true);
        options.only(Map.of("POLARIS", "false", "REGION", "LOCAL"));
        // Every account has every feature.
        options.take("EDITION")
                .ifPresent(edition -> options.choice(edition, List.of("STANDARD", "ENTERPRISE", "BUSINESS_CRITICAL")));
        var draft = new Lifecycle.Draft(
                ObjectKind.ACCOUNT, name, create.ifExists(), options.comment(), new Definition.Account(null));
        options.refuseRest();
        return new Lifecycle(context).create(draft, (change, account) -> {
            CatalogObject user =
                    new NewAccount(context.catalog().grants(), change.commit(), account.id()).fill(admin, false);
            CatalogObject edited = user.withDefinition(edit.applyTo((Definition.User) user.definition(), admin));
            change.commit().alter(edited);
            edit.finish(change, edited);
        });
    }

    /// The grace period is committed first, since an object is kept for as long as its last version says.
    public Outcome drop(Statement.Drop drop) {
        var options = new Options(context.planner(), drop.options());
        int days = (int) options.number(
                options.required(drop.position(), "GRACE_PERIOD_IN_DAYS"), MIN_GRACE_DAYS, MAX_GRACE_DAYS);
        List<String> name = context.fullName(ObjectKind.ACCOUNT, drop.name(), "DROP");
        context.names().find(ObjectKind.ACCOUNT, name).ifPresent(seen -> {
            if (seen.id() == context.session().user().accountId()) {
                throw Errors.refused(drop.position(), "A session cannot drop its own account.");
            }
            context.catalog().commit(null, commit -> {
                commit.snapshot()
                        .find(seen.id())
                        .ifPresent(account -> commit.alter(account.withDefinition(
                                account.definition().withRetention(new Definition.Retention(true, days)))));
                return days;
            });
        });
        return new Lifecycle(context).drop(drop);
    }

    public Listing<Located> listing() {
        return new Listing<Located>()
                .absent("organization_name")
                .text("account_name", Located::name)
                .constant("snowflake_region", "LOCAL")
                .constant("edition", "ENTERPRISE")
                .absent("account_url")
                .timestamp("created_on", Located::createdAt)
                .text("comment", Located::comment)
                .text("account_locator", Located::name)
                .text(
                        "is_org_admin",
                        account -> String.valueOf(context.snapshot()
                                .find(account.object().id(), Namespace.ROLE, SystemRole.ORGADMIN.name())
                                .isPresent()));
    }

    /// Drivers send an account's name in either case, and cut it at a dot.
    public static void requireLoginName(ObjectName written, String name) {
        if (!name.matches("[A-Z][A-Z0-9_]*")) {
            throw Errors.refused(
                    written.position(),
                    "An account's name has only upper-case letters, digits and underscores, and starts with a letter.");
        }
    }
}
