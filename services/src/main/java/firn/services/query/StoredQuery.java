package firn.services.query;

import firn.catalog.Catalog;
import firn.catalog.QueryClaims;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.services.compute.Cancellation;
import firn.services.reply.Outcome;
import firn.services.reply.StoredOutcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// A query that this server knows only from the catalog: one that has finished, or that runs on another server.
final class StoredQuery extends Query {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    private final Catalog catalog;
    private volatile @Nullable Outcome outcome;

    StoredQuery(Catalog catalog, QueryClaims.Claim running) {
        super(running);
        this.catalog = catalog;
    }

    StoredQuery(Catalog catalog, QueryStore.Entry entry) {
        this(catalog, new QueryClaims.Claim(entry.identity(), entry.identity().queryId(), false, false));
        this.outcome = outcomeOf(entry);
    }

    @Override
    public Optional<Outcome> outcome() {
        if (outcome == null) {
            outcome = outcomeOf(catalog.queries().find(id()).orElseThrow(() -> Queries.notFound(id())));
        }
        return Optional.ofNullable(outcome);
    }

    @Override
    public Optional<Outcome> await(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        long pause = FIRST_PAUSE.toNanos();
        Optional<Outcome> known = outcome();
        while (known.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Math.min(pause, deadline - System.nanoTime()));
            pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos());
            known = outcome();
        }
        return known;
    }

    @Override
    Outcome await(Cancellation own) {
        Optional<Outcome> known = await(LONGEST_PAUSE);
        while (known.isEmpty()) {
            own.check();
            LockSupport.parkNanos(LONGEST_PAUSE.toNanos());
            known = outcome();
        }
        return known.get();
    }

    @Override
    public Outcome replyTo(Session session, Outcome stored) {
        return stored;
    }

    @Override
    public boolean isQueued() {
        return false;
    }

    @Override
    public void cancel() {
        if (outcome == null) {
            catalog.claims().cancel(id());
        }
    }

    /// With no other server, a query that is not in memory does not run.
    private @Nullable Outcome outcomeOf(QueryStore.Entry entry) {
        String reply = entry.reply();
        if (reply != null) {
            return StoredOutcome.read(reply);
        }
        return catalog.servers().isShared() ? null : Outcome.Failure.of(QueryClaims.lost());
    }
}
