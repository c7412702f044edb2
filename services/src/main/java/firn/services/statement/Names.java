package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Namespace;
import firn.catalog.Privilege;
import firn.catalog.Session;
import firn.catalog.Snapshot;
import firn.services.access.Rights;
import firn.services.statement.listing.BuiltInSchema;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Looks full names up in one snapshot, and finds only what its [Access] sees.
public final class Names {
    private final Snapshot snapshot;
    private final Access access;
    private final @Nullable Long sessionId;
    private final boolean forChange;
    private final Map<List<String>, Optional<Located>> containers = new HashMap<>();

    static Names forReading(Snapshot snapshot, Session session) {
        return new Names(snapshot, Access.of(snapshot, session), session.id(), false);
    }

    /// These refuse to find INFORMATION_SCHEMA, so that no commit can change it or put anything into it.
    static Names forChange(Snapshot snapshot, Session session) {
        return new Names(snapshot, Access.of(snapshot, session), session.id(), true);
    }

    /// @param sessionId whose temporary objects are found; null for nobody's
    private Names(Snapshot snapshot, Access access, @Nullable Long sessionId, boolean forChange) {
        this.snapshot = snapshot;
        this.access = access;
        this.sessionId = sessionId;
        this.forChange = forChange;
    }

    /// These also find what the session can only grant.
    public Names asManager() {
        return new Names(snapshot, access.asManager(), sessionId, forChange);
    }

    /// For the inside of a view or function. Temporary objects count only if the caller could have changed the
    /// definition anyway, since one could otherwise stand in for a table that the owner trusts.
    Names inside(Located definition) {
        return new Names(
                snapshot,
                access.inside(definition),
                access.has(definition, Privilege.OWNERSHIP) ? sessionId : null,
                false);
    }

    public Access access() {
        return access;
    }

    public Rights rights() {
        return access.rights();
    }

    /// Null for what lies directly in an account. Throws if the database or the schema is missing.
    public @Nullable Located parent(List<String> name) {
        if (name.size() == 1) {
            return null;
        }
        List<String> outer = name.subList(0, name.size() - 1);
        var _ = parent(outer);
        return container(outer).orElseThrow(() -> Errors.notFound(containerKind(outer), String.join(".", outer)));
    }

    /// Throws as [#parent] does.
    public long parentId(ObjectKind kind, List<String> name) {
        Located parent = parent(name);
        return parent != null
                ? parent.object().id()
                : kind == ObjectKind.ACCOUNT ? CatalogObject.ORGANIZATION : rights().accountId();
    }

    /// Whatever holds the name: asked for a table, it may find a view. A temporary object hides any other. Throws as
    /// [#parent] does.
    Optional<Located> lookUp(ObjectKind kind, List<String> name) {
        Optional<CatalogObject> temporary =
                mayBeTemporary(Namespace.of(kind)) ? findOwn(kind, name, true) : Optional.empty();
        return temporary
                .or(() -> findOwn(kind, name, false))
                .flatMap(object -> access.show(new Located(object, parent(name))));
    }

    public Optional<CatalogObject> find(ObjectKind kind, List<String> name) {
        return lookUp(kind, name).map(Located::object);
    }

    /// What takes a name, **seen or not**: only among the session's temporary objects, or only among the others.
    public Optional<CatalogObject> findOwn(ObjectKind kind, List<String> name, boolean temporary) {
        long parentId = parentId(kind, name);
        Located parent = parent(name);
        if (parent != null && BuiltInSchema.holds(name, parent)) {
            if (forChange) {
                throw BuiltInSchema.readOnly(name.get(1));
            }
            return BuiltInSchema.children(parent, Namespace.of(kind)).stream()
                    .filter(object -> !temporary && object.name().equals(name.getLast()))
                    .findFirst();
        }
        return (parent == null ? Optional.of(parentId) : access.holderOfMembers(parent))
                .filter(_ -> !temporary || sessionId != null)
                .flatMap(id -> snapshot.find(id, Namespace.of(kind), temporary ? sessionId : null, name.getLast()));
    }

    boolean hasSchema(List<String> name) {
        return container(name).isPresent();
    }

    /// What [#find] gives, with its containers. Throws if there is none.
    public Located locate(ObjectKind kind, List<String> name) {
        return lookUp(kind, name).orElseThrow(() -> Errors.notFound(kind, String.join(".", name)));
    }

