package firn.catalog;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.crypto.RootKey;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/// The database under the catalog, and the only code that knows which one it is. A read or write made inside a write,
/// on the same thread, joins its transaction.
final class Database implements AutoCloseable {
    private static final int CHECKPOINT_TIMEOUT_MILLIS = 200;
    private static final Duration GROUP_GATHERING = Duration.ofMillis(10);
    private static final int CONNECTIONS = 9;
    private static final int BUSY_TIMEOUT_MILLIS = 30_000;

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final Connection writing;
    private final GroupCommit writer;

    private final AccountKeys accountKeys;
    private final Sealer sealer;
    private final TableKeys keys;

    private Database(HikariDataSource pool, InstantSource clock, RootKey root) throws SQLException {
        this.accountKeys = new AccountKeys(this, clock, root);
        this.sealer = new Sealer(accountKeys);
        this.keys = new TableKeys(this, accountKeys);
        this.pool = pool;
        var statements = new KeptStatements();
        this.jdbi = Jdbi.create(pool).setStatementBuilderFactory(statements);
        this.writing = pool.getConnection();
        this.writer = new GroupCommit(Jdbi.create(writing).setStatementBuilderFactory(statements), GROUP_GATHERING);
    }

    /// Connects, and leaves the format as it is.
    static Database sqlite(Path file, InstantSource clock, RootKey root) {
        var settings = new SQLiteConfig();
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        settings.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
        settings.setTempStore(SQLiteConfig.TempStore.MEMORY);
        settings.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        settings.setGetGeneratedKeys(false);
        settings.enforceForeignKeys(true);
        // A destroyed key must not stay behind in a free page.
        settings.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        var source = new SQLiteDataSource(settings);
        source.setUrl("jdbc:sqlite:" + file.toAbsolutePath().toUri());

        var config = new HikariConfig();
        config.setPoolName("catalog");
        config.setDataSource(source);
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(1);
        config.setMaxLifetime(0);
        try {
            return new Database(new HikariDataSource(config), clock, root);
        } catch (SQLException failure) {
            throw explained("open", new ConnectionException(failure));
        } catch (RuntimeException failure) {
            throw explained("open", failure);
        }
    }

    void migrate(boolean mayMigrate) {
        try {
            Flyway flyway = Flyway.configure()
                    .dataSource(pool)
                    .locations("classpath:firn/catalog/migrations")
                    .loggers("slf4j")
                    .failOnMissingLocations(true)
                    // By default a catalog from a later release would be opened.
                    .ignoreMigrationPatterns(mayMigrate ? new String[] {"*:pending"} : new String[0])
                    .load();
            if (mayMigrate) {
                flyway.migrate();
            } else {
                flyway.validate();
            }
        } catch (FlywayValidateException mismatch) {
            throw new UnknownCatalogFormatException(mismatch);
        } catch (RuntimeException failure) {
            throw explained("open", failure);
        }
    }

    AccountKeys accountKeys() {
        return accountKeys;
    }

    Sealer sealer() {
        return sealer;
    }

    TableKeys keys() {
        return keys;
    }

    /// The log has earlier states of pages. It is left as it is if a long read, such as a backup's, still needs it.
    void emptyLog() {
        try {
            writer.between(handle -> {
                pragma(handle, "busy_timeout = " + CHECKPOINT_TIMEOUT_MILLIS);
                try {
                    pragma(handle, "wal_checkpoint(TRUNCATE)");
                } finally {
                    pragma(handle, "busy_timeout = " + BUSY_TIMEOUT_MILLIS);
                }
            });
        } catch (JdbiException failure) {
            throw explained("write", failure);
        }
    }

    private static int pragma(Handle handle, String text) {
        return handle.select("PRAGMA " + text).mapTo(int.class).one();
    }

    boolean hasTable(String name) {
        return read(handle -> handle.select("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?", name)
                .mapTo(int.class)
                .findOne()
                .isPresent());
    }

    <T> T read(Function<Handle, T> work) {
        try {
            return isWriting() ? writer.write(work) : jdbi.withHandle(work::apply);
        } catch (JdbiException failure) {
            throw explained("read", failure);
        }
    }

    <T> T write(Function<Handle, T> work) {
        try {
            return writer.write(work);
        } catch (JdbiException failure) {
            throw explained("write", failure);
        }
    }

    boolean isWriting() {
        return writer.isWriting();
    }

    /// Runs something brief once the write that this thread is in has ended, well or not.
    void afterWrite(Runnable action) {
        writer.afterWrite(action);
    }

    /// A fault of the disk becomes an error that names it. Any other failure is a bug, and stays as it is.
    private static RuntimeException explained(String action, RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLiteException sqlite) {
                String reason = switch (SQLiteErrorCode.getErrorCode(sqlite.getResultCode().code & 0xFF)) {
                    case SQLITE_FULL -> "its disk is full";
                    case SQLITE_IOERR -> "its disk reported an input/output error";
                    case SQLITE_CORRUPT, SQLITE_NOTADB -> "its file is damaged";
                    case SQLITE_READONLY, SQLITE_PERM, SQLITE_CANTOPEN -> "its file is read-only or cannot be opened";
                    case SQLITE_BUSY -> "another process has locked its file";
                    default -> null;
                };
                if (reason != null) {
                    String message = "Failed to %s the catalog: %s.".formatted(action, reason);
                    return new SqlException(ErrorCode.STORAGE_FAILURE, message, null, failure);
                }
            }
        }
        return failure;
    }

    void update(Consumer<Handle> work) {
        write(handle -> {
            work.accept(handle);
            return true;
        });
    }

    void copyTo(Path file) {
        read(handle -> handle.execute("VACUUM INTO ?", file.toAbsolutePath().toString()));
    }

    /// What the database's own checks find.
    List<String> damage() {
        return read(handle -> handle.select("""
                        SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
                        UNION SELECT "table" || ' names a missing row of ' || parent FROM pragma_foreign_key_check""")
                .map((row, _) -> "The catalog is damaged: %s.".formatted(row.getString(1)))
                .list());
    }

    /// Accounts, users, sessions, objects and files take their ids from one counter.
    static long nextId(Handle handle) {
        return handle.createQuery("UPDATE installation SET last_id = last_id + 1 RETURNING last_id")
                .mapTo(long.class)
                .one();
    }

    /// The database's own clock, in microseconds.
    static long now(Handle handle) {
        boolean isSqlite;
        try {
            isSqlite = handle.getConnection().isWrapperFor(SQLiteConnection.class);
        } catch (SQLException failure) {
            throw new ConnectionException(failure);
        }
        String seconds = isSqlite ? "unixepoch('subsec')" : "extract(epoch FROM clock_timestamp())";
        return handle.select("SELECT CAST(%s * 1000000 AS BIGINT)".formatted(seconds))
                .mapTo(long.class)
                .one();
    }

    static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    @Override
    public void close() {
        try (pool) {
            writing.close();
        } catch (SQLException failure) {
            throw new ConnectionException(failure);
        }
    }
}
