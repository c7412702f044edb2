package firn.services.statement;

import firn.catalog.Snapshot;
import firn.catalog.Timeline;
import firn.planner.table.Partition;
import firn.planner.table.PastPoint;
import firn.planner.table.TableDefinition;
import firn.services.query.Queries;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/// One statement's time travel. It sees only what was committed, never its own transaction's writes.
public final class Past {
    private final Environment environment;
    private final Instant now;
    private final Map<PastPoint, Optional<Snapshot>> snapshots = new HashMap<>();

    Past(Environment environment, Instant now) {
        this.environment = environment;
        this.now = now;
    }

    public Retained retained(Snapshot latest) {
        return new Retained(environment.catalog().timeline(), latest, now);
    }

    List<Partition> partitions(TableDefinition table, PastPoint point) {
        String name = table.name().name();
        Snapshot then = snapshot(point, ObjectKind.TABLE, name);
        List<Partition> partitions = environment.partitions().partitions(then, table.id());
        // Checked after the read: the oldest version never falls, so clean-up cannot have cut into it.
        if (!retained(environment.catalog().snapshot()).reaches(table.id(), then)) {
            throw notAvailable(ObjectKind.TABLE, name);
        }
        return partitions;
    }

    /// The kind and the name are for the error.
    public Snapshot snapshot(PastPoint point, ObjectKind kind, String name) {
        if (point instanceof PastPoint.Time(Instant time) && time.isAfter(now)) {
            throw new SqlException(
                    ErrorCode.TIME_TRAVEL_NOT_AVAILABLE,
                    "Future data is not yet available for %s %s.".formatted(noun(kind), name));
        }
        return snapshots.computeIfAbsent(point, this::find).orElseThrow(() -> notAvailable(kind, name));
    }

    public static SqlException notAvailable(ObjectKind kind, String name) {
        return new SqlException(
                ErrorCode.TIME_TRAVEL_NOT_AVAILABLE,
                "Time travel data is not available for %s %s.".formatted(noun(kind), name)
                        + " The requested time is either beyond the allowed time travel period or before the object"
                        + " creation time.");
    }

    private Optional<Snapshot> find(PastPoint point) {
        Timeline timeline = environment.catalog().timeline();
        return switch (point) {
            case PastPoint.Time(Instant time) -> timeline.at(time);
            case PastPoint.Statement(String queryId, boolean inclusive) ->
                Optional.of(timeline.atStatement(queryId, inclusive).orElseThrow(() -> Queries.notFound(queryId)));
        };
    }

    private static String noun(ObjectKind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
