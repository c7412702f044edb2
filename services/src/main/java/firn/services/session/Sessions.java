package firn.services.session;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Session;
import firn.catalog.SessionOrigin;
import firn.catalog.SessionState;
import firn.catalog.SessionStore;
import firn.catalog.SessionStore.Token;
import firn.catalog.SessionStore.TokenKind;
import firn.catalog.User;
import firn.catalog.UserProperty;
import firn.planner.function.Terms;
import firn.planner.plan.Expression.Literal;
import firn.services.access.RoleTree;
import firn.services.access.SystemRole;
import firn.services.statement.FirstPlace;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Opens, finds, renews and closes sessions. A session token lasts an hour. The master token gets new ones, and lasts
/// four hours from its last use.
public final class Sessions {
    public static final Duration SESSION_VALIDITY = Duration.ofHours(1);
    public static final Duration MASTER_VALIDITY = Duration.ofHours(4);

    private static final String IN_PROCESS = "127.0.0.1";

    private final Catalog catalog;
    private final InstantSource clock;
    private final Authenticator authenticator;
    private final Standing standing;

    /// A session, with the tokens to give to its client.
    public record Grant(Session session, String sessionToken, String masterToken) {}

    public Sessions(Catalog catalog, InstantSource clock, Authenticator authenticator) {
        this.catalog = catalog;
        this.clock = clock;
        this.authenticator = authenticator;
        this.standing = new Standing(catalog, clock);
    }

    public Grant login(Login login, Credential credential, String address) {
        var claimant = new Claimant(
                login.account(),
                login.user(),
                login.client(),
                name(login.role()).orElse(null),
                address);
        return authenticator.attempt(claimant, credential, identity -> open(identity, login));
    }

    public RequestSessions ofRequests() {
        return new RequestSessions(catalog, clock, authenticator, this);
    }

    /// For a client in this process.
    public Grant login(Login login, String password) {
        return login(login, Credential.Password.of(password), IN_PROCESS);
    }

    private Grant open(Identity identity, Login login) {
        String sessionToken = Tokens.newToken();
        String masterToken = Tokens.newToken();
        SessionState state = firstState(identity, login);
        Session session = catalog.atomically(() -> {
            catalog.users().noteSuccess(identity.user().id(), clock.instant());
            return catalog.sessions()
                    .create(
                            identity.user(),
                            login.client(),
                            identity.origin(),
                            state,
                            stored(sessionToken, masterToken));
        });
        return new Grant(session, sessionToken, masterToken);
    }

    public Session authenticate(String sessionToken, String address) {
        return admitted(current(sessionToken), address);
    }

    /// A session that may do nothing else can still be ended, so that it gives up its locks.
    public Session authenticateForLogout(String sessionToken) {
        return current(sessionToken).session();
    }

    /// For a client in this process.
    public Session authenticate(String sessionToken) {
        return authenticate(sessionToken, IN_PROCESS);
    }

    /// For a call that proves in another way that it acts for a session. Throws as a call with its token would.
    public void requireOpen(long sessionId, String address) {
        admitted(
                catalog.sessions()
                        .find(sessionId)
                        .filter(holder -> !hasExpired(holder))
                        .orElseThrow(Sessions::gone),
                address);
    }

    /// Earlier session tokens last out their hour, since another of the client's threads may be using one.
    public Grant renew(String masterToken, String address) {
        SessionStore.Holder holder = holder(masterToken, TokenKind.MASTER);
        if (hasExpired(holder)) {
            throw new SqlException(
                    ErrorCode.MASTER_TOKEN_EXPIRED,
                    "Authentication token has expired.  The user must authenticate again.");
        }
        Session session = admitted(holder, address);
        String sessionToken = Tokens.newToken();
        if (!catalog.sessions().renew(session.id(), stored(sessionToken, masterToken))) {
            throw gone();
        }
        return new Grant(session, sessionToken, masterToken);
    }

    /// The session as its statements have left it.
    public Session refresh(Session session) {
        return catalog.sessions().state(session.id()).map(session::with).orElse(session);
    }

    public void logout(Session session) {
        end(catalog, session.id());
    }

