package firn.server;

import firn.services.session.AddressRange;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Gives a call that came through a trusted proxy its client's address and scheme.
record Forwarding(List<AddressRange> proxies) implements Filter {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        var call = (HttpServletRequest) request;
        InetAddress peer = Call.peer(call);
        if (!isTrusted(peer)) {
            chain.doFilter(request, response);
            return;
        }
        String client = client(peer, values(call, "X-Forwarded-For")).getHostAddress();
        boolean isEncrypted =
                values(call, "X-Forwarded-Proto").stream().limit(1).anyMatch("https"::equalsIgnoreCase);
        chain.doFilter(
                new HttpServletRequestWrapper(call) {
                    @Override
                    public String getRemoteAddr() {
                        return client;
                    }

                    @Override
                    public String getScheme() {
                        return isEncrypted ? "https" : super.getScheme();
                    }
                },
                response);
    }

    /// Each proxy appends its own peer. What stands before the last untrusted one is only that one's word.
    private InetAddress client(InetAddress peer, List<String> hops) {
        InetAddress client = peer;
        for (String hop : hops.reversed()) {
            Optional<AddressRange> address =
                    AddressRange.parse(hop.replaceFirst("^(?:\\[(.*)]|([\\d.]+))(?::\\d+)?$", "$1$2"));
            if (!isTrusted(client) || address.isEmpty()) {
                break;
            }
            client = address.get().start();
        }
        return client;
    }

    private boolean isTrusted(InetAddress address) {
        return proxies.stream().anyMatch(range -> range.contains(address));
    }

    private static List<String> values(HttpServletRequest call, String header) {
        return Collections.list(call.getHeaders(header)).stream()
                .flatMap(line -> Arrays.stream(line.split(",", -1)))
                .map(String::strip)
                .toList();
    }
}
