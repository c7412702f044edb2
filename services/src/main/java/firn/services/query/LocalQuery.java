package firn.services.query;

import firn.catalog.QueryClaims;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.services.compute.Cancellation;
import firn.services.reply.Outcome;
import firn.services.reply.StoredOutcome;
import firn.sql.SqlException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A request that this server has taken, or a statement within one.
final class LocalQuery extends Query {
    private static final Logger LOG = LoggerFactory.getLogger(LocalQuery.class);

    private final QueryRegistry registry;
    private final Cancellation cancellation;
    private final CompletableFuture<Outcome> ending = new CompletableFuture<>();

    /// Completes after the listeners of [#ending] have run, so that a waiter finds the query already retired.
    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    private final AtomicBoolean taken = new AtomicBoolean();
    private final AtomicReference<@Nullable Outcome> undisclosed = new AtomicReference<>();
    private boolean kept;

    LocalQuery(QueryClaims.Claim claim, QueryRegistry registry) {
        this(claim, registry, new Cancellation());
    }

    private LocalQuery(QueryClaims.Claim claim, QueryRegistry registry, Cancellation cancellation) {
        super(claim);
        this.registry = registry;
        this.cancellation = cancellation;
    }

    /// A statement within this request. Canceling it cancels the request.
    LocalQuery child() {
        var own = new QueryStore.Identity(
                UUID.randomUUID().toString(), identity().userId(), identity().sessionId(), null);
        var child =
                new LocalQuery(new QueryClaims.Claim(own, rootId(), claim().isAsync(), false), registry, cancellation);
        child.take();
        return child;
    }

    @Override
    public Optional<Outcome> outcome() {
        return ending.isDone() ? Optional.of(ending.join()) : Optional.empty();
    }

    /// Only the first fetch by the query's own session shows a new secret.
    @Override
    public Outcome replyTo(Session session, Outcome outcome) {
        return session.id() == identity().sessionId() && outcome instanceof Outcome.Rows
                ? Objects.requireNonNullElse(undisclosed.getAndSet(null), outcome)
                : outcome;
    }

    @Override
    public boolean isQueued() {
        return !taken.get();
    }

    @Override
    public Optional<Outcome> await(Duration patience) {
        settled.copy()
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        Optional<Outcome> outcome = outcome();
        if (outcome.isEmpty()) {
            try {
                registry.keep(this);
            } catch (RuntimeException failure) {
                // The client must not be told of a failure while the statement may still commit.
                LOG.warn("Query {} could not be stored, and is known only to this server", id(), failure);
            }
        }
        return outcome;
    }

    @Override
    Outcome await(Cancellation own) {
        return own.await(ending);
    }

    @Override
    public void cancel() {
        cancel(SqlException.canceled());
    }

    void cancel(SqlException reason) {
        cancellation.cancel(reason);
        if (take()) {
            registry.finish(this, Outcome.Failure.of(reason), null);
        }
    }

    void discloseOnce(Outcome reply) {
        undisclosed.set(reply);
    }

    Cancellation cancellation() {
        return cancellation;
    }

    CompletableFuture<Outcome> ending() {
        return ending;
    }

    /// True for exactly one caller, who must then have the registry finish it.
    boolean take() {
        return taken.compareAndSet(false, true);
    }

    /// Stores the query now, and marks it for [#storeAndEnd].
    synchronized void keepIn(QueryStore store) {
        if (!kept) {
            store.put(identity(), outcome().map(StoredOutcome::write).orElse(null));
            kept = true;
        }
    }

    /// Stores the outcome only if the query was kept.
    synchronized void storeAndEnd(QueryStore store, Outcome outcome) {
        try {
            if (kept) {
                store.put(identity(), StoredOutcome.write(outcome));
            }
        } catch (RuntimeException failure) {
            // An outcome that changed something was stored with its change.
            LOG.error("The reply to query {} could not be stored", id(), failure);
        } finally {
            end(outcome);
        }
    }

    void end(Outcome outcome) {
        ending.complete(outcome);
        settled.complete(true);
    }
}
