package firn.services.statement.account;

import firn.catalog.CatalogObject;
import firn.catalog.Grant;
import firn.catalog.Grants;
import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.services.access.Rights;
import firn.services.access.SystemRole;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Securable;
import firn.sql.tree.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// GRANT and REVOKE. `Authorization` has checked the object that a statement names. Of the members that ALL stands
/// for, those over which the session has no authority are left out.
public final class GrantStatements {
    private final StatementContext context;
    private final Grants grants;

    public GrantStatements(StatementContext context) {
        this.context = context;
        this.grants = context.catalog().grants();
    }

    public Outcome grant(Statement.Grant grant) {
        return context.commit(change -> {
            var delegation = new Delegation(context, change.names());
            CatalogObject grantee = delegation.grantee(grant.grantee());
            if (grantee.kind() != ObjectKind.ROLE && (grant.withOption() || futureKind(grant.securable()) != null)) {
                throw SqlException.unsupported(grant.position(), "GRANT OPTION or FUTURE for a " + grantee.kind());
            }
            int count = 0;
            for (Located object : delegation.objects(grant.securable())) {
                boolean affected = false;
                for (Privilege privilege :
                        privileges(delegation, grant.securable(), object, grant.privileges(), grant.grantee())) {
                    Optional<Delegation.Authority> authority =
                            authority(delegation, grant.securable(), object, privilege);
                    if (authority.isPresent()) {
                        if (grantee.kind() == ObjectKind.SHARE) {
                            ShareDdl.requireShareable(
                                    change.names().access(), grantee, object, privilege, grant.position());
                        }
                        grants.add(new Grant(
                                object.object().id(),
                                futureKind(grant.securable()),
                                privilege,
                                grantee.id(),
                                authority.get().grantorId(),
                                grant.withOption(),
                                authority.get().derived(),
                                change.commit().snapshot().time()));
                        affected = true;
                    }
                }
                requireReadWithWrite(object, futureKind(grant.securable()), grantee, grant.position());
                count += affected ? 1 : 0;
            }
            return done(grant.securable(), count);
        });
    }

    public Outcome revoke(Statement.Revoke revoke) {
        return context.commit(change -> {
            var delegation = new Delegation(context, change.names());
            CatalogObject grantee = delegation.grantee(revoke.grantee());
            ObjectKind futureKind = futureKind(revoke.securable());
            int count = 0;
            for (Located object : delegation.objects(revoke.securable())) {
                List<Privilege> privileges = futureKind != null
                                && revoke.privileges().stream()
                                        .anyMatch(name -> name.text().equals("OWNERSHIP"))
                                && revoke.privileges().size() == 1
                        ? List.of(Privilege.OWNERSHIP)
                        : privileges(delegation, revoke.securable(), object, revoke.privileges(), revoke.grantee());
                List<Grant> ending = grants.on(object.object().id()).stream()
                        .filter(held -> held.granteeId() == grantee.id()
                                && held.futureKind() == futureKind
                                && privileges.contains(held.privilege()))
                        .filter(held -> authority(delegation, revoke.securable(), object, held.privilege())
                                .filter(authority -> !authority.derived()
                                        || change.names().rights().includes(held.grantorId()))
                                .isPresent())
                        .toList();
                for (Grant held : ending) {
                    remove(held, revoke.position());
                    if (revoke.onlyOption()) {
                        grants.add(held.withoutOption());
                    }
                }
                removeUnsupported(object, revoke);
                requireReadWithWrite(object, futureKind, grantee, revoke.position());
                count += ending.isEmpty() ? 0 : 1;
            }
            return done(revoke.securable(), count);
        });
    }

    public Outcome transfer(Statement.GrantOwnership transfer) {
        return context.commit(change -> {
            var delegation = new Delegation(context, change.names());
            CatalogObject role = delegation.grantee(transfer.grantee());
            if (role.kind() != ObjectKind.ROLE) {
                throw Errors.refused(transfer.position(), "Only a role can own an object.");
            }
            ObjectKind futureKind = futureKind(transfer.securable());
            List<Located> objects = Lists.without(
                    delegation.objects(transfer.securable()),
                    object -> futureKind == null && !change.names().access().controls(object));
            for (Located object : objects) {
                if (futureKind == null) {
                    transfer(object, Owner.of(role), transfer);
                    continue;
                }
                if (grants.on(object.object().id()).stream()
                        .anyMatch(held -> held.futureKind() == futureKind
                                && held.privilege() == Privilege.OWNERSHIP
                                && held.granteeId() != role.id())) {
                    throw Errors.refused(
                            transfer.position(),
                            "A future grant of OWNERSHIP on these objects exists. Revoke it first.");
                }
                grants.add(new Grant(
                        object.object().id(),
                        futureKind,
                        Privilege.OWNERSHIP,
                        role.id(),
                        delegation.grantor(object),
                        false,
                        false,
                        change.commit().snapshot().time()));
            }
            return done(transfer.securable(), objects.size());
        });
    }

    public Outcome grant(Statement.GrantRoles grant) {
        return context.commit(change -> {
            var delegation = new Delegation(context, change.names());
            CatalogObject holder = delegation.grantee(grant.grantee());
            for (ObjectName name : grant.roles()) {
                Located role = delegation.locate(new Securable.One(ObjectKind.ROLE, name));
                if (role.name().equals(SystemRole.PUBLIC.name())) {
                    continue;
                }
                boolean isPublic =
                        holder.kind() == ObjectKind.ROLE && holder.name().equals(SystemRole.PUBLIC.name());
                if (!isPublic
                        && Rights.ofRole(grants, holder.parentId(), Owner.of(role.object()))
                                .includes(holder.id())) {
                    throw Errors.refused(
                            name.position(),
                            "Granting role %s to role %s would make a cycle.".formatted(role.name(), holder.name()));
                }
                if (memberships(role, holder).isEmpty()) {
                    grants.add(Grant.plain(
                            role.object().id(),
                            Privilege.MEMBERSHIP,
                            holder.id(),
                            delegation.grantor(role),
                            change.commit().snapshot().time()));
                }
            }
            return context.executed();
        });
    }

