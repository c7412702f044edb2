package firn.catalog;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Where a catalog is kept.
public sealed interface CatalogLocation {
    /// A SQLite file, for one server.
    record Embedded(Path file) implements CatalogLocation {}

    /// A PostgreSQL database, for any number of servers.
    ///
    /// @param url as the JDBC driver takes it
    /// @param password null if the URL or the driver's password file has it, or if none is needed
    record Postgres(String url, @Nullable String password) implements CatalogLocation {
        public static final String PREFIX = "jdbc:postgresql:";

        /// Without the URL's parameters, among which may be a password.
        @Override
        public String toString() {
            return url.replaceFirst("(?s)//.*@", "//").replaceFirst("(?s)[?;&].*", "");
        }
    }
}
