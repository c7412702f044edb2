package firn.services.transaction;

import firn.catalog.Transactions;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Work outside the catalog that must wait until a session's transaction has committed. It is dropped if the
/// transaction is rolled back, or the server stops first.
final class AfterCommit {
    private record Waiting(long transactionId, Runnable work) {}

    private final Transactions transactions;
    private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();

    AfterCommit(Transactions transactions) {
        this.transactions = transactions;
    }

    void add(long transactionId, Runnable work) {
        queue.add(new Waiting(transactionId, work));
    }

    /// For transactions that another server has committed.
    void catchUp() {
        queue.stream()
                .map(Waiting::transactionId)
                .distinct()
                .filter(transactions::hasCommitted)
                .toList()
                .forEach(this::committed);
    }

    /// Runs what waited for a transaction that has just committed, and forgets what waits in vain.
    void committed(long transactionId) {
        for (Waiting waiting : List.copyOf(queue)) {
            long id = waiting.transactionId();
            if (id == transactionId) {
                if (queue.remove(waiting)) {
                    waiting.work().run();
                }
            } else if (transactions.find(id).isEmpty() && !transactions.hasCommitted(id)) {
                queue.remove(waiting);
            }
        }
    }
}
