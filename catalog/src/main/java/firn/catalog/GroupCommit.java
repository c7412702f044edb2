package firn.catalog;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.transaction.TransactionException;
import org.jspecify.annotations.Nullable;

/// Runs writes one at a time, on one connection. Those that queue behind each other share a transaction, and so a sync.
/// Each has a savepoint of its own, and returns only once the transaction has ended. No reader sees any of them sooner.
final class GroupCommit {
    private final WriteConnection connection;
    private final Duration gathering;
    private final ReentrantLock turn = new ReentrantLock(true);
    private @Nullable Group open;

    private static final class Group {
        final Jdbi transaction;
        final long start = System.nanoTime();
        final List<Runnable> afterwards = new ArrayList<>();

        /// With the reason, if it was rolled back.
        final CompletableFuture<Optional<RuntimeException>> ended = new CompletableFuture<>();

        Group(Jdbi transaction) {
            this.transaction = transaction;
        }
    }

    /// @param gathering a group takes no more members after this, so that its first does not wait long
    GroupCommit(WriteConnection connection, Duration gathering) {
        this.gathering = gathering;
        this.connection = connection;
    }

    boolean isWriting() {
        return turn.isHeldByCurrentThread();
    }

    /// Inside a write, this joins it.
    <T> T write(Function<Handle, T> work) {
        if (isWriting()) {
            return Objects.requireNonNull(open).transaction.withHandle(work::apply);
        }
        Group group;
        T result;
        turn.lock();
        try {
            group = join();
            result = allOrNothing(group.transaction, work);
        } finally {
            leave();
        }
        RuntimeException failure = group.ended.join().orElse(null);
        if (failure != null) {
            throw failure instanceof JdbiException
                    ? new TransactionException("The catalog's transaction was rolled back", failure)
                    : failure;
        }
        return result;
    }

    /// Runs work outside any transaction, while no write can begin.
    void between(Runnable work) {
        turn.lock();
        try {
            commit();
            work.run();
        } finally {
            turn.unlock();
        }
    }

    /// Runs something brief once the write that this thread is in has ended, well or not.
    void afterWrite(Runnable action) {
        Objects.requireNonNull(open).afterwards.add(action);
    }

    private Group join() {
        if (open == null) {
            open = new Group(connection.begin());
        }
        return open;
    }

    private <T> T allOrNothing(Jdbi transaction, Function<Handle, T> work) {
        try {
            return transaction.withHandle(handle -> {
                handle.execute("SAVEPOINT member");
                T result = work.apply(handle);
                handle.execute("RELEASE member");
                return result;
            });
        } catch (RuntimeException | Error failure) {
            try {
                transaction.useHandle(handle -> {
                    handle.execute("ROLLBACK TO member");
                    handle.execute("RELEASE member");
                });
            } catch (JdbiException allRolledBack) {
                rollBack(failure instanceof JdbiException cause ? cause : allRolledBack);
            }
            throw failure;
        }
    }

    /// Whoever is queued will join the group or end it.
    private void leave() {
        try {
            if (open != null && (!turn.hasQueuedThreads() || System.nanoTime() - open.start > gathering.toNanos())) {
                commit();
            }
        } finally {
            turn.unlock();
        }
    }

    private void commit() {
        if (open != null) {
            try {
                connection.commit();
            } catch (RuntimeException failure) {
                rollBack(failure);
                return;
            }
            end(Optional.empty());
        }
    }

    private void rollBack(RuntimeException reason) {
        connection.rollBack();
        end(Optional.of(reason));
    }

    private void end(Optional<RuntimeException> failure) {
        Group group = Objects.requireNonNull(open);
        open = null;
        group.ended.complete(failure);
        group.afterwards.forEach(Runnable::run);
    }
}
