package firn.warehouse.api;

import org.jspecify.annotations.Nullable;

/// The process has ended, or never started. Its tasks had no effect, and may be run again on a new one.
public final class WarehouseDiedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WarehouseDiedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
