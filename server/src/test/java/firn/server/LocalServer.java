package firn.server;

import firn.catalog.CatalogLocation;
import firn.services.Services;
import firn.services.ServicesConfig;
import firn.services.compute.ComputeConfig;
import firn.storage.ExternalAccess;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import firn.warehouse.SameJvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.UUID;

/// Real services behind a server on loopback.
final class LocalServer implements AutoCloseable {
    static final String PASSWORD = "p";

    final Services services;
    final FirnServer server;
    final int port;

    LocalServer(Path folder) throws IOException {
        this(folder, ServerConfig.PLAIN);
    }

    LocalServer(Path folder, ServerConfig config) throws IOException {
        this(folder, config, new CatalogLocation.Embedded(folder.resolve("catalog.db")), "cache");
    }

    /// One of several, which share the folder's objects and root key.
    LocalServer(Path folder, CatalogLocation.Postgres catalog) throws IOException {
        this(folder, ServerConfig.PLAIN, catalog, "cache-" + UUID.randomUUID());
    }

    private LocalServer(Path folder, ServerConfig config, CatalogLocation catalog, String cache) throws IOException {
        var store = StoreLocation.Folder.of(folder.resolve("objects"));
        var compute = new ComputeConfig(store, folder.resolve(cache), SameJvm.launcher(), 1L << 30, 1L << 28);
        services = Services.open(new ServicesConfig(
                catalog,
                new RootKeyFile(folder.resolve("root.key")),
                store.open(),
                ExternalAccess.NONE,
                compute,
                ServicesConfig.LOOPBACK,
                InstantSource.system(),
                () -> PASSWORD));
        var socket = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        port = socket.socket().getLocalPort();
        server = FirnServer.start(services, socket, config, (file, _) -> new LoadPlanner.Undecided("", file));
    }

    @Override
    public void close() {
        server.close();
        services.close();
    }
}
