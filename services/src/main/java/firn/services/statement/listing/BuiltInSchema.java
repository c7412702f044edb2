package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Owner;
import firn.planner.plan.ResultColumn;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.value.Value;
import firn.warehouse.api.QueryResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/// A schema of views over the catalog. It is not stored, and it and its views have negative ids.
public final class BuiltInSchema {
    private final String name;
    private final String comment;
    private final long idOffset;
    private final Map<String, View> views = new LinkedHashMap<>();
    private final Map<String, Definition.View> definitions = new HashMap<>();

    interface View {
        String name();

        String comment();

        List<ResultColumn> columns();

        Stream<List<Value>> rows(StatementContext context, Located database);
    }

    /// @param idOffset keeps its id apart from those of its database's other built-in schemas
    BuiltInSchema(String name, String comment, long idOffset, List<? extends View> members) {
        this.name = name;
        this.comment = comment;
        this.idOffset = idOffset;
        for (View view : members) {
            List<Definition.Column> columns = new ArrayList<>();
            view.columns()
                    .forEach(column ->
                            columns.add(Definition.Column.of(columns.size() + 1, column.name(), column.type(), true)));
            views.put(view.name(), view);
            definitions.put(view.name(), new Definition.View("", "", columns, false));
        }
    }

    /// One that exists.
    public static BuiltInSchema named(String name) {
        return name.equals(InformationSchema.NAME) ? InformationSchema.SCHEMA : AccountUsage.SCHEMA;
    }

    /// Whether a full name lies in or is that of one, given the container that it is directly in.
    public static boolean holds(List<String> name, Located parent) {
        return of(parent.database()).stream().anyMatch(schema -> schema.name.equals(name.get(1)));
    }

    /// What they add to the members of a container.
    public static List<CatalogObject> children(Located parent, Namespace namespace) {
        long parentId = parent.object().id();
        if (namespace == Namespace.SCHEMA) {
            return Lists.map(
                    of(parent),
                    schema -> object(
                            -parentId - schema.idOffset,
                            parentId,
                            schema.name,
                            schema.comment,
                            new Definition.Schema(Definition.Retention.DEFAULT)));
        }
        if (namespace != Namespace.RELATION || !parent.isBuiltIn()) {
            return List.of();
        }
        BuiltInSchema schema = named(parent.name());
        return schema.views.values().stream()
                .map(view -> object(
                        Long.MIN_VALUE,
                        parentId,
                        view.name(),
                        view.comment(),
                        Objects.requireNonNull(schema.definitions.get(view.name()))))
                .toList();
    }

    public static SqlException readOnly(String name) {
        return Errors.compilation(
                ErrorCode.CANNOT_PERFORM_OPERATION, name + " and its views cannot be changed or cloned.");
    }

    public QueryResult rows(StatementContext context, Located located) {
        View view = Objects.requireNonNull(views.get(located.name()));
        return context.tasks().gather(view.columns(), view.rows(context, located.database()));
    }

    private static List<BuiltInSchema> of(Located database) {
        return database.isSystem()
                ? List.of(AccountUsage.SCHEMA, InformationSchema.SCHEMA)
                : List.of(InformationSchema.SCHEMA);
    }

    private static CatalogObject object(long id, long parentId, String name, String comment, Definition definition) {
        return new CatalogObject(id, parentId, name, Instant.EPOCH, Owner.NOBODY, comment, definition, null);
    }
}
