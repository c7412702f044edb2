package firn.services.session;

import firn.catalog.Catalog;
import firn.catalog.Session;
import firn.catalog.SessionOrigin.Factor;
import firn.catalog.SessionOrigin.ResultForm;
import firn.catalog.SessionState;
import firn.catalog.SessionStore;
import firn.sql.SqlException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Sessions for clients that never log in, and prove who they are with each call. A request has a session of its own,
/// which outlasts it: a retry finds the same session, and so the same query, on any server.
public final class RequestSessions {
    public static final Duration VALIDITY = Duration.ofHours(24);

    private final Catalog catalog;
    private final InstantSource clock;
    private final Authenticator authenticator;
    private final Sessions sessions;

    /// A request's session.
    public record Opened(Session session, Instant createdAt) {}

    RequestSessions(Catalog catalog, InstantSource clock, Authenticator authenticator, Sessions sessions) {
        this.catalog = catalog;
        this.clock = clock;
        this.authenticator = authenticator;
        this.sessions = sessions;
    }

    /// Tells a token's kind by its looks. Nothing is verified yet.
    public static Factor kindOf(String token) {
        if (Tokens.isAccessToken(token)) {
            return Factor.PROGRAMMATIC_ACCESS_TOKEN;
        }
        try {
            String issuer = String.valueOf(KeyPairToken.parse(token).claims().getIssuer());
            return issuer.contains(".SHA256:") ? Factor.RSA_KEYPAIR : Factor.OAUTH_ACCESS_TOKEN;
        } catch (SqlException _) {
            return Factor.OAUTH_ACCESS_TOKEN;
        }
    }

    /// Only a failure counts as a login.
    public void verify(Credential.Bearer bearer, String client, String address) {
        authenticator.verify(new Claimant("", "", client, null, address), bearer);
    }

    /// Makes a request's session. A retry finds that of the request's latest run, if there was one.
    ///
    /// @param request the same in every retry, and in no other request
    public Opened open(
            Login login, ResultForm form, Credential.Bearer bearer, String address, String request, boolean isRetry) {
        var claimant =
                new Claimant("", "", login.client(), Sessions.name(login.role()).orElse(null), address);
        Sessions.Grant grant = authenticator.attempt(claimant, bearer, identity -> {
            String hash = Tokens.hash(
                    "%d %s %s".formatted(identity.user().id(), identity.origin().onlyRoleId(), request));
            SessionState state = sessions.firstState(identity, login);
            var token = new SessionStore.Token(
                    hash, SessionStore.TokenKind.REQUEST, clock.instant().plus(VALIDITY));
            Session session = catalog.atomically(() -> {
                catalog.users().noteSuccess(identity.user().id(), clock.instant());
                Optional<SessionStore.Holder> earlier = catalog.sessions().find(hash, token.kind());
                if (earlier.isPresent()) {
                    if (isRetry && clock.instant().isBefore(earlier.get().expiresAt())) {
                        return earlier.get().session();
                    }
                    catalog.sessions().deleteToken(hash);
                }
                return catalog.sessions()
                        .create(
                                identity.user(),
                                login.client(),
                                identity.origin().with(form),
                                state,
                                List.of(token));
            });
            return new Sessions.Grant(session, "", "");
        });
        return catalog.sessions()
                .find(grant.session().id())
                .map(RequestSessions::opened)
                .orElseThrow(Sessions::gone);
    }

    /// Empty unless the session is the bearer's user's and, if the token is restricted to a role, was restricted to it.
    public Optional<Opened> resume(Optional<Long> sessionId, Credential.Bearer bearer, String client, String address) {
        Identity caller = authenticator.verify(new Claimant("", "", client, null, address), bearer);
        return sessionId
                .flatMap(catalog.sessions()::find)
                .filter(holder -> clock.instant().isBefore(holder.expiresAt()))
                .map(RequestSessions::opened)
                .filter(opened -> opened.session().origin().resultForm() != null)
                .filter(opened -> opened.session().user().id() == caller.user().id())
                .filter(opened -> hasRoleOf(opened.session(), caller, bearer));
    }

    private boolean hasRoleOf(Session session, Identity caller, Credential.Bearer bearer) {
        Long needed = session.origin().onlyRoleId();
        if (!caller.origin().restrictsRole() || Objects.equals(caller.origin().onlyRoleId(), needed)) {
            return true;
        }
        if (needed == null || bearer.factor() != Factor.OAUTH_ACCESS_TOKEN) {
            return false;
        }
        // Its scopes may name several roles.
        try {
            var claimant = new Claimant(
                    "",
                    "",
                    session.client(),
                    session.state().role(),
                    caller.origin().address());
            return needed.equals(authenticator.verify(claimant, bearer).origin().onlyRoleId());
        } catch (SqlException _) {
            return false;
        }
    }

    private static Opened opened(SessionStore.Holder holder) {
        return new Opened(holder.session(), holder.expiresAt().minus(VALIDITY));
    }
}
