package firn.catalog;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/// Pauses between tries, longer each time, up to a limit in all.
final class Patience {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final long deadline;
    private long pauseNanos = Duration.ofMillis(5).toNanos();

    Patience(Duration limit) {
        deadline = System.nanoTime() + limit.toNanos();
    }

    /// False, at once, if the time is up. An interrupt is kept for later: a write that frees locks must not give up.
    boolean pause() {
        if (System.nanoTime() - deadline >= 0) {
            return false;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(pauseNanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE.toNanos());
        return true;
    }
}
