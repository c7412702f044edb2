package firn.services.transaction;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Commit;
import firn.catalog.CommitConflictException;
import firn.catalog.Locks;
import firn.catalog.OwnWrites;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.catalog.TableWrites;
import firn.catalog.Transaction;
import firn.catalog.Transactions;
import firn.services.compute.Cancellation;
import firn.services.reply.Outcome;
import firn.services.reply.StoredOutcome;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One statement's part in its session's transaction, or in one of its own. Only the statement's thread uses it.
public final class StatementScope implements AutoCloseable {
    private final TransactionManager manager;
    private final Catalog catalog;
    private final Transactions transactions;
    private final Session session;
    private final Settings settings;
    private final QueryStore.Identity identity;
    private final Cancellation cancellation;

    /// The transaction that the request means to be in, whether or not another request has ended it.
    private @Nullable Long intended;

    /// The session's transaction, as it was when the statement joined it.
    private @Nullable Transaction joined;

    /// The transaction that a COMMIT or ROLLBACK is meant for.
    private @Nullable Long ending;

    private boolean writes;
    private boolean claimsLocks;

    /// @param submittedIn the session's transaction when the request arrived, which may be a while ago, or else what
    ///     the request's previous statement gave as [#intendedTransactionId]
    public StatementScope(
            TransactionManager manager,
            Session session,
            Settings settings,
            QueryStore.Identity identity,
            Cancellation cancellation,
            @Nullable Long submittedIn) {
        this.manager = manager;
        this.catalog = manager.catalog();
        this.transactions = catalog.transactions();
        this.session = session;
        this.settings = settings;
        this.identity = identity;
        this.cancellation = cancellation;
        this.joined = transactions.ofSession(session.id()).orElse(null);
        this.intended = submittedIn == null ? transactionId() : submittedIn;
        manager.noteActivity(session.id(), 1);
    }

    /// Null outside a transaction of the session's.
    public @Nullable Long transactionId() {
        return joined == null ? null : joined.id();
    }

    /// For the request's next statement, which must not slip into autocommit if this transaction ends meanwhile.
    public @Nullable Long intendedTransactionId() {
        return intended;
    }

    /// For DML, before it reads anything. With AUTOCOMMIT off, this opens a transaction.
    public void prepareToWrite() {
        writes = true;
        if (intended != null && !intended.equals(transactionId())) {
            throw Transaction.ended(intended);
        }
        if (joined == null && !settings.flag(SessionParameter.AUTOCOMMIT)) {
            joined = catalog.atomically(() -> {
                requireOwn();
                return transactions.begin(session, null, isolation());
            });
            intended = joined.id();
        }
    }

    /// For COMMIT and ROLLBACK, which an aborted transaction takes too. They end the one that they arrived in.
    public void prepareToEnd() {
        ending = intended;
        intended = null;
        joined = null;
    }

    /// Throws if the session's transaction was aborted.
    public Transactions.View view() {
        if (joined == null) {
            return committedView();
        }
        long id = joined.id();
        return transactions.view(id).orElseGet(() -> {
            if (writes) {
                throw Transaction.ended(id);
            }
            return committedView();
        });
    }

    /// What has been committed, whatever the session's transaction has done.
    public Transactions.View committedView() {
        return new Transactions.View(catalog.snapshot(), OwnWrites.NONE);
    }

    /// Waits for a table's lock.
    ///
    /// @param whileBlocked runs the wait, if there is one
    public void lock(CatalogObject table, String fullName, Consumer<Runnable> whileBlocked) {
        claimsLocks = true;
        Locks locks = catalog.locks();
        Locks.Claim claim = catalog.atomically(() -> {
            requireOwn();
            Transaction owner = joined == null
                    ? transactions.beginFor(session, identity.queryId())
                    : transactions.requireRunning(joined.id());
            var made = new Locks.Claim(table.id(), owner.id(), fullName, identity.queryId());
            locks.request(made);
            return made;
        });
        if (!locks.isGranted(claim)) {
            var wait = new LockWait(catalog, claim, table.name(), settings.number(SessionParameter.LOCK_TIMEOUT));
            whileBlocked.accept(() -> wait.await(cancellation));
        }
        Long snapshot = joined == null ? null : joined.snapshotCommit();
        if (snapshot != null && locks.lastLockedChange(table.id()) > snapshot) {
            throw new SqlException(
                    ErrorCode.WRITE_CONFLICT,
                    "Table '%s' was changed by another transaction after transaction %d took its snapshot."
                            .formatted(table.name(), claim.transactionId()));
        }
    }

    /// Publishes what `work` does as a commit of the statement's own, with the reply that it returns.
    public Outcome commit(Function<Commit, Outcome> work) {
        Outcome outcome = catalog.commit(identity.queryId(), commit -> {
            cancellation.check();
            Outcome reply = store(work.apply(commit));
            if (claimsLocks) {
                transactions.ofStatement(identity.queryId()).ifPresent(own -> transactions.end(commit, own.id()));
            }
            return reply;
        });
        claimsLocks &= joined != null;
        return outcome;
    }

