package firn.services.statement.listing;

import firn.catalog.Namespace;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import firn.sql.tree.Statement.ScopeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the objects that a SHOW ranges over, in order of database, schema and name.
public final class ShowScope {
    private final StatementContext context;
    private final Statement.@Nullable Scope scope;

    ShowScope(StatementContext context, Statement.@Nullable Scope scope) {
        this.context = context;
        this.scope = scope;
    }

    public static List<Located> wholeAccount(StatementContext context, Namespace namespace) {
        var all = new ShowScope(context, null);
        return all.children(all.children(all.top(Namespace.DATABASE), Namespace.SCHEMA), namespace);
    }

    /// Databases or warehouses.
    List<Located> inAccount(Namespace namespace) {
        if (scope != null && scope.kind() != ScopeKind.ACCOUNT) {
            throw Errors.cannotPerform();
        }
        return top(namespace);
    }

    List<Located> schemas() {
        return children(ofSchemas(), Namespace.SCHEMA);
    }

    /// The databases whose schemas are asked for.
    List<Located> ofSchemas() {
        ScopeKind kind = scope == null && context.state().database() == null ? ScopeKind.ACCOUNT : written();
        return databases(kind == null ? ScopeKind.DATABASE : kind);
    }

    /// Tables and views, or stages.
    List<Located> inSchemas(Namespace namespace) {
        return children(ofSchemaObjects(), namespace);
    }

    /// The schemas whose contents are asked for.
    List<Located> ofSchemaObjects() {
        ScopeKind kind = written();
        if (kind == null) {
            kind = impliedKind();
        }
        return kind == ScopeKind.SCHEMA
                ? List.of(container(ObjectKind.SCHEMA))
                : children(databases(kind), Namespace.SCHEMA);
    }

    /// The tables and views whose columns or keys are asked for. A name with no keyword is one of them.
    List<Located> relations() {
        ScopeKind kind = written();
        ObjectName name = name();
        if (name == null || (kind != null && kind != ScopeKind.TABLE && kind != ScopeKind.VIEW)) {
            return inSchemas(Namespace.RELATION);
        }
        ObjectKind wanted = kind == ScopeKind.VIEW ? ObjectKind.VIEW : ObjectKind.TABLE;
        List<String> fullName = context.fullName(wanted, name, "SHOW");
        return List.of(context.names().locate(wanted, fullName));
    }

    /// With no scope, the narrowest that the session has. A lone name is a schema if the current database has one.
    private ScopeKind impliedKind() {
        String database = context.state().database();
        ObjectName name = name();
        if (name == null) {
            if (database == null) {
                return ScopeKind.ACCOUNT;
            }
            return context.state().schema() == null ? ScopeKind.DATABASE : ScopeKind.SCHEMA;
        }
        List<String> parts = context.planner().nameParts(name);
        boolean isSchema = parts.size() > 1
                || (database != null
                        && context.names()
                                .probe(ObjectKind.SCHEMA, List.of(database, parts.getFirst()))
                                .isPresent());
        return isSchema ? ScopeKind.SCHEMA : ScopeKind.DATABASE;
    }

    private List<Located> databases(ScopeKind kind) {
        return switch (kind) {
            case ACCOUNT -> top(Namespace.DATABASE);
            case DATABASE -> List.of(container(ObjectKind.DATABASE));
            case SCHEMA, TABLE, VIEW, SESSION, USER, WAREHOUSE -> throw Errors.cannotPerform();
        };
    }

    private Located container(ObjectKind kind) {
        ObjectName name = name();
        List<String> fullName = name == null ? current(kind) : context.fullName(kind, name, "SHOW");
        if (context.names().probe(kind, fullName).isEmpty()) {
            throw Errors.cannotPerform();
        }
        return context.names().locate(kind, fullName);
    }

    private List<String> current(ObjectKind kind) {
        String database = context.state().database();
        String schema = context.state().schema();
        if (database != null && kind == ObjectKind.DATABASE) {
            return List.of(database);
        }
        if (database == null || schema == null) {
            throw Errors.cannotPerform();
        }
        return List.of(database, schema);
    }

    private List<Located> top(Namespace namespace) {
        return context.names().inAccount(namespace);
    }

    private List<Located> children(List<Located> parents, Namespace namespace) {
        return context.names().children(parents, namespace);
    }

    private @Nullable ScopeKind written() {
        return scope == null ? null : scope.kind();
    }

    private @Nullable ObjectName name() {
        return scope == null ? null : scope.name();
    }
}
