package firn.services.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import firn.catalog.Catalog;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.services.audit.Journal;
import firn.services.reply.Outcome;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// For the only server of a catalog, which stores a query only if it changes something or its client must come back.
final class SoleRegistry extends QueryRegistry {
    private static final int RECENT_REQUESTS = 50_000;
    private static final int RECENT_SESSIONS = 10_000;

    private final QueryStore store;
    private final Map<RequestKey, Query> runningRequests = new ConcurrentHashMap<>();
    private final Cache<RequestKey, String> recentRequests =
            Caffeine.newBuilder().maximumSize(RECENT_REQUESTS).build();
    private final Cache<RequestKey, Boolean> canceledRequests =
            Caffeine.newBuilder().maximumSize(RECENT_REQUESTS).build();
    private final Cache<Long, QueryIds> idsBySession =
            Caffeine.newBuilder().maximumSize(RECENT_SESSIONS).build();

    private record RequestKey(long sessionId, String requestId) {}

    SoleRegistry(Catalog catalog, InstantSource clock) {
        super(catalog, clock);
        this.store = catalog.queries();
    }

    @Override
    Query register(LocalQuery query, boolean isNext) {
        String requestId = query.identity().requestId();
        if (requestId == null) {
            track(query);
            return query;
        }
        var key = new RequestKey(query.identity().sessionId(), requestId);
        Query first = runningRequests.computeIfAbsent(
                key,
                _ -> finished(key).orElseGet(() -> {
                    track(query);
                    return query;
                }));
        if (first instanceof LocalQuery local) {
            var _ = local.ending().thenRun(() -> {
                retire(local);
                recentRequests.put(key, local.id());
                runningRequests.remove(key, local);
            });
        } else {
            runningRequests.remove(key, first);
        }
        if (canceledRequests.getIfPresent(key) != null) {
            first.cancel();
        }
        return first;
    }

    @Override
    void keep(LocalQuery query) {
        query.keepIn(store);
    }

    @Override
    void finish(LocalQuery query, Outcome outcome, Journal.@Nullable Entry history) {
        try {
            if (history != null) {
                history.queue();
            }
        } finally {
            query.storeAndEnd(store, outcome);
        }
    }

    /// A cancel can overtake its request. This notes first and looks second, the reverse of [#register], so that one
    /// of the two sees the other.
    @Override
    void cancelRequest(Session session, String requestId) {
        var key = new RequestKey(session.id(), requestId);
        canceledRequests.put(key, true);
        Optional.ofNullable(runningRequests.get(key)).ifPresent(Query::cancel);
    }

    @Override
    List<Query> running() {
        return List.copyOf(runningHere());
    }

    @Override
    Earlier follow(LocalQuery statement) {
        AtomicReference<QueryIds> before = new AtomicReference<>(QueryIds.NONE);
        idsBySession.asMap().compute(statement.identity().sessionId(), (_, known) -> {
            QueryIds earlier = known == null ? QueryIds.NONE : known;
            before.set(earlier);
            return earlier.plus(statement.id());
        });
        return Objects.requireNonNull(before.get())::find;
    }

    @Override
    Earlier earlier(Session session) {
        return idsBySession.asMap().getOrDefault(session.id(), QueryIds.NONE)::find;
    }

    @Override
    void forget(Session session) {
        idsBySession.invalidate(session.id());
    }

    private Optional<Query> finished(RequestKey key) {
        return Optional.ofNullable(recentRequests.getIfPresent(key))
                .flatMap(this::inMemory)
                .or(() -> store.findRequest(key.sessionId(), key.requestId())
                        .map(entry -> new StoredQuery(catalog, entry)));
    }
}
