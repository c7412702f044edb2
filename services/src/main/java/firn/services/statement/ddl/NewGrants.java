package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Grant;
import firn.catalog.Grants;
import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.services.access.Rights;
import firn.services.statement.Change;
import firn.services.statement.Located;
import firn.services.statement.account.Delegation;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import java.util.List;

/// Gives a new object its first grants.
record NewGrants(Grants grants, Change change) {
    /// COPY GRANTS, and the members of a clone. What is shared is not copied to an object beside its original.
    void copy(long fromId, CatalogObject made, boolean withShares) {
        for (Grant held : Lists.without(grants.on(fromId), this::lendsRights)) {
            if (withShares
                    || change.commit()
                            .snapshot()
                            .find(held.granteeId())
                            .filter(grantee -> grantee.kind() != ObjectKind.SHARE)
                            .isPresent()) {
                grants.add(
                        held.derived()
                                ? held.copiedTo(made.id())
                                : held.copiedTo(made.id()).by(made.owner().id()));
            }
        }
    }

    /// Whether the copy's owner could have its own SQL run with the rights of a role that it lacks.
    private boolean lendsRights(Grant held) {
        Rights rights = change.names().rights();
        return held.privilege() == Privilege.OWNERSHIP
                && (held.futureKind() == ObjectKind.VIEW || held.futureKind() == ObjectKind.FUNCTION)
                && !rights.includes(held.granteeId())
                && !rights.hasOnAccount(Privilege.MANAGE_GRANTS);
    }

    /// The future grants of the nearest container that has any for its kind.
    void applyFuture(Located made) {
        List<Grant> future = List.of();
        for (Located outer = made.parent(); outer != null && future.isEmpty(); outer = outer.parent()) {
            future = Lists.without(grants.on(outer.object().id()), grant -> grant.futureKind() != made.kind());
        }
        long id = made.object().id();
        Owner owner = future.stream()
                .filter(grant -> grant.privilege() == Privilege.OWNERSHIP)
                .findFirst()
                .flatMap(grant -> change.commit().snapshot().find(grant.granteeId()))
                .map(Owner::of)
                .orElse(made.object().owner());
        if (!owner.equals(made.object().owner())) {
            grants.transfer(id, owner);
        }
        for (Grant grant : future) {
            if (grant.privilege() != Privilege.OWNERSHIP && Delegation.fits(made, grant.privilege())) {
                grants.add(new Grant(
                        id,
                        null,
                        grant.privilege(),
                        grant.granteeId(),
                        owner.id(),
                        grant.withOption(),
                        false,
                        change.commit().snapshot().time()));
            }
        }
    }
}
