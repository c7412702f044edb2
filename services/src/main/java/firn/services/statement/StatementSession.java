package firn.services.statement;

import firn.catalog.Owner;
import firn.catalog.Privilege;
import firn.catalog.User;
import firn.planner.SessionAccess;
import firn.planner.SessionAccess.Controls;
import firn.planner.plan.Expression.Literal;
import firn.services.access.Rights;
import firn.services.access.SystemRole;
import firn.services.session.SessionVariables;
import firn.services.session.Sessions;
import firn.services.statement.listing.ClusteringReport;
import firn.services.statement.listing.DdlWriter;
import firn.sql.parser.Selects;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Answers the context and system functions of one statement.
record StatementSession(StatementContext context, Invocation invocation)
        implements SessionAccess, SessionAccess.Controls {
    @Override
    public long sessionId() {
        return passing().session().id();
    }

    @Override
    public Instant statementTime() {
        return passing().now();
    }

    @Override
    public String client() {
        return passing().session().client();
    }

    @Override
    public String statementText() {
        return passing().invocation().parsed().text();
    }

    @Override
    public List<String> roles() {
        return shown(context.sessionRights().available().all());
    }

    @Override
    public List<String> activeRoles() {
        return shown(context.sessionRights().active());
    }

    @Override
    public SecondaryRoles secondaryRoles() {
        return new SecondaryRoles(
                shown(context.sessionRights().secondaryRoles()),
                context.state().secondaryRoles().all());
    }

    @Override
    public Optional<String> invokerRole() {
        return shown(List.of(context.names().rights().role())).stream()
                .filter(name -> !name.isEmpty())
                .findFirst();
    }

    @Override
    public List<String> invokerRoles() {
        return shown(context.names().rights().primary().active());
    }

    /// None inside what another account shares, where a role's name would mean someone else.
    private List<String> shown(Collection<Owner> roles) {
        return context.names().access().isForeign()
                ? List.of()
                : roles.stream().map(Owner::name).sorted().toList();
    }

    @Override
    public Optional<Literal> variable(String name) {
        return SessionVariables.find(context.state(), name);
    }

    @Override
    public Optional<String> queryId(long which) {
        return passing().others().earlierId(which);
    }

    @Override
    public Optional<String> pipedQueryId(int stepsBack) {
        return passing().others().pipedId(stepsBack);
    }

    @Override
    public Optional<Long> currentTransaction() {
        return Optional.ofNullable(passing().scope().transactionId());
    }

    @Override
    public Optional<Long> lastTransaction() {
        return passing().catalog().transactions().lastEnded(context.session().id());
    }

    @Override
    public boolean hasSchema(List<String> name) {
        return context.names().hasSchema(name);
    }

    @Override
    public String ddl(ObjectKind kind, ObjectName name, boolean qualified) {
        return new DdlWriter(passing(), qualified)
                .write(context.names().locate(kind, context.fullName(kind, name, "GET_DDL")));
    }

    @Override
    public String clusteringInformation(ObjectName table, @Nullable String key, int errorCount) {
        return new ClusteringReport(passing(), table, key).information(errorCount);
    }

    @Override
    public BigDecimal clusteringDepth(ObjectName table, @Nullable String key, @Nullable String condition) {
        return new ClusteringReport(passing(), table, key).depth(condition);
    }

    @Override
    public Optional<Controls> controls(String function) {
        boolean isLoneCall = passing().invocation().parsed().statement() instanceof Statement.Select select
                && Selects.loneValue(select.query()).orElse(null) instanceof Expr.Call call
                && call.name() instanceof ObjectName.Parts name
                && name.texts().equals(List.of(function));
        return isLoneCall ? Optional.of(this) : Optional.empty();
    }

    @Override
    public boolean abortTransaction(long id) {
        return !context.describing() && new TransactionStatements(context).abort(id);
    }

    @Override
    public boolean abortSession(long id) {
        User user = context.session().user();
        boolean isAdministrator = context.sessionRights().includes(SystemRole.ACCOUNTADMIN);
        if (context.describing()
                || !context.catalog()
                        .sessions()
                        .of(isAdministrator ? user.accountId() : user.id())
                        .contains(id)) {
            return false;
        }
        Sessions.end(context.catalog(), id);
        invocation.others().cancelAll(id, _ -> true);
        return true;
    }

    @Override
    public boolean cancelQuery(String id) {
        return !context.describing() && invocation.others().cancel(id, this::mayCancel);
    }

    @Override
    public int cancelQueries(long sessionId) {
        return context.describing() ? 0 : invocation.others().cancelAll(sessionId, this::mayCancel);
    }

    /// For an answer that the next statement might not get, which keeps the plan from being used again.
    private StatementContext passing() {
        context.reads().addPassing();
        return context;
    }

    private boolean mayCancel(long userId) {
        Rights rights = context.sessionRights();
        return userId == context.session().user().id()
                || context.snapshot()
                        .find(userId)
                        .filter(user -> user.parentId() == rights.accountId()
                                && (rights.owns(user) || rights.hasOnAccount(Privilege.CANCEL_QUERY)))
                        .isPresent();
    }

    @Override
    public void pause(Duration time) {
        if (context.describing()) {
            return;
        }
        var alarm = new CompletableFuture<Boolean>().completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS);
        try {
            invocation.cancellation().await(alarm);
        } finally {
            alarm.complete(false);
        }
    }
}
