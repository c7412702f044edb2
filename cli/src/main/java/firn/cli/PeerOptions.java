package firn.cli;

import firn.services.StartupException;
import java.net.InetSocketAddress;
import picocli.CommandLine.Option;

/// Where the other servers of a PostgreSQL catalog reach this one's warehouses.
final class PeerOptions {
    private static final int MAX_PORT = 65_535;

    @Option(
            names = "--peer-host",
            paramLabel = "ADDRESS",
            defaultValue = "${env:FIRN_PEER_HOST:-127.0.0.1}",
            description = "The address at which other servers reach this one (FIRN_PEER_HOST; default: 127.0.0.1).")
    private String host = "";

    @Option(
            names = "--peer-port",
            paramLabel = "N",
            defaultValue = "${env:FIRN_PEER_PORT:-0}",
            description = "The port at which they do (FIRN_PEER_PORT; default: any free one).")
    private int port;

    InetSocketAddress address() {
        if (port < 0 || port > MAX_PORT) {
            throw new StartupException("--peer-port must be from 0 to %d.".formatted(MAX_PORT));
        }
        var address = new InetSocketAddress(host, port);
        if (address.isUnresolved() || address.getAddress().isAnyLocalAddress()) {
            throw new StartupException("--peer-host %s is not an address that other servers can call.".formatted(host));
        }
        return address;
    }
}
