package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.services.access.SystemRole;
import firn.services.statement.Access;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Securable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Resolves the parts of a GRANT or REVOKE, and decides who may grant what.
public final class Delegation {
    private final StatementContext context;
    private final Names names;
    private final Access access;

    /// The role in whose name a grant is made.
    ///
    /// @param derived whether that role has only a GRANT OPTION, and so controls only its own grants
    record Authority(long grantorId, boolean derived) {}

    public Delegation(StatementContext context, Names names) {
        this.context = context;
        this.names = names.asManager();
        this.access = this.names.access();
    }

    public void requireAuthority(Securable securable, List<Identifier> privileges, Securable.One grantee) {
        if (grantee.kind() == ObjectKind.SHARE) {
            access.require(locate(grantee), Privilege.OWNERSHIP);
        }
        if (securable instanceof Securable.Members members) {
            requireReach(members);
            return;
        }
        Located object = objects(securable).getFirst();
        List<Boolean> allowed = Lists.map(
                privileges(object, privileges, grantee),
                privilege -> authority(object, privilege).isPresent());
        if (privileges.isEmpty() ? !allowed.contains(true) && !access.controls(object) : allowed.contains(false)) {
            throw Errors.insufficient(object);
        }
    }

    /// A view runs with its owner's rights, so only a manager of grants may hand anything to a role that it lacks.
    public void requireMayTransfer(Securable securable, Securable.One grantee) {
        Located object = securable instanceof Securable.Members members
                ? requireReach(members)
                : objects(securable).getFirst();
        boolean mayGive = access.rights().hasOnAccount(Privilege.MANAGE_GRANTS)
                || access.rights().includes(grantee(grantee).id());
        boolean isFixed =
                object.kind() == ObjectKind.ACCOUNT || object.object().owner().equals(Owner.NOBODY);
        if (!mayGive || isFixed || (!(securable instanceof Securable.Members) && !access.controls(object))) {
            throw Errors.insufficient(object);
        }
    }

    public void requireMayGrantRole(ObjectName name) {
        Located role = locate(new Securable.One(ObjectKind.ROLE, name));
        // ORGADMIN reaches beyond the account, so managing the account's grants is not enough.
        boolean isOrganizations = role.name().equals(SystemRole.ORGADMIN.name());
        if (isOrganizations
                ? !access.rights().includes(SystemRole.ACCOUNTADMIN)
                        && !access.rights().includes(SystemRole.ORGADMIN)
                : !access.controls(role)) {
            throw Errors.insufficient(role);
        }
    }

    Optional<Authority> authority(Located object, Privilege privilege) {
        // Holding it on a container would let its owner grant itself what others own there.
        if (privilege == Privilege.MANAGE_GRANTS ? access.managesGrants(object) : access.controls(object)) {
            return Optional.of(new Authority(grantor(object), false));
        }
        return object.isInManagedSchema() || object.isShared()
                ? Optional.empty()
                : access.rights().held(object.object().id()).stream()
                        .filter(grant -> grant.privilege() == privilege && grant.withOption())
                        .findFirst()
                        .map(grant -> new Authority(grant.granteeId(), true));
    }

    /// As in Snowflake, a manager of grants acts in the owner's name.
    long grantor(Located object) {
        Owner owner = object.object().owner();
        return Stream.of(owner, access.rights().role())
                .filter(role -> !role.equals(Owner.NOBODY))
                .findFirst()
                .orElseThrow(() -> Errors.insufficient(object))
                .id();
    }

    /// For FUTURE, the container. For ALL, those members that the session can see.
    public List<Located> objects(Securable securable) {
        return switch (securable) {
            case Securable.Account _ ->
                List.of(names.locate(
                        ObjectKind.ACCOUNT, List.of(context.session().user().accountName())));
            case Securable.One one -> List.of(locate(one));
            case Securable.Members members when members.future() -> List.of(locate(members.container()));
            case Securable.Members members -> {
                List<Located> found = List.of(locate(members.container()));
                if (members.container().kind() == ObjectKind.DATABASE) {
                    found = names.children(found, Namespace.SCHEMA);
                }
                if (members.kind() != ObjectKind.SCHEMA) {
                    found = names.children(found, Namespace.of(members.kind()));
                }
                yield Lists.without(
                        found,
                        member -> member.kind() != members.kind()
                                || member.isBuiltIn()
                                || member.object().isTemporary());
            }
        };
    }

    Located locate(Securable.One one) {
        Located found = names.locate(one.kind(), context.fullName(one.kind(), one.name(), "GRANT"));
        // As in Snowflake, TABLE also names a view.
        if (found.kind() != one.kind() && one.kind() != ObjectKind.TABLE) {
            throw Errors.wrongKind(found.kind(), one.kind());
        }
        return found;
    }

    /// Any role or user of the account can be granted to, seen or not.
    CatalogObject grantee(Securable.One grantee) {
        List<String> name = context.fullName(grantee.kind(), grantee.name(), "GRANT");
        return names.findOwn(grantee.kind(), name, false)
                .orElseThrow(() -> Errors.notFound(grantee.kind(), name.getFirst()));
    }

    /// Those that are written and fit an object; for ALL, every one that fits.
    List<Privilege> privileges(Located object, List<Identifier> written, Securable.One grantee) {
        return privileges(object.kind(), written, grantee, privilege -> fits(object, privilege));
    }

    static List<Privilege> privileges(
            ObjectKind kind, List<Identifier> written, Securable.One grantee, Predicate<Privilege> fits) {
        Predicate<Privilege> isValid = privilege -> privilege.appliesTo(kind) && suits(grantee.kind(), privilege);
        if (written.isEmpty()) {
            return Arrays.stream(Privilege.values())
                    .filter(isValid.and(fits))
                    .filter(privilege -> privilege != Privilege.REFERENCE_USAGE
                            && (privilege != Privilege.MANAGE_GRANTS || kind == ObjectKind.ACCOUNT))
                    .toList();
        }
        return Lists.map(
                written,
                name -> Arrays.stream(Privilege.values())
                        .filter(privilege -> privilege.words().equals(name.text()))
                        .filter(isValid.and(fits))
                        .findFirst()
                        .orElseThrow(() -> SqlException.unsupported(
                                name.position(),
                                "%s on this %s, for a %s".formatted(name.text(), kind.words(), grantee.kind()))));
    }

    public static boolean fits(Located object, Privilege privilege) {
        if (object.object().definition() instanceof Definition.Stage stage) {
            return (privilege == Privilege.USAGE) == (stage.external() != null);
        }
        return object.isImported() == (privilege == Privilege.IMPORTED_PRIVILEGES);
    }

    private static boolean suits(ObjectKind grantee, Privilege privilege) {
        return switch (grantee) {
            case SHARE ->
                privilege == Privilege.USAGE || privilege == Privilege.SELECT || privilege == Privilege.REFERENCE_USAGE;
            case USER -> !privilege.name().startsWith("CREATE_") && privilege != Privilege.REFERENCE_USAGE;
            default -> privilege != Privilege.REFERENCE_USAGE;
        };
    }

    /// Future grants are for a manager of grants, and in a managed schema for its owner too.
    private Located requireReach(Securable.Members members) {
        Located container = locate(members.container());
        boolean ownsManaged = container.isManaged() && access.has(container, Privilege.OWNERSHIP);
        if (container.database().isImported()
                || container.isBuiltIn()
                || (members.future() && !ownsManaged && !access.managesGrants(container))) {
            throw Errors.insufficient(container);
        }
        return container;
    }
}
