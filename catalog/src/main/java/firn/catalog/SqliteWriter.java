package firn.catalog;

import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/// Transactions are run in SQL, not through JDBC: when the disk fails SQLite rolls back by itself, and the driver then
/// takes the connection to be in a transaction for good, while each of its statements commits alone.
record SqliteWriter(Jdbi connection) implements WriteConnection {
    @Override
    public Jdbi begin() {
        execute("BEGIN IMMEDIATE");
        return connection;
    }

    @Override
    public void commit() {
        execute("COMMIT");
    }

    @Override
    public void rollBack() {
        try {
            execute("ROLLBACK");
        } catch (JdbiException _) {
            // SQLite has done so itself.
        }
    }

    private void execute(String sql) {
        connection.useHandle(handle -> handle.execute(sql));
    }
}
