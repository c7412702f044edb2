package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.crypto.RootKey;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;

/// The database under the catalog. A read or write made inside a write, on the same thread, joins its transaction.
///
/// Work that a passing failure has undone, such as a restart of PostgreSQL, is run again. So it must change nothing
/// outside the catalog that a second run would not put right.
final class Database implements AutoCloseable {
    private static final Duration GROUP_GATHERING = Duration.ofMillis(10);
    private static final Duration OUTAGE_LIMIT = Duration.ofSeconds(60);
    private static final ScopedValue<Boolean> READING = ScopedValue.newInstance();

    private final CatalogGuard guard = new CatalogGuard();
    private final Backend backend;
    private final GroupCommit writer;
    private final Duration outageLimit;
    private final InstantSource clock;
    private final RootKey root;

    private final AccountKeys accountKeys;
    private final Sealer sealer;
    private final TableKeys keys;

    /// Connects, and leaves the format as it is.
    Database(CatalogLocation location, InstantSource clock, RootKey root) {
        this(location, clock, root, OUTAGE_LIMIT);
    }

    /// @param outageLimit how long a read or write goes on trying
    Database(CatalogLocation location, InstantSource clock, RootKey root, Duration outageLimit) {
        this.backend = switch (location) {
            case CatalogLocation.Embedded embedded -> new SqliteBackend(embedded.file());
            case CatalogLocation.Postgres postgres -> new PostgresBackend(postgres, guard);
        };
        this.writer = new GroupCommit(backend.writer(), GROUP_GATHERING);
        this.outageLimit = outageLimit;
        this.clock = clock;
        this.root = root;
        this.accountKeys = new AccountKeys(this, clock, root);
        this.sealer = new Sealer(accountKeys);
        this.keys = new TableKeys(this, accountKeys);
    }

    /// Changes nothing if the catalog is too new, or if the root key is not its own.
    void migrate(boolean mayMigrate) {
        try {
            var migrations = new Migrations(backend, mayMigrate);
            long ownFormat = migrations.ownFormat();
            guard.setOwnFormat(ownFormat);
            List<String> tables = read(CatalogTable::names);
            if (!tables.isEmpty() && !tables.contains(Migrations.HISTORY_TABLE)) {
                throw fault("open", "its database has tables that are not Firn's", null);
            }
            // Another server may be halfway through the first migrations.
            if (tables.contains("installation") && read(Database::oldestFormat) > ownFormat) {
                throw new UnknownCatalogFormatException(null);
            }
            if (tables.contains("account_keys")) {
                accountKeys.requireRoot();
            }
            migrations.run();
        } catch (RuntimeException failure) {
            throw explained("open", failure, backend.fault(failure));
        }
    }

    private static long oldestFormat(Handle handle) {
        return handle.select("SELECT coalesce(max(oldest_format), 0) FROM installation")
                .mapTo(long.class)
                .one();
    }

    boolean hasInstallation() {
        return read(handle ->
                CatalogTable.names(handle).contains("installation") && exists(handle, "SELECT 1 FROM installation"));
    }

    CatalogGuard guard() {
        return guard;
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

    /// Erases what it can of rows that were deleted.
    void emptyLog() {
        attempt("write", () -> {
            writer.between(backend::eraseDeleted);
            return true;
        });
    }

    <T> T read(Function<Handle, T> work) {
        if (isWriting()) {
            return writer.write(work);
        }
        if (READING.isBound()) {
            return backend.readers().withHandle(work::apply);
        }
        return attempt(
                "read",
                () -> ScopedValue.where(READING, true)
                        .call(() -> backend.readers().withHandle(work::apply)));
    }

    boolean exists(String query, Object... arguments) {
        return read(handle -> exists(handle, query, arguments));
    }

    /// Whether a query has a row. It must select at most one, of one whole number.
    static boolean exists(Handle handle, String query, Object... arguments) {
        return handle.select(query, arguments).mapTo(int.class).findOne().isPresent();
    }

    /// All of its statements see the same commits. It is not run again.
    void readAtOneMoment(Consumer<Handle> work) {
        try (Handle handle = backend.readers().open()) {
            handle.useTransaction(TransactionIsolationLevel.REPEATABLE_READ, work::accept);
        } catch (JdbiException failure) {
            throw explained("read", failure, backend.fault(failure));
        }
    }

    <T> T write(Function<Handle, T> work) {
        return isWriting() ? writer.write(work) : attempt("write", () -> writer.write(work));
    }

    private <T> T attempt(String action, Supplier<T> work) {
        Patience patience = null;
        while (true) {
            guard.requireUsable();
            try {
                return work.get();
            } catch (JdbiException failure) {
                patience = patience == null ? new Patience(outageLimit) : patience;
                if (!backend.isPassing(failure) || !patience.pause()) {
                    throw explained(action, failure, backend.fault(failure));
                }
            }
        }
    }

    boolean isWriting() {
        return writer.isWriting();
    }

    /// Runs something brief once the write that this thread is in has ended, well or not.
    void afterWrite(Runnable action) {
        writer.afterWrite(action);
    }

    /// A fault of the database becomes an error that names it. Any other failure is a bug, and stays as it is.
    static RuntimeException explained(String action, Exception failure, Optional<String> fault) {
        if (fault.isPresent()) {
            return fault(action, fault.get(), failure);
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new ConnectionException(failure);
    }

    static SqlException fault(String action, String reason, @Nullable Throwable cause) {
        return new SqlException(
                ErrorCode.STORAGE_FAILURE, "Failed to %s the catalog: %s.".formatted(action, reason), null, cause);
    }

    void update(Consumer<Handle> work) {
        write(handle -> {
            work.accept(handle);
            return true;
        });
    }

    /// The target must hold no catalog.
    void copyTo(CatalogLocation target) {
        if (backend instanceof SqliteBackend && target instanceof CatalogLocation.Embedded(Path file)) {
            read(handle -> handle.execute("VACUUM INTO ?", file.toAbsolutePath().toString()));
            return;
        }
        try (var copy = new Database(target, clock, root)) {
            CatalogCopy.copy(this, copy);
        }
    }

    /// What the database's own checks find.
    List<String> damage() {
        return read(backend::damage).stream()
                .map("The catalog is damaged: %s."::formatted)
                .toList();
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
        backend.close();
    }
}
