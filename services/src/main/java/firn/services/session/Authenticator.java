package firn.services.session;

import firn.catalog.AccessToken;
import firn.catalog.Catalog;
import firn.catalog.SessionOrigin;
import firn.catalog.SessionOrigin.Factor;
import firn.catalog.User;
import firn.services.access.RoleTree;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Verifies credentials, and reports every attempt.
public final class Authenticator {
    private final Catalog catalog;
    private final InstantSource clock;
    private final @Nullable OidcIssuer issuer;
    private final Consumer<LoginAttempt> attempts;
    private final Standing standing;
    private final LoginThrottle throttle;
    private final PasswordChanges changes;
    private final PasswordCheck passwords;

    /// @param issuer null if OAuth is not configured
    /// @param attempts is told of every login, failed or not, on the client's thread
    public Authenticator(
            Catalog catalog, InstantSource clock, @Nullable OidcIssuer issuer, Consumer<LoginAttempt> attempts) {
        this.catalog = catalog;
        this.clock = clock;
        this.issuer = issuer;
        this.attempts = attempts;
        this.standing = new Standing(catalog, clock);
        this.throttle = new LoginThrottle(catalog, clock);
        this.changes = new PasswordChanges(catalog, clock);
        this.passwords = new PasswordCheck(catalog, clock, throttle, changes);
    }

    /// The attempt succeeds only if its session can be opened.
    Sessions.Grant attempt(Claimant claimant, Credential given, Function<Identity, Sessions.Grant> open) {
        // As in Snowflake, an access token can stand in for a password.
        Credential credential = given instanceof Credential.Password password && Tokens.isAccessToken(password.text())
                ? new Credential.Bearer(Factor.PROGRAMMATIC_ACCESS_TOKEN, password.text())
                : given;
        var trial = new Trial(claimant, credential.factor());
        Sessions.Grant grant;
        try {
            trial.lookUp(catalog, claimant.account(), claimant.loginName());
            grant = open.apply(throttle.run(claimant.address(), () -> identify(trial, credential)));
        } catch (SqlException failure) {
            attempts.accept(trial.ended(clock.instant(), null, failure));
            throw failure;
        }
        attempts.accept(trial.ended(clock.instant(), grant.session().id(), null));
        return grant;
    }

    /// For a call that opens no session. Only a failure is reported.
    Identity verify(Claimant claimant, Credential.Bearer bearer) {
        var trial = new Trial(claimant, bearer.factor());
        try {
            return throttle.run(claimant.address(), () -> identify(trial, bearer));
        } catch (SqlException failure) {
            attempts.accept(trial.ended(clock.instant(), null, failure));
            throw failure;
        }
    }

    private Identity identify(Trial trial, Credential credential) {
        Identity identity = switch (credential) {
            case Credential.Password password ->
                identity(trial, passwords.verify(trial, password), Factor.PASSWORD, null, null);
            case Credential.NewPassword chosen ->
                identity(trial, changes.complete(trial, chosen), Factor.PASSWORD, null, null);
            case Credential.Bearer(Factor factor, String token) ->
                switch (factor) {
                    case RSA_KEYPAIR -> byKeyPair(trial, token);
                    case PROGRAMMATIC_ACCESS_TOKEN -> byAccessToken(trial, token);
                    case OAUTH_ACCESS_TOKEN -> byIssuer(trial, token);
                    case PASSWORD -> throw new IllegalArgumentException("A password is not a bearer token");
                };
        };
        standing.require(identity.user(), identity.origin());
        if (catalog.users().loginState(identity.user().id()).isLocked(clock.instant())) {
            throw PasswordCheck.locked();
        }
        return identity;
    }

    private Identity byKeyPair(Trial trial, String token) {
        KeyPairToken jwt = KeyPairToken.parse(token);
        User user = named(trial, jwt.account(), jwt.loginName()).orElseThrow(KeyPairToken::invalid);
        jwt.verify(user.properties(), clock.instant());
        return identity(trial, user, Factor.RSA_KEYPAIR, null, null);
    }

    private Identity byAccessToken(Trial trial, String secret) {
        AccessToken token = catalog.accessTokens().find(Tokens.hash(secret)).orElseThrow(Standing::invalidToken);
        User user = catalog.users()
                .find(token.userId())
                .flatMap(holder -> named(trial, holder.accountName(), holder.loginName()))
                .filter(holder -> holder.id() == token.userId())
                .orElseThrow(Standing::invalidToken);
        return identity(trial, user, Factor.PROGRAMMATIC_ACCESS_TOKEN, token.hash(), token.roleId());
    }

    private Identity byIssuer(Trial trial, String token) {
        if (issuer == null) {
            throw OidcIssuer.invalid();
        }
        OidcIssuer.Claims claims = issuer.verify(token, trial.claimant().account(), clock.instant());
        if (differs(trial.claimant().loginName(), claims.loginName())) {
            throw new SqlException(
                    ErrorCode.OAUTH_USER_MISMATCH,
                    "The user you were trying to authenticate as differs from the user tied to the access token.");
        }
        User user = named(trial, claims.account(), claims.loginName()).orElseThrow(OidcIssuer::invalid);
        Long roleId = claims.roles().isEmpty()
                ? null
                : scopedRole(user, claims.roles(), trial.claimant().role());
        return identity(trial, user, Factor.OAUTH_ACCESS_TOKEN, null, roleId);
    }

    /// Of the roles that the scopes name, the one that was asked for, or else the user's default, or else the first.
    private long scopedRole(User user, List<String> scoped, @Nullable String asked) {
        String usual = user.properties().defaultRole();
        String name = asked != null ? asked : usual != null && scoped.contains(usual) ? usual : scoped.getFirst();
        return new RoleTree(catalog.grants(), user.accountId(), user.id())
                .find(name)
                .filter(_ -> scoped.contains(name))
                .orElseThrow(() -> Sessions.roleNotGranted(name))
                .id();
    }

    /// The user whom a token names, unless the client named another.
    private Optional<User> named(Trial trial, String account, String loginName) {
        if (differs(trial.claimant().account(), account)
                || differs(trial.claimant().loginName(), loginName)) {
            return Optional.empty();
        }
        trial.lookUp(catalog, account, loginName);
        return Optional.ofNullable(trial.user());
    }

    private static boolean differs(String claimed, String actual) {
        return !claimed.isEmpty() && !claimed.equals(actual);
    }

    private static Identity identity(
            Trial trial, User user, Factor factor, @Nullable String tokenHash, @Nullable Long roleId) {
        return new Identity(
                user,
                new SessionOrigin(
                        trial.claimant().address(),
                        factor,
                        tokenHash,
                        roleId,
                        user.properties().parameters(),
                        null));
    }
}
