package firn.services.compute;

import org.jspecify.annotations.Nullable;

/// The server that ran a warehouse cannot be reached, or runs it no longer. What it was asked had no effect on any
/// table, and may be asked of whichever holds the lease next.
final class HostLostException extends RuntimeException {
    private static final long serialVersionUID = 1;

    HostLostException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    static HostLostException handedOn() {
        return new HostLostException("no server has taken it over", null);
    }
}
