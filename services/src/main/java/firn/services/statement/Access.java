package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Grants;
import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.catalog.Session;
import firn.catalog.Snapshot;
import firn.services.access.Rights;
import firn.services.access.SystemRole;
import firn.sql.tree.ObjectKind;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Decides what some [Rights] see of an object and may do to it, given the way by which it was reached. Inside a
/// database that is made from a share, the share's grants count in place of the roles'.
public final class Access {
    private final Grants grants;
    private final Snapshot snapshot;
    private final Rights rights;
    private final long userId;
    private final boolean manager;

    /// Inside a definition that another account shares, that share.
    private final @Nullable Rights reachedBy;

    private final Map<Long, Optional<Import>> imports = new HashMap<>();

    /// A share that the account may import, and the database that it offers.
    private record Import(Rights share, long databaseId) {}

    private Access(Snapshot snapshot, Rights rights, long userId, boolean manager, @Nullable Rights reachedBy) {
        this.grants = snapshot.grants();
        this.snapshot = snapshot;
        this.rights = rights;
        this.userId = userId;
        this.manager = manager;
        this.reachedBy = reachedBy;
    }

    static Access of(Snapshot snapshot, Session session) {
        return new Access(
                snapshot,
                Rights.ofSession(snapshot.grants(), session),
                session.user().id(),
                false,
                null);
    }

    Access asManager() {
        return new Access(snapshot, rights, userId, true, reachedBy);
    }

    public Access primary() {
        return new Access(snapshot, rights.primary(), userId, manager, reachedBy);
    }

    /// That of a view's or function's owner.
    Access inside(Located definition) {
        Rights share = definition.isShared()
                ? imported(definition.database()).orElseThrow().share()
                : reachedBy;
        long accountId = definition.isShared() ? Objects.requireNonNull(share).accountId() : rights.accountId();
        return new Access(
                snapshot,
                Rights.ofRole(grants, accountId, definition.object().owner()),
                Owner.NOBODY.id(),
                false,
                share);
    }

    public Rights rights() {
        return rights;
    }

    /// Whether this is the inside of what another account shares.
    public boolean isForeign() {
        return reachedBy != null;
    }

    /// The object as it may be shown, if at all. A secure one that is another role's comes without its SQL.
    public Optional<Located> show(Located located) {
        if (!sees(located)) {
            return Optional.empty();
        }
        CatalogObject object = located.object();
        return Optional.of(
                conceals(located)
                        ? new Located(object.withDefinition(object.definition().withoutSql()), located.parent())
                        : located);
    }

    public boolean conceals(Located located) {
        return located.object().definition().secure() && !has(located, Privilege.OWNERSHIP);
    }

    public boolean has(Located located, Privilege privilege) {
        CatalogObject object = located.object();
        if (located.isBuiltIn()) {
            return privilege == Privilege.SELECT;
        }
        if (located.isShared()) {
            return imported(located.database())
                    .filter(found -> found.share().has(object, privilege))
                    .isPresent();
        }
        return switch (object.kind()) {
            case ACCOUNT ->
                privilege == Privilege.OWNERSHIP ? rights.includes(SystemRole.ORGADMIN) : rights.has(object, privilege);
            case WAREHOUSE ->
                rights.has(object, privilege)
                        || (privilege != Privilege.OWNERSHIP
                                && privilege != Privilege.USAGE
                                && rights.hasOnAccount(Privilege.MANAGE_WAREHOUSES));
            default -> rights.has(object, privilege);
        };
    }

    public void require(Located located, Privilege privilege) {
        if (!has(located, privilege)) {
            throw Errors.insufficient(located);
        }
    }

    /// Whether the roles decide all grants on an object: as its owner, as the owner of its managed schema, or as
    /// managers.
    public boolean controls(Located located) {
        Located decider = located.isInManagedSchema() ? Objects.requireNonNull(located.parent()) : located;
        return (located.kind() != ObjectKind.ACCOUNT && has(decider, Privilege.OWNERSHIP)) || managesGrants(located);
    }

    /// Whether MANAGE GRANTS is held on the account, the object or a container of it.
    public boolean managesGrants(Located located) {
        Located parent = located.parent();
        return !located.isShared()
                && !located.isBuiltIn()
                && ((parent == null ? rights.hasOnAccount(Privilege.MANAGE_GRANTS) : managesGrants(parent))
                        || (Privilege.MANAGE_GRANTS.appliesTo(located.kind())
                                && rights.has(located.object(), Privilege.MANAGE_GRANTS)));
    }

    /// The id under which a container's members are stored. Empty for a database whose share is gone or withdrawn.
    Optional<Long> holderOfMembers(Located container) {
        return container.isImported()
                ? imported(container).map(Import::databaseId)
                : Optional.of(container.object().id());
    }

    /// The database that a share offers.
    public Optional<CatalogObject> offeredBy(CatalogObject share) {
        return grants.to(share.id()).stream()
                .filter(grant -> grant.privilege() == Privilege.USAGE)
                .flatMap(grant -> snapshot.find(grant.objectId()).stream())
                .filter(object -> object.kind() == ObjectKind.DATABASE)
                .findFirst();
    }

    public boolean mayImport(CatalogObject share) {
        return snapshot.isLive(share.id())
                && grants.on(share.id()).stream()
                        .anyMatch(grant ->
                                grant.privilege() == Privilege.MEMBERSHIP && grant.granteeId() == rights.accountId());
    }

    private boolean sees(Located located) {
        CatalogObject object = located.object();
        if (located.isBuiltIn()) {
            return true;
        }
        if (located.isShared()) {
            boolean hasSql = object.kind() == ObjectKind.VIEW || object.kind() == ObjectKind.FUNCTION;
            return (!hasSql || object.definition().secure())
                    && imported(located.database())
                            .filter(found -> found.share().hasAny(object))
                            .isPresent();
        }
        if (object.kind() == ObjectKind.DATABASE && reachedBy != null && !reachedBy.hasAny(object)) {
            return false;
        }
        return switch (object.kind()) {
            // As in Snowflake, the names of roles are no secret within their account.
            case ROLE -> true;
            case ACCOUNT -> object.id() == rights.accountId() || rights.includes(SystemRole.ORGADMIN);
            case USER -> object.id() == userId || rights.hasOnAccount(Privilege.MONITOR_USER) || isGranted(located);
            case WAREHOUSE -> isGranted(located) || rights.hasOnAccount(Privilege.MANAGE_WAREHOUSES) || monitorsUsage();
            case DATABASE -> isGranted(located) || monitorsUsage();
            case SHARE -> isGranted(located) || rights.hasOnAccount(Privilege.MANAGE_SHARE_TARGET);
            default -> isGranted(located);
        };
    }

    private boolean monitorsUsage() {
        return manager && rights.hasOnAccount(Privilege.MONITOR_USAGE);
    }

    private boolean isGranted(Located located) {
        return rights.hasAny(located.object()) || (manager && controls(located));
    }

    private Optional<Import> imported(Located database) {
        return imports.computeIfAbsent(
                Objects.requireNonNull(((Definition.Database) database.object().definition()).shareId()),
                id -> snapshot.find(id)
                        .filter(this::mayImport)
                        .flatMap(share -> offeredBy(share)
                                .map(offered -> new Import(Rights.ofShare(grants, share), offered.id()))));
    }
}
