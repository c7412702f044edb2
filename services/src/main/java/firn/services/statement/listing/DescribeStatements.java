package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.ShareDdl;
import firn.services.statement.ddl.SequenceDdl;
import firn.services.statement.stage.FileFormats;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import firn.sql.value.Value;
import java.util.List;

/// DESCRIBE. As in Snowflake, TABLE and VIEW each describe either.
public final class DescribeStatements {
    private static final Listing<CatalogObject> MEMBERS = new Listing<CatalogObject>()
            .timestamp("created_on", CatalogObject::createdAt)
            .text("name", CatalogObject::name)
            .text("kind", object -> object.kind().name());

    private final StatementContext context;

    public DescribeStatements(StatementContext context) {
        this.context = context;
    }

    public Outcome describe(Statement.Describe describe) {
        ObjectKind kind = describe.kind();
        if (kind == ObjectKind.SHARE) {
            return new ShareDdl(context).describe(describe.name());
        }
        var options = new Options(context.planner(), describe.options());
        boolean ofStage = options.take("TYPE")
                .map(type -> options.choice(type, List.of("COLUMNS", "STAGE")).equals("STAGE"))
                .orElse(false);
        options.refuseRest();
        List<String> name = context.fullName(kind, describe.name(), "DESCRIBE");
        Located located = context.names().locate(kind, name);
        CatalogObject object = located.object();
        return switch (object.definition()) {
            case Definition.Table _ when ofStage && located.isShared() -> throw Errors.insufficient(located);
            case Definition.Table table when ofStage -> StageListings.describe(context, table.ownStage());
            case Definition.View _ when ofStage -> throw Errors.wrongKind(ObjectKind.VIEW, ObjectKind.TABLE);
            case Definition.Table _, Definition.View _ -> ColumnListings.describe(context, located);
            case Definition.Database _ -> MEMBERS.of(context, members(located, Namespace.SCHEMA));
            case Definition.Schema _ -> MEMBERS.of(context, members(located, Namespace.RELATION));
            case Definition.Sequence _ -> new SequenceDdl(context).listing().of(context, List.of(located));
            case Definition.Function function -> FunctionListings.describe(context, function);
            case Definition.User _ -> new UserListings(context).describe(object);
            case Definition.NetworkPolicy policy -> new NetworkPolicyDdl(context).describe(policy);
            case Definition.Account _, Definition.Role _, Definition.Share _ ->
                throw SqlException.unsupported(describe.position(), "DESCRIBE " + kind.words());
            case Definition.Warehouse _ -> MEMBERS.of(context, List.of(object));
            case Definition.Stage stage -> StageListings.describe(context, stage);
            case Definition.FileFormat _ ->
                FormatListings.DESCRIBE.of(context, FormatListings.properties(FileFormats.of(object)));
        };
    }

    private List<CatalogObject> members(Located container, Namespace namespace) {
        return Lists.map(context.names().children(List.of(container), namespace), Located::object);
    }

    public Outcome describe(Statement.DescribeResult describe) {
        if (context.planner().evaluate(describe.queryId()) instanceof Value.Text(String queryId)) {
            return ColumnListings.describe(
                    context, context.earlierResult(queryId).columns());
        }
        throw SqlException.compilation(
                ErrorCode.STATEMENT_NOT_FOUND,
                describe.queryId().position(),
                "DESCRIBE RESULT needs the id of an earlier statement");
    }
}
