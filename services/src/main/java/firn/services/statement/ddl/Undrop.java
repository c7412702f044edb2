package firn.services.statement.ddl;

import firn.catalog.CatalogObject;
import firn.catalog.Dropped;
import firn.catalog.Namespace;
import firn.catalog.Privilege;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Retained;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// UNDROP. The object comes back with its id, and so with its contents and its history.
public final class Undrop {
    private final StatementContext context;

    public Undrop(StatementContext context) {
        this.context = context;
    }

    public Outcome undrop(Statement.Undrop undrop) {
        ObjectKind kind = undrop.kind();
        List<String> fullName = context.fullName(kind, undrop.name(), "UNDROP");
        String name = fullName.getLast();
        return context.commit(change -> {
            long parentId = change.names().parentId(kind, fullName);
            Retained retained = context.past().retained(change.commit().snapshot());
            Optional<CatalogObject> latest = Stream.of(null, context.session().id())
                    .flatMap(owner -> retained.timeline().dropped(parentId, Namespace.of(kind), owner, name).stream())
                    .filter(dropped -> dropped.object().kind() == kind
                            && retained.canRestore(dropped)
                            && change.names()
                                    .access()
                                    .has(
                                            new Located(
                                                    dropped.object(),
                                                    change.names().parent(fullName)),
                                            Privilege.OWNERSHIP))
                    .max(Comparator.comparing(Dropped::droppedAt))
                    .map(Dropped::object);
            boolean temporary = latest.filter(CatalogObject::isTemporary).isPresent();
            if (change.names().findOwn(kind, fullName, temporary).isPresent()) {
                throw Errors.exists(name);
            }
            if (!temporary && latest.isPresent() && kind == ObjectKind.TABLE) {
                change.names()
                        .access()
                        .primary()
                        .require(Objects.requireNonNull(change.names().parent(fullName)), Privilege.CREATE_TABLE);
            }
            change.commit()
                    .restore(latest.orElseThrow(() -> new SqlException(
                            ErrorCode.CONTAINER_NOT_FOUND,
                            "%s %s did not exist or was purged.".formatted(Errors.title(kind), name))));
            return context.status("%s %s successfully restored.".formatted(Errors.title(kind), name));
        });
    }
}
