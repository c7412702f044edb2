package firn.services.query;

import firn.catalog.QueryClaims;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.services.statement.Environment;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// Takes requests, and answers for them until they expire.
public final class Queries implements AutoCloseable {
    /// How long a reply can be fetched again.
    public static final Duration RETENTION = Duration.ofHours(24);

    private static final long STOP_TIMEOUT_SECONDS = 5;

    private final Environment environment;
    private final QueryRegistry registry;
    private final ParsedQueries parsedQueries = new ParsedQueries();
    private final StatementThreads threads = new StatementThreads();

    public Queries(Environment environment) {
        this.environment = environment;
        this.registry = environment.catalog().servers().isShared()
                ? new SharedRegistry(environment.catalog(), environment.clock(), environment.transactions())
                : new SoleRegistry(environment.catalog(), environment.clock());
    }

    /// Starts a request, or finds the one that it repeats. Does not wait.
    public Query submit(Session session, QueryRequest request) {
        var identity = new QueryStore.Identity(
                UUID.randomUUID().toString(), session.user().id(), session.id(), request.requestId());
        boolean abortsIfLost = request.settingsIn(session).flag(SessionParameter.TRANSACTION_ABORT_ON_ERROR);
        var query = new LocalQuery(
                new QueryClaims.Claim(identity, identity.queryId(), request.async(), abortsIfLost), registry);
        // Made first: once the request is claimed, only running it answers its retries.
        var run = new RequestRun(environment, registry, parsedQueries, session, request, query);
        Query first = registry.register(query, !request.bindings().describing());
        if (!first.id().equals(query.id())) {
            return first;
        }
        try {
            if (request.async()) {
                registry.keep(query);
            }
            if (!threads.offer(run)) {
                query.cancel(new SqlException(
                        ErrorCode.CANCELED,
                        "SQL execution canceled: %d requests are already queued."
                                .formatted(StatementThreads.MAX_QUEUED)));
            }
        } catch (RuntimeException | Error failure) {
            query.cancel(SqlException.canceled());
            throw failure;
        }
        return query;
    }

    /// The same for a session's only request. A transaction that it leaves open is rolled back before it is answered.
    public Query submitOnly(Session session, QueryRequest request) {
        Query query = submit(session, request);
        if (query instanceof LocalQuery local) {
            var transactions = environment.catalog().transactions();
            var _ = local.ending()
                    .thenRun(() -> transactions
                            .ofSession(session.id())
                            .ifPresent(open -> transactions.abort(open.id(), "its request ended")));
        }
        return query;
    }

    /// Whoever's it is. Empty for a query that is unknown or has expired.
    public Optional<Long> sessionOf(String queryId) {
        return registry.find(queryId).map(query -> query.identity().sessionId());
    }

    /// Empty for a query that is unknown, has expired, or is another user's.
    public Optional<Query> find(Session session, String queryId) {
        return registry.find(session, queryId);
    }

    public static SqlException notFound(String queryId) {
        return new SqlException(ErrorCode.STATEMENT_NOT_FOUND, "Statement %s not found".formatted(queryId));
    }

    /// Also stops a request that has not arrived yet.
    public void cancelRequest(Session session, String requestId) {
        registry.cancelRequest(session, requestId);
    }

    /// Stops what a closed session was waiting for. Its asynchronous queries go on, for another session to collect.
    public void endSession(Session session) {
        for (Query query : registry.running()) {
            if (query.identity().sessionId() == session.id() && !query.claim().isAsync()) {
                query.cancel();
            }
        }
        registry.forget(session);
    }

    /// The requests that are queued or running on this server.
    public List<Query> inHand() {
        return registry.runningHere().stream()
                .filter(query -> query.id().equals(query.rootId()))
                .map(Query.class::cast)
                .toList();
    }

    /// For one of several servers, to be called often.
    public void catchUp() {
        registry.catchUp();
    }

    /// Stops this server's statements, without waiting for them or for the catalog.
    public void failAll(SqlException reason) {
        registry.runningHere().forEach(query -> query.cancellation().cancel(reason));
    }

    @Override
    public void close() {
        threads.shutdown();
        var stopping = new SqlException(ErrorCode.CANCELED, "SQL execution canceled: the server is stopping.");
        registry.runningHere().forEach(query -> query.cancel(stopping));
        CompletableFuture.allOf(
                        registry.runningHere().stream().map(LocalQuery::ending).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
