package firn.catalog;

import org.jspecify.annotations.Nullable;

/// The catalog has been through a migration that this release does not have, and cannot do without.
public final class UnknownCatalogFormatException extends RuntimeException {
    static final String MESSAGE = "The catalog was written by a later release of Firn. Start that release instead.";

    private static final long serialVersionUID = 1;

    UnknownCatalogFormatException(@Nullable Throwable cause) {
        super(MESSAGE, cause);
    }
}
