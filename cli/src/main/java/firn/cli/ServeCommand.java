package firn.cli;

import com.sun.management.OperatingSystemMXBean;
import firn.cli.load.UploadPlanner;
import firn.server.FirnServer;
import firn.server.ServerConfig;
import firn.services.Installation;
import firn.services.Services;
import firn.services.ServicesConfig;
import firn.services.StartupException;
import firn.services.compute.ComputeConfig;
import firn.services.session.OidcIssuer;
import firn.storage.ExternalAccess;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn serve`: runs until the process is told to end.
@Command(name = "serve", description = "Start the server.", sortOptions = false)
final class ServeCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;
    private static final int BACKLOG = 1024;
    private static final long MIN_MEMORY_BYTES = 256L << 20;
    private static final long MIN_DEFAULT_CACHE_BYTES = 256L << 20;

    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--port",
            paramLabel = "N",
            defaultValue = "${env:FIRN_PORT:-8484}",
            description = "The port to serve on; 0 for any free one (FIRN_PORT; default: 8484).")
    private int port;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            defaultValue = "${env:FIRN_HOST:-127.0.0.1}",
            description = "The address to serve on (FIRN_HOST; default: 127.0.0.1).")
    private String host = "";

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = ByteSize.class,
            defaultValue = "${env:FIRN_MEMORY}",
            description = "Each warehouse cluster's memory, such as 8G (FIRN_MEMORY; default: half the machine's).")
    private @Nullable Long memoryBytes;

    @Option(
            names = "--cache-size",
            paramLabel = "SIZE",
            converter = ByteSize.class,
            defaultValue = "${env:FIRN_CACHE_SIZE}",
            description =
                    "Each warehouse cluster's disk cache (FIRN_CACHE_SIZE; default: a quarter of the free space).")
    private @Nullable Long cacheBytes;

    @Option(
            names = "--stage-endpoints",
            paramLabel = "URL",
            split = ",",
            defaultValue = "${env:FIRN_STAGE_ENDPOINTS}",
            description = "The stores that external stages may reach, such as https://s3.eu-west-1.amazonaws.com/bucket"
                    + " (FIRN_STAGE_ENDPOINTS; default: none).")
    private List<String> stageEndpoints = new ArrayList<>();

    @Option(
            names = "--stage-folders",
            paramLabel = "DIR",
            split = ",",
            defaultValue = "${env:FIRN_STAGE_FOLDERS}",
            description = "The folders that external stages may read and write (FIRN_STAGE_FOLDERS; default: none).")
    private List<String> stageFolders = new ArrayList<>();

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private PeerOptions peers = new PeerOptions();

    @Mixin
    private TlsOptions tls = new TlsOptions();

    @Mixin
    private OidcOptions oidc = new OidcOptions();

    @Mixin
    private FleetOptions fleet = new FleetOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (port < 0 || port > MAX_PORT) {
            throw new StartupException("--port must be from 0 to %d.".formatted(MAX_PORT));
        }
        if (memoryBytes != null && memoryBytes < MIN_MEMORY_BYTES) {
            throw new StartupException("--memory must be at least %dM.".formatted(MIN_MEMORY_BYTES >> 20));
        }
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new StartupException("--host %s is not a known address.".formatted(host));
        }
        fleet.check();
        InetSocketAddress peerAddress = peers.address();
        var settings =
                new ServerConfig(tls.context(address.getAddress()), fleet.trustedProxies(), fleet.metricsToken());
        OidcIssuer issuer = oidc.issuer();
        try (DataFolder folder = DataFolder.open(data.path());
                ServerSocketChannel socket = bind(address)) {
            serve(folder, socket, peerAddress, settings, issuer);
            return 0;
        } catch (IOException failure) {
            throw new StartupException("Cannot use the data folder %s: %s".formatted(data.path(), failure), failure);
        }
    }

    private void serve(
            DataFolder folder,
            ServerSocketChannel socket,
            InetSocketAddress peerAddress,
            ServerConfig settings,
            @Nullable OidcIssuer issuer)
            throws IOException, InterruptedException {
        Logging.toFiles(folder.log("server"), folder.incidents(), fleet.logsJson());
        var address = (InetSocketAddress) socket.getLocalAddress();
        StoreLocation store = data.storage();
        var compute = new ComputeConfig(
                store,
                folder.warehouseCaches(),
                cluster.launcher(folder.log("warehouse")),
                memoryBytes(),
                cacheBytes(folder));
        Services services = Services.open(
                new ServicesConfig(
                        data.catalog(),
                        data.rootKey(),
                        store.open(),
                        externalAccess(folder),
                        compute,
                        peerAddress,
                        InstantSource.system(),
                        () -> AdminPassword.choose(
                                fleet.logsJson() ? System.err : System.out,
                                "This is a new installation. The password of " + Installation.ADMIN)),
                issuer);
        services.warmUp();
        FirnServer server = FirnServer.start(services, socket, settings, new UploadPlanner());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(services, server, fleet.drainLimit()), "stop"));
        LoggerFactory.getLogger(ServeCommand.class).info("Serving on {}", address);
        if (!fleet.logsJson()) {
            announce(folder, address, settings.tls() != null);
        }
        new CountDownLatch(1).await();
    }

    /// Only a server that shares its catalog has others to send its clients to.
    private static void stop(Services services, FirnServer server, Duration drainLimit) {
        Logger log = LoggerFactory.getLogger(ServeCommand.class);
        if (services.membership().isShared()) {
            log.info("Draining for at most {} seconds", drainLimit.toSeconds());
            if (!server.drain(drainLimit)) {
                log.warn(
                        "Draining has reached its limit, with {} requests to cancel",
                        services.queries().inHand().size());
            }
        }
        // Running queries are answered before their connections close.
        services.queries().close();
        server.close();
        services.close();
        log.info("Stopped");
    }

    private ServerSocketChannel bind(InetSocketAddress address) throws IOException {
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            return socket.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address, BACKLOG);
        } catch (IOException failure) {
            socket.close();
            boolean inUse = failure instanceof BindException
                    && String.valueOf(failure.getMessage()).contains("in use");
            throw new StartupException(
                    inUse
                            ? "Port %d is already in use. Stop what is using it, or choose another with --port."
                                    .formatted(port)
                            : "Cannot serve on %s, port %d: %s.".formatted(host, port, failure.getMessage()),
                    failure);
        }
    }

    private ExternalAccess externalAccess(DataFolder folder) throws IOException {
        try {
            ExternalAccess access = ExternalAccess.of(
                    given(stageEndpoints).toList(),
                    given(stageFolders).map(Path::of).toList(),
                    folder.root());
            for (String allowed : given(stageFolders).toList()) {
                if (data.rootKey() instanceof RootKeyFile key && key.liesIn(Path.of(allowed))) {
                    throw new IllegalArgumentException(allowed + " holds the root key.");
                }
            }
            return access;
        } catch (IllegalArgumentException wrong) {
            throw new StartupException("Cannot allow external stages: " + wrong.getMessage(), wrong);
        }
    }

    /// An empty variable allows nothing, although an empty path is the current folder.
    private static Stream<String> given(@Nullable List<String> values) {
        return Stream.ofNullable(values)
                .flatMap(List::stream)
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    private long memoryBytes() {
        return memoryBytes != null
                ? memoryBytes
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                .getTotalMemorySize()
                        / 2;
    }

    private long cacheBytes(DataFolder folder) throws IOException {
        return cacheBytes != null
                ? cacheBytes
                : Math.max(
                        MIN_DEFAULT_CACHE_BYTES,
                        Files.getFileStore(folder.warehouseCaches()).getUsableSpace() / 4);
    }

    private void announce(DataFolder folder, InetSocketAddress address, boolean encrypts) {
        String name = address.getAddress().isAnyLocalAddress() ? "127.0.0.1" : host;
        String authority = (name.contains(":") ? "[" + name + "]" : name) + ":" + address.getPort();
        System.out.printf(
                """
                Firn is serving on %7$s://%1$s, with its data in %2$s
                Log in to account %5$s as %6$s. docs/drivers.md has the switches that keep drivers off the network.

                  Browser %7$s://%1$s/
                  Python  connect(host="%3$s", port=%4$d, protocol="%7$s", account="%5$s", user="%6$s", password=...)
                  JDBC    jdbc:snowflake://%1$s/?ssl=%8$s&account=%5$s
                  Node    createConnection({accessUrl: "%7$s://%1$s", account: "%5$s", username: "%6$s", password})
                """,
                authority,
                folder.root(),
                name,
                address.getPort(),
                Installation.ACCOUNT,
                Installation.ADMIN,
                encrypts ? "https" : "http",
                encrypts ? "on" : "off");
        if (!encrypts && !address.getAddress().isLoopbackAddress()) {
            System.out.println("\nWarning: other machines can connect, and passwords and data travel unencrypted.");
        }
    }
}
