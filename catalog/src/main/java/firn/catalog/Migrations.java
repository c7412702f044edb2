package firn.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.exception.FlywayValidateException;

/// The catalog's formats. A format is the number of its last migration. One that earlier releases could not work with
/// sets `installation.oldest_format` to its own number; any other leaves them running.
final class Migrations {
    static final String HISTORY_TABLE = "flyway_schema_history";

    private final Flyway flyway;
    private final boolean mayMigrate;

    Migrations(Backend backend, boolean mayMigrate) {
        this.mayMigrate = mayMigrate;
        this.flyway = configure(backend, mayMigrate);
    }

    /// The last migration that this release has.
    long ownFormat() {
        return Stream.of(flyway.info().all())
                .filter(migration -> migration.getState().isResolved())
                .mapToLong(migration -> migration.getVersion().getMajor().longValueExact())
                .max()
                .orElseThrow();
    }

    /// Brings the catalog to this release's format, or only checks that it has got there.
    void run() {
        try {
            if (mayMigrate) {
                flyway.migrate();
            } else {
                flyway.validate();
            }
        } catch (FlywayValidateException mismatch) {
            throw new UnknownCatalogFormatException(mismatch);
        }
    }

    private static Flyway configure(Backend backend, boolean mayMigrate) {
        List<String> allowed = new ArrayList<>();
        if (mayMigrate) {
            allowed.add("*:pending");
        }
        if (backend.servesSeveralReleases()) {
            allowed.add("*:future");
        }
        return backend.migrations()
                .locations("classpath:firn/catalog/migrations")
                .loggers("slf4j")
                .failOnMissingLocations(true)
                .ignoreMigrationPatterns(allowed.toArray(String[]::new))
                .load();
    }
}
