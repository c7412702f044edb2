package firn.services.query;

import firn.catalog.Session;
import firn.catalog.Transaction;
import firn.planner.Bindings;
import firn.planner.Variables;
import firn.planner.plan.Expression.Literal;
import firn.planner.plan.ResultColumn;
import firn.services.audit.Trace;
import firn.services.compute.Cancellation;
import firn.services.reply.Clearance;
import firn.services.reply.Outcome;
import firn.services.reply.StatementType;
import firn.services.session.SessionVariables;
import firn.services.session.Standing;
import firn.services.statement.Environment;
import firn.services.statement.Invocation;
import firn.services.statement.Statements;
import firn.services.transaction.StatementScope;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.parser.ParsedStatement;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Expr;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.warehouse.result.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs one request's statements in turn, on a deep stack, and always finishes its query.
final class RequestRun implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(RequestRun.class);
    private static final long LONGEST_STATEMENT_SECONDS = Duration.ofDays(7).toSeconds();
    private static final List<ResultColumn> BATCH_COLUMNS =
            List.of(ResultColumn.of("multiple statement execution", DataType.TEXT));

    private final Environment environment;
    private final QueryRegistry registry;
    private final ParsedQueries parsedQueries;
    private final QueryRequest request;
    private final LocalQuery query;
    private final Cancellation cancellation;
    private Session session;
    private int bindsUsed;

    /// The session's transaction when the request arrived, and then the one that its statements have left it in.
    private @Nullable Long submittedIn;

    RequestRun(
            Environment environment,
            QueryRegistry registry,
            ParsedQueries parsedQueries,
            Session session,
            QueryRequest request,
            LocalQuery query) {
        this.parsedQueries = parsedQueries;
        this.environment = environment;
        this.registry = registry;
        this.session = session;
        this.request = request;
        this.query = query;
        this.cancellation = query.cancellation();
        this.submittedIn = environment
                .catalog()
                .transactions()
                .ofSession(session.id())
                .map(Transaction::id)
                .orElse(null);
    }

    @Override
    public void run() {
        if (query.take()) {
            record(
                    query,
                    request.text(),
                    trace -> cancellation.within(request.timeoutSeconds(), () -> runRequest(trace)));
        }
    }

    private Outcome runRequest(Trace trace) {
        List<String> texts = SqlParser.split(request.text());
        if (texts.isEmpty()) {
            throw new SqlException(ErrorCode.EMPTY_STATEMENT, "SQL compilation error:\nEmpty SQL statement.");
        }
        long expected = settings().number(SessionParameter.MULTI_STATEMENT_COUNT);
        if (expected != 0 && expected != texts.size()) {
            throw new SqlException(
                    ErrorCode.STATEMENT_COUNT_MISMATCH,
                    "Actual statement count %d did not match the desired statement count %d."
                            .formatted(texts.size(), expected));
        }
        if (texts.size() == 1) {
            return runChain(query, trace, texts.getFirst(), false);
        }
        return request.bindings().describing() ? describeBatch(texts) : runBatch(texts);
    }

    /// The first failure ends the request, and the statements before it stand.
    private Outcome runBatch(List<String> texts) {
        registry.keep(query);
        List<Outcome.Child> children = new ArrayList<>();
        for (String text : texts) {
            LocalQuery child = runChild(text, (own, trace) -> runChain(own, trace, text, true));
            Outcome outcome = child.outcome().orElseThrow();
            if (!(outcome instanceof Outcome.Rows rows)) {
                return outcome;
            }
            children.add(new Outcome.Child(child.id(), rows.type()));
        }
        List<List<Value>> rows = List.of(List.of(Value.of("Multiple statements executed successfully.")));
        return new Outcome.Rows(
                StatementType.MULTIPLE, Results.of(BATCH_COLUMNS, rows), bindsUsed, false, children, Clearance.NONE);
    }

    private Outcome describeBatch(List<String> texts) {
        SqlParser parser = parser(settings());
        int bindCount = texts.stream()
                .flatMap(text -> SqlParser.steps(text).stream())
                .mapToInt(text -> parser.statement(text).bindCount())
                .sum();
        return new Outcome.Rows(
                StatementType.MULTIPLE,
                Results.of(BATCH_COLUMNS, List.of()),
                bindCount,
                false,
                List.of(),
                Clearance.NONE);
    }

    private LocalQuery runChild(String text, BiFunction<LocalQuery, Trace, Outcome> work) {
        LocalQuery child = query.child();
        registry.register(child, false);
        record(child, text, trace -> work.apply(child, trace));
        child.ending().join();
        if (!request.bindings().describing()) {
            registry.keep(child);
        }
        environment.catalog().sessions().state(session.id()).ifPresent(state -> session = session.with(state));
        return child;
    }

    /// Runs a statement after those that `->>` puts before it. As in a batch, the first failure ends it.
    private Outcome runChain(LocalQuery owner, Trace trace, String text, boolean inBatch) {
        List<String> steps;
        try {
            steps = SqlParser.steps(text);
        } catch (SqlException _) {
            // It fails again below, where its transaction learns of that.
            steps = List.of(text);
        }
        List<String> piped = new ArrayList<>();
        for (String step : steps.subList(0, steps.size() - 1)) {
            registry.keep(query);
            LocalQuery child =
                    runChild(step, (own, ownTrace) -> runStatement(own, ownTrace, step, true, List.copyOf(piped)));
            if (child.outcome().orElseThrow() instanceof Outcome.Failure failure) {
                return failure;
            }
            piped.add(child.id());
        }
        return runStatement(owner, trace, steps.getLast(), inBatch || !piped.isEmpty(), piped);
    }

    private Outcome runStatement(LocalQuery owner, Trace trace, String text, boolean inBatch, List<String> piped) {
        long startNanos = System.nanoTime();
        Settings settings = settings();
        boolean describing = request.bindings().describing();
        try (var scope = new StatementScope(
                environment.transactions(), session, settings, owner.identity(), cancellation, submittedIn)) {
            try {
                cancellation.check();
                session = new Standing(environment.catalog(), environment.clock()).recheck(session);
                QueryRegistry.Earlier earlier = describing ? registry.earlier(session) : registry.follow(owner);
                var others = new Neighbours(registry, session, owner, earlier, piped);
                long timeout = settings.number(SessionParameter.STATEMENT_TIMEOUT_IN_SECONDS);
                Outcome outcome = cancellation.within(timeout == 0 ? LONGEST_STATEMENT_SECONDS : timeout, () -> {
                    ParsedStatement parsed = parse(text, settings, inBatch);
                    Bindings bindings = inBatch ? nextBindings(parsed.bindCount()) : request.bindings();
                    return Statements.execute(
                            environment,
                            new Invocation(
                                    parsed,
                                    session,
                                    settings,
                                    bindings,
                                    owner.identity(),
                                    cancellation,
                                    scope,
                                    others,
                                    trace,
                                    startNanos));
                });
                submittedIn = scope.intendedTransactionId();
                return outcome;
            } catch (RuntimeException | Error failure) {
                if (!describing) {
                    scope.fail();
                }
                throw failure;
            }
        }
    }

    private ParsedStatement parse(String text, Settings settings, boolean inBatch) {
        ParsedStatement parsed = parsedQueries.parse(parser(settings), text);
        Statement statement = parsed.statement();
        if ((inBatch || request.async())
                && (statement instanceof Statement.Put || statement instanceof Statement.Get)) {
            throw SqlException.unsupported(
                    statement.position(), "PUT or GET in an asynchronous or multi-statement request");
        }
        return parsed;
    }

    private SqlParser parser(Settings settings) {
        return SqlParser.of(settings).reading(variable -> {
            if (variable instanceof Expr.Variable(var position, String name)) {
                return SessionVariables.find(session.state(), name)
                        .orElseThrow(() -> Variables.notFound(position, name))
                        .value();
            }
            var bind = (Expr.Bind) variable;
            int index = bindsUsed + bind.ordinal() - 1;
            return request.bindings().rows().stream()
                    .findFirst()
                    .filter(row -> index < row.size())
                    .orElseThrow(() -> Variables.unsetName(bind))
                    .get(index)
                    .value();
        });
    }

    /// Each statement of a batch takes the values after those of the statements before it.
    private Bindings nextBindings(int count) {
        int from = bindsUsed;
        bindsUsed += count;
        boolean describing = request.bindings().describing();
        if (count == 0) {
            return new Bindings(List.of(), describing);
        }
        List<List<Literal>> rows = request.bindings().rows().stream()
                .map(row -> row.subList(Math.min(from, row.size()), Math.min(from + count, row.size())))
                .toList();
        return new Bindings(rows, describing);
    }

    private Settings settings() {
        return request.settingsIn(session);
    }

    private void record(LocalQuery owner, String text, Function<Trace, Outcome> work) {
        Trace trace = environment.journal().begin(session, owner.id(), text, settings());
        Outcome outcome = guarded(owner, () -> work.apply(trace));
        // Describing a dynamic PIVOT runs a query, whose values become the names of columns.
        boolean isIdle = request.bindings().describing() && !trace.hasRunTask();
        registry.finish(owner, outcome, environment.journal().end(trace, isIdle ? null : outcome));
    }

    private static Outcome guarded(LocalQuery query, Supplier<Outcome> work) {
        try {
            return work.get();
        } catch (SqlException failure) {
            if (failure.errorCode() == ErrorCode.INTERNAL_ERROR || failure.errorCode() == ErrorCode.STORAGE_FAILURE) {
                LOG.error("Query {} failed", query.id(), failure);
            }
            return Outcome.Failure.of(failure);
        } catch (RuntimeException | Error failure) {
            LOG.error("Incident {}", query.id(), failure);
            return Outcome.Failure.internal(query.id());
        }
    }
}
