package firn.server;

import firn.services.Membership;
import firn.services.Services;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/// The HTTP server in front of the services.
public final class FirnServer implements AutoCloseable {
    static final String HEALTH = "/health";

    /// A client that waits for a query holds a thread. They are platform threads, because the catalog's native calls
    /// would pin a virtual one's carrier.
    private static final int MAX_THREADS = 1024;

    private static final int MIN_THREADS = 8;
    private static final int MAX_HEADER_BYTES = 32 << 10;
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    /// A draining server stops once no client has called for this long.
    private static final Duration QUIET = Duration.ofSeconds(2);

    private static final Duration DRAIN_CHECK_INTERVAL = Duration.ofMillis(50);

    private final Javalin javalin;
    private final Services services;
    private final Gate gate;

    private FirnServer(Javalin javalin, Services services, Gate gate) {
        this.javalin = javalin;
        this.services = services;
        this.gate = gate;
    }

    /// Serves until it is closed.
    ///
    /// @param socket already bound, so that a port in use is found before anything else starts
    public static FirnServer start(
            Services services, ServerSocketChannel socket, ServerConfig settings, LoadPlanner planner) {
        var urls = new SignedUrls(services.signingKey(), services.clock());
        var gate = new Gate(services.membership());
        Javalin javalin = Javalin.create(config -> {
            configure(config, socket, settings.tls());
            addFilter(config, gate);
            if (!settings.trustedProxies().isEmpty()) {
                addFilter(config, new Forwarding(settings.trustedProxies()));
            }
            config.routes.get(HEALTH, context -> health(context, services.membership()));
            Metrics.addTo(config, services, settings.metricsToken());
            new SessionRoutes(services).addTo(config.routes);
            new QueryRoutes(services, urls).addTo(config.routes);
            new SqlApiRoutes(services).addTo(config.routes);
            new FileRoutes(services, urls).addTo(config.routes);
            new ConsolePages().addTo(config.routes);
            new WorksheetRoutes(services).addTo(config.routes);
            new LoadPlanRoutes(services, urls, planner).addTo(config.routes);
        });
        return new FirnServer(javalin.start(), services, gate);
    }

    /// Sends the balancer elsewhere, serves on until nothing runs and no client calls, and then takes no more calls.
    /// False if the limit came first.
    public boolean drain(Duration limit) {
        services.membership().drain();
        long start = System.nanoTime();
        while (System.nanoTime() - start < limit.toNanos()) {
            if (System.nanoTime() - start >= QUIET.toNanos()
                    && gate.shutIfQuietFor(
                            QUIET, () -> services.queries().inHand().isEmpty())) {
                return true;
            }
            LockSupport.parkNanos(DRAIN_CHECK_INTERVAL.toNanos());
        }
        gate.shut();
        return false;
    }

    private static void health(Context context, Membership membership) {
        if (membership.isDraining()) {
            context.status(HttpStatus.SERVICE_UNAVAILABLE).result("draining\n");
        } else if (!membership.holdsLease()) {
            context.status(HttpStatus.SERVICE_UNAVAILABLE).result("no catalog\n");
        } else {
            context.result("ok\n");
        }
    }

    private static void addFilter(JavalinConfig config, Filter filter) {
        config.jetty.modifyServletContextHandler(
                handler -> handler.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST)));
    }

    private static void configure(JavalinConfig config, ServerSocketChannel socket, @Nullable SSLContext tls) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        var threads = new QueuedThreadPool(MAX_THREADS, MIN_THREADS);
        threads.setName("http");
        threads.setStopTimeout(0);
        config.jetty.threadPool = threads;
        config.jetty.addConnector((server, http) -> connector(server, http, socket, tls));
    }

    private static Connector connector(
            Server server, HttpConfiguration http, ServerSocketChannel socket, @Nullable SSLContext tls) {
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        http.setSendServerVersion(false);
        var connector = new ServerConnector(
                server, tls == null ? null : encryption(http, tls), new HttpConnectionFactory(http));
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        try {
            connector.open(socket);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return connector;
    }

    private static SslContextFactory.Server encryption(HttpConfiguration http, SSLContext tls) {
        // With one certificate, only the client has a reason to check the name.
        http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
        var factory = new SslContextFactory.Server();
        factory.setSslContext(tls);
        factory.setIncludeProtocols("TLSv1.2", "TLSv1.3");
        return factory;
    }

    /// Each as its method, a blank and its path.
    List<String> routes() {
        return javalin.unsafe.internalRouter.allHttpHandlers().stream()
                .map(handler -> handler.endpoint.method.name() + " " + handler.endpoint.path)
                .toList();
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
