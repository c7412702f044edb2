package firn.services;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import firn.catalog.CatalogLocation;
import firn.catalog.Session;
import firn.catalog.SessionState;
import firn.planner.Bindings;
import firn.services.compute.ComputeConfig;
import firn.services.query.Query;
import firn.services.query.QueryRequest;
import firn.services.reply.Outcome;
import firn.services.session.Login;
import firn.sql.SessionParameter;
import firn.sql.value.Value;
import firn.storage.ExternalAccess;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKey;
import firn.storage.crypto.RootKeyFile;
import firn.testing.Postgres;
import firn.warehouse.SameJvm;
import firn.warehouse.api.Launcher;
import firn.warehouse.api.SeparateJvm;
import firn.warehouse.result.Results;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/// Real services on a scratch folder, with one session and a clock that a test can move.
final class LocalServices implements AutoCloseable {
    /// Runs until it is stopped.
    static final String ENDLESS = "SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 100000000000000))";

    static final String PASSWORD = "Local-Passw0rd-only";

    private final Path folder;
    private final Path cache;
    private final CatalogLocation catalog;
    private final Launcher launcher;
    private ExternalAccess access = ExternalAccess.NONE;
    private volatile Duration ahead = Duration.ZERO;
    private Services services;
    private String token;

    LocalServices(Path folder) {
        this(folder, newCatalog(folder));
    }

    /// In that folder, or with `-Dcatalog=postgresql` in PostgreSQL.
    static CatalogLocation newCatalog(Path folder) {
        return Postgres.isForEveryTest()
                ? newPostgresCatalog()
                : new CatalogLocation.Embedded(folder.resolve("catalog.db"));
    }

    static CatalogLocation newPostgresCatalog() {
        return new CatalogLocation.Postgres(Postgres.shared().newUrl(), null);
    }

    LocalServices(Path folder, CatalogLocation catalog) {
        this(folder, catalog, folder.resolve("cache"), SameJvm.launcher());
    }

    /// Its warehouses can be killed and frozen. Others' run on threads, which start in a fraction of the time.
    static LocalServices withProcesses(Path folder, CatalogLocation catalog) {
        return new LocalServices(
                folder, catalog, folder.resolve("cache"), new SeparateJvm(folder.resolve("warehouse.log")));
    }

    static LocalServices withProcesses(Path folder) {
        return withProcesses(folder, newCatalog(folder));
    }

    /// Another server of this installation, whose catalog must be in PostgreSQL.
    LocalServices newPeer() {
        return new LocalServices(folder, catalog, folder.resolve("cache-" + UUID.randomUUID()), launcher);
    }

    private LocalServices(Path folder, CatalogLocation catalog, Path cache, Launcher launcher) {
        this.launcher = launcher;
        this.cache = cache;
        this.folder = folder;
        this.catalog = catalog;
        services = open();
        var parameters = Map.of(SessionParameter.MULTI_STATEMENT_COUNT, "0");
        token = services.sessions()
                .login(new Login("firn", "admin", "test", null, null, null, null, parameters, Map.of()), PASSWORD)
                .sessionToken();
        // Or each move of the clock would cost a new process.
        run("ALTER WAREHOUSE compute_wh SET AUTO_SUSPEND = NULL");
        run("CREATE DATABASE IF NOT EXISTS d");
    }

    private Services open() {
        var store = StoreLocation.Folder.of(folder.resolve("objects"));
        var compute = new ComputeConfig(store, cache, launcher, 1L << 30, 1L << 28);
        return Services.open(new ServicesConfig(
                catalog,
                rootKey(),
                store.open(),
                access,
                compute,
                ServicesConfig.LOOPBACK,
                () -> Instant.now().plus(ahead),
                () -> PASSWORD));
    }

    CatalogLocation catalog() {
        return catalog;
    }

