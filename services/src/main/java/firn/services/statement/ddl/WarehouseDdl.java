package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Event;
import firn.services.compute.Order;
import firn.services.compute.Status;
import firn.services.reply.Outcome;
import firn.services.statement.Change;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Alteration;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// CREATE and ALTER WAREHOUSE. Settings are committed first, and then the warehouse is told of them.
public final class WarehouseDdl {
    private final StatementContext context;

    /// What waits for the commit.
    private final List<Runnable> consequences = new ArrayList<>();

    public WarehouseDdl(StatementContext context) {
        this.context = context;
    }

    /// A new warehouse becomes the session's.
    public Outcome create(Statement.CreateWarehouse create) {
        List<String> name = context.fullName(ObjectKind.WAREHOUSE, create.name(), "CREATE WAREHOUSE");
        var options = new Options(context.planner(), create.options());
        Definition.Warehouse settings =
                new WarehouseOptions(options, Set.of()).take(create.position()).apply(Definition.Warehouse.DEFAULT);
        boolean isSuspended = options.flag("INITIALLY_SUSPENDED", false);
        var draft = new Draft(ObjectKind.WAREHOUSE, name, create.ifExists(), options.comment(), settings);
        options.refuseRest();
        var lifecycle = new Lifecycle(context);
        Outcome outcome = commit(change -> {
            if (create.ifExists() == Statement.IfExists.ALTER) {
                change.names()
                        .find(ObjectKind.WAREHOUSE, name)
                        .ifPresent(old -> altered(old, old.withDefinition(settings)));
            }
            return lifecycle.create(change, draft, (_, made) -> {
                context.changeSession(state -> state.withWarehouse(made.name()));
                consequences.add(() -> {
                    record(made, "CREATE_WAREHOUSE", null, isSuspended);
                    if (!isSuspended) {
                        tell(made, Order.Verb.START);
                    }
                });
            });
        });
        lifecycle.stopWhatWasDropped();
        return outcome;
    }

    Outcome set(Position position, List<String> name, List<Option> written) {
        var options = new Options(context.planner(), written);
        options.take("WAIT_FOR_COMPLETION").ifPresent(option -> {
            var _ = options.flag(option);
            if (!options.has(WarehouseOptions.SIZE)) {
                throw SqlException.compilation(
                        ErrorCode.INVALID_PARAMETER,
                        option.position(),
                        "WAIT_FOR_COMPLETION needs " + WarehouseOptions.SIZE);
            }
        });
        UnaryOperator<Definition.Warehouse> edit = new WarehouseOptions(options, Set.of()).take(position);
        Optional<String> comment = options.text("COMMENT");
        options.refuseRest();
        return alter(name, edit, object -> comment.map(object::withComment).orElse(object));
    }

    Outcome unset(Position position, List<String> name, List<Identifier> properties) {
        Set<String> names = Set.copyOf(Lists.map(properties, WarehouseOptions::unsettable));
        return alter(
                name,
                new WarehouseOptions(new Options(context.planner(), List.of()), names).take(position),
                object -> names.contains("COMMENT") ? object.withComment(null) : object);
    }

    private Outcome alter(
            List<String> name, UnaryOperator<Definition.Warehouse> edit, UnaryOperator<CatalogObject> comment) {
        return commit(change -> {
            CatalogObject old = change.names().require(ObjectKind.WAREHOUSE, name);
            CatalogObject changed = comment.apply(old.withDefinition(edit.apply(settings(old))));
            change.commit().alter(changed);
            altered(old, changed);
            return context.executed();
        });
    }

    Outcome operate(List<String> name, Alteration.Operation operation) {
        CatalogObject warehouse = context.names().require(ObjectKind.WAREHOUSE, name);
        Order.Verb verb = switch (operation) {
            case SUSPEND -> Order.Verb.SUSPEND;
            case RESUME, RESUME_IF_SUSPENDED -> Order.Verb.RESUME;
            case ABORT_ALL_QUERIES -> Order.Verb.ABORT;
        };
        Status before = context.environment()
                .warehouses()
                .order(warehouse.id(), order(verb), context.invocation().cancellation());
        if (operation == Alteration.Operation.SUSPEND && !before.state().started()) {
            throw new SqlException(
                    ErrorCode.CANNOT_SUSPEND,
                    "Invalid state. Warehouse '%s' cannot be suspended.".formatted(warehouse.name()));
        }
        if (operation == Alteration.Operation.RESUME && before.state().started()) {
            throw new SqlException(
                    ErrorCode.CANNOT_RESUME,
                    "Invalid state. Warehouse '%s' cannot be resumed since it is not suspended."
                            .formatted(warehouse.name()));
        }
        return context.remember(context.executed());
    }

    /// To be called after the commit, like [#dropped].
    void renamed(CatalogObject warehouse) {
        record(warehouse, "ALTER_WAREHOUSE", null, true);
        tell(warehouse, Order.Verb.REFRESH);
    }

    void dropped(CatalogObject warehouse) {
        record(warehouse, "DROP_WAREHOUSE", null, true);
        tell(warehouse, Order.Verb.REFRESH);
    }

    private void altered(CatalogObject old, CatalogObject changed) {
        boolean isResized = settings(old).nodes() != settings(changed).nodes();
        consequences.add(() -> {
            record(changed, "ALTER_WAREHOUSE", null, !isResized);
            if (isResized) {
                record(changed, "RESIZE_WAREHOUSE", "WAREHOUSE_RESIZE", false);
            }
            tell(changed, isResized ? Order.Verb.RESIZE : Order.Verb.REFRESH);
        });
    }

    private Outcome commit(Function<Change, Outcome> work) {
        Outcome outcome = context.commit(change -> {
            consequences.clear();
            return work.apply(change);
        });
        consequences.forEach(Runnable::run);
        return outcome;
    }

    private void record(CatalogObject warehouse, String event, @Nullable String reason, boolean isCompleted) {
        context.catalog()
                .events()
                .add(
                        warehouse.parentId(),
                        new Event.Warehouse(
                                context.environment().clock().millis(),
                                new Event.Named(warehouse.id(), warehouse.name()),
                                null,
                                event,
                                reason,
                                isCompleted,
                                context.invocation().initiator(),
                                null,
                                null));
    }

    private void tell(CatalogObject warehouse, Order.Verb verb) {
        context.environment().warehouses().tell(warehouse.id(), order(verb));
    }

    private Order order(Order.Verb verb) {
        return new Order(verb, context.invocation().initiator());
    }

    private static Definition.Warehouse settings(CatalogObject warehouse) {
        return (Definition.Warehouse) warehouse.definition();
    }
}
