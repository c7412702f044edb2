package firn.services.transaction;

import firn.catalog.Catalog;
import firn.catalog.Locks;
import firn.catalog.Transaction;
import firn.catalog.Transactions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Rolls back the transactions that no one is going to end.
public final class TransactionManager {
    /// How long a transaction may run nothing while another waits for its lock.
    public static final Duration IDLE_LIMIT = Duration.ofMinutes(5);

    /// An asynchronous request outlives its session, and must still find that its transaction was aborted.
    private static final Duration LONGEST_REQUEST = Duration.ofDays(30);

    private static final Logger LOG = LoggerFactory.getLogger(TransactionManager.class);

    private final Catalog catalog;
    private final InstantSource clock;
    private final AfterCommit afterCommit;
    private final Map<Long, Activity> activityBySession = new ConcurrentHashMap<>();
    private final Queue<Runnable> unfinished = new ConcurrentLinkedQueue<>();

    private record Activity(int running, Instant last) {}

    public TransactionManager(Catalog catalog, InstantSource clock) {
        this.catalog = catalog;
        this.clock = clock;
        this.afterCommit = new AfterCommit(catalog.transactions());
    }

    AfterCommit afterCommit() {
        return afterCommit;
    }

    /// To be called every second or so.
    public void patrol() {
        finishLeftovers();
        Transactions transactions = catalog.transactions();
        transactions.orphans().forEach(orphan -> transactions.abort(orphan.id(), "its session expired"));
        Instant idleSince = clock.instant().minus(IDLE_LIMIT);
        activityBySession
                .values()
                .removeIf(activity -> activity.running() == 0 && activity.last().isBefore(idleSince));
        List<Locks.Claim> waiting = catalog.locks().waiting();
        Set<Long> wanted = waiting.stream().map(Locks.Claim::tableId).collect(Collectors.toSet());
        for (long tableId : wanted) {
            catalog.locks()
                    .holder(tableId)
                    .flatMap(held -> transactions.find(held.claim().transactionId()))
                    .filter(holder -> !activityBySession.containsKey(holder.sessionId()))
                    .filter(holder ->
                            !catalog.servers().isShared() || !catalog.claims().isActive(holder.sessionId(), idleSince))
                    .ifPresent(this::abortIdle);
        }
    }

    /// Forgets the aborted and ended transactions that no statement can belong to any more.
    public void sweep() {
        Instant longAgo = clock.instant().minus(LONGEST_REQUEST);
        catalog.transactions().deleteAborted(longAgo);
        catalog.transactions().deleteEnded(longAgo);
    }

    /// Does this server's part for the transactions that have ended through another.
    public void followOthers() {
        afterCommit.catchUp();
        catalog.transactions().forgetEnded();
    }

    Catalog catalog() {
        return catalog;
    }

    /// @param change 1 for a statement that starts, and -1 for one that ends
    void noteActivity(long sessionId, int change) {
        activityBySession.merge(
                sessionId,
                new Activity(change, clock.instant()),
                (earlier, now) -> new Activity(earlier.running() + now.running(), now.last()));
    }

    /// Frees what a statement has left behind. If the catalog cannot be written now, it is done once it can.
    void tidy(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException failure) {
            LOG.warn("What a statement left in the catalog could not be undone yet", failure);
            unfinished.add(work);
        }
    }

    public boolean hasLeftovers() {
        return !unfinished.isEmpty();
    }

    public void finishLeftovers() {
        for (Runnable work = unfinished.peek(); work != null; work = unfinished.peek()) {
            work.run();
            unfinished.remove(work);
        }
    }

    private void abortIdle(Transaction holder) {
        String reason = "it was idle for %d minutes and another waited for its lock".formatted(IDLE_LIMIT.toMinutes());
        catalog.transactions().abort(holder.id(), reason);
    }
}
