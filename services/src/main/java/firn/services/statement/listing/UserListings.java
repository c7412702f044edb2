package firn.services.statement.listing;

import firn.catalog.AccessToken;
import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.SecondFactors;
import firn.catalog.UserProperty;
import firn.catalog.Users;
import firn.services.reply.Outcome;
import firn.services.session.PublicKeys;
import firn.services.session.Totp;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.account.UserAuthority;
import firn.services.statement.account.UserEdit;
import firn.sql.Lists;
import firn.sql.tree.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/// SHOW USERS, DESCRIBE USER, and the lists of a user's tokens and second factors.
record UserListings(StatementContext context) {
    private static final List<String> DESCRIBED = List.of(
            "NAME",
            "COMMENT",
            "DISPLAY_NAME",
            "TYPE",
            "LOGIN_NAME",
            "FIRST_NAME",
            "MIDDLE_NAME",
            "LAST_NAME",
            "EMAIL",
            "PASSWORD",
            "MUST_CHANGE_PASSWORD",
            "DISABLED",
            "SNOWFLAKE_LOCK",
            "SNOWFLAKE_SUPPORT",
            "DAYS_TO_EXPIRY",
            "MINS_TO_UNLOCK",
            "DEFAULT_WAREHOUSE",
            "DEFAULT_NAMESPACE",
            "DEFAULT_ROLE",
            "DEFAULT_SECONDARY_ROLES",
            "EXT_AUTHN_DUO",
            "EXT_AUTHN_UID",
            "DEFAULT_MFA_METHOD",
            "HAS_MFA",
            "HAS_PAT",
            "HAS_WORKLOAD_IDENTITY",
            "MINS_TO_BYPASS_MFA",
            "MINS_TO_BYPASS_NETWORK_POLICY",
            "RSA_PUBLIC_KEY",
            "RSA_PUBLIC_KEY_FP",
            "RSA_PUBLIC_KEY_LAST_SET_TIME",
            "RSA_PUBLIC_KEY_2",
            "RSA_PUBLIC_KEY_2_FP",
            "RSA_PUBLIC_KEY_2_LAST_SET_TIME",
            "PASSWORD_LAST_SET_TIME",
            "IS_FROM_ORGANIZATION_USER");
    private static final Set<String> FLAGS = Set.of(
            "MUST_CHANGE_PASSWORD",
            "DISABLED",
            "SNOWFLAKE_LOCK",
            "SNOWFLAKE_SUPPORT",
            "EXT_AUTHN_DUO",
            "HAS_MFA",
            "HAS_PAT",
            "HAS_PASSWORD",
            "HAS_RSA_PUBLIC_KEY",
            "HAS_WORKLOAD_IDENTITY",
            "HAS_FEDERATED_WORKLOAD_AUTHENTICATION",
            "IS_FROM_ORGANIZATION_USER");
    private static final List<String> SHOWN = List.of(
            "name",
            "created_on",
            "login_name",
            "display_name",
            "first_name",
            "last_name",
            "email",
            "mins_to_unlock",
            "days_to_expiry",
            "comment",
            "disabled",
            "must_change_password",
            "snowflake_lock",
            "default_warehouse",
            "default_namespace",
            "default_role",
            "default_secondary_roles",
            "ext_authn_duo",
            "ext_authn_uid",
            "mins_to_bypass_mfa",
            "owner",
            "last_success_login",
            "expires_at_time",
            "locked_until_time",
            "has_password",
            "has_rsa_public_key",
            "type",
            "has_mfa",
            "has_pat",
            "has_workload_identity",
            "is_from_organization_user");
    private static final List<String> TERSE = List.of(
            "name",
            "created_on",
            "display_name",
            "first_name",
            "last_name",
            "email",
            "org_identity",
            "comment",
            "has_password",
            "has_rsa_public_key",
            "type",
            "has_mfa",
            "has_pat",
            "has_federated_workload_authentication",
            "is_from_organization_user");
    private static final Set<String> TIMES =
            Set.of("CREATED_ON", "LAST_SUCCESS_LOGIN", "EXPIRES_AT_TIME", "LOCKED_UNTIL_TIME");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    Outcome show(Statement.Show show, List<Located> users) {
        var listing = new Listing<Map<String, Object>>();
        for (String column : show.terse() ? TERSE : SHOWN) {
            String key = column.toUpperCase(Locale.ROOT);
            listing = TIMES.contains(key)
                    ? listing.optionalTimestamp(column, facts -> Optional.ofNullable((Instant) facts.get(key)))
                    : listing.text(column, facts -> Objects.toString(facts.get(key), null));
        }
        return listing.of(
                context,
                Lists.map(
                        ShowFilter.apply(show, users, Located::name),
                        user -> authority().seesProperties(user)
                                ? facts(user.object())
                                : Map.<String, Object>of("NAME", user.name())));
    }

    Outcome describe(CatalogObject user) {
        Map<String, Object> facts = facts(user);
        return new Listing<String>()
                .text("property", name -> name)
                .text(
                        "value",
                        name -> facts.get(name) instanceof Instant time
                                ? TIME.format(time)
                                : String.valueOf(facts.get(name)))
                .text(
                        "default",
                        name -> FLAGS.contains(name)
                                ? "false"
                                : name.equals("DEFAULT_SECONDARY_ROLES") ? "[ALL]" : "null")
                .constant("description", "")
                .of(context, DESCRIBED);
    }

