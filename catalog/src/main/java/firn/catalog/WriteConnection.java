package firn.catalog;

import org.jdbi.v3.core.Jdbi;

/// The one connection on which a process writes, used by one thread at a time.
interface WriteConnection {
    /// Starts a transaction, and returns its connection. No other process writes until it ends.
    Jdbi begin();

    /// Throws if the transaction did not commit.
    void commit();

    /// Never fails.
    void rollBack();
}