    /// Adds what `work` puts into `collected` to the session's transaction, or else commits it.
    public Outcome write(TableWrites collected, Supplier<Outcome> work) {
        // The catalog runs a write again if its database has lost the first try.
        Runnable forgetEarlierTry = collected.savepoint();
        if (joined == null) {
            return commit(commit -> {
                forgetEarlierTry.run();
                Outcome reply = work.get();
                transactions.publish(commit, collected);
                return reply;
            });
        }
        long id = joined.id();
        Outcome outcome = catalog.atomically(() -> {
            cancellation.check();
            forgetEarlierTry.run();
            Outcome reply = store(work.get());
            transactions.record(id, identity.queryId(), collected);
            if (claimsLocks) {
                catalog.locks().keep(identity.queryId());
            }
            return reply;
        });
        claimsLocks = false;
        return outcome;
    }

    /// Runs `work`, which must not throw, once what the statement has written is committed.
    public void afterCommit(Runnable work) {
        if (joined == null) {
            work.run();
        } else {
            manager.afterCommit().add(joined.id(), work);
        }
    }

    /// BEGIN, which does nothing inside a transaction.
    public Outcome begin(@Nullable Identifier name, Outcome reply) {
        intended = catalog.atomically(() -> {
            cancellation.check();
            requireNotRolledBack();
            Transaction opened = transactions
                    .begin(session, name == null ? null : name.text(), isolation())
                    .requireRunning();
            store(reply);
            return opened.id();
        });
        return reply;
    }

    /// COMMIT. A transaction that can never commit ends too, and that failure is stored as the reply: a retry must
    /// not find no transaction, and succeed.
    public Outcome commitTransaction(Outcome reply) {
        Long id = ending;
        if (id == null) {
            return reply;
        }
        cancellation.check();
        SqlException refusal = tryCommit(() -> {
            transactions.commit(id, identity.queryId());
            store(reply);
        });
        if (refusal == null) {
            manager.afterCommit().committed(id);
            return reply;
        }
        return catalog.atomically(() -> {
            String message = transactions
                    .find(id)
                    .map(Transaction::abortReason)
                    .map(reason -> "Transaction %d was rolled back because %s.".formatted(id, reason))
                    .orElse("%s Transaction %d was rolled back.".formatted(refusal.getMessage(), id));
            transactions.rollBack(id);
            return store(Outcome.Failure.of(refusal.errorCode(), message));
        });
    }

    /// ROLLBACK, which fails if another request has committed the transaction.
    public Outcome rollBack(Outcome reply) {
        Long id = ending;
        return id == null
                ? reply
                : catalog.atomically(() -> {
                    if (transactions.hasCommitted(id)) {
                        return store(Outcome.Failure.of(
                                ErrorCode.TRANSACTION_ABORTED,
                                "Transaction %d was committed by another request, so nothing was rolled back."
                                        .formatted(id)));
                    }
                    transactions.rollBack(id);
                    return store(reply);
                });
    }

    /// The implicit commit. If it is refused, the session is left to end the transaction.
    public void commitFirst() {
        requireNotRolledBack();
        intended = null;
        if (joined == null) {
            return;
        }
        long id = joined.id();
        SqlException refusal = tryCommit(() -> transactions.commit(id, null));
        if (refusal != null) {
            transactions.abort(id, "it could not commit");
            throw refusal;
        }
        joined = null;
        manager.afterCommit().committed(id);
    }

    /// The statement has failed.
    public void fail() {
        if (joined != null && settings.flag(SessionParameter.TRANSACTION_ABORT_ON_ERROR)) {
            long id = joined.id();
            manager.tidy(() -> transactions.abort(id, "statement '%s' failed".formatted(identity.queryId())));
        }
    }

    /// Undoes the lock requests of a statement that recorded nothing.
    @Override
    public void close() {
        manager.noteActivity(session.id(), -1);
        if (claimsLocks) {
            manager.tidy(() -> catalog.atomically(() -> {
                catalog.locks().withdraw(identity.queryId());
                transactions.ofStatement(identity.queryId()).ifPresent(own -> transactions.rollBack(own.id()));
                return true;
            }));
        }
    }

    /// The request's earlier writes must not be lost without a word.
    private void requireNotRolledBack() {
        Long id = intended;
        if (id != null && transactions.find(id).isEmpty() && !transactions.hasCommitted(id)) {
            throw Transaction.ended(id);
        }
    }

    /// Returns why the transaction can never commit. A failure of the catalog or of this server is thrown, and leaves
    /// it open.
    private @Nullable SqlException tryCommit(Runnable commit) {
        // An abort may be among them.
        manager.finishLeftovers();
        try {
            catalog.atomically(() -> {
                requireOwn();
                commit.run();
                return true;
            });
            return null;
        } catch (CommitConflictException conflict) {
            return new SqlException(ErrorCode.WRITE_CONFLICT, String.valueOf(conflict.getMessage()));
        } catch (SqlException failure) {
            if (failure.errorCode() == ErrorCode.STORAGE_FAILURE || failure.errorCode() == ErrorCode.CANCELED) {
                throw failure;
            }
            return failure;
        }
    }

    /// For each write that changes a transaction or commits.
    private void requireOwn() {
        catalog.claims().requireOwn(identity.queryId());
    }

    private Outcome store(Outcome reply) {
        requireOwn();
        catalog.queries().put(identity, StoredOutcome.write(reply));
        return reply;
    }

    private Transaction.Isolation isolation() {
        return Transaction.Isolation.valueOf(settings.text(SessionParameter.TRANSACTION_DEFAULT_ISOLATION_LEVEL)
                .replace(' ', '_'));
    }
}