    /// Makes a step such as `INSERT ON garbage` fail with "disk full", until the result is run.
    Runnable failAt(String step) {
        Jdbi database = Jdbi.create(catalogUrl());
        boolean isEmbedded = catalog instanceof CatalogLocation.Embedded;
        database.useHandle(handle -> {
            if (!isEmbedded) {
                handle.execute(
                        "CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''disk full''; END'");
            }
            handle.execute("CREATE TRIGGER fault BEFORE " + step
                    + (isEmbedded
                            ? " BEGIN SELECT RAISE(ABORT, 'disk full'); END"
                            : " FOR EACH ROW EXECUTE FUNCTION fault()"));
        });
        return () -> database.useHandle(
                handle -> handle.execute(isEmbedded ? "DROP TRIGGER fault" : "DROP FUNCTION fault CASCADE"));
    }

    String catalogUrl() {
        return catalog instanceof CatalogLocation.Postgres postgres ? postgres.url() : "jdbc:sqlite:" + catalogFile();
    }

    /// Skips the test where the catalog is in PostgreSQL.
    Path catalogFile() {
        assumeTrue(catalog instanceof CatalogLocation.Embedded);
        return folder.resolve("catalog.db");
    }

    RootKey rootKey() {
        return new RootKeyFile(folder.resolve("root.key"));
    }

    Services services() {
        return services;
    }

    Session session() {
        return services.sessions().authenticate(token);
    }

    /// Another session, in the same database.
    /// Without the result cache, which would hide a file that is gone or damaged.
    Session connect() {
        return connect(Map.of(SessionParameter.USE_CACHED_RESULT, "false"));
    }

    Session connect(Map<SessionParameter, String> parameters) {
        return services.sessions()
                .login(new Login("firn", "admin", "test", null, "d", null, null, parameters, Map.of()), PASSWORD)
                .session();
    }

    /// A session of a user whose password is [#PASSWORD].
    Session connect(String account, String user) {
        return services.sessions()
                .login(new Login(account, user, "test", null, null, null, null, Map.of(), Map.of()), PASSWORD)
                .session();
    }

    Query submit(Session session, String sql) {
        var request = new QueryRequest(UUID.randomUUID().toString(), sql, Bindings.NONE, Map.of(), 0, false);
        return services.queries().submit(services.sessions().refresh(session), request);
    }

    void setClockAhead(Duration duration) {
        ahead = duration;
    }

    /// Moves the clock on, and goes on in a new session in the same schema, since the old one may have expired.
    void pass(Duration time) {
        SessionState state = session().state();
        ahead = ahead.plus(time);
        var login =
                new Login("firn", "admin", "test", null, state.database(), state.schema(), null, Map.of(), Map.of());
        token = services.sessions().login(login, PASSWORD).sessionToken();
    }

    void restartAllowing(ExternalAccess allowed) {
        restart(() -> access = allowed);
    }

    void restart(Runnable whileDown) {
        services.close();
        try {
            whileDown.run();
        } finally {
            services = open();
        }
    }

    Query submit(QueryRequest request) {
        return services.queries().submit(session(), request);
    }

    Query submit(String requestId, String sql) {
        return submit(new QueryRequest(requestId, sql, Bindings.NONE, Map.of(), 0, false));
    }

    Query submit(String sql) {
        return submit(UUID.randomUUID().toString(), sql);
    }

    static Outcome outcome(Query query) {
        return query.await(Duration.ofMinutes(2)).orElseThrow();
    }

    List<List<Value>> rows(Query query) {
        if (outcome(query) instanceof Outcome.Rows rows) {
            return Results.rows(rows.result(), services.store());
        }
        throw new AssertionError(outcome(query));
    }

    List<List<Value>> run(String sql) {
        return rows(submit(sql));
    }

    long count(String table) {
        Value count = run("SELECT count(*) FROM " + table).getFirst().getFirst();
        return ((Value.Decimal) count).value().longValueExact();
    }

    static Outcome.Failure failure(Query query) {
        return (Outcome.Failure) outcome(query);
    }

    void put(String statement, String content) {
        var upload = (Outcome.Upload) outcome(submit(statement));
        services.uploads().receive(upload.target(), new ByteArrayInputStream(content.getBytes(StandardCharsets.UTF_8)));
    }

    @Override
    public void close() {
        services.close();
    }
}
