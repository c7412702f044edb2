package firn.services.query;

import firn.catalog.Catalog;
import firn.catalog.QueryClaims;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.services.audit.Journal;
import firn.services.reply.Outcome;
import firn.services.reply.StoredOutcome;
import firn.services.transaction.TransactionManager;
import firn.sql.SqlException;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// For one of several servers. A query is claimed in the catalog before it runs, and its outcome is there before any
/// client gets it, so every server answers for every query. That takes two writes for each.
final class SharedRegistry extends QueryRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(SharedRegistry.class);

    private final QueryStore store;
    private final QueryClaims claims;
    private final TransactionManager transactions;

    /// By request, the number that its claim took for its first statement. That saves a write.
    private final Map<String, Long> reserved = new ConcurrentHashMap<>();

    private final Map<LocalQuery, Outcome> unstored = new ConcurrentHashMap<>();

    SharedRegistry(Catalog catalog, InstantSource clock, TransactionManager transactions) {
        super(catalog, clock);
        this.store = catalog.queries();
        this.claims = catalog.claims();
        this.transactions = transactions;
    }

    @Override
    Query register(LocalQuery query, boolean isNext) {
        QueryStore.Identity identity = query.identity();
        Optional<QueryStore.Entry> first;
        try {
            first = catalog.atomically(() -> {
                Optional<QueryStore.Entry> known = Optional.ofNullable(identity.requestId())
                        .flatMap(requestId -> store.findRequest(identity.sessionId(), requestId));
                if (known.isEmpty()) {
                    claims.claim(query.claim());
                    if (isNext) {
                        reserved.put(query.id(), claims.number(identity));
                    }
                }
                return known;
            });
        } catch (RuntimeException failure) {
            // The claim may have been written all the same, and nothing else would ever answer it.
            reserved.remove(query.id());
            unstored.put(query, Outcome.Failure.of(QueryClaims.lost()));
            throw failure;
        }
        if (first.isPresent()) {
            reserved.remove(query.id());
            return known(first.get());
        }
        track(query);
        return query;
    }

    @Override
    void keep(LocalQuery query) {
        // Every query is kept.
    }

    /// While the catalog cannot be written the query stays unfinished, since only the catalog knows whether a commit
    /// that lost its connection took effect.
    @Override
    void finish(LocalQuery query, Outcome outcome, Journal.@Nullable Entry history) {
        reserved.remove(query.id());
        if (history == null) {
            // Whoever canceled it may be in a write that is yet rolled back.
            unstored.put(query, outcome);
            return;
        }
        try {
            // The client's next request may reach another server, which must not find an abort still to be made.
            boolean mayStore = !transactions.hasLeftovers();
            Supplier<Optional<Outcome>> storing =
                    () -> mayStore ? Optional.of(store(query, outcome)) : Optional.empty();
            history.writeWith(storing).ifPresentOrElse(query::end, () -> unstored.put(query, outcome));
        } catch (RuntimeException | Error failure) {
            LOG.warn("The reply to query {} could not be stored yet", query.id(), failure);
            unstored.put(query, outcome);
        }
    }

    @Override
    void catchUp() {
        if (!runningHere().isEmpty()) {
            claims.canceledHere().forEach(id -> runningHere(id).ifPresent(Query::cancel));
        }
        unstored.forEach((query, outcome) -> {
            transactions.finishLeftovers();
            query.end(catalog.atomically(() -> store.find(query.id()).isEmpty() ? outcome : store(query, outcome)));
            unstored.remove(query);
        });
    }

    /// A cancel that overtakes its request is stored as that request's reply.
    @Override
    void cancelRequest(Session session, String requestId) {
        catalog.atomically(() -> {
                    Optional<QueryStore.Entry> known = store.findRequest(session.id(), requestId);
                    if (known.isEmpty()) {
                        store.put(
                                new QueryStore.Identity(
                                        UUID.randomUUID().toString(),
                                        session.user().id(),
                                        session.id(),
                                        requestId),
                                StoredOutcome.write(Outcome.Failure.of(SqlException.canceled())));
                    }
                    return known;
                })
                .map(this::known)
                .ifPresent(Query::cancel);
    }

    @Override
    List<Query> running() {
        return claims.running().stream()
                .map(claim -> inMemory(claim.identity().queryId()).orElseGet(() -> new StoredQuery(catalog, claim)))
                .toList();
    }

    @Override
    Earlier follow(LocalQuery statement) {
        Long number = reserved.remove(statement.rootId());
        if (number == null) {
            number = claims.number(statement.identity());
        } else if (!statement.id().equals(statement.rootId())) {
            claims.passNumber(statement.rootId(), statement.id(), number);
        }
        return before(statement.identity().sessionId(), number);
    }

    @Override
    Earlier earlier(Session session) {
        return which ->
                before(session.id(), claims.statementCount(session.id()) + 1).find(which);
    }

    private Earlier before(long sessionId, long number) {
        return which -> {
            long wanted = which > 0 ? which : number + which;
            return wanted > 0 && wanted < number ? claims.numbered(sessionId, wanted) : Optional.empty();
        };
    }

    private Query known(QueryStore.Entry entry) {
        return inMemory(entry.identity().queryId()).orElseGet(() -> new StoredQuery(catalog, entry));
    }

    /// To be called in a write. Returns the outcome that stands.
    private Outcome store(LocalQuery query, Outcome outcome) {
        if (outcome instanceof Outcome.Upload || outcome instanceof Outcome.Download) {
            // It has changed nothing, and its reply cannot be stored.
            claims.releaseRequest(query.id());
        }
        if (store.put(query.identity(), StoredOutcome.write(outcome))) {
            return outcome;
        }
        // It has committed, or was declared lost. Rows that were read after that had no snapshot kept for them.
        return store.find(query.id())
                .map(QueryStore.Entry::reply)
                .map(StoredOutcome::read)
                .orElse(outcome);
    }
}
