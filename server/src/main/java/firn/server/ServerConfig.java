package firn.server;

import firn.services.session.AddressRange;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/// How the HTTP server meets its clients.
///
/// @param tls null for plain HTTP
/// @param trustedProxies the peers that may say whom they forward for
/// @param metricsToken what a reader of the metrics must show; null if there is none
public record ServerConfig(
        @Nullable SSLContext tls,
        List<AddressRange> trustedProxies,
        @Nullable String metricsToken) {
    public static final ServerConfig PLAIN = new ServerConfig(null, List.of(), null);

    /// Without the token.
    @Override
    public String toString() {
        return "ServerConfig";
    }
}
