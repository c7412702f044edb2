package firn.services.compute;

import firn.catalog.Event;
import org.jspecify.annotations.Nullable;

/// What a statement tells a warehouse to do.
public record Order(Verb verb, Event.@Nullable Initiator initiator) {
    public enum Verb {
        /// Nothing but to give its status.
        REPORT,
        RESUME,
        /// As RESUME, but a new warehouse may never be used, so it takes no process yet.
        START,
        SUSPEND,
        ABORT,
        /// To read its settings again, or find that it was dropped.
        REFRESH,
        /// As REFRESH, and to record when it is consistent again.
        RESIZE
    }
}
