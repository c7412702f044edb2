package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Owner;
import firn.catalog.SessionState;
import firn.catalog.Snapshot;
import firn.catalog.StageFiles;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.account.GrantStatements;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.UserDdl;
import firn.sql.ErrorCode;
import firn.sql.Position;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import firn.sql.tree.Statement.IfExists;
import firn.sql.tree.Statement.Persistence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// What CREATE and DROP do for every kind of object.
public final class Lifecycle {
    private static final int MAX_RETENTION_DAYS = 90;
    private static final int MAX_TRANSIENT_RETENTION_DAYS = 1;

    private final StatementContext context;
    private final List<CatalogObject> droppedWarehouses = new ArrayList<>();
    private final Map<Long, List<Long>> sessionsOfDroppedUsers = new HashMap<>();

    /// An object that a CREATE asks for.
    public record Draft(
            ObjectKind kind,
            List<String> name,
            IfExists ifExists,
            @Nullable String comment,
            Definition definition,
            boolean temporary,
            boolean copiesGrants,
            @Nullable Long grantsSourceId) {
        public Draft(
                ObjectKind kind,
                List<String> name,
                IfExists ifExists,
                @Nullable String comment,
                Definition definition) {
            this(kind, name, ifExists, comment, definition, false, false, null);
        }

        public Draft lasting(Persistence persistence) {
            return new Draft(
                    kind,
                    name,
                    ifExists,
                    comment,
                    definition,
                    persistence == Persistence.TEMPORARY,
                    copiesGrants,
                    grantsSourceId);
        }

        /// COPY GRANTS, from the object that is replaced, or else from a source.
        Draft copyingGrants(boolean copies, @Nullable Long sourceId) {
            return new Draft(kind, name, ifExists, comment, definition, temporary, copies, sourceId);
        }

        /// A temporary object and another of its name neither clash nor replace each other.
        private Optional<CatalogObject> holder(Names names) {
            return names.findOwn(kind, name, temporary);
        }
    }

    public Lifecycle(StatementContext context) {
        this.context = context;
    }

    /// Makes, replaces or alters the object, in a commit of its own.
    ///
    /// @param complete does the rest, in the same commit, if the object is made
    public Outcome create(Draft draft, BiConsumer<Change, CatalogObject> complete) {
        Outcome outcome = context.commit(change -> create(change, draft, complete));
        stopWhatWasDropped();
        return outcome;
    }

    public Outcome create(Change change, Draft draft, BiConsumer<Change, CatalogObject> complete) {
        String name = draft.name().getLast();
        if (isSkipped(change.names(), draft)) {
            return skipped(draft);
        }
        if (draft.ifExists() == IfExists.ALTER && draft.holder(change.names()).isPresent()) {
            return alter(change, draft.holder(change.names()).orElseThrow(), draft, complete);
        }
        Optional<CatalogObject> replaced = draft.holder(change.names());
        replaced.ifPresent(old -> remove(change, old));
        CatalogObject made = change.commit()
                .create(
                        change.names().parentId(draft.kind(), draft.name()),
                        name,
                        draft.kind() == ObjectKind.ACCOUNT
                                ? Owner.NOBODY
                                : change.names().rights().role(),
                        draft.comment(),
                        draft.definition(),
                        draft.temporary() ? context.session().id() : null);
        complete.accept(change, made);
        var grants = new NewGrants(context.catalog().grants(), change);
        // A source's grants are copied only within its account.
        Optional<Long> model = replaced.map(CatalogObject::id)
                .or(() -> Optional.ofNullable(draft.grantsSourceId())
                        .filter(id -> change.names().locate(id).isPresent()));
        var located = new Located(made, change.names().parent(draft.name()));
        if (draft.copiesGrants() && model.isPresent()) {
            // In a managed schema, the source's grants would be ones that the schema's owner never made.
            if (replaced.isEmpty() && !change.names().access().controls(located)) {
                throw Errors.insufficient(Objects.requireNonNullElse(located.parent(), located));
            }
            grants.copy(model.get(), made, replaced.isPresent());
        } else if (!draft.temporary()) {
            grants.applyFuture(located);
        }
        String noun = draft.kind() == ObjectKind.STAGE ? "Stage area" : Errors.title(draft.kind());
        return context.status("%s %s successfully created.".formatted(noun, Names.plainName(draft.kind(), name)));
    }

    /// CREATE OR ALTER, of an object that exists and is not a table. It keeps its id, and so all that it holds.
    private Outcome alter(
            Change change, CatalogObject object, Draft draft, BiConsumer<Change, CatalogObject> complete) {
        Definition definition = draft.definition();
        boolean movesStart = object.definition() instanceof Definition.Sequence old
                && definition instanceof Definition.Sequence asked
                && old.start() != asked.start();
        if (movesStart
                || definition.retention().failSafe()
                        != object.definition().retention().failSafe()) {
            throw Errors.compilation(
                    ErrorCode.CANNOT_PERFORM_OPERATION,
                    "CREATE OR ALTER cannot change a sequence's start, or whether an object is transient.");
        }
        if (new Located(object, null).isImported()
                || (object.definition() instanceof Definition.Schema was
                        && !was.managedAccess()
                        && ((Definition.Schema) definition).managedAccess()
                        && !change.names().access().managesGrants(change.names().locate(draft.kind(), draft.name())))) {
            throw Errors.insufficient(object.kind(), object.name());
        }
        CatalogObject changed = object.withDefinition(definition).withComment(draft.comment());
        change.commit().alter(changed);
        if (draft.kind() == ObjectKind.FUNCTION
                || draft.kind() == ObjectKind.USER
                || draft.kind() == ObjectKind.NETWORK_POLICY) {
            complete.accept(change, changed);
        }
        return context.executed();
    }

