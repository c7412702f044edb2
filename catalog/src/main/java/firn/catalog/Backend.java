package firn.catalog;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/// What differs between the databases that can hold a catalog.
interface Backend extends AutoCloseable {
    /// Each of its statements reads what was committed when that statement began.
    Jdbi readers();

    WriteConnection writer();

    /// Flyway, with this database's connections and its spelling of `${text}`: text that is ordered by its bytes.
    FluentConfiguration migrations();

    /// Whether a release may open a catalog that a later one has only added to.
    boolean servesSeveralReleases();

    /// Whether the work that failed has left nothing behind, and may succeed in a while.
    boolean isPassing(Throwable failure);

    /// What is wrong, if the failure is the database's fault and no bug.
    Optional<String> fault(Throwable failure);

    /// What the database's own checks find.
    List<String> damage(Handle handle);

    /// Erases what it can of rows that were deleted. No transaction is open.
    void eraseDeleted();

    @Override
    void close();

    static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
