package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.SessionState;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.account.AccountDdl;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.RoleDdl;
import firn.services.statement.account.ShareDdl;
import firn.services.statement.account.UserDdl;
import firn.services.statement.listing.BuiltInSchema;
import firn.services.statement.listing.InformationSchema;
import firn.services.statement.stage.FileFormatDdl;
import firn.services.statement.stage.StageDdl;
import firn.services.statement.stage.StageDefaults;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.FunctionTrait;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// What ALTER does for every kind of object: RENAME, SWAP, SET and UNSET.
public final class Alterations {
    private static final String RETENTION = "DATA_RETENTION_TIME_IN_DAYS";

    private final StatementContext context;
    private final Statement.Alter alter;
    private final List<String> name;
    private final ObjectKind kind;

    private Alterations(StatementContext context, Statement.Alter alter, ObjectKind kind, List<String> name) {
        this.context = context;
        this.alter = alter;
        this.kind = kind;
        this.name = name;
    }

    public static Outcome alter(StatementContext context, Statement.Alter alter) {
        List<String> name = context.fullName(alter.kind(), alter.name(), "ALTER " + alter.kind());
        if (name.size() > 1 && name.get(1).equals(InformationSchema.NAME)) {
            throw BuiltInSchema.readOnly(InformationSchema.NAME);
        }
        Optional<ObjectKind> found = context.names().find(alter.kind(), name).map(CatalogObject::kind);
        if (found.isEmpty() && alter.ifExists()) {
            return context.commit(_ -> context.executed());
        }
        boolean isView = found.equals(Optional.of(ObjectKind.VIEW)) && suitsView(alter.alteration());
        return new Alterations(context, alter, isView ? ObjectKind.VIEW : alter.kind(), name).run();
    }

    public static Statement.Alter named(StatementContext context, Statement.AlterOwn alter) {
        if (alter.kind() == ObjectKind.USER) {
            return alter.of(context.session().user().name());
        }
        if (alter.kind() == ObjectKind.WAREHOUSE) {
            return alter.of(Optional.ofNullable(context.state().warehouse()).orElseThrow(Errors::noWarehouse));
        }
        if (!NetworkPolicyDdl.attaches(alter.alteration())) {
            throw SqlException.unsupported(
                    alter.position(),
                    "ALTER ACCOUNT "
                            + String.join(", ", properties(alter.alteration()).orElse(List.of("RENAME"))));
        }
        return alter.of(context.session().user().accountName());
    }

    /// The names that a SET or UNSET has. Empty for any other alteration.
    public static Optional<List<String>> properties(Alteration alteration) {
        return switch (alteration) {
            case Alteration.SetProperties set -> Optional.of(Lists.map(set.options(), Option::name));
            case Alteration.UnsetProperties unset -> Optional.of(Lists.map(unset.names(), Identifier::text));
            default -> Optional.empty();
        };
    }

    /// As in Snowflake, a view can be renamed or commented on as a table.
    private static boolean suitsView(Alteration alteration) {
        return switch (alteration) {
            case Alteration.Rename _, Alteration.SetProperties _ -> true;
            case Alteration.AlterColumns columns -> columns.onlyComments();
            default -> false;
        };
    }

    private Outcome run() {
        return switch (alter.alteration()) {
            case Alteration.Rename rename -> rename(rename.newName());
            case Alteration.Swap swap -> swap(context.fullName(kind, swap.other(), "SWAP"));
            case Alteration.Operate operate -> new WarehouseDdl(context).operate(name, operate.operation());
            case Alteration.SetProperties set
            when kind == ObjectKind.WAREHOUSE -> new WarehouseDdl(context).set(alter.position(), name, set.options());
            case Alteration.UnsetProperties unset
            when kind == ObjectKind.WAREHOUSE -> new WarehouseDdl(context).unset(alter.position(), name, unset.names());
            case Alteration.OfUser action -> new UserDdl(context).act(name, action);
            case Alteration.SetProperties _, Alteration.UnsetProperties _
            when kind == ObjectKind.USER ->
                new UserDdl(context).alter(name, Assignments.of(context, alter.alteration()));
            case Alteration.SetProperties _, Alteration.UnsetProperties _
            when kind == ObjectKind.NETWORK_POLICY ->
                new NetworkPolicyDdl(context).alter(name, Assignments.of(context, alter.alteration()));
            case Alteration.SetProperties _, Alteration.UnsetProperties _
            when kind == ObjectKind.ACCOUNT && NetworkPolicyDdl.attaches(alter.alteration()) ->
                new NetworkPolicyDdl(context).attachToAccount(name, Assignments.of(context, alter.alteration()));
            case Alteration.SetProperties set
            when kind == ObjectKind.FILE_FORMAT ->
                edit(object -> new FileFormatDdl(context).set(object, set.options()));
            case Alteration.SetProperties set
            when kind == ObjectKind.STAGE ->
                edit(stage -> new StageDdl(context).set(alter.position(), stage, set.options()));
            case Alteration.SetProperties set -> set(new Options(context.planner(), set.options()));
            case Alteration.UnsetProperties unset -> edit(object -> unset(object, unset.names()));
            case Alteration.Renumber renumber -> edit(new SequenceDdl(context).renumbering(renumber));
            case Alteration.ManageAccess(boolean managed) ->
                edit(schema -> schema.withDefinition(new Definition.Schema(
                        schema.definition().retention(), schema.definition().defaultCollation(), managed)));
            case Alteration.ChangeAccounts accounts ->
                commit(context, (change, share) -> new ShareDdl(context).changeAccounts(change, share, accounts));
            case Alteration.Secure(boolean secure) ->
                edit(object -> object.withDefinition(secured(object.definition(), secure)));
            case Alteration.AlterColumns columns
            when kind == ObjectKind.VIEW ->
                edit(object ->
                        object.withDefinition(ViewDdl.commented((Definition.View) object.definition(), columns)));
            case Alteration.OfTable change -> TableAlteration.run(context, name, change);
        };
    }

