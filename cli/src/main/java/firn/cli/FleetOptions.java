package firn.cli;

import firn.services.StartupException;
import firn.services.session.AddressRange;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that fit a server among others: behind a load balancer, and under monitoring.
final class FleetOptions {
    private static final int MAX_DRAIN_SECONDS = 7 * 24 * 3600;

    @Option(
            names = "--trusted-proxies",
            paramLabel = "RANGE",
            split = ",",
            defaultValue = "${env:FIRN_TRUSTED_PROXIES}",
            description = "The load balancers whose X-Forwarded-For and X-Forwarded-Proto count, such as 10.0.0.0/24"
                    + " (FIRN_TRUSTED_PROXIES; default: none).")
    private @Nullable List<String> trustedProxies;

    @Option(
            names = "--drain-timeout",
            paramLabel = "SECONDS",
            defaultValue = "${env:FIRN_DRAIN_TIMEOUT:-300}",
            description = "With a catalog in PostgreSQL, how long the server may go on after SIGTERM"
                    + " (FIRN_DRAIN_TIMEOUT; default: 300).")
    private int drainSeconds;

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            defaultValue = "${env:FIRN_LOG_FORMAT:-text}",
            description = "text, or json, which also goes to standard output (FIRN_LOG_FORMAT; default: text).")
    private String logFormat = "";

    List<AddressRange> trustedProxies() {
        return Stream.ofNullable(trustedProxies)
                .flatMap(List::stream)
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .map(text -> AddressRange.parse(text)
                        .orElseThrow(() -> new StartupException(
                                "--trusted-proxies: %s is neither an address nor a range.".formatted(text))))
                .toList();
    }

    void check() {
        if (drainSeconds < 0 || drainSeconds > MAX_DRAIN_SECONDS) {
            throw new StartupException("--drain-timeout must be from 0 to %d seconds.".formatted(MAX_DRAIN_SECONDS));
        }
        if (!logsJson() && !logFormat.equals("text")) {
            throw new StartupException("--log-format must be text or json.");
        }
    }

    Duration drainLimit() {
        return Duration.ofSeconds(drainSeconds);
    }

    boolean logsJson() {
        return logFormat.equals("json");
    }

    /// Only a variable, since anyone on the machine can read a flag.
    @Nullable
    String metricsToken() {
        String token = System.getenv("FIRN_METRICS_TOKEN");
        return token == null || token.isBlank() ? null : token.strip();
    }
}
