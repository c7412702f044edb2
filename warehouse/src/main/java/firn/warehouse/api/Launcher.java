package firn.warehouse.api;

import firn.planner.distribute.Prices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/// Starts what is to become a warehouse. That reads its start-up line from its standard input.
public interface Launcher {
    /// The folder is the warehouse's own.
    Process launch(WarehouseConfig config, Path folder) throws IOException;

    /// By which its warehouses spread their work; empty if each is one process whatever its size.
    default Optional<Prices> clusterPrices() {
        return Optional.empty();
    }
}