    public static void end(Catalog catalog, long sessionId) {
        catalog.atomically(() -> {
            catalog.sessions().delete(sessionId);
            return catalog.transactions()
                    .ofSession(sessionId)
                    .map(open -> catalog.transactions().abort(open.id(), "its session ended"));
        });
        catalog.temporaryObjects().dropAbandoned();
    }

    /// A default role that the user lacks gives PUBLIC, and a named one fails the login.
    SessionState firstState(Identity identity, Login login) {
        User user = identity.user();
        SessionOrigin origin = identity.origin();
        RoleTree roles = RoleTree.openTo(catalog.grants(), user, origin);
        String role = name(login.role())
                .or(() -> Optional.ofNullable(origin.onlyRoleId())
                        .flatMap(catalog.snapshot()::find)
                        .map(CatalogObject::name))
                .or(() -> Optional.ofNullable(user.properties().defaultRole())
                        .filter(own -> roles.find(own).isPresent()))
                .orElse(SystemRole.PUBLIC.name());
        if (roles.find(role).isEmpty()) {
            throw roleNotGranted(role);
        }
        Map<String, String> parameters = new HashMap<>();
        login.parameters().forEach((parameter, value) -> parameters.put(parameter.name(), value));
        Map<String, Literal> variables = new HashMap<>();
        login.variables().forEach((name, text) -> variables.put(name, Terms.text(text)));
        var secondary = new SessionState.SecondaryRoles(
                user.properties().allSecondaryRoles() && !origin.restrictsRole(), List.of());
        var bare = new Session(
                0,
                user,
                login.client(),
                origin,
                new SessionState(role, secondary, null, null, null, parameters, Map.of()));
        List<String> home = Optional.ofNullable(user.properties().text(UserProperty.DEFAULT_NAMESPACE))
                .filter(_ -> name(login.database()).isEmpty())
                .map(text -> SqlParser.DEFAULT.objectName(text).texts())
                .orElse(List.of());
        SessionState state = FirstPlace.of(
                catalog,
                bare,
                name(login.database()).or(() -> home.stream().findFirst()),
                name(login.schema()).or(() -> home.stream().skip(1).findFirst()),
                name(login.warehouse())
                        .or(() -> Optional.ofNullable(user.properties().defaultWarehouse())));
        return SessionVariables.with(state, variables, clock.instant());
    }

    /// Text that SQL would not take for a name, such as `my-db`, stands for itself.
    public static Optional<String> name(@Nullable String typed) {
        if (typed == null || typed.isBlank()) {
            return Optional.empty();
        }
        try {
            List<String> parts = SqlParser.DEFAULT.objectName(typed).texts();
            return Optional.of(parts.size() == 1 ? parts.getFirst() : typed);
        } catch (SqlException _) {
            return Optional.of(typed);
        }
    }

    private SessionStore.Holder current(String sessionToken) {
        SessionStore.Holder holder = holder(sessionToken, TokenKind.SESSION);
        if (hasExpired(holder)) {
            throw new SqlException(ErrorCode.SESSION_TOKEN_EXPIRED, "Your session has expired. Please login again.");
        }
        return holder;
    }

    private SessionStore.Holder holder(String token, TokenKind kind) {
        return catalog.sessions().find(Tokens.hash(token), kind).orElseThrow(Sessions::gone);
    }

    private boolean hasExpired(SessionStore.Holder holder) {
        return !clock.instant().isBefore(holder.expiresAt());
    }

    private List<Token> stored(String sessionToken, String masterToken) {
        Instant now = clock.instant();
        return List.of(
                new Token(Tokens.hash(sessionToken), TokenKind.SESSION, now.plus(SESSION_VALIDITY)),
                new Token(Tokens.hash(masterToken), TokenKind.MASTER, now.plus(MASTER_VALIDITY)));
    }

    private Session admitted(SessionStore.Holder holder, String address) {
        Session session = holder.session().at(address);
        standing.require(session.user(), session.origin());
        return session;
    }

    static SqlException roleNotGranted(String role) {
        return new SqlException(
                ErrorCode.ROLE_NOT_GRANTED,
                "Role '%s' specified in the connect string does not exist or not authorized.".formatted(role));
    }

    static SqlException gone() {
        return new SqlException(
                ErrorCode.SESSION_GONE, "Session no longer exists.  New login required to access the service.");
    }
}
