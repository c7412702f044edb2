package firn.services.statement.ddl;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Commit;
import firn.catalog.Counters;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Privilege;
import firn.catalog.Snapshot;
import firn.services.statement.Access;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Past;
import firn.services.statement.Retained;
import firn.sql.Lists;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Copies what a cloned object holds. It writes catalog rows and no file.
public final class Copier {
    private final Commit commit;
    private final Access access;
    private final NewGrants grants;
    private final Counters counters;
    private final Retained retained;
    private final boolean isPast;
    private final Snapshot point;
    private final Statement.Clone clone;

    /// By the id of the original.
    private final Map<Long, CatalogObject> copies = new LinkedHashMap<>();

    /// An object to copy, with all that it holds.
    record Original(CatalogObject object, List<Original> children) {}

    /// @param past null for the present
    Copier(Change change, Catalog catalog, Retained retained, @Nullable Snapshot past, Statement.Clone clone) {
        this.commit = change.commit();
        this.access = change.names().access();
        this.grants = new NewGrants(catalog.grants(), change);
        this.counters = catalog.counters();
        this.retained = retained;
        this.isPast = past != null;
        this.point = past == null ? commit.snapshot() : past;
        this.clone = clone;
    }

    /// To be called before anything is written, since the clone may replace its source.
    Original read(Located source) {
        return withChildren(new Located(point.find(source.object().id()).orElseThrow(), source.parent()));
    }

    public static void requireCopyable(Access access, Located source) {
        if (!mayCopy(access, source)) {
            throw Errors.insufficient(source);
        }
    }

    /// A copy must give its owner nothing that the original did not: no rows, SQL or credentials.
    private static boolean mayCopy(Access access, Located source) {
        return !source.database().isImported()
                && access.has(
                        source,
                        switch (source.object().definition()) {
                            case Definition definition when definition.secure() -> Privilege.OWNERSHIP;
                            case Definition.Table _, Definition.View _ -> Privilege.SELECT;
                            case Definition.Stage stage ->
                                stage.external() == null ? Privilege.READ : Privilege.OWNERSHIP;
                            default -> Privilege.USAGE;
                        });
    }

    void fill(CatalogObject made, Original original) {
        copyContents(made, original);
        for (CatalogObject copy : copies.values()) {
            if (copy.definition() instanceof Definition.Table table) {
                Definition.Table linked = relinked(table).withReclusterSuspended(true);
                if (!linked.equals(table)) {
                    commit.alter(copy.withDefinition(linked));
                }
            }
        }
    }

    private Original withChildren(Located located) {
        CatalogObject object = located.object();
        List<Original> children = new ArrayList<>();
        for (Namespace namespace : namespacesIn(object)) {
            List<CatalogObject> members = Lists.without(
                    point.children(object.id(), namespace),
                    member -> !mayCopy(
                                    access,
                                    new Located(
                                            retained.latest().find(member.id()).orElse(member), located))
                            || (!clone.withStages()
                                    && member.definition() instanceof Definition.Stage stage
                                    && stage.external() == null));
            (isPast ? asToday(members.stream().filter(this::isKept).toList()) : members)
                    .forEach(member -> children.add(withChildren(new Located(member, located))));
        }
        return new Original(object, children);
    }

    private List<Namespace> namespacesIn(CatalogObject container) {
        return switch (container.definition()) {
            case Definition.Database _ -> List.of(Namespace.SCHEMA);
            case Definition.Schema _ ->
                List.of(
                        Namespace.RELATION,
                        Namespace.SEQUENCE,
                        Namespace.FUNCTION,
                        Namespace.FILE_FORMAT,
                        Namespace.STAGE);
            default -> List.of();
        };
    }

    /// What was dropped and has expired is left out, whether or not clean-up has purged it yet.
    private boolean isKept(CatalogObject member) {
        if (retained.timeline()
                .findDropped(member.id())
                .filter(dropped -> !retained.canRestore(dropped))
                .isPresent()) {
            return false;
        }
        if (!(member.definition() instanceof Definition.Table) || retained.reaches(member.id(), point)) {
            return true;
        }
        if (clone.skipsExpired()) {
            return false;
        }
        throw Past.notAvailable(ObjectKind.TABLE, member.name());
    }

    /// Members take today's definitions, and today's names unless two would then share one.
    private List<CatalogObject> asToday(List<CatalogObject> members) {
        List<CatalogObject> today = members.stream()
                .map(member -> retained.latest()
                        .find(member.id())
                        .map(now -> fitting(now, member))
                        .orElse(member))
                .toList();
        if (today.stream().map(CatalogObject::name).distinct().count() == today.size()) {
            return today;
        }
        List<CatalogObject> namedAsThen = new ArrayList<>();
        for (CatalogObject then : members) {
            namedAsThen.add(today.get(namedAsThen.size()).movedTo(then.parentId(), then.name()));
        }
        return namedAsThen;
    }

    /// Leaves out the NOT NULL and CHECK rules that the old rows were never held to.
    private static CatalogObject fitting(CatalogObject today, CatalogObject old) {
        if (!(today.definition() instanceof Definition.Table table
                && old.definition() instanceof Definition.Table then)) {
            return today;
        }
        List<Definition.Column> columns = Lists.map(
                table.columns(),
                column -> column.withNullable(column.nullable()
                        || then.columns().stream()
                                .filter(earlier -> earlier.fieldId() == column.fieldId())
                                .findFirst()
                                .map(Definition.Column::nullable)
                                .orElse(column.backfill() == null)));
        List<Definition.Check> checks =
                Lists.without(table.checks(), check -> !then.checks().contains(check));
        return today.withDefinition(table.withColumns(columns).withChecks(checks));
    }

    private void copyContents(CatalogObject made, Original original) {
        copies.put(original.object().id(), made);
        counters.copy(original.object().id(), made.id());
        if (made.definition() instanceof Definition.Table) {
            commit.share(made, original.object().id(), point);
        }
        for (Original child : original.children()) {
            CatalogObject member = child.object();
            // Another role's SQL would run with that role's rights on whatever the clone's owner puts under its names.
            boolean keepsOwner = access.rights().owns(member)
                    || (member.kind() != ObjectKind.VIEW && member.kind() != ObjectKind.FUNCTION);
            CatalogObject copy = commit.create(
                    made.id(),
                    member.name(),
                    keepsOwner ? member.owner() : access.rights().role(),
                    member.comment(),
                    member.definition());
            // Nor may that role's grantees have it run with the rights of the clone's owner.
            if (keepsOwner) {
                grants.copy(member.id(), copy, false);
            }
            copyContents(copy, child);
        }
    }

    /// A reference to something that was cloned too goes to its clone.
    private Definition.Table relinked(Definition.Table table) {
        return Constraints.retargeted(table.withColumns(Lists.map(table.columns(), this::relinked)), this::copyOf);
    }

    private Definition.Column relinked(Definition.Column column) {
        List<Definition.SequenceUse> sequences = Lists.map(
                column.sequencesUsed(), use -> new Definition.SequenceUse(use.name(), copyOf(use.sequenceId())));
        return sequences.isEmpty() ? column : column.withDefault(column.defaultText(), sequences);
    }

    private long copyOf(long id) {
        CatalogObject copy = copies.get(id);
        return copy == null ? id : copy.id();
    }
}
