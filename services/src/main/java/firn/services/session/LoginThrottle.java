package firn.services.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import firn.catalog.Catalog;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/// Limits the failed logins from each address, and the logins that are under way, in bounded memory. Servers
/// that share a catalog also count the failures there.
final class LoginThrottle {
    static final int MAX_FAILURES = 60;
    static final Duration WINDOW = Duration.ofMinutes(1);

    /// Each holds one of the server's threads.
    private static final int MAX_UNDER_WAY = 256;
    private static final int MAX_ADDRESSES = 100_000;
    private static final int NETWORK_BYTES = 8;

    private final Catalog catalog;
    private final InstantSource clock;
    private final Semaphore places = new Semaphore(MAX_UNDER_WAY);
    private final Cache<String, Window> windows =
            Caffeine.newBuilder().maximumSize(MAX_ADDRESSES).build();

    private record Window(Instant end, int failures) {}

    LoginThrottle(Catalog catalog, InstantSource clock) {
        this.catalog = catalog;
        this.clock = clock;
    }

    <T> T run(String address, Supplier<T> verification) {
        check(address);
        if (!places.tryAcquire()) {
            throw new SqlException(ErrorCode.TOO_MANY_LOGINS, "Too many logins are under way. Try again shortly.");
        }
        try {
            return verification.get();
        } catch (SqlException failure) {
            Instant now = clock.instant();
            windows.asMap()
                    .compute(
                            key(address),
                            (_, window) -> window == null || !now.isBefore(window.end())
                                    ? new Window(now.plus(WINDOW), 1)
                                    : new Window(window.end(), window.failures() + 1));
            if (catalog.servers().isShared()) {
                catalog.loginFailures().add(subject(address), now, WINDOW);
            }
            throw failure;
        } finally {
            places.release();
        }
    }

    void check(String address) {
        Window window = windows.getIfPresent(key(address));
        Instant now = clock.instant();
        if ((window != null && window.failures() >= MAX_FAILURES && now.isBefore(window.end()))
                || (catalog.servers().isShared()
                        && catalog.loginFailures().count(subject(address), now) >= MAX_FAILURES)) {
            throw new SqlException(
                    ErrorCode.TOO_MANY_LOGINS,
                    "Too many failed logins from %s. Try again in a minute.".formatted(address));
        }
    }

    private static String subject(String address) {
        return "address " + key(address);
    }

    /// One IPv6 client has a whole /64 to choose from.
    private static String key(String address) {
        byte[] bytes = InetAddress.ofLiteral(address).getAddress();
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, NETWORK_BYTES));
    }
}
