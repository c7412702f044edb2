package firn.services.statement.ddl;

import firn.catalog.Definition;
import firn.services.reply.Outcome;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle.Draft;
import firn.services.statement.listing.InformationSchema;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.util.List;

/// CREATE DATABASE and CREATE SCHEMA. Either makes the new object current.
public final class ContainerDdl {
    public static final String PUBLIC = "PUBLIC";

    private final StatementContext context;

    public ContainerDdl(StatementContext context) {
        this.context = context;
    }

    public Outcome create(Statement.CreateDatabase create) {
        List<String> name = context.fullName(ObjectKind.DATABASE, create.name(), "CREATE DATABASE");
        var options = new Options(context.planner(), create.options());
        var definition = new Definition.Database(
                Lifecycle.retention(create.persistence(), options), options.defaultCollation(), null);
        var draft = new Draft(ObjectKind.DATABASE, name, create.ifExists(), options.comment(), definition);
        options.refuseRest();
        return new Lifecycle(context).create(draft, (change, database) -> {
            var schema = new Definition.Schema(Definition.Retention.DEFAULT);
            change.commit().create(database.id(), PUBLIC, database.owner(), null, schema);
            context.changeSession(state -> state.withSchema(database.name(), PUBLIC));
        });
    }

    public Outcome create(Statement.CreateSchema create) {
        List<String> name = context.fullName(ObjectKind.SCHEMA, create.name(), "CREATE SCHEMA");
        refuseReserved(create.name(), name);
        var options = new Options(context.planner(), create.options());
        var definition = new Definition.Schema(
                Lifecycle.retention(create.persistence(), options),
                options.defaultCollation(),
                options.flag("MANAGED ACCESS", false));
        var draft = new Draft(ObjectKind.SCHEMA, name, create.ifExists(), options.comment(), definition);
        options.refuseRest();
        return new Lifecycle(context)
                .create(
                        draft,
                        (_, _) -> context.changeSession(state -> state.withSchema(name.getFirst(), name.getLast())));
    }

    static void refuseReserved(ObjectName written, List<String> schemaName) {
        if (schemaName.getLast().equals(InformationSchema.NAME)) {
            throw SqlException.compilation(
                    ErrorCode.OBJECT_EXISTS, written.position(), "The name 'INFORMATION_SCHEMA' is reserved.");
        }
    }
}
