package firn.storage;

import java.time.Duration;

/// How often a cloud's library sends a request that meets one of its store's passing errors. The pauses double, with
/// some jitter.
enum Retries {
    /// For a place that a statement names, and may have got wrong: about a second.
    QUICK(4),

    /// For the installation's own store: 10 to 30 seconds.
    PATIENT(10);

    static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    static final Duration LONGEST_PAUSE = Duration.ofSeconds(6);

    final int attempts;

    Retries(int attempts) {
        this.attempts = attempts;
    }
}
