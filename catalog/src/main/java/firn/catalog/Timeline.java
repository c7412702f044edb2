package firn.catalog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/// Finds the past: the snapshot of a time or a statement, and the objects that were dropped. The time of a snapshot
/// from here is the moment that was asked for.
public final class Timeline {
    private static final String DROPPED = "SELECT " + Snapshot.OBJECT_COLUMNS + """
            , valid_to, coalesce(committed_at, 0) AS dropped_at,
                session_id IS NOT NULL AND session_id NOT IN (SELECT session_id FROM sessions) AS is_abandoned
            FROM objects ended LEFT JOIN commits ON commit_number = valid_to
            WHERE valid_to IS NOT NULL AND NOT EXISTS (
                SELECT 1 FROM objects later WHERE later.object_id = ended.object_id
                    AND later.valid_from > ended.valid_from)
            """;

    /// Reached only while the catalog cannot be written. Statements beyond it go unrecorded.
    private static final int MAX_UNWRITTEN = 1_000_000;

    private final Database database;
    private final BlockingQueue<Reading> unwritten = new LinkedBlockingQueue<>(MAX_UNWRITTEN);

    /// The snapshot that a statement read.
    public record Reading(String queryId, long commitNumber, Instant time) {}

    Timeline(Database database) {
        this.database = database;
    }

    /// Empty before the first commit that is still on record.
    public Optional<Snapshot> at(Instant time) {
        if (time.isBefore(Instant.EPOCH)) {
            return Optional.empty();
        }
        return database.read(handle -> handle.select(
                        "SELECT commit_number FROM commits WHERE committed_at <= ? ORDER BY committed_at DESC LIMIT 1",
                        Database.micros(time))
                .map((row, _) -> new Snapshot(database, row.getLong(1), time))
                .findOne());
    }

    /// The same, but no later than a commit.
    public Optional<Snapshot> at(Instant time, long maxNumber) {
        return at(time).map(found -> new Snapshot(database, Math.min(found.number(), maxNumber), time));
    }

    /// With or without the changes of the statement's transaction. Empty for a statement that is not on record.
    /// Not to be called inside a commit.
    public Optional<Snapshot> atStatement(String queryId, boolean inclusive) {
        flush();
        return database.read(handle -> handle.createQuery("""
                        SELECT commit_number, 1 AS is_included, committed_at FROM commits WHERE query_id = :query
                        UNION ALL
                        SELECT commit_number, is_included, happened_at FROM statement_points WHERE query_id = :query
                        ORDER BY is_included DESC, commit_number DESC LIMIT 1""")
                .bind("query", queryId)
                .map((row, _) -> new Snapshot(
                        database, row.getLong(1) - (inclusive ? 0 : row.getLong(2)), Database.instant(row.getLong(3))))
                .findOne());
    }

    /// This writes nothing until [#flush].
    public void note(Reading reading) {
        var _ = unwritten.offer(reading);
    }

    /// Writes the notes, but for statements that a commit already accounts for.
    public synchronized void flush() {
        List<Reading> readings = new ArrayList<>(unwritten);
        if (readings.isEmpty()) {
            return;
        }
        write(readings);
        unwritten.drainTo(new ArrayList<>(), readings.size());
    }

    /// Writes a note at once.
    public void write(Reading reading) {
        write(List.of(reading));
    }

    private void write(List<Reading> readings) {
        database.update(handle -> {
            PreparedBatch batch = handle.prepareBatch("""
                    INSERT INTO statement_points SELECT :query, :commit, 0, :time
                    WHERE NOT EXISTS (SELECT 1 FROM commits WHERE query_id = :query) ON CONFLICT DO NOTHING""");
            for (Reading reading : readings) {
                batch.bind("query", reading.queryId())
                        .bind("commit", reading.commitNumber())
                        .bind("time", Database.micros(reading.time()))
                        .add();
            }
            batch.execute();
        });
    }

    /// With the session's temporary objects. The latest drop comes first, here and below.
    public List<Dropped> dropped(long parentId, Namespace namespace, long sessionId) {
        return dropped(
                "AND parent_id = ? AND namespace IN (?, ?)",
                query -> query.bind(0, parentId).bind(1, namespace.name()).bind(2, namespace.stored(sessionId)));
    }

    /// Those that had a name.
    ///
    /// With a session's id, looks among that session's temporary objects instead
    public List<Dropped> dropped(long parentId, Namespace namespace, @Nullable Long sessionId, String name) {
        return dropped(
                "AND parent_id = ? AND namespace = ? AND name = ?",
                query -> query.bind(0, parentId)
                        .bind(1, namespace.stored(sessionId))
                        .bind(2, name));
    }

    /// Those that no snapshot from this one on shows.
    public List<Dropped> droppedBy(long commitNumber) {
        return dropped("AND valid_to <= ?", query -> query.bind(0, commitNumber));
    }

    public Optional<Dropped> findDropped(long id) {
        return dropped("AND object_id = ?", query -> query.bind(0, id)).stream().findFirst();
    }

    private List<Dropped> dropped(String condition, UnaryOperator<Query> bind) {
        return database.read(handle -> bind.apply(handle.createQuery(DROPPED + condition + " ORDER BY valid_to DESC"))
                .map((row, _) -> {
                    Instant time = Database.instant(row.getLong("dropped_at"));
                    return new Dropped(
                            Snapshot.object(database.sealer(), row),
                            new Snapshot(database, row.getLong("valid_to") - 1, time),
                            time,
                            row.getBoolean("is_abandoned"));
                })
                .list());
    }
}
