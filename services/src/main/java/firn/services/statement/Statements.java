package firn.services.statement;

import firn.catalog.Definition;
import firn.catalog.SnapshotPins;
import firn.planner.table.Custody;
import firn.services.audit.Trace;
import firn.services.reply.Outcome;
import firn.services.reply.StatementType;
import firn.services.statement.account.AccountDdl;
import firn.services.statement.account.GrantStatements;
import firn.services.statement.account.NetworkPolicyDdl;
import firn.services.statement.account.RoleDdl;
import firn.services.statement.account.ShareDdl;
import firn.services.statement.account.UserDdl;
import firn.services.statement.ddl.Alterations;
import firn.services.statement.ddl.CloneDdl;
import firn.services.statement.ddl.ContainerDdl;
import firn.services.statement.ddl.FunctionDdl;
import firn.services.statement.ddl.Lifecycle;
import firn.services.statement.ddl.SequenceDdl;
import firn.services.statement.ddl.TableDdl;
import firn.services.statement.ddl.Undrop;
import firn.services.statement.ddl.ViewDdl;
import firn.services.statement.ddl.WarehouseDdl;
import firn.services.statement.listing.DescribeStatements;
import firn.services.statement.listing.GrantListings;
import firn.services.statement.listing.ShowStatements;
import firn.services.statement.stage.CopyInto;
import firn.services.statement.stage.CopyIntoLocation;
import firn.services.statement.stage.FileFormatDdl;
import firn.services.statement.stage.StageDdl;
import firn.services.statement.stage.StageStatements;
import firn.services.transaction.StatementScope;
import firn.sql.SqlException;
import firn.sql.parser.Secrets;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Statement;
import java.util.function.Supplier;

/// Hands each statement to its family's handler.
public final class Statements {
    /// The release of Snowflake whose behaviour Firn follows. Drivers and tools choose features by it.
    public static final String DIALECT_VERSION = "9.30.0";

    private Statements() {}

    public static Outcome execute(Environment environment, Invocation invocation) {
        Statement statement = invocation.parsed().statement();
        if (invocation.bindings().rows().size() > 1 && !takesArrayBinds(statement)) {
            throw SqlException.unsupported(statement.position(), "array binds outside INSERT ... VALUES");
        }
        if (!invocation.bindings().describing()) {
            takePart(invocation.scope(), statement);
        }
        try (SnapshotPins.Pin pin = environment.catalog().pins().pin()) {
            var context = new StatementContext(environment, invocation);
            pin.narrowTo(context.snapshot());
            Trace trace = invocation.trace();
            trace.begin(invocation.parsed(), context.snapshot());
            trace.inTransaction(invocation.scope().transactionId());
            context.authorize();
            Outcome outcome = redacting(context, () -> dispatch(context, statement));
            trace.inTransaction(invocation.scope().transactionId());
            Reads reads = context.reads();
            boolean hasRead =
                    trace.hasRunTask() || outcome instanceof Outcome.Download || statement instanceof Statement.Clone;
            reads.footprint().report(trace, hasRead, reads.hasConcealed());
            trace.markPoint(context.snapshot(), context.now());
            return outcome;
        } catch (SqlException failure) {
            throw Secrets.scrub(failure, invocation.parsed());
        }
    }

    /// Opens or commits the session's transaction, as the statement requires.
    private static void takePart(StatementScope scope, Statement statement) {
        StatementType type = StatementType.of(statement);
        if (statement instanceof Statement.Commit || statement instanceof Statement.Rollback) {
            scope.prepareToEnd();
        } else if (type.isDml() || statement instanceof Statement.Truncate) {
            scope.prepareToWrite();
        } else if (type == StatementType.DDL) {
            scope.commitFirst();
        }
    }

