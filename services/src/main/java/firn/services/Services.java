package firn.services;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.catalog.Event;
import firn.catalog.Session;
import firn.catalog.TableKeys;
import firn.catalog.UnknownCatalogFormatException;
import firn.catalog.Worksheets;
import firn.planner.plan.Expression.Literal;
import firn.services.audit.Journal;
import firn.services.compaction.ClusteringState;
import firn.services.compaction.Compactor;
import firn.services.compute.WarehouseManager;
import firn.services.query.Queries;
import firn.services.session.Authenticator;
import firn.services.session.OidcIssuer;
import firn.services.session.Sessions;
import firn.services.statement.Environment;
import firn.services.statement.PartitionCache;
import firn.services.statement.PlanCache;
import firn.services.statement.ResultCache;
import firn.services.statement.stage.Uploads;
import firn.services.transaction.TransactionManager;
import firn.sql.Settings;
import firn.sql.parser.SqlParser;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.storage.ObjectStore;
import firn.storage.crypto.RootKeyException;
import firn.warehouse.SmallKernel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The running services of one installation, as a protocol sees them.
public final class Services implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Services.class);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(10);
    private static final Duration FLUSH_INTERVAL = Duration.ofSeconds(5);
    private static final Duration COMPACTION_INTERVAL = Duration.ofSeconds(10);
    private static final Duration PATROL_INTERVAL = Duration.ofSeconds(1);
    private static final Duration WAREHOUSE_INTERVAL = Duration.ofSeconds(1);

    private final Environment environment;
    private final Sessions sessions;
    private final Queries queries;
    private final Upkeep upkeep;
    private final Compactor compactor;
    private final Membership membership;
    private final Schedule background = new Schedule("upkeep", 4);

    private Services(Environment environment, @Nullable OidcIssuer issuer) {
        this.environment = environment;
        var authenticator =
                new Authenticator(environment.catalog(), environment.clock(), issuer, environment.journal()::record);
        this.sessions = new Sessions(environment.catalog(), environment.clock(), authenticator);
        this.queries = new Queries(environment);
        this.membership = new Membership(environment.catalog(), environment.journal(), queries);
        this.upkeep =
                new Upkeep(environment.catalog(), environment.store(), membership::runsUpkeep, environment.clock());
        this.compactor = new Compactor(environment);
        background.repeat(WAREHOUSE_INTERVAL, environment.warehouses()::tick);
        background.repeat(FLUSH_INTERVAL, environment.warehouses()::flush);
        repeatAsUpkeep(SWEEP_INTERVAL, environment.transactions()::sweep);
        background.repeat(PATROL_INTERVAL, environment.transactions()::patrol);

        background.repeat(FLUSH_INTERVAL, environment.catalog().timeline()::flush);
        background.repeat(FLUSH_INTERVAL, environment.catalog().events()::flush);
        repeatAsUpkeep(COMPACTION_INTERVAL, compactor::runRound);
        background.repeat(PATROL_INTERVAL, upkeep::sweepIfDue);
        if (membership.isShared()) {
            background.repeat(PATROL_INTERVAL, environment.transactions()::followOthers);
            background.repeat(SWEEP_INTERVAL, environment.catalog().keys()::forgetDestroyed);
        }
    }

    private void repeatAsUpkeep(Duration interval, Runnable job) {
        background.repeat(interval, () -> {
            if (membership.runsUpkeep()) {
                job.run();
            }
        });
    }

    public static Services open(ServicesConfig config) {
        return open(config, null);
    }

    /// Opens the catalog, and joins its servers.
    ///
    /// @param issuer of OAuth tokens; null for none
    public static Services open(ServicesConfig config, @Nullable OidcIssuer issuer) {
        Catalog catalog;
        try {
            catalog = Catalog.open(config.catalog(), config.clock(), config.rootKey());
        } catch (UnknownCatalogFormatException | RootKeyException refusal) {
            throw new StartupException(refusal.getMessage(), refusal);
        }
        try {
            Installation.prepare(catalog, config.store(), config.adminPassword());
            var journal = new Journal(catalog, config.clock());
            Membership.join(catalog, journal, config.catalog() instanceof CatalogLocation.Postgres);
            return new Services(
                    new Environment(
                            catalog,
                            config.store(),
                            config.externalAccess(),
                            config.clock(),
                            new SmallKernel(),
                            warehouses(config, catalog),
                            new TransactionManager(catalog, config.clock()),
                            new PartitionCache(),
                            new PlanCache(),
                            new ResultCache(),
                            new ClusteringState(),
                            journal),
                    issuer);
        } catch (RuntimeException failure) {
            catalog.close();
            throw failure;
        }
    }

    private static WarehouseManager warehouses(ServicesConfig config, Catalog catalog) {
        InetSocketAddress address = config.peerAddress();
        try {
            return new WarehouseManager(config.compute(), address, catalog, config.clock());
        } catch (IOException failure) {
            throw new StartupException(
                    "Cannot serve other servers on %s, port %d: %s. Check --peer-host and --peer-port."
                            .formatted(address.getHostString(), address.getPort(), failure.getMessage()),
                    failure);
        }
    }

    public Sessions sessions() {
        return sessions;
    }

    public Queries queries() {
        return queries;
    }

    /// What a session's statement is doing, if one runs on this server.
    public Optional<String> activity(Session session) {
        return environment.journal().activity(session);
    }

    public Uploads uploads() {
        return new Uploads(environment);
    }

    public Worksheets worksheets() {
        return environment.catalog().worksheets();
    }

    public ObjectStore store() {
        return environment.store();
    }

    public TableKeys keys() {
        return environment.catalog().keys();
    }

    public InstantSource clock() {
        return environment.clock();
    }

    TransactionManager transactions() {
        return environment.transactions();
    }

    WarehouseManager warehouses() {
        return environment.warehouses();
    }

    Compactor compactor() {
        return compactor;
    }

    Catalog catalog() {
        return environment.catalog();
    }

    public Membership membership() {
        return membership;
    }

    public Vitals vitals() {
        return Vitals.of(environment.catalog());
    }

    /// The one listener is told of this server's statements and logins as they end, and must be brief.
    public void listen(Consumer<Event> listener) {
        environment.journal().listen(listener);
    }

    /// Signs the URLs of chunks and files.
    public byte[] signingKey() {
        return environment.catalog().urlSigningKey();
    }

    public Upkeep upkeep() {
        return upkeep;
    }

    /// Loads the parser and the small kernel and waits for a warehouse process, so that the first statement does not
    /// have to. What fails here is tried again, and reported, by that statement.
    public void warmUp() {
        CompletableFuture.runAsync(this::loadCompiler, background)
                .thenCompose(_ -> environment.warehouses().spareStarted())
                .exceptionally(failure -> {
                    LOG.warn("Warming up failed", failure);
                    return null;
                })
                .join();
    }

    private void loadCompiler() {
        SqlParser.DEFAULT.statement("SELECT a, count(*) FROM t WHERE b = 1 GROUP BY a");
        environment.kernel().evaluate(List.of(new Literal(DataType.INTEGER, Value.of(1))), Settings.DEFAULTS);
    }

    @Override
    public void close() {
        compactor.stop();
        upkeep.stop();
        background.close();
        queries.close();
        environment.warehouses().close();
        environment.kernel().close();
        try (Catalog catalog = environment.catalog()) {
            catalog.timeline().flush();
            catalog.events().flush();
            membership.leave();
        }
    }
}
