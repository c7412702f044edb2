package firn.services.statement;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.LoadReport;
import firn.catalog.Owner;
import firn.catalog.Session;
import firn.catalog.SessionState;
import firn.catalog.Snapshot;
import firn.catalog.TableWrites;
import firn.catalog.Transactions;
import firn.planner.Bindings;
import firn.planner.ConstantEvaluator;
import firn.planner.Planner;
import firn.planner.SessionContext;
import firn.planner.plan.ResultColumn;
import firn.services.access.Rights;
import firn.services.reply.Outcome;
import firn.services.reply.StatementType;
import firn.services.reply.StoredOutcome;
import firn.services.transaction.StatementScope;
import firn.sql.Settings;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.warehouse.api.QueryResult;
import firn.warehouse.result.Results;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// All that a handler works with: the statement's snapshot and session, its planner, and its one commit.
public final class StatementContext {
    public static final String EXECUTED = "Statement executed successfully.";
    private static final List<ResultColumn> STATUS = List.of(ResultColumn.of("status", DataType.TEXT));

    private final Environment environment;
    private final Invocation invocation;
    private final Transactions.View view;
    private final Snapshot snapshot;
    private final Names names;
    private final Past past;
    private final StatementMetadata metadata;
    private final SessionContext sessionContext;
    private final Planner planner;
    private final Tasks tasks;
    private final Reads reads;
    private final Inputs inputs;
    private final Instant now;

    /// The context that has the session's own rights.
    private final StatementContext own;

    /// The tables that the statement has locked, in order, by the names that it knows them by.
    private final Map<List<String>, Long> lockedIds;

    StatementContext(Environment environment, Invocation invocation) {
        this(environment, invocation, Map.of(), new Reads());
    }

    private StatementContext(
            Environment environment, Invocation invocation, Map<List<String>, Long> lockedIds, Reads reads) {
        this.lockedIds = lockedIds;
        this.environment = environment;
        this.invocation = invocation;
        this.reads = reads;
        Session session = invocation.session();
        view = describing()
                ? invocation.scope().committedView()
                : invocation.scope().view();
        snapshot = view.snapshot();
        names = Names.forReading(snapshot, session);
        own = this;
        Instant clock = environment.clock().instant();
        now = clock.isBefore(snapshot.time()) ? snapshot.time() : clock;
        past = new Past(environment, now);
        tasks = new Tasks(environment, invocation, names, reads);
        inputs = new Inputs(reads);
        metadata = new StatementMetadata(this, view.ownWrites());
        sessionContext =
                sessionContext(session.state().database(), session.state().schema(), false);
        planner = new Planner(metadata, evaluator(), sessionContext, invocation.bindings());
    }

    /// The same statement, with other rights.
    ///
    /// @param definition the full name of the view or function whose inside this is; null for none
    private StatementContext(StatementContext outer, Names names, @Nullable List<String> definition) {
        lockedIds = outer.lockedIds;
        environment = outer.environment;
        invocation = outer.invocation;
        reads = outer.reads;
        view = outer.view;
        snapshot = outer.snapshot;
        own = outer.own;
        now = outer.now;
        past = outer.past;
        tasks = outer.tasks;
        inputs = outer.inputs;
        this.names = names;
        metadata = new StatementMetadata(this, view.ownWrites());
        sessionContext =
                definition == null ? outer.sessionContext : sessionContext(definition.get(0), definition.get(1), true);
        planner = new Planner(
                metadata, evaluator(), sessionContext, definition == null ? invocation.bindings() : Bindings.NONE);
    }

    /// For SHOW, which also lists what the session can only grant.
    StatementContext asManager() {
        return new StatementContext(this, names.asManager(), null);
    }

    /// With the rights of a view's or function's owner, in its schema as that owner knows it.
    StatementContext inside(Located definition) {
        return new StatementContext(
                this,
                names.inside(definition),
                Located.find(snapshot, definition.object().id()).orElseThrow().fullName());
    }

    void authorize() {
        new Authorization(this, names).check(invocation.parsed().statement());
    }

    /// The session's own, also inside a view.
    public Rights sessionRights() {
        return own.names.rights();
    }

    public Instant now() {
        return now;
    }

    public Invocation invocation() {
        return invocation;
    }

    public Reads reads() {
        return reads;
    }

    public Inputs inputs() {
        return inputs;
    }

    public SessionContext sessionContext() {
        return sessionContext;
    }

    public Environment environment() {
        return environment;
    }

    public Catalog catalog() {
        return environment.catalog();
    }

    public Session session() {
        return invocation.session();
    }

    public SessionState state() {
        return invocation.session().state();
    }

    public Settings settings() {
        return invocation.settings();
    }

    /// Whether the client wants only the result's columns.
    public boolean describing() {
        return invocation.bindings().describing();
    }

