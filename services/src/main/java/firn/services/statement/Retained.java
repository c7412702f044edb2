package firn.services.statement;

import firn.catalog.CatalogObject;
import firn.catalog.Dropped;
import firn.catalog.Snapshot;
import firn.catalog.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/// Says how far back each object's history reaches at one moment. Time travel, UNDROP, CLONE and clean-up all ask here.
///
/// @param latest the catalog as it is at `now`
public record Retained(Timeline timeline, Snapshot latest, Instant now) {
    /// The longest retention that an object can have.
    public static final Duration LONGEST = Duration.ofDays(90);

    /// The earliest moment that can be read. Empty for an object that was purged.
    public Optional<Instant> since(long id) {
        return locate(id).map(this::since);
    }

    /// A dropped object keeps the retention that it had, whatever becomes of its containers'.
    public boolean canRestore(Dropped dropped) {
        return !dropped.isAbandoned()
                && locate(dropped)
                        .filter(last ->
                                last.retentionDays() > 0 && dropped.droppedAt().isAfter(since(last)))
                        .isPresent();
    }

    /// Whether the object existed at the point, and all that it held then is still kept.
    public boolean reaches(long id, Snapshot point) {
        return locate(id)
                        .filter(object ->
                                object.retentionDays() > 0 && !point.time().isBefore(since(object)))
                        .isPresent()
                && point.find(id).isPresent()
                && point.number() >= latest.oldestVersion(id);
    }

    public Optional<Located> locate(Dropped dropped) {
        return Located.find(dropped.before(), dropped.object().id()).or(() -> inContainer(dropped.object()));
    }

    private Instant since(Located object) {
        return now.minus(Duration.ofDays(object.retentionDays()));
    }

    public Optional<Located> locate(long id) {
        return latest.find(id)
                .flatMap(this::inContainer)
                .or(() -> timeline.findDropped(id).flatMap(this::locate));
    }

    private Optional<Located> inContainer(CatalogObject object) {
        return object.kind().nameLength() == 1
                ? Optional.of(new Located(object, null))
                : locate(object.parentId()).map(parent -> new Located(object, parent));
    }
}
