package firn.services;

import firn.catalog.Catalog;

/// Counts of the whole installation, which hold nothing of any user's.
///
/// @param lastCommit the number of the latest commit
public record Vitals(int servers, int openTransactions, int heldLocks, int lockWaits, long lastCommit) {
    static Vitals of(Catalog catalog) {
        return new Vitals(
                catalog.servers().alive().size(),
                catalog.transactions().running().size(),
                catalog.locks().held().size(),
                catalog.locks().waiting().size(),
                catalog.snapshot().number());
    }
}
