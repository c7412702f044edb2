package firn.cluster;

import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.spread.Nodes;

/// Found by `ServiceLoader`, since this module is on the class path only where there is a cluster.
public final class SparkManager implements Nodes.Manager {
    @Override
    public Nodes connect(ClusterConfig cluster, WarehouseConfig node) {
        return new SparkNodes(cluster, node);
    }
}