    private static Outcome dispatch(StatementContext context, Statement statement) {
        return switch (statement) {
            case Statement.Select select -> new RowStatements(context).select(select);
            case Statement.Insert insert -> new DmlStatements(context).insert(insert);
            case Statement.InsertDeleting insert -> new DmlStatements(context).insertDeleting(insert);
            case Statement.InsertMany many -> new DmlStatements(context).insertMany(many.insert());
            case Statement.Modify modify -> new DmlStatements(context).modify(modify.modification());
            case Statement.Truncate truncate -> act(context, () -> new DmlStatements(context).truncate(truncate));
            case Statement.CopyInto copy -> new CopyInto(context).copy(copy);
            case Statement.CopyIntoLocation copy -> new CopyIntoLocation(context, copy).run();
            case Statement.Show show -> new ShowStatements(context.asManager()).show(show);
            case Statement.Describe describe -> new DescribeStatements(context).describe(describe);
            case Statement.DescribeResult describe -> new DescribeStatements(context).describe(describe);
            case Statement.ShowGrants show -> new GrantListings(context.asManager()).show(show);
            case Statement.Grant grant -> act(context, () -> new GrantStatements(context).grant(grant));
            case Statement.Revoke revoke -> act(context, () -> new GrantStatements(context).revoke(revoke));
            case Statement.GrantOwnership grant -> act(context, () -> new GrantStatements(context).transfer(grant));
            case Statement.GrantRoles grant -> act(context, () -> new GrantStatements(context).grant(grant));
            case Statement.RevokeRoles revoke -> act(context, () -> new GrantStatements(context).revoke(revoke));
            case Statement.CreateAccessObject create -> act(context, () -> create(context, create));
            case Statement.ImportShare create -> act(context, () -> new ShareDdl(context).create(create));
            case Statement.UseSecondaryRoles use -> act(context, () -> new SessionStatements(context).use(use));
            case Statement.Drop drop
            when drop.kind() == ObjectKind.ACCOUNT -> act(context, () -> new AccountDdl(context).drop(drop));
            case Statement.Explain explain -> new ExplainStatements(context).explain(explain);
            case Statement.SetVariables set -> act(context, () -> new VariableStatements(context).set(set));
            case Statement.UnsetVariables unset -> act(context, () -> new VariableStatements(context).unset(unset));
            case Statement.CreateFunction create -> act(context, () -> new FunctionDdl(context).create(create));
            case Statement.ListFiles list -> new StageStatements(context).list(list);
            case Statement.RemoveFiles remove -> new StageStatements(context).remove(remove);
            case Statement.Put put -> act(context, () -> new StageStatements(context).put(put));
            case Statement.Get get -> act(context, () -> new StageStatements(context).get(get));
            case Statement.CreateStage create -> act(context, () -> new StageDdl(context).create(create));
            case Statement.CreateDatabase create -> act(context, () -> new ContainerDdl(context).create(create));
            case Statement.CreateSchema create -> act(context, () -> new ContainerDdl(context).create(create));
            case Statement.CreateTable create -> act(context, () -> new TableDdl(context).create(create));
            case Statement.CreateView create -> act(context, () -> new ViewDdl(context).create(create));
            case Statement.CreateWarehouse create -> act(context, () -> new WarehouseDdl(context).create(create));
            case Statement.CreateTableLike create -> act(context, () -> new TableDdl(context).create(create));
            case Statement.Alter alter -> act(context, () -> Alterations.alter(context, alter));
            case Statement.AlterOwn alter ->
                act(context, () -> Alterations.alter(context, Alterations.named(context, alter)));
            case Statement.CreateSequence create -> act(context, () -> new SequenceDdl(context).create(create));
            case Statement.CreateFileFormat create -> act(context, () -> new FileFormatDdl(context).create(create));
            case Statement.Drop drop -> act(context, () -> new Lifecycle(context).drop(drop));
            case Statement.Undrop undrop -> act(context, () -> new Undrop(context).undrop(undrop));
            case Statement.Clone clone -> act(context, () -> new CloneDdl(context).create(clone));
            case Statement.Use use -> act(context, () -> new SessionStatements(context).use(use));
            case Statement.SetParameters set -> act(context, () -> new SessionStatements(context).set(set));
            case Statement.UnsetParameters unset -> act(context, () -> new SessionStatements(context).unset(unset));
            case Statement.Begin begin -> act(context, () -> context.scope().begin(begin.name(), context.executed()));
            case Statement.Commit _ -> act(context, () -> context.scope().commitTransaction(context.executed()));
            case Statement.Rollback _ -> act(context, () -> context.scope().rollBack(context.executed()));
        };
    }

    private static Outcome create(StatementContext context, Statement.CreateAccessObject create) {
        return switch (create.kind()) {
            case ACCOUNT -> new AccountDdl(context).create(create);
            case USER -> new UserDdl(context).create(create);
            case NETWORK_POLICY -> new NetworkPolicyDdl(context).create(create);
            case ROLE -> new RoleDdl(context).create(create, new Definition.Role());
            case SHARE -> new RoleDdl(context).create(create, new Definition.Share());
            default ->
                throw SqlException.unsupported(
                        create.position(), "CREATE " + create.kind().words());
        };
    }

    /// An error of execution may quote a value, and nothing tells whether that came from inside a secure object.
    private static Outcome redacting(StatementContext context, Supplier<Outcome> handler) {
        try {
            return handler.get();
        } catch (SqlException failure) {
            if (context.reads().hasConcealed() && failure.errorCode().code().startsWith("1")) {
                throw new SqlException(failure.errorCode(), Custody.REDACTED);
            }
            throw failure;
        }
    }

    static boolean takesArrayBinds(Statement statement) {
        return statement instanceof Statement.Insert insert
                && insert.source().body() instanceof QueryBody.Values values
                && values.rows().size() == 1;
    }

    /// For a statement whose reply is known without running it.
    private static Outcome act(StatementContext context, Supplier<Outcome> handler) {
        return context.describing() ? context.status("") : handler.get();
    }
}
