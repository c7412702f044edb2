package firn.services;

import firn.catalog.CatalogLocation;
import firn.services.compute.ComputeConfig;
import firn.storage.ExternalAccess;
import firn.storage.ObjectStore;
import firn.storage.crypto.RootKey;
import java.time.InstantSource;
import java.util.function.Supplier;

/// What the services are given.
///
/// @param store the one that `compute` tells warehouses to open
/// @param adminPassword asked for only when the installation is new
public record ServicesConfig(
        CatalogLocation catalog,
        RootKey rootKey,
        ObjectStore store,
        ExternalAccess externalAccess,
        ComputeConfig compute,
        InstantSource clock,
        Supplier<String> adminPassword) {}
