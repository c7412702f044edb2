package firn.services;

import firn.catalog.CatalogLocation;
import firn.services.compute.ComputeConfig;
import firn.storage.ExternalAccess;
import firn.storage.ObjectStore;
import firn.storage.crypto.RootKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.function.Supplier;

/// What the services are given.
///
/// @param store the one that `compute` tells warehouses to open
/// @param peerAddress at which other servers reach this one, if the catalog can have any
/// @param adminPassword asked for only when the installation is new
public record ServicesConfig(
        CatalogLocation catalog,
        RootKey rootKey,
        ObjectStore store,
        ExternalAccess externalAccess,
        ComputeConfig compute,
        InetSocketAddress peerAddress,
        InstantSource clock,
        Supplier<String> adminPassword) {
    /// Any free port, for servers on the same machine.
    public static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
}
