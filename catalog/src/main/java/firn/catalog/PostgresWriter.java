package firn.catalog;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import javax.sql.DataSource;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Gives PostgreSQL a single writer: each transaction first takes one lock, and so sees every earlier one whole.
///
/// Each also raises this process's number in `writers`. If the answer to a COMMIT is lost, that number is read under
/// the lock, which the old session holds until its transaction has ended one way or the other. PostgreSQL's own
/// transaction ids would not do: a crash or a failover can give one out again.
final class PostgresWriter implements WriteConnection {
    static final String LOCK = "SELECT pg_advisory_xact_lock(1718186606, hashtext(current_schema()))";

    private static final Logger LOG = LoggerFactory.getLogger(PostgresWriter.class);
    private static final String BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; " + LOCK + "; ";
    private static final Duration INQUIRY_LIMIT = Duration.ofMinutes(10);

    /// A server that freezes or is cut off in a write loses the lock, and a commit is never acknowledged unsynced.
    private static final String SETTINGS = """
            SET jit = off; SET idle_in_transaction_session_timeout = '20s'; SET lock_timeout = '30s';
            SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'""";

    private final DataSource source;
    private final CatalogGuard guard;
    private final long id = AccountKeys.newId();
    private volatile @Nullable Link link;
    private volatile boolean closed;

    /// The number of the last transaction that is known to have committed.
    private long committed;

    private record Link(Connection connection, Jdbi jdbi) {}

    PostgresWriter(DataSource source, CatalogGuard guard) {
        this.source = source;
        this.guard = guard;
    }

    @Override
    public Jdbi begin() {
        try {
            if (link == null) {
                connect();
            }
            guard.requireFormat(lastNumber(BEGIN + """
                    UPDATE writers SET last_transaction = %s WHERE writer_id = %s;
                    SELECT coalesce(max(oldest_format), 0) FROM installation""".formatted(committed + 1, id)));
            return Objects.requireNonNull(link).jdbi();
        } catch (SQLException failure) {
            disconnect();
            throw new ConnectionException(failure);
        } catch (RuntimeException failure) {
            disconnect();
            throw failure;
        }
    }

    @Override
    public void commit() {
        long number = committed + 1;
        try {
            execute("COMMIT");
            committed = number;
        } catch (SQLException failure) {
            inquire();
            LOG.warn("The answer to a commit was lost. It had {}been made", committed == number ? "" : "not ");
            if (committed != number) {
                throw new TransactionException(failure);
            }
        }
    }

    private void inquire() {
        var patience = new Patience(INQUIRY_LIMIT);
        while (true) {
            disconnect();
            try {
                connect();
                return;
            } catch (SQLException failure) {
                if (closed || !patience.pause()) {
                    disconnect();
                    // Without the cause, which would have the write run again.
                    throw Database.fault(
                            "write",
                            "PostgreSQL went away during a commit, so it is not known whether the change was made",
                            null);
                }
            }
        }
    }

    /// Learns what has committed. This is itself a commit, so that a synchronous standby has all that it saw.
    private void connect() throws SQLException {
        if (closed) {
            throw new SQLException("The catalog is closed");
        }
        Connection connection = source.getConnection();
        link = new Link(connection, StorableText.checkedIn(Jdbi.create(connection)));
        execute(SETTINGS);
        long stored = lastNumber(BEGIN + """
                INSERT INTO writers VALUES (%s, 0) ON CONFLICT (writer_id)
                DO UPDATE SET last_transaction = writers.last_transaction RETURNING last_transaction""".formatted(id));
        execute("COMMIT");
        guard.requireNoLoss(committed, stored);
        committed = stored;
    }

    @Override
    public void rollBack() {
        try {
            if (link != null) {
                execute("ROLLBACK");
            }
        } catch (SQLException _) {
            disconnect();
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = Objects.requireNonNull(link).connection().createStatement()) {
            statement.execute(sql);
        }
    }

    /// Runs statements in one round trip, and returns the number that the last of them gives.
    private long lastNumber(String statements) throws SQLException {
        try (Statement statement = Objects.requireNonNull(link).connection().createStatement()) {
            String last = "";
            for (boolean hasRows = statement.execute(statements);
                    hasRows || statement.getUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                if (hasRows) {
                    ResultSet rows = statement.getResultSet();
                    last = rows.next() ? rows.getString(1) : "";
                }
            }
            return Long.parseLong(last);
        }
    }

    private void disconnect() {
        Link old = link;
        link = null;
        try {
            if (old != null) {
                old.connection().close();
            }
        } catch (SQLException _) {
            // It was broken.
        }
    }

    void close() {
        closed = true;
        try {
            if (link != null) {
                execute("DELETE FROM writers WHERE writer_id = " + id);
            }
        } catch (SQLException _) {
            // The row stays, as a crashed server's does.
        } finally {
            disconnect();
        }
    }
}
