package firn.catalog;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/// A catalog in a SQLite file.
final class SqliteBackend implements Backend {
    private static final int CHECKPOINT_TIMEOUT_MILLIS = 200;
    private static final int CONNECTIONS = 9;
    private static final int BUSY_TIMEOUT_MILLIS = 30_000;

    private final HikariDataSource pool;
    private final Jdbi readers;
    private final Connection writing;
    private final SqliteWriter writer;

    SqliteBackend(Path file) {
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
            pool = new HikariDataSource(config);
            writing = pool.getConnection();
        } catch (SQLException | RuntimeException failure) {
            throw Database.explained("open", failure, faultIn(failure));
        }
        var statements = new KeptStatements();
        readers = StorableText.checkedIn(Jdbi.create(pool)).setStatementBuilderFactory(statements);
        writer = new SqliteWriter(StorableText.checkedIn(Jdbi.create(writing)).setStatementBuilderFactory(statements));
    }

    @Override
    public Jdbi readers() {
        return readers;
    }

    @Override
    public WriteConnection writer() {
        return writer;
    }

    @Override
    public FluentConfiguration migrations() {
        return Flyway.configure().dataSource(pool).placeholders(Map.of("text", "TEXT"));
    }

    @Override
    public boolean servesSeveralReleases() {
        return false;
    }

    @Override
    public boolean isPassing(Throwable failure) {
        return false;
    }

    @Override
    public Optional<String> fault(Throwable failure) {
        return faultIn(failure);
    }

    private static Optional<String> faultIn(Throwable failure) {
        return Backend.causes(failure)
                .flatMap(cause -> Stream.ofNullable(cause instanceof SQLiteException sqlite ? reason(sqlite) : null))
                .findFirst();
    }

    private static @Nullable String reason(SQLiteException sqlite) {
        return switch (SQLiteErrorCode.getErrorCode(sqlite.getResultCode().code & 0xFF)) {
            case SQLITE_FULL -> "its disk is full";
            case SQLITE_IOERR -> "its disk reported an input/output error";
            case SQLITE_CORRUPT, SQLITE_NOTADB -> "its file is damaged";
            case SQLITE_READONLY, SQLITE_PERM, SQLITE_CANTOPEN -> "its file is read-only or cannot be opened";
            case SQLITE_BUSY -> "another process has locked its file";
            default -> null;
        };
    }

    @Override
    public List<String> damage(Handle handle) {
        return handle.select("""
                        SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check <> 'ok'
                        UNION SELECT "table" || ' names a missing row of ' || parent FROM pragma_foreign_key_check""").mapTo(String.class).list();
    }

    /// The log has earlier states of pages. It is left as it is if a long read, such as a backup's, still needs it.
    @Override
    public void eraseDeleted() {
        writer.connection().useHandle(handle -> {
            pragma(handle, "busy_timeout = " + CHECKPOINT_TIMEOUT_MILLIS);
            try {
                pragma(handle, "wal_checkpoint(TRUNCATE)");
            } finally {
                pragma(handle, "busy_timeout = " + BUSY_TIMEOUT_MILLIS);
            }
        });
    }

    private static int pragma(Handle handle, String text) {
        return handle.select("PRAGMA " + text).mapTo(int.class).one();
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
