package firn.services.statement;

import firn.catalog.Catalog;
import firn.services.audit.Journal;
import firn.services.compaction.ClusteringState;
import firn.services.compute.WarehouseManager;
import firn.services.transaction.TransactionManager;
import firn.storage.ExternalAccess;
import firn.storage.ObjectStore;
import firn.warehouse.SmallKernel;
import java.time.InstantSource;

/// What all statements share.
public record Environment(
        Catalog catalog,
        ObjectStore store,
        ExternalAccess externalAccess,
        InstantSource clock,
        SmallKernel kernel,
        WarehouseManager warehouses,
        TransactionManager transactions,
        PartitionCache partitions,
        PlanCache plans,
        ResultCache results,
        ClusteringState clustering,
        Journal journal) {}
