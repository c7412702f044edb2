package firn.services.statement;

import firn.catalog.Locks;
import firn.catalog.Transaction;
import firn.catalog.User;
import firn.services.access.SystemRole;
import firn.services.reply.Outcome;
import firn.services.statement.listing.ShowFilter;
import firn.sql.SqlException;
import firn.sql.tree.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// SHOW TRANSACTIONS, SHOW LOCKS, and aborting one.
public record TransactionStatements(StatementContext context) {

    private static final Listing<Transaction> TRANSACTIONS = new Listing<Transaction>()
            .number("id", Transaction::id)
            .text("user", transaction -> transaction.user().name())
            .number("session", Transaction::sessionId)
            .text("name", Transaction::name)
            .timestamp("started_on", Transaction::startedAt)
            .constant("state", "running")
            .number("scope", _ -> 0);

    private static final Listing<Lock> LOCKS = new Listing<Lock>()
            .text("resource", lock -> lock.claim().resource())
            .constant("type", "PARTITIONS")
            .number("transaction", lock -> lock.owner().id())
            .timestamp("transaction_started_on", lock -> lock.owner().startedAt())
            .text("status", lock -> lock.acquiredAt() == null ? "WAITING" : "HOLDING")
            .timestampAfter("status", "acquired_on", lock -> Optional.ofNullable(lock.acquiredAt()))
            .text("query_id", lock -> lock.claim().queryId());

    private record Lock(
            Locks.Claim claim, Transaction owner, @Nullable Instant acquiredAt) {}

    public Outcome showTransactions(Statement.Show show) {
        return TRANSACTIONS.of(context, ShowFilter.apply(show, visible(show), Transaction::name));
    }

    public Outcome showLocks(Statement.Show show) {
        List<Lock> locks = context.catalog().atomically(() -> {
            Map<Long, Transaction> owners =
                    visible(show).stream().collect(Collectors.toMap(Transaction::id, Function.identity()));
            Locks all = context.catalog().locks();
            return Stream.concat(
                            all.held().stream().flatMap(held -> lock(owners, held.claim(), held.acquiredAt())),
                            all.waiting().stream().flatMap(claim -> lock(owners, claim, null)))
                    .toList();
        });
        Listing<Lock> listing = show.scope() != null && isAdministrator()
                ? LOCKS.number("session", lock -> lock.owner().sessionId())
                : LOCKS;
        return listing.of(
                context, ShowFilter.apply(show, locks, lock -> lock.claim().resource()));
    }

    /// False if the user may manage no such running transaction.
    boolean abort(long id) {
        var transactions = context.catalog().transactions();
        return transactions.find(id).filter(found -> mayManage(found, true)).isPresent()
                && transactions.abort(id, "SYSTEM$ABORT_TRANSACTION aborted it");
    }

    private List<Transaction> visible(Statement.Show show) {
        Statement.Scope scope = show.scope();
        boolean inAccount = scope != null && scope.kind() == Statement.ScopeKind.ACCOUNT && scope.name() == null;
        if (scope != null && !inAccount) {
            throw SqlException.unsupported(
                    scope.position(), "SHOW %s in anything but the account".formatted(show.kind()));
        }
        return context.catalog().transactions().running().stream()
                .filter(transaction -> mayManage(transaction, inAccount))
                .toList();
    }

    private boolean mayManage(Transaction transaction, boolean wholeAccount) {
        User user = context.session().user();
        return (wholeAccount && isAdministrator())
                ? transaction.user().accountId() == user.accountId()
                : transaction.user().id() == user.id();
    }

    private boolean isAdministrator() {
        return context.sessionRights().includes(SystemRole.ACCOUNTADMIN);
    }

    private static Stream<Lock> lock(Map<Long, Transaction> owners, Locks.Claim claim, @Nullable Instant acquiredAt) {
        return Stream.ofNullable(owners.get(claim.transactionId())).map(owner -> new Lock(claim, owner, acquiredAt));
    }
}
