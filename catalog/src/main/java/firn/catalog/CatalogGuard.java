package firn.catalog;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Stops a process for good once the catalog is no longer one that it may use: a later release has changed it beyond
/// this one's understanding, or it has lost commits that the process remembers.
final class CatalogGuard {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogGuard.class);

    private final AtomicLong lastCommitSeen = new AtomicLong();
    private volatile long ownFormat = Long.MAX_VALUE;
    private volatile @Nullable String refusal;

    /// The number of the last migration that this release has.
    void setOwnFormat(long format) {
        ownFormat = format;
    }

    void requireUsable() {
        String reason = refusal;
        if (reason != null) {
            throw new SqlException(ErrorCode.STORAGE_FAILURE, reason);
        }
    }

    /// Takes the catalog's `oldest_format`.
    void requireFormat(long oldestFormat) {
        if (oldestFormat > ownFormat) {
            refuse(UnknownCatalogFormatException.MESSAGE);
        }
    }

    /// Reads the catalog's last commit, which must be no earlier than any that had been read before.
    Snapshot requireCurrent(Supplier<Snapshot> read) {
        long before = lastCommitSeen.get();
        Snapshot now = read.get();
        requireNoLoss(before, now.number());
        if (now.number() > before) {
            lastCommitSeen.accumulateAndGet(now.number(), Math::max);
        }
        return now;
    }

    /// Caches know what they hold by commit numbers, which would now be given out again.
    void requireNoLoss(long known, long stored) {
        if (stored < known) {
            refuse(
                    "The catalog has lost commits, as after a failover to a standby that was behind. Stop every server, run `firn verify`, and start them again.");
        }
    }

    private void refuse(String reason) {
        LOG.error(reason);
        refusal = reason;
        requireUsable();
    }
}
