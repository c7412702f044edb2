package firn.services.query;

import firn.catalog.QueryClaims;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.services.compute.Cancellation;
import firn.services.reply.Outcome;
import java.time.Duration;
import java.util.Optional;

/// A request that is queued, running or finished, on this server or on another.
public abstract sealed class Query permits LocalQuery, StoredQuery {
    private final QueryClaims.Claim claim;

    Query(QueryClaims.Claim claim) {
        this.claim = claim;
    }

    public String id() {
        return identity().queryId();
    }

    /// Empty until it has finished.
    public abstract Optional<Outcome> outcome();

    /// Empty if it does not finish in time. The client must then come back for it, so it is stored.
    public abstract Optional<Outcome> await(Duration patience);

    /// For a statement that needs this one's outcome, and that `own` stops.
    abstract Outcome await(Cancellation own);

    /// The reply for a client, given the outcome.
    public abstract Outcome replyTo(Session session, Outcome outcome);

    public abstract boolean isQueued();

    /// Does not wait. A statement that has begun to commit still succeeds.
    public abstract void cancel();

    QueryClaims.Claim claim() {
        return claim;
    }

    QueryStore.Identity identity() {
        return claim.identity();
    }

    /// Of the request that it is, or is a statement of.
    String rootId() {
        return claim.rootId();
    }
}
