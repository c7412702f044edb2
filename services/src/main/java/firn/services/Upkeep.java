package firn.services;

import firn.catalog.Catalog;
import firn.catalog.Events;
import firn.catalog.KeyRotation;
import firn.services.history.Cleanup;
import firn.services.history.Rekeying;
import firn.services.query.Queries;
import firn.services.session.Sessions;
import firn.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.function.BooleanSupplier;

/// Deletes what has expired: sessions, replies, the chunks of results, history, and files that nothing names.
/// Rotates keys too.
public final class Upkeep {
    /// So that clean-up does not wait for a long rekeying, which the next round goes on with.
    private static final Duration REKEYING_PER_ROUND = Duration.ofMinutes(10);

    private static final Duration INTERVAL = Duration.ofMinutes(10);
    private static final Duration EXPIRED_TOKEN_RETENTION = Duration.ofDays(7);

    private final Catalog catalog;
    private final ObjectStore store;
    private final InstantSource clock;
    private final BooleanSupplier holdsLease;
    private long nextRoundNanos = System.nanoTime();
    private volatile boolean stopped;

    Upkeep(Catalog catalog, ObjectStore store, BooleanSupplier holdsLease, InstantSource clock) {
        this.catalog = catalog;
        this.store = store;
        this.holdsLease = holdsLease;
        this.clock = clock;
    }

    /// Ends rekeying after the file in hand.
    void stop() {
        stopped = true;
    }

    /// Runs a round if this server has the lease on upkeep, and has run none lately.
    void sweepIfDue() {
        if (holdsLease.getAsBoolean() && System.nanoTime() - nextRoundNanos >= 0) {
            try {
                sweep();
            } finally {
                nextRoundNanos = System.nanoTime() + INTERVAL.toNanos();
            }
        }
    }

    /// Runs one round. The server does so by itself every few minutes.
    public synchronized void sweep() {
        Instant now = clock.instant();
        catalog.sessions().deleteExpired(now.minus(Sessions.MASTER_VALIDITY));
        catalog.temporaryObjects().dropAbandoned();
        catalog.counters().forgetPurged();
        catalog.clusteringErrors().forgetPurged();
        catalog.loginFailures().deleteExpired(now);
        catalog.passwordTickets().deleteExpired(now);
        catalog.accessTokens().deleteExpired(now.minus(EXPIRED_TOKEN_RETENTION));
        catalog.queries().deleteFinished(now.minus(Queries.RETENTION));
        Instant oldest = now.minus(Events.RETENTION);
        catalog.events().trim(now, Events.MAX_COUNT, Events.MAX_BYTES);
        catalog.warehouseUse().trim(now);
        catalog.revokedGrants().forgetBefore(oldest);
        catalog.storageUse()
                .sample(LocalDate.ofInstant(now, ZoneOffset.UTC), LocalDate.ofInstant(oldest, ZoneOffset.UTC));
        KeyRotation keys = catalog.keyRotation();
        runEach(() -> cleanUp(now), keys::rotate, this::rekey, keys::destroyUnused);
    }

    private void cleanUp(Instant now) {
        // If a restore has taken the store over, its new files would pass for stranded ones.
        Installation.requireMarked(catalog, store);
        new Cleanup(catalog, store, now).run();
    }

    private void rekey() {
        long deadline = System.nanoTime() + REKEYING_PER_ROUND.toNanos();
        new Rekeying(catalog, store, () -> !stopped && holdsLease.getAsBoolean() && System.nanoTime() - deadline < 0)
                .run();
    }

    /// A step that fails holds up no other.
    private static void runEach(Runnable... steps) {
        RuntimeException first = null;
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException failure) {
                if (first == null) {
                    first = failure;
                } else {
                    first.addSuppressed(failure);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
