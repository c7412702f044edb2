package firn.server;

import firn.services.Membership;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.function.BooleanSupplier;

/// Counts clients' calls, so that a server can stop between them. Once it is shut they get 503, on which every driver
/// sends its call again.
final class Gate implements Filter {
    private static final Set<String> PROBES = Set.of(FirnServer.HEALTH, Metrics.PATH);

    private final Membership membership;
    private int inside;
    private long lastLeftNanos = System.nanoTime();
    private boolean isShut;

    Gate(Membership membership) {
        this.membership = membership;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        var reply = (HttpServletResponse) response;
        if (membership.isDraining()) {
            // A balancer of connections chooses anew only for a new one.
            reply.setHeader("Connection", "close");
        }
        if (PROBES.contains(((HttpServletRequest) request).getRequestURI())) {
            chain.doFilter(request, response);
        } else if (enter()) {
            try {
                chain.doFilter(request, response);
            } finally {
                leave();
            }
        } else {
            reply.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        }
    }

    /// Shuts it if no call has been inside for so long, and nothing that a call has begun is still going on.
    synchronized boolean shutIfQuietFor(Duration time, BooleanSupplier isIdle) {
        isShut |= inside == 0 && System.nanoTime() - lastLeftNanos >= time.toNanos() && isIdle.getAsBoolean();
        return isShut;
    }

    synchronized void shut() {
        isShut = true;
    }

    private synchronized boolean enter() {
        if (!isShut) {
            inside++;
        }
        return !isShut;
    }

    private synchronized void leave() {
        inside--;
        lastLeftNanos = System.nanoTime();
    }
}
