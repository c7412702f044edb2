package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Event;
import firn.catalog.Events;
import firn.catalog.Namespace;
import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.catalog.Snapshot;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.tree.ObjectKind;
import firn.sql.type.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/// ACCOUNT_USAGE's views of users, roles and their grants, with those that are gone.
final class PrincipalViews {
    /// A user or role.
    ///
    /// @param facts a user's, as [UserListings] names them
    private record Principal(CatalogObject object, Optional<Instant> deletedAt, Map<String, Object> facts) {
        Optional<String> owner() {
            return Optional.of(object.owner().name()).filter(name -> !name.isEmpty());
        }
    }

    /// A grant.
    ///
    /// @param fullName its object's
    private record Held(
            ObjectKind kind,
            List<String> fullName,
            Privilege privilege,
            ObjectKind granteeKind,
            String grantee,
            String grantor,
            boolean withOption,
            Instant grantedAt,
            Optional<Instant> revokedAt) {
        boolean isRoleOfUser() {
            return privilege == Privilege.MEMBERSHIP && granteeKind == ObjectKind.USER;
        }
    }

    private PrincipalViews() {}

    static List<AccountUsage.View<?>> all() {
        return List.of(
                new AccountUsage.View<>(
                        "GRANTS_TO_ROLES",
                        "Privileges that roles and users hold or held",
                        context -> grants(context).filter(held -> !held.isRoleOfUser()),
                        privileges()),
                new AccountUsage.View<>(
                        "GRANTS_TO_USERS",
                        "Roles that users hold or held",
                        context -> grants(context).filter(Held::isRoleOfUser),
                        new Listing<Held>()
                                .timestamp("CREATED_ON", Held::grantedAt)
                                .optionalTimestamp("DELETED_ON", Held::revokedAt)
                                .unknownTimestamp("EXPIRES_ON")
                                .text("ROLE", held -> held.fullName().getLast())
                                .constant("GRANTED_TO", "USER")
                                .text("GRANTEE_NAME", Held::grantee)
                                .text("GRANTED_BY", Held::grantor)),
                new AccountUsage.View<>(
                        "ROLES",
                        "Roles, with those that were dropped",
                        context -> principals(context, Namespace.ROLE),
                        new Listing<Principal>()
                                .number("ROLE_ID", role -> role.object().id())
                                .timestamp("CREATED_ON", role -> role.object().createdAt())
                                .optionalTimestamp("DELETED_ON", Principal::deletedAt)
                                .text("NAME", role -> role.object().name())
                                .text("COMMENT", role -> role.object().comment())
                                .text("OWNER", role -> role.owner().orElse(null))
                                .constant("ROLE_TYPE", "ROLE")
                                .absent("ROLE_DATABASE_NAME")
                                .absent(DataType.INTEGER, "ROLE_INSTANCE_ID")
                                .text("OWNER_ROLE_TYPE", role -> role.owner().isPresent() ? "ROLE" : null)),
                new AccountUsage.View<>(
                        "USERS",
                        "Users, with those that were dropped",
                        context -> principals(context, Namespace.USER),
                        users()));
    }

    private static Listing<Held> privileges() {
        return new Listing<Held>()
                .timestamp("CREATED_ON", Held::grantedAt)
                .timestamp("MODIFIED_ON", held -> held.revokedAt().orElse(held.grantedAt()))
                .text("PRIVILEGE", held -> held.privilege().words())
                .text("GRANTED_ON", held -> held.kind().name())
                .text("NAME", held -> held.fullName().getLast())
                .text(
                        "TABLE_CATALOG",
                        held -> held.fullName().size() > 1 || held.kind() == ObjectKind.DATABASE
                                ? held.fullName().getFirst()
                                : null)
                .text(
                        "TABLE_SCHEMA",
                        held -> held.fullName().size() > 1 ? held.fullName().get(1) : null)
                .text("GRANTED_TO", held -> held.granteeKind().name())
                .text("GRANTEE_NAME", Held::grantee)
                .truth("GRANT_OPTION", Held::withOption)
                .text("GRANTED_BY", Held::grantor)
                .optionalTimestamp("DELETED_ON", Held::revokedAt)
                .constant("GRANTED_BY_ROLE_TYPE", "ROLE")
                .absent("OBJECT_INSTANCE");
    }