    public Outcome revoke(Statement.RevokeRoles revoke) {
        return context.commit(change -> {
            var delegation = new Delegation(context, change.names());
            CatalogObject holder = delegation.grantee(revoke.grantee());
            for (ObjectName name : revoke.roles()) {
                memberships(delegation.locate(new Securable.One(ObjectKind.ROLE, name)), holder)
                        .forEach(held -> remove(held, name.position()));
            }
            requireAdministrator(context, change);
            return context.executed();
        });
    }

    /// Nobody could undo the loss of an account's last administrator.
    public static void requireAdministrator(StatementContext context, Change change) {
        CatalogObject role = change.names().require(ObjectKind.ROLE, List.of(SystemRole.ACCOUNTADMIN.name()));
        if (context.catalog().grants().on(role.id()).stream()
                .flatMap(held -> change.commit().snapshot().find(held.granteeId()).stream())
                .noneMatch(holder -> holder.kind() == ObjectKind.USER)) {
            throw Errors.compilation(
                    ErrorCode.CANNOT_PERFORM_OPERATION, "At least one user must hold the role ACCOUNTADMIN.");
        }
    }

    private void transfer(Located object, Owner heir, Statement.GrantOwnership transfer) {
        for (Grant held : grants.on(object.object().id())) {
            if (held.futureKind() != null) {
                continue;
            }
            boolean isHolding = held.privilege() == Privilege.MEMBERSHIP;
            if (transfer.currentGrants() == Statement.CurrentGrants.FAIL
                    && !isHolding
                    && held.granteeId() != heir.id()) {
                throw dependent(held, object, transfer.position(), "Add COPY CURRENT GRANTS or REVOKE CURRENT GRANTS.");
            }
            grants.remove(held);
            if (transfer.currentGrants() != Statement.CurrentGrants.REVOKE) {
                grants.add(held.derived() ? held : held.by(heir.id()));
            }
        }
        grants.transfer(object.object().id(), heir);
    }

    /// A derived grant lasts while a chain of grant options leads to it from a direct one.
    private void removeUnsupported(Located object, Statement.Revoke revoke) {
        List<Grant> unsupported = new ArrayList<>(grants.on(object.object().id()));
        Deque<Grant> supported = new ArrayDeque<>();
        unsupported.removeIf(held -> !held.derived() && supported.add(held));
        while (!supported.isEmpty()) {
            Grant source = supported.pop();
            unsupported.removeIf(held -> source.withOption()
                    && source.futureKind() == null
                    && held.grantorId() == source.granteeId()
                    && held.privilege() == source.privilege()
                    && supported.add(held));
        }
        if (!unsupported.isEmpty() && !revoke.cascade()) {
            throw dependent(unsupported.getFirst(), object, revoke.position(), "Revoke it first, or add CASCADE.");
        }
        unsupported.forEach(grants::remove);
    }

    private void requireReadWithWrite(
            Located object, @Nullable ObjectKind futureKind, CatalogObject grantee, Position position) {
        if ((futureKind == null ? object.kind() : futureKind) != ObjectKind.STAGE) {
            return;
        }
        List<Privilege> held = grants.on(object.object().id()).stream()
                .filter(grant -> grant.granteeId() == grantee.id() && grant.futureKind() == futureKind)
                .map(Grant::privilege)
                .toList();
        if (held.contains(Privilege.WRITE) && !held.contains(Privilege.READ)) {
            throw Errors.refused(position, "WRITE on a stage cannot be held without READ.");
        }
    }

    private void remove(Grant held, Position position) {
        if (held.isBuiltIn()) {
            throw Errors.refused(position, "What a system role is created with cannot be revoked.");
        }
        grants.remove(held);
    }

    private List<Grant> memberships(Located role, CatalogObject holder) {
        return Lists.without(grants.on(role.object().id()), held -> held.granteeId() != holder.id());
    }

    private static List<Privilege> privileges(
            Delegation delegation,
            Securable securable,
            Located object,
            List<Identifier> written,
            Securable.One grantee) {
        if (!(securable instanceof Securable.Members members)) {
            return delegation.privileges(object, written, grantee);
        }
        return Lists.without(
                Delegation.privileges(
                        members.kind(),
                        written,
                        grantee,
                        privilege -> !members.future() || privilege != Privilege.MANAGE_GRANTS),
                privilege -> !members.future() && !Delegation.fits(object, privilege));
    }

    private static Optional<Delegation.Authority> authority(
            Delegation delegation, Securable securable, Located object, Privilege privilege) {
        return futureKind(securable) == null
                ? delegation.authority(object, privilege)
                : Optional.of(new Delegation.Authority(delegation.grantor(object), false));
    }

    private static @Nullable ObjectKind futureKind(Securable securable) {
        return securable instanceof Securable.Members members && members.future() ? members.kind() : null;
    }

    private static SqlException dependent(Grant held, Located object, Position position, String advice) {
        return SqlException.compilation(
                ErrorCode.DEPENDENT_GRANT,
                position,
                "Dependent grant of privilege '%s' on securable '%s' exists. %s"
                        .formatted(held.privilege().words(), String.join(".", object.fullName()), advice));
    }

    private Outcome done(Securable securable, int count) {
        return context.status(StatementContext.EXECUTED
                + (securable instanceof Securable.Members members && !members.future()
                        ? " %d objects affected.".formatted(count)
                        : ""));
    }
}