    private static Definition secured(Definition definition, boolean secure) {
        if (definition instanceof Definition.View view) {
            return new Definition.View(view.text(), view.queryText(), view.columns(), secure);
        }
        var function = (Definition.Function) definition;
        List<FunctionTrait> others = Lists.without(function.traits(), FunctionTrait.SECURE::equals);
        return new Definition.Function(
                function.parameters(),
                function.returnType(),
                function.columns(),
                function.body(),
                secure ? Lists.plus(others, FunctionTrait.SECURE) : others);
    }

    private Outcome rename(ObjectName written) {
        List<String> plainName = context.fullName(kind, written, "RENAME");
        List<String> newName = context.names().require(kind, name).definition() instanceof Definition.Function function
                ? FunctionDdl.signed(plainName, function)
                : plainName;
        if (kind == ObjectKind.SCHEMA) {
            ContainerDdl.refuseReserved(written, newName);
        } else if (kind == ObjectKind.ROLE) {
            RoleDdl.refuseReserved(written, newName);
        } else if (kind == ObjectKind.ACCOUNT) {
            AccountDdl.requireLoginName(written, newName.getFirst());
        }
        Outcome outcome = commit(context, (change, object) -> {
            if (change.names().findOwn(kind, newName, object.isTemporary()).isPresent()) {
                throw Errors.exists(newName.getLast());
            }
            CatalogObject renamed = moved(change, object, change.names().parentId(kind, newName), newName.getLast());
            change.commit().alter(renamed);
            if (kind == ObjectKind.FUNCTION) {
                FunctionDdl.requireCallable(change, plainName, renamed);
            }
            context.changeSession(state -> following(state, newName));
        });
        if (kind == ObjectKind.WAREHOUSE) {
            CatalogObject old = context.names().require(kind, name);
            new WarehouseDdl(context).renamed(old.movedTo(old.parentId(), newName.getFirst()));
        }
        return outcome;
    }

    /// Tables are locked in one order, so that two swaps cannot wait for each other.
    private Outcome swap(List<String> otherName) {
        StatementContext locked = context;
        if (kind == ObjectKind.TABLE) {
            boolean ascending = context.names().require(kind, name).id()
                    < context.names().require(kind, otherName).id();
            locked = context.lock(ascending ? name : otherName).lock(ascending ? otherName : name);
        }
        return commit(locked, (change, one) -> {
            CatalogObject other = change.names().require(kind, otherName);
            if (one.id() == other.id()) {
                throw Errors.refused(alter.position(), "An object cannot be swapped with itself.");
            }
            if (one.isTemporary() != other.isTemporary()) {
                throw Errors.refused(alter.position(), "A temporary table can be swapped only with another.");
            }
            CatalogObject first = moved(change, one, other.parentId(), other.name());
            CatalogObject second = moved(change, other, one.parentId(), one.name());
            // No two live objects share a name, even inside a commit.
            change.commit().alter(one.movedTo(one.parentId(), UUID.randomUUID().toString()));
            change.commit().alter(second);
            change.commit().alter(first);
        });
    }