    /// Whether IF NOT EXISTS leaves nothing to do. Throws if the name is taken and is not to be replaced.
    static boolean isSkipped(Names names, Draft draft) {
        Optional<ObjectKind> holder = draft.holder(names).map(CatalogObject::kind);
        if (holder.isEmpty()) {
            return false;
        }
        String name = Names.plainName(draft.kind(), draft.name().getLast());
        if (holder.get() != draft.kind()) {
            throw Errors.compilation(
                    ErrorCode.OBJECT_EXISTS, "Object '%s' already exists as %s".formatted(name, holder.get()));
        }
        if (draft.ifExists() == IfExists.FAIL) {
            throw Errors.exists(name);
        }
        return draft.ifExists() == IfExists.SKIP;
    }

    Outcome skipped(Draft draft) {
        return context.status(
                Names.plainName(draft.kind(), draft.name().getLast()) + " already exists, statement succeeded.");
    }

    public Outcome drop(Statement.Drop drop) {
        ObjectKind kind = drop.kind();
        List<String> name = context.fullName(kind, drop.name(), "DROP");
        String shown = Names.plainName(kind, name.getLast());
        Outcome outcome = context.commit(change -> {
            if (drop.ifExists() && change.names().find(kind, name).isEmpty()) {
                return context.status("Drop statement executed successfully (%s already dropped).".formatted(shown));
            }
            CatalogObject object = change.names().require(kind, name);
            if (kind != ObjectKind.ACCOUNT) {
                new Options(context.planner(), drop.options()).refuseRest();
            }
            if (drop.restrict()) {
                requireUnreferenced(change, object, drop.position());
            }
            remove(change, object);
            context.changeSession(state -> without(state, kind, name));
            return context.status(shown + " successfully dropped.");
        });
        stopWhatWasDropped();
        return outcome;
    }

    /// RESTRICT: no foreign key from outside the object may refer into it.
    private void requireUnreferenced(Change change, CatalogObject object, Position position) {
        Snapshot snapshot = change.commit().snapshot();
        Names names = change.names();
        for (Located table : names.children(names.children(names.databases(), Namespace.SCHEMA), Namespace.RELATION)) {
            for (ForeignKey foreign : ForeignKey.of(snapshot, table)) {
                if (foreign.parent().isWithin(object) && !table.isWithin(object)) {
                    throw Errors.refused(
                            position,
                            "A foreign key of table '%s' refers to table '%s'."
                                    .formatted(table.name(), foreign.parent().name()));
                }
            }
        }
    }

    static Definition.Retention retention(Persistence persistence, Options options) {
        boolean failSafe = persistence == Persistence.PERMANENT;
        Optional<Long> days = options.number(
                "DATA_RETENTION_TIME_IN_DAYS", 0, failSafe ? MAX_RETENTION_DAYS : MAX_TRANSIENT_RETENTION_DAYS);
        return new Definition.Retention(failSafe, days.map(Long::intValue).orElse(null));
    }

    private void remove(Change change, CatalogObject object) {
        List<CatalogObject> users = switch (object.kind()) {
            case USER -> List.of(object);
            case ACCOUNT -> change.commit().snapshot().children(object.id(), Namespace.USER);
            default -> List.of();
        };
        users.forEach(user -> sessionsOfDroppedUsers.put(
                user.id(), context.catalog().sessions().of(user.id())));
        if (object.kind() == ObjectKind.NETWORK_POLICY) {
            NetworkPolicyDdl.requireUnattached(change, object);
        }
        change.commit().drop(object);
        if (object.kind() == ObjectKind.USER) {
            context.catalog().users().forget(object.id());
        }
        if (object.kind() == ObjectKind.ROLE || object.kind() == ObjectKind.USER || object.kind() == ObjectKind.SHARE) {
            Owner heir = change.names().rights().role();
            if (heir.id() == object.id()
                    || heir.equals(Owner.NOBODY)
                    || object.id() == context.session().user().id()) {
                throw Errors.compilation(
                        ErrorCode.CANNOT_PERFORM_OPERATION, "A session cannot drop its own user or primary role.");
            }
            context.catalog().grants().forget(object.id(), heir);
            GrantStatements.requireAdministrator(context, change);
        }
        if (object.definition() instanceof Definition.Stage stage
                && Objects.equals(stage.retention().days(), 0)) {
            StageFiles files = context.catalog().stageFiles();
            files.remove(files.list(object.id(), ""));
        } else if (object.definition() instanceof Definition.Warehouse) {
            droppedWarehouses.add(object);
        }
    }

    void stopWhatWasDropped() {
        droppedWarehouses.forEach(new WarehouseDdl(context)::dropped);
        sessionsOfDroppedUsers.forEach((userId, sessionIds) -> UserDdl.shutOut(context, userId, sessionIds));
    }

    private static SessionState without(SessionState state, ObjectKind kind, List<String> name) {
        boolean inDatabase = name.getFirst().equals(state.database());
        return switch (kind) {
            case DATABASE -> inDatabase ? state.withSchema(null, null) : state;
            case SCHEMA ->
                inDatabase && name.getLast().equals(state.schema()) ? state.withSchema(state.database(), null) : state;
            case WAREHOUSE -> name.getFirst().equals(state.warehouse()) ? state.withWarehouse(null) : state;
            default -> state;
        };
    }
}
