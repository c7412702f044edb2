package firn.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.catalog.Event;
import firn.services.Membership;
import firn.services.Services;
import firn.services.Vitals;
import firn.services.query.Query;
import firn.sql.SqlException;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.router.Endpoint;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What Prometheus reads. It is of all accounts, so no user may, and every label is one of Firn's own words.
final class Metrics {
    static final String PATH = "/metrics";

    private static final Duration[] BUCKETS = LongStream.of(5, 25, 100, 500, 2_500, 10_000, 60_000, 600_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Services services;
    private final byte[] authorization;
    private volatile Optional<Vitals> vitals = Optional.empty();

    private Metrics(Services services, String token) {
        this.services = services;
        this.authorization = ("Bearer " + token).getBytes(UTF_8);
        Stream.of(
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        Membership membership = services.membership();
        Gauge.builder("firn.server.release", () -> 1)
                .tag("release", Membership.RELEASE)
                .register(registry);
        gauge("server.draining", () -> membership.isDraining() ? 1 : 0);
        gauge("server.alive", () -> membership.holdsLease() ? 1 : 0);
        gauge("server.upkeep", () -> membership.runsUpkeep() ? 1 : 0);
        gauge(
                "requests.running",
                () -> services.queries().inHand().stream()
                        .filter(query -> !query.isQueued())
                        .count());
        gauge(
                "requests.queued",
                () -> services.queries().inHand().stream()
                        .filter(Query::isQueued)
                        .count());
        ofCatalog("servers", Vitals::servers);
        ofCatalog("transactions.open", Vitals::openTransactions);
        ofCatalog("locks.held", Vitals::heldLocks);
        ofCatalog("locks.waiting", Vitals::lockWaits);
        ofCatalog("last.commit", Vitals::lastCommit);
    }

    /// Without a token nobody can read them, and nothing is measured.
    static void addTo(JavalinConfig config, Services services, @Nullable String token) {
        if (token == null) {
            config.routes.get(PATH, Metrics::refuse);
            return;
        }
        var metrics = new Metrics(services, token);
        services.listen(metrics::count);
        config.requestLogger.http(metrics::time);
        config.routes.get(PATH, metrics::scrape);
    }

    private void scrape(Context context) {
        if (!MessageDigest.isEqual(
                authorization, String.valueOf(context.header("Authorization")).getBytes(UTF_8))) {
            refuse(context);
            return;
        }
        try {
            vitals = services.membership().holdsLease() ? Optional.of(services.vitals()) : Optional.empty();
        } catch (SqlException _) {
            // The other figures matter most while the catalog fails.
            vitals = Optional.empty();
        }
        context.contentType("text/plain; version=0.0.4; charset=utf-8").result(registry.scrape());
    }

    private static void refuse(Context context) {
        context.status(HttpStatus.FORBIDDEN).result("This needs the server's FIRN_METRICS_TOKEN as a bearer token.\n");
    }

    private void count(Event event) {
        if (event instanceof Event.Query query) {
            Timer.builder("firn.statements")
                    .tags("type", query.type(), "outcome", outcome(query.error()))
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry)
                    .record(query.time() - query.startTime(), TimeUnit.MILLISECONDS);
            Event.Fault error = query.error();
            if (error != null) {
                registry.counter("firn.statement.errors", "code", error.code()).increment();
            }
        } else if (event instanceof Event.Login login) {
            registry.counter("firn.logins", "outcome", outcome(login.error())).increment();
        }
    }

    private void time(Context context, Float millis) {
        Endpoint route = context.endpoints().lastHttpEndpoint();
        registry.timer(
                        "firn.http.calls",
                        "route",
                        route == null ? "none" : route.path,
                        "status",
                        Integer.toString(context.statusCode()))
                .record((long) (millis * 1000), TimeUnit.MICROSECONDS);
    }

    private static String outcome(Event.@Nullable Fault error) {
        return error == null ? "success" : "failure";
    }

    private void gauge(String name, Supplier<Number> value) {
        Gauge.builder("firn." + name, value).register(registry);
    }

    private void ofCatalog(String name, Function<Vitals, Number> figure) {
        gauge(name, () -> vitals.map(figure).orElse(Double.NaN));
    }
}
