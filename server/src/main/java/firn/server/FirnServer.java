package firn.server;

import firn.services.Services;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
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
    /// A client that waits for a query holds a thread. They are platform threads, because the catalog's native calls
    /// would pin a virtual one's carrier.
    private static final int MAX_THREADS = 1024;

    private static final int MIN_THREADS = 8;
    private static final int MAX_HEADER_BYTES = 32 << 10;
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(5);

    private final Javalin javalin;

    private FirnServer(Javalin javalin) {
        this.javalin = javalin;
    }

    /// Serves until it is closed.
    ///
    /// @param socket already bound, so that a port in use is found before anything else starts
    /// @param tls null for plain HTTP
    public static FirnServer start(Services services, ServerSocketChannel socket, @Nullable SSLContext tls) {
        var urls = new SignedUrls(services.signingKey(), services.clock());
        return new FirnServer(Javalin.create(config -> {
                    configure(config, socket, tls);
                    config.routes.get("/health", context -> context.result("ok\n"));
                    new SessionRoutes(services).addTo(config.routes);
                    new QueryRoutes(services, urls).addTo(config.routes);
                    new FileRoutes(services, urls).addTo(config.routes);
                })
                .start());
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
