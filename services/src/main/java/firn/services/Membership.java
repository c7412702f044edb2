package firn.services;

import firn.catalog.Servers;
import firn.sql.DeepStack;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps this server among the catalog's living ones.
final class Membership implements AutoCloseable {
    static final String RELEASE = "0.1.0";

    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);

    private final Servers servers;
    private final ScheduledExecutorService heart =
            Executors.newSingleThreadScheduledExecutor(DeepStack.threads("heartbeat"));

    Membership(Servers servers) {
        this.servers = servers;
        if (servers.isShared()) {
            var _ = heart.scheduleWithFixedDelay(this::beat, 0, HEARTBEAT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void beat() {
        try {
            if (!servers.renew(0, false)) {
                servers.join(RELEASE, true);
            }
            servers.buryLapsed();
        } catch (RuntimeException | Error failure) {
            LOG.warn("The heartbeat failed, and will be tried again", failure);
        }
    }

    @Override
    public void close() {
        heart.close();
        if (servers.isShared()) {
            servers.leave();
        }
    }
}