    /// An object of the account, if it and its containers are live and can be seen.
    public Optional<Located> locate(long id) {
        return Located.find(snapshot, id).filter(this::isReachable).flatMap(access::show);
    }

    /// The same for an object that was reached through a database, which may be made from a share.
    public Optional<Located> locate(long id, long databaseId) {
        Optional<Located> imported = locate(databaseId).filter(database -> database.isImported() && databaseId != id);
        return imported.isEmpty()
                ? locate(id)
                : Located.find(snapshot, id)
                        .map(shared -> shared.through(imported.get()))
                        .filter(this::isReachable)
                        .flatMap(access::show);
    }

    private boolean isReachable(Located located) {
        CatalogObject object = located.object();
        Located parent = located.parent();
        return parent == null
                ? object.parentId() == rights().accountId() || object.id() == rights().accountId()
                : (!object.isTemporary() || Objects.equals(object.sessionId(), sessionId))
                        && isReachable(parent)
                        && access.show(parent).isPresent();
    }

    /// What lies directly in the account, in order of name; or the accounts.
    public List<Located> inAccount(Namespace namespace) {
        long parentId = namespace == Namespace.ACCOUNT ? CatalogObject.ORGANIZATION : rights().accountId();
        return shown(snapshot.children(parentId, namespace), null);
    }

    public List<Located> databases() {
        return inAccount(Namespace.DATABASE);
    }

    /// With the session's temporary objects and INFORMATION_SCHEMA, each container's in order of name.
    public List<Located> children(List<Located> parents, Namespace namespace) {
        return parents.stream()
                .flatMap(parent -> shown(members(parent, namespace), parent).stream())
                .toList();
    }

    /// The functions of a name, which has no argument types. A temporary one hides another of its types.
    public List<Located> overloads(List<String> name) {
        Located schema = Objects.requireNonNull(parent(name));
        Map<String, CatalogObject> found = new TreeMap<>();
        for (CatalogObject function : members(schema, Namespace.FUNCTION)) {
            if (plainName(function).equals(name.getLast())) {
                found.putIfAbsent(function.name(), function);
            }
        }
        return shown(found.values(), schema);
    }

    /// Also empty if the database or the schema is missing.
    public Optional<Located> probe(ObjectKind kind, List<String> name) {
        return name.size() > 1 && container(name.subList(0, name.size() - 1)).isEmpty()
                ? Optional.empty()
                : lookUp(kind, name);
    }

    /// As [#locate], but a table does not do for a view, nor a view for a table.
    public Located locateExactly(ObjectKind kind, List<String> name) {
        Located found = locate(kind, name);
        if (found.kind() != kind) {
            throw Errors.wrongKind(found.kind(), kind);
        }
        return found;
    }

    public CatalogObject require(ObjectKind kind, List<String> name) {
        return locateExactly(kind, name).object();
    }

    /// Without a function's argument types.
    static String plainName(CatalogObject object) {
        return plainName(object.kind(), object.name());
    }

    public static String plainName(ObjectKind kind, String name) {
        return kind == ObjectKind.FUNCTION ? ObjectName.unsigned(name) : name;
    }

    private Optional<Located> container(List<String> name) {
        Optional<Located> found = containers.get(name);
        if (found == null) {
            found = probe(containerKind(name), name);
            containers.put(name, found);
        }
        return found;
    }

    private List<CatalogObject> members(Located parent, Namespace namespace) {
        List<CatalogObject> all = new ArrayList<>(BuiltInSchema.children(parent, namespace));
        access.holderOfMembers(parent).ifPresent(id -> {
            if (mayBeTemporary(namespace) && sessionId != null) {
                all.addAll(snapshot.children(id, namespace, sessionId));
            }
            all.addAll(snapshot.children(id, namespace));
        });
        all.sort(Comparator.comparing(CatalogObject::name));
        return all;
    }

    private List<Located> shown(Collection<CatalogObject> objects, @Nullable Located parent) {
        return objects.stream()
                .flatMap(object -> access.show(new Located(object, parent)).stream())
                .toList();
    }

    private static ObjectKind containerKind(List<String> name) {
        return name.size() == 1 ? ObjectKind.DATABASE : ObjectKind.SCHEMA;
    }

    private static boolean mayBeTemporary(Namespace namespace) {
        return namespace == Namespace.RELATION
                || namespace == Namespace.STAGE
                || namespace == Namespace.FILE_FORMAT
                || namespace == Namespace.FUNCTION;
    }
}