    private static Listing<Principal> users() {
        Listing<Principal> listing = new Listing<Principal>()
                .number("USER_ID", user -> user.object().id())
                .optionalTimestamp("DELETED_ON", Principal::deletedAt)
                .text("OWNER", user -> user.owner().orElse(null))
                .text(
                        "DEFAULT_SECONDARY_ROLE",
                        user -> ((Definition.User) user.object().definition()).allSecondaryRoles() ? "ALL" : null);
        for (String name : words("""
                NAME LOGIN_NAME DISPLAY_NAME FIRST_NAME LAST_NAME EMAIL COMMENT DEFAULT_WAREHOUSE DEFAULT_NAMESPACE
                DEFAULT_ROLE EXT_AUTHN_UID TYPE""")) {
            listing = listing.text(name, user -> Objects.toString(user.facts().get(name), null));
        }
        for (String name :
                words("MUST_CHANGE_PASSWORD HAS_PASSWORD EXT_AUTHN_DUO HAS_MFA HAS_RSA_PUBLIC_KEY HAS_PAT")) {
            listing = listing.truth(name, user -> isSet(user, name));
        }
        for (String name : words("DISABLED SNOWFLAKE_LOCK")) {
            listing = listing.document(name, DataType.VARIANT, user -> String.valueOf(isSet(user, name)));
        }
        for (String name : words(
                "CREATED_ON BYPASS_MFA_UNTIL LAST_SUCCESS_LOGIN EXPIRES_AT LOCKED_UNTIL_TIME PASSWORD_LAST_SET_TIME")) {
            listing = listing.optionalTimestamp(
                    name,
                    user -> Optional.ofNullable(user.facts().get(name)).map(time -> Instant.parse(time.toString())));
        }
        return listing.pick("""
                USER_ID NAME CREATED_ON DELETED_ON LOGIN_NAME DISPLAY_NAME FIRST_NAME LAST_NAME EMAIL
                MUST_CHANGE_PASSWORD HAS_PASSWORD COMMENT DISABLED SNOWFLAKE_LOCK DEFAULT_WAREHOUSE DEFAULT_NAMESPACE
                DEFAULT_ROLE EXT_AUTHN_DUO EXT_AUTHN_UID HAS_MFA BYPASS_MFA_UNTIL LAST_SUCCESS_LOGIN EXPIRES_AT
                LOCKED_UNTIL_TIME HAS_RSA_PUBLIC_KEY PASSWORD_LAST_SET_TIME OWNER DEFAULT_SECONDARY_ROLE HAS_PAT TYPE""");
    }

    private static String[] words(String text) {
        return text.split("\\s+", -1);
    }

    private static boolean isSet(Principal user, String flag) {
        return Boolean.parseBoolean(String.valueOf(user.facts().get(flag)));
    }

    private static Stream<Principal> principals(StatementContext context, Namespace namespace) {
        long accountId = AccountUsage.accountId(context);
        BiFunction<CatalogObject, Optional<Instant>, Principal> principal = (object, deletedAt) -> new Principal(
                object, deletedAt, namespace == Namespace.USER ? new UserListings(context).facts(object) : Map.of());
        return Stream.concat(
                context.snapshot().children(accountId, namespace).stream()
                        .map(object -> principal.apply(object, Optional.empty())),
                AccountUsage.events(context, Event.Departure.class)
                        .map(Events.Stored::event)
                        .filter(gone -> (gone.user() != null) == (namespace == Namespace.USER))
                        .map(gone -> principal.apply(
                                new CatalogObject(
                                        Objects.requireNonNull(gone.who().id()),
                                        accountId,
                                        gone.who().name(),
                                        Instant.ofEpochMilli(gone.createdAt()),
                                        Owner.NOBODY,
                                        gone.comment(),
                                        Objects.<Definition>requireNonNullElse(gone.user(), new Definition.Role()),
                                        null),
                                Optional.of(Instant.ofEpochMilli(gone.time())))));
    }

    /// As in Snowflake, those on dropped objects are left out.
    private static Stream<Held> grants(StatementContext context) {
        long accountId = AccountUsage.accountId(context);
        Snapshot snapshot = context.snapshot();
        LongFunction<Optional<Located>> find = id -> Located.find(snapshot, id)
                .filter(object ->
                        !object.object().isTemporary() && (object.kind() != ObjectKind.ACCOUNT || id == accountId));
        Stream<Held> current = Stream.of(Namespace.ROLE, Namespace.USER)
                .flatMap(namespace -> snapshot.children(accountId, namespace).stream())
                .flatMap(grantee -> new GrantListings(context).to(grantee.id(), find).stream())
                .filter(row -> row.grant().futureKind() == null)
                .map(row -> new Held(
                        row.object().kind(),
                        row.object().fullName(),
                        row.grant().privilege(),
                        row.grantee().kind(),
                        row.grantee().name(),
                        row.grantor(),
                        row.grant().withOption(),
                        row.grant().grantedAt(),
                        Optional.empty()));
        Stream<Held> revoked = context.catalog().revokedGrants().of(accountId).stream()
                .flatMap(lost -> {
                    Optional<Located> object = find.apply(lost.objectId());
                    return object.isEmpty() && !lost.isOnRole()
                            ? Stream.empty()
                            : Stream.of(new Held(
                                    object.map(Located::kind).orElse(ObjectKind.ROLE),
                                    object.map(Located::fullName).orElse(List.of(lost.objectName())),
                                    lost.privilege(),
                                    lost.granteeKind(),
                                    lost.grantee(),
                                    lost.grantor(),
                                    lost.withOption(),
                                    lost.grantedAt(),
                                    Optional.of(lost.revokedAt())));
                });
        return Stream.concat(current, revoked);
    }
}