    /// What was transient through its container stays so in another.
    private static CatalogObject moved(Change change, CatalogObject object, long parentId, String newName) {
        CatalogObject moved = object.movedTo(parentId, newName);
        return object.parentId() != parentId
                        && Located.isTransient(change.commit().snapshot(), object.id())
                ? withRetention(moved, retention -> new Definition.Retention(false, retention.days()))
                : moved;
    }

    private SessionState following(SessionState state, List<String> newName) {
        if (kind == ObjectKind.ROLE && name.getFirst().equals(state.role())) {
            return state.withRole(newName.getFirst());
        }
        if (kind == ObjectKind.WAREHOUSE) {
            return name.getFirst().equals(state.warehouse()) ? state.withWarehouse(newName.getFirst()) : state;
        }
        if (!name.getFirst().equals(state.database())) {
            return state;
        }
        if (kind == ObjectKind.DATABASE) {
            return state.withSchema(newName.getFirst(), state.schema());
        }
        return kind == ObjectKind.SCHEMA && name.getLast().equals(state.schema())
                ? state.withSchema(newName.getFirst(), newName.getLast())
                : state;
    }

    private Outcome set(Options options) {
        Optional<String> comment = options.text("COMMENT");
        Optional<Integer> days = holdsRows() ? retentionDays(options) : Optional.empty();
        String collation = holdsRows() ? options.defaultCollation() : null;
        if (kind == ObjectKind.TABLE) {
            options.only(TableDdl.FIXED_OPTIONS);
        }
        UnaryOperator<Definition.Stage> tableStage = kind == ObjectKind.TABLE
                ? StageDefaults.take(context, options, StageDefaults.OF_TABLE)
                : UnaryOperator.identity();
        options.refuseRest();
        return edit(found -> {
            CatalogObject object = found.definition() instanceof Definition.Table table
                    ? found.withDefinition(table.withStage(tableStage.apply(table.ownStage())))
                    : found;
            CatalogObject collated = collation == null ? object : withDefaultCollation(object, collation);
            CatalogObject commented = comment.map(collated::withComment).orElse(collated);
            return days.map(own -> withRetention(commented, old -> new Definition.Retention(old.failSafe(), own)))
                    .orElse(commented);
        });
    }

    private Optional<Integer> retentionDays(Options options) {
        boolean isTransient = context.names().locateExactly(kind, name).isTransient();
        var persistence = isTransient ? Statement.Persistence.TRANSIENT : Statement.Persistence.PERMANENT;
        return Optional.ofNullable(Lifecycle.retention(persistence, options).days());
    }

    private CatalogObject unset(CatalogObject object, List<Identifier> properties) {
        CatalogObject result = object;
        Map<String, String> fixed = kind == ObjectKind.TABLE ? TableDdl.FIXED_OPTIONS : Map.of();
        for (Identifier property : properties) {
            if (property.text().equals("COMMENT")) {
                result = result.withComment(null);
            } else if (property.text().equals(RETENTION) && holdsRows()) {
                result = withRetention(result, old -> new Definition.Retention(old.failSafe(), null));
            } else if (property.text().equals(Options.DEFAULT_COLLATION) && holdsRows()) {
                result = withDefaultCollation(result, null);
            } else if (result.definition() instanceof Definition.Stage stage) {
                result = result.withDefinition(StageDdl.unset(stage, property));
            } else if (result.definition() instanceof Definition.Table table && !fixed.containsKey(property.text())) {
                result = result.withDefinition(
                        table.withStage(StageDefaults.unset(table.ownStage(), StageDefaults.OF_TABLE, property)));
            } else if (!fixed.containsKey(property.text())) {
                throw SqlException.unsupported(property.position(), property.text());
            }
        }
        return result;
    }

    private boolean holdsRows() {
        return kind == ObjectKind.DATABASE || kind == ObjectKind.SCHEMA || kind == ObjectKind.TABLE;
    }

    private static CatalogObject withRetention(CatalogObject object, UnaryOperator<Definition.Retention> change) {
        Definition definition = object.definition();
        return object.withDefinition(definition.withRetention(change.apply(definition.retention())));
    }

    private static CatalogObject withDefaultCollation(CatalogObject object, @Nullable String collation) {
        return object.withDefinition(object.definition().withDefaultCollation(collation));
    }

    private Outcome edit(UnaryOperator<CatalogObject> edit) {
        return commit(context, (change, object) -> change.commit().alter(edit.apply(object)));
    }

    /// The object is looked up inside the commit, so that no other change to it is lost.
    private Outcome commit(StatementContext through, BiConsumer<Change, CatalogObject> work) {
        return through.commit(change -> {
            work.accept(change, change.names().require(kind, name));
            return through.executed();
        });
    }
}
