package firn.services;

import firn.catalog.Catalog;
import firn.catalog.QueryClaims;
import firn.catalog.Transactions;
import firn.services.audit.Journal;
import firn.services.reply.Outcome;
import firn.services.reply.StoredOutcome;
import java.util.List;
import java.util.stream.Collectors;

/// Clears up after servers that are dead. Their sessions, open transactions, locks and replies are left as they are.
record DeadServers(Catalog catalog, Journal journal) {
    /// To be called in the write that deletes their rows, so that no client hears of a failure before its effects.
    void clearUp() {
        Transactions transactions = catalog.transactions();
        Outcome.Failure failure = Outcome.Failure.of(QueryClaims.lost());
        List<QueryClaims.Claim> lost = catalog.claims().ofDeadServers();
        journal.recordLost(
                lost.stream().map(claim -> claim.identity().queryId()).collect(Collectors.toSet()), failure);
        for (QueryClaims.Claim claim : lost) {
            catalog.queries().put(claim.identity(), StoredOutcome.write(failure));
            if (claim.abortsIfLost()) {
                transactions
                        .ofSession(claim.identity().sessionId())
                        .ifPresent(open -> transactions.abort(
                                open.id(),
                                "statement '%s' was lost with its server"
                                        .formatted(claim.identity().queryId())));
            }
        }
        for (String queryId : catalog.claims().lockersOfDeadServers()) {
            catalog.locks().withdraw(queryId);
            transactions.ofStatement(queryId).ifPresent(own -> transactions.rollBack(own.id()));
        }
        catalog.writesInFlight().abandonThoseOfDeadServers();
    }
}
