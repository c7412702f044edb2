package firn.services.compute;

import firn.catalog.Event;

/// Learns how a task gets onto a warehouse.
public interface Progress {
    void beginWait(Event.Figure wait);

    /// Adds to one of the statement's times of waiting.
    void waited(Event.Figure wait, long millis);

    void reachCluster(int number);
}