    Outcome tokens(Statement.Show show) {
        Located user = authority().subject(show);
        return new Listing<AccessToken>()
                .text("name", AccessToken::name)
                .constant("user_name", user.name())
                .text(
                        "role_restriction",
                        token -> Optional.ofNullable(token.roleId())
                                .map(id -> context.snapshot()
                                        .find(id)
                                        .map(CatalogObject::name)
                                        .orElse(id.toString()))
                                .orElse(null))
                .timestamp("expires_at", AccessToken::expiresAt)
                .text("status", token -> token.hasExpired(now()) ? "EXPIRED" : token.disabled() ? "DISABLED" : "ACTIVE")
                .text("comment", AccessToken::comment)
                .timestamp("created_on", AccessToken::createdAt)
                .text("created_by", AccessToken::createdBy)
                .number("mins_to_bypass_required_network_policy", _ -> null)
                .text("rotated_to", AccessToken::rotatedTo)
                .of(
                        context,
                        ShowFilter.apply(
                                show,
                                context.catalog()
                                        .accessTokens()
                                        .of(user.object().id()),
                                AccessToken::name));
    }

    Outcome secondFactors(Statement.Show show) {
        return new Listing<SecondFactors.Entry>()
                .constant("name", Totp.NAME)
                .constant("type", Totp.NAME)
                .absent("comment")
                .optionalTimestamp(
                        "last_used",
                        factor -> Optional.of(factor.lastStep())
                                .filter(step -> step > 0)
                                .map(step -> Instant.ofEpochSecond(step * Totp.STEP_SECONDS)))
                .timestamp("created_on", SecondFactors.Entry::createdAt)
                .of(
                        context,
                        context
                                .catalog()
                                .secondFactors()
                                .find(authority().subject(show).object().id())
                                .stream()
                                .toList());
    }

    /// All that is known of a user, by the names of DESCRIBE's rows and SHOW's columns.
    Map<String, Object> facts(CatalogObject object) {
        var user = (Definition.User) object.definition();
        Catalog catalog = context.catalog();
        Users.LoginState logins = catalog.users().loginState(object.id());
        boolean hasPassword = user.takesPassword()
                && catalog.users().passwordHash(object.id()).isPresent();
        Optional<Instant> lockedUntil =
                Optional.ofNullable(logins.lockedUntil()).filter(now()::isBefore);
        Map<String, Object> facts = new HashMap<>();
        BiConsumer<String, Optional<?>> maybe = (name, value) -> value.ifPresent(present -> facts.put(name, present));
        FLAGS.forEach(name -> facts.put(name, false));
        facts.put("DEFAULT_SECONDARY_ROLES", "[\"ALL\"]");
        user.values().forEach((property, value) -> {
            if (UserEdit.suits(user, property.name())) {
                facts.put(property.name(), property.name().endsWith("_TIME") ? Instant.parse(value) : value);
            }
        });
        facts.put("NAME", object.name());
        facts.put("CREATED_ON", object.createdAt());
        facts.put("OWNER", object.owner().name());
        facts.put("TYPE", user.type());
        facts.put("HAS_PASSWORD", hasPassword);
        facts.put(
                "HAS_MFA",
                user.takesSecondFactor()
                        && catalog.secondFactors().find(object.id()).isPresent());
        facts.put(
                "HAS_PAT", catalog.accessTokens().of(object.id()).stream().anyMatch(token -> !token.hasExpired(now())));
        maybe.accept("COMMENT", Optional.ofNullable(object.comment()));
        maybe.accept("PASSWORD", Optional.of("********").filter(_ -> hasPassword));
        maybe.accept("PASSWORD_LAST_SET_TIME", Optional.ofNullable(logins.passwordSetAt()));
        maybe.accept("LAST_SUCCESS_LOGIN", Optional.ofNullable(logins.succeededAt()));
        maybe.accept("LOCKED_UNTIL_TIME", lockedUntil);
        maybe.accept("MINS_TO_UNLOCK", lockedUntil.map(time -> left(time, ChronoUnit.MINUTES)));
        maybe.accept("EXPIRES_AT_TIME", user.time(UserProperty.EXPIRES_AT));
        maybe.accept("DAYS_TO_EXPIRY", user.time(UserProperty.EXPIRES_AT).map(time -> left(time, ChronoUnit.DAYS)));
        maybe.accept(
                "MINS_TO_BYPASS_MFA",
                user.time(UserProperty.BYPASS_MFA_UNTIL)
                        .filter(now()::isBefore)
                        .map(time -> left(time, ChronoUnit.MINUTES)));
        for (UserProperty slot : List.of(UserProperty.RSA_PUBLIC_KEY, UserProperty.RSA_PUBLIC_KEY_2)) {
            Optional.ofNullable(user.text(slot)).flatMap(PublicKeys::parse).ifPresent(key -> {
                facts.put(slot + "_FP", PublicKeys.fingerprint(key));
                facts.put("HAS_RSA_PUBLIC_KEY", true);
            });
        }
        return facts;
    }

    /// Rounded away from zero, which would mean that there is no limit.
    private long left(Instant time, ChronoUnit unit) {
        long millis = Duration.between(now(), time).toMillis();
        return Long.signum(millis)
                * Math.ceilDiv(Math.abs(millis), unit.getDuration().toMillis());
    }

    private UserAuthority authority() {
        return new UserAuthority(context, context.names());
    }

    private Instant now() {
        return context.environment().clock().instant();
    }
}
