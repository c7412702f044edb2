package firn.services.statement.account;

import firn.catalog.Definition;
import firn.services.access.SystemRole;
import firn.services.reply.Outcome;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Lifecycle;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.util.List;

/// CREATE of a role or a share, which have only a comment.
public record RoleDdl(StatementContext context) {
    public Outcome create(Statement.CreateAccessObject create, Definition definition) {
        List<String> name = context.fullName(create.kind(), create.name(), "CREATE " + create.kind());
        var options = new Options(context.planner(), create.options());
        var draft = new Lifecycle.Draft(create.kind(), name, create.ifExists(), options.comment(), definition);
        options.refuseRest();
        if (create.kind() == ObjectKind.ROLE
                && context.names().find(ObjectKind.ROLE, name).isEmpty()) {
            refuseReserved(create.name(), name);
        }
        return new Lifecycle(context).create(draft, (_, _) -> {});
    }

    public static void refuseReserved(ObjectName written, List<String> name) {
        if (SystemRole.isReserved(name.getFirst())) {
            throw SqlException.compilation(
                    ErrorCode.OBJECT_EXISTS,
                    written.position(),
                    "The name '%s' is reserved.".formatted(name.getFirst()));
        }
    }
}