    public void checkCancelled() {
        invocation.cancellation().check();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Names names() {
        return names;
    }

    public StatementMetadata metadata() {
        return metadata;
    }

    public Past past() {
        return past;
    }

    public Planner planner() {
        return planner;
    }

    /// Plans as a stored definition is planned: in its object's schema, and with no bind variables.
    public Planner plannerInside(List<String> name) {
        SessionContext inside = sessionContext.inSchemaOf(PlannerForms.objectName(name));
        return new Planner(metadata, evaluator(), inside, Bindings.NONE);
    }

    public String queryId() {
        return invocation.identity().queryId();
    }

    /// Oldest first, with those of the open transaction.
    public List<LoadReport> loadReports(CatalogObject table, Instant since) {
        return catalog().transactions().loadReports(view.ownWrites(), table, since);
    }

    public StatementScope scope() {
        return invocation.scope();
    }

    public OtherQueries others() {
        return invocation.others();
    }

    /// An earlier statement's rows.
    public QueryResult earlierResult(String queryId) {
        Outcome.Rows rows = others().result(queryId);
        Clearances.require(own, rows.clearance(), queryId);
        return rows.result();
    }

    public Tasks tasks() {
        return tasks;
    }

    /// Completes a name from the current database and schema.
    ///
    /// @param operation names the statement in the error, such as `CREATE TABLE`
    public List<String> fullName(ObjectKind kind, ObjectName name, String operation) {
        return fullName(kind, planner.nameParts(name), operation);
    }

    List<String> fullName(ObjectKind kind, List<String> parts, String operation) {
        return switch (kind.nameLength()) {
            case 1 -> ofLength(parts, 1);
            case 2 ->
                parts.size() == 1
                        ? List.of(sessionContext.requireDatabase(operation), parts.getFirst())
                        : ofLength(parts, 2);
            default -> {
                var full = sessionContext.qualify(parts, operation);
                yield List.of(full.database(), full.schema(), full.name());
            }
        };
    }

    /// Takes a table's lock, and returns the context to go on with, whose snapshot was taken after the lock. Bind
    /// nothing before this.
    public StatementContext lock(List<String> name) {
        if (describing()) {
            return this;
        }
        Map<List<String>, Long> held = new LinkedHashMap<>(lockedIds);
        CatalogObject table = names.require(ObjectKind.TABLE, name);
        scope().lock(table, String.join(".", name), tasks::whileBlocked);
        held.put(name, table.id());
        var locked = new StatementContext(environment, invocation, held, reads);
        locked.authorize();
        if (held.entrySet().stream()
                .allMatch(entry ->
                        locked.names.require(ObjectKind.TABLE, entry.getKey()).id() == entry.getValue())) {
            return locked;
        }
        // A name went to another table during the wait.
        catalog().locks().withdraw(invocation.identity().queryId());
        var again = new StatementContext(environment, invocation, Map.of(), reads);
        again.authorize();
        for (List<String> wanted : held.keySet()) {
            again = again.lock(wanted);
        }
        return again;
    }

    /// Records what a DML statement did together with the reply that `work` returns.
    public Outcome write(Function<TableWrites, Outcome> work) {
        var writes = new TableWrites(view);
        Outcome reply = scope().write(writes, () -> {
            tasks.accept();
            Outcome outcome = work.apply(writes);
            writes.tableIds().forEach(id -> Located.find(snapshot, id).ifPresent(reads.footprint()::write));
            return outcome;
        });
        tasks.accepted();
        return reply;
    }

    /// Publishes what `work` does together with the reply that it returns, so that a retried request runs nothing.
    public Outcome commit(Function<Change, Outcome> work) {
        Runnable forgetEarlierTry = invocation.trace().savepoint();
        Outcome reply = scope().commit(commit -> {
            forgetEarlierTry.run();
            var current = Names.forChange(commit.snapshot(), session());
            new Authorization(this, Names.forReading(commit.snapshot(), session()))
                    .check(invocation.parsed().statement());
            tasks.accept();
            Outcome outcome = work.apply(new Change(commit, current));
            reads.footprint().define(invocation.parsed().statement(), commit, invocation.trace());
            return outcome;
        });
        tasks.accepted();
        return reply;
    }

    /// Keeps the reply of a statement whose work lies outside the catalog, so that a retried request runs nothing.
    public Outcome remember(Outcome reply) {
        catalog().queries().put(invocation.identity(), StoredOutcome.write(reply));
        return reply;
    }

    /// To be called inside [#commit].
    public void changeSession(UnaryOperator<SessionState> change) {
        catalog().sessions().update(session().id(), change);
    }

    public Outcome result(QueryResult result) {
        return new Outcome.Rows(
                StatementType.of(invocation.parsed().statement()),
                result,
                invocation.parsed().bindCount(),
                Statements.takesArrayBinds(invocation.parsed().statement()),
                List.of(),
                Clearances.of(own));
    }

    /// A statement that is only described gets the columns alone.
    public Outcome rows(List<ResultColumn> columns, List<List<Value>> rows) {
        return result(Results.of(columns, describing() ? List.of() : rows));
    }

    /// The reply of a statement that has nothing more to say.
    public Outcome executed() {
        return status(EXECUTED);
    }

    public Outcome status(String message) {
        return rows(STATUS, List.of(List.of(Value.of(message))));
    }

    /// Another account's roles and users mean nothing to the inside of what is shared with it.
    private SessionContext sessionContext(@Nullable String database, @Nullable String schema, boolean inDefinition) {
        Session session = invocation.session();
        boolean foreign = names.access().isForeign();
        Owner role = sessionRights().role();
        return new SessionContext(
                session.user().accountName(),
                foreign ? null : session.user().name(),
                foreign || role.equals(Owner.NOBODY) ? null : role.name(),
                database,
                schema,
                session.state().warehouse(),
                Statements.DIALECT_VERSION,
                new StatementSession(this, invocation),
                inDefinition,
                invocation.settings());
    }

    private ConstantEvaluator evaluator() {
        return (constants, settings) -> {
            invocation.cancellation().check();
            return environment.kernel().evaluate(constants, settings);
        };
    }

    private static List<String> ofLength(List<String> parts, int length) {
        if (parts.size() != length) {
            throw Errors.cannotPerform();
        }
        return parts;
    }
}
