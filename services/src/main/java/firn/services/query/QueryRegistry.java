package firn.services.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import firn.catalog.Catalog;
import firn.catalog.Session;
import firn.services.audit.Journal;
import firn.services.reply.Outcome;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Finds queries: those running here, then recent ones, then those in the catalog.
abstract sealed class QueryRegistry permits SoleRegistry, SharedRegistry {
    private static final long RECENT_BYTES = 64L << 20;
    private static final int BYTES_PER_QUERY = 1024;
    private static final int BYTES_PER_PART = 200;

    final Catalog catalog;
    private final Map<String, LocalQuery> running = new ConcurrentHashMap<>();
    private final Cache<String, LocalQuery> recent;

    /// The ids of a session's statements before one: 1 is the first, and -1 the latest.
    interface Earlier {
        Optional<String> find(long which);
    }

    QueryRegistry(Catalog catalog, InstantSource clock) {
        this.catalog = catalog;
        this.recent = Caffeine.newBuilder()
                .maximumWeight(RECENT_BYTES)
                .<String, LocalQuery>weigher((_, query) -> weight(query))
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .expireAfterWrite(Queries.RETENTION)
                .build();
    }

    /// Takes in a query and returns it, unless its request is a retry: then returns the first one.
    ///
    /// @param isNext whether it is a request that is to be run, and so holds its session's next statement
    abstract Query register(LocalQuery query, boolean isNext);

    /// Makes sure that the query, and its outcome when it has one, are in the catalog.
    abstract void keep(LocalQuery query);

    /// Gives a query its outcome, as a rule before it returns. Never fails.
    ///
    /// @param history null for a query that never began
    abstract void finish(LocalQuery query, Outcome outcome, Journal.@Nullable Entry history);

    /// Also stops a request that has not arrived yet.
    abstract void cancelRequest(Session session, String requestId);

    /// On any server.
    abstract List<Query> running();

    /// Adds a statement to its session's, and returns those before it.
    abstract Earlier follow(LocalQuery statement);

    abstract Earlier earlier(Session session);

    /// For a session that has ended.
    void forget(Session session) {}

    /// Does what other servers have asked for, and what the catalog could not take before.
    void catchUp() {}

    /// A user finds only their own queries, and a session that is restricted to a role only its own.
    Optional<Query> find(Session session, String queryId) {
        return find(queryId)
                .filter(query -> query.identity().userId() == session.user().id())
                .filter(query ->
                        !session.origin().restrictsRole() || query.identity().sessionId() == session.id());
    }

    Optional<Query> find(String queryId) {
        return inMemory(queryId)
                .or(() -> catalog.queries().find(queryId).map(entry -> new StoredQuery(catalog, entry)));
    }

    List<LocalQuery> runningHere() {
        return List.copyOf(running.values());
    }

    Optional<LocalQuery> runningHere(String queryId) {
        return Optional.ofNullable(running.get(queryId));
    }

    Optional<Query> inMemory(String queryId) {
        return Optional.<Query>ofNullable(running.get(queryId))
                .or(() -> Optional.ofNullable(recent.getIfPresent(queryId)));
    }

    void track(LocalQuery query) {
        running.put(query.id(), query);
        var _ = query.ending().thenRun(() -> retire(query));
    }

    void retire(LocalQuery query) {
        if (running.containsKey(query.id())) {
            recent.put(query.id(), query);
            running.remove(query.id());
        }
    }

    private static int weight(Query query) {
        return BYTES_PER_QUERY
                + switch (query.outcome().orElseThrow()) {
                    case Outcome.Rows rows ->
                        rows.result().inline().bytes().length
                                + BYTES_PER_PART
                                        * (rows.result().columns().size()
                                                + rows.result().chunks().size()
                                                + rows.children().size());
                    case Outcome.Download download ->
                        BYTES_PER_PART * download.files().size();
                    case Outcome.Failure failure -> failure.message().length();
                    case Outcome.Upload _ -> 0;
                };
    }
}
