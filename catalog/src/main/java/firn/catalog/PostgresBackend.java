package firn.catalog;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.callback.BaseCallback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.postgresql.Driver;

/// A catalog in a schema of a PostgreSQL database.
final class PostgresBackend implements Backend {
    private static final int READERS = 8;
    private static final int CONNECT_TIMEOUT_SECONDS = 5;
    private static final int ANSWER_TIMEOUT_SECONDS = 60;

    /// Held, so that its level is not forgotten: the driver logs a URL that it cannot parse, password and all.
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    /// A lost connection, a shutdown or start, too many clients, a standby, and a lock that was not to be had.
    private static final Pattern PASSING = Pattern.compile("08[0-9]{3}|57P0[1235]|53300|25006|25P03|55P03|40P01");

    /// Also logins, privileges, missing databases and schemas, resources, limits, the system, and damage.
    private static final Pattern FAULTS = Pattern.compile(PASSING + "|42501|(08|28|3D|3F|53|54|57|58|XX)...");

    static {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    private final CatalogLocation.Postgres location;
    private final HikariDataSource pool;
    private final Jdbi readers;
    private final PostgresWriter writer;

    PostgresBackend(CatalogLocation.Postgres location, CatalogGuard guard) {
        this.location = location;
        if (!parses(location.url())) {
            throw Database.fault(
                    "open", "its URL is not of the form jdbc:postgresql://HOST:PORT/DATABASE?user=NAME", null);
        }
        DataSource source = source(ANSWER_TIMEOUT_SECONDS);
        requireSuitable(source);
        var config = new HikariConfig();
        config.setPoolName("catalog");
        config.setDataSource(source);
        config.setMaximumPoolSize(READERS);
        config.setMinimumIdle(1);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(CONNECT_TIMEOUT_SECONDS * 1000L);
        config.setValidationTimeout(CONNECT_TIMEOUT_SECONDS * 500L);
        config.setConnectionInitSql("SET jit = off; SET default_transaction_isolation = 'read committed'");
        pool = new HikariDataSource(config);
        readers = StorableText.checkedIn(Jdbi.create(pool));
        writer = new PostgresWriter(source, guard);
    }

    private static boolean parses(String url) {
        // The driver would take `user:password@host` for a host's name, and quote it.
        return !url.matches("(?s)[^?]*@.*") && Driver.parseURL(url, null) != null;
    }

    /// The URL's own parameters override these.
    private DataSource source(int answerTimeoutSeconds) {
        var settings = new Properties();
        settings.putAll(Map.of(
                "ApplicationName", "firn",
                "targetServerType", "primary",
                "hostRecheckSeconds", "1",
                "connectTimeout", Integer.toString(CONNECT_TIMEOUT_SECONDS),
                "socketTimeout", Integer.toString(answerTimeoutSeconds),
                "tcpKeepAlive", "true",
                "logServerErrorDetail", "false"));
        return new DriverDataSource(location.url(), Driver.class.getName(), settings, null, location.password());
    }

    private void requireSuitable(DataSource source) {
        String problem;
        try {
            problem = Jdbi.create(source)
                    .withHandle(handle -> handle.select("""
                            SELECT CASE
                                WHEN current_setting('server_encoding') <> 'UTF8' THEN 'its encoding must be UTF8'
                                WHEN current_schema() IS NULL THEN 'its schema does not exist'
                                ELSE '' END""").mapTo(String.class).one());
        } catch (JdbiException failure) {
            throw Database.explained("open", failure, fault(failure));
        }
        if (!problem.isEmpty()) {
            throw Database.fault("open", problem, null);
        }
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
        return Flyway.configure()
                .dataSource(source(0))
                .placeholders(Map.of("text", "TEXT COLLATE \"C\""))
                .callbacks(new TakeWriteLock());
    }

    /// A migration is a write like any other, since servers of the release before may be running.
    private static final class TakeWriteLock extends BaseCallback {
        @Override
        public boolean supports(Event event, Context context) {
            return event == Event.BEFORE_EACH_MIGRATE;
        }

        @Override
        public void handle(Event event, Context context) {
            try (Statement statement = context.getConnection().createStatement()) {
                statement.execute(PostgresWriter.LOCK);
            } catch (SQLException failure) {
                throw new ConnectionException(failure);
            }
        }
    }

    @Override
    public boolean servesSeveralReleases() {
        return true;
    }

    @Override
    public boolean isPassing(Throwable failure) {
        return Backend.causes(failure)
                .anyMatch(cause -> cause instanceof SQLTransientConnectionException || hasState(cause, PASSING));
    }

    @Override
    public Optional<String> fault(Throwable failure) {
        return Backend.causes(failure)
                .filter(cause -> cause instanceof SQLTransientConnectionException || hasState(cause, FAULTS))
                .reduce((_, deeper) -> deeper)
                .map(cause ->
                        String.valueOf(cause.getMessage()).lines().findFirst().orElse(""))
                .map(reason -> "PostgreSQL: " + reason.replaceFirst("\\.$", ""));
    }

    private static boolean hasState(Throwable cause, Pattern states) {
        return cause instanceof SQLException sql
                && states.matcher(String.valueOf(sql.getSQLState())).matches();
    }

    /// It enforces its constraints, and checks its pages as it reads them.
    @Override
    public List<String> damage(Handle handle) {
        return List.of();
    }

    /// Its log, standbys and backups are out of Firn's reach.
    @Override
    public void eraseDeleted() {}

    @Override
    public void close() {
        try (pool) {
            writer.close();
        }
    }
}
