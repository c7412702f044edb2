package firn.services.compute;

import firn.catalog.Event;
import org.jspecify.annotations.Nullable;

/// What a task asks of a warehouse.
///
/// @param isUnderway whether its statement has been on the warehouse before, and so may finish although that has been
///     suspended since
/// @param isAlone whether it needs a cluster to itself
public record Request(Appetite appetite, Event.@Nullable Initiator initiator, boolean isUnderway, boolean isAlone) {
    Request again(boolean alone) {
        return new Request(appetite, initiator, true, alone);
    }
}
