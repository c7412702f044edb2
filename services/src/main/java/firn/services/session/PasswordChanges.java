package firn.services.session;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.User;
import firn.catalog.UserProperty;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.Duration;
import java.time.InstantSource;

/// MUST_CHANGE_PASSWORD. A login that is otherwise good fails with a ticket, and the driver comes back with that and a
/// new password, but without the old one or its passcode.
public final class PasswordChanges {
    private static final Duration VALIDITY = Duration.ofMinutes(5);

    private final Catalog catalog;
    private final InstantSource clock;

    /// The cause of such a failure. It prints nothing of its text.
    public static final class Ticket extends Exception {
        private final String text = Tokens.newToken();

        public String text() {
            return text;
        }
    }

    PasswordChanges(Catalog catalog, InstantSource clock) {
        this.catalog = catalog;
        this.clock = clock;
    }

    /// For a user who has proved the password of this hash.
    SqlException demand(User user, String passwordHash) {
        var ticket = new Ticket();
        catalog.passwordTickets()
                .put(
                        user.id(),
                        hash(ticket.text(), passwordHash),
                        clock.instant().plus(VALIDITY));
        return new SqlException(
                ErrorCode.PASSWORD_EXPIRED,
                "Specified password has expired. Choose a new one as you log in.",
                null,
                ticket);
    }

    /// Returns the user as it then is.
    User complete(Trial trial, Credential.NewPassword chosen) {
        User user = trial.user();
        if (user == null
                || !isValid(user, chosen)
                || !user.properties().takesPassword()
                || !new Standing(catalog, clock).admits(user, trial.claimant().address())) {
            throw PasswordCheck.incorrect();
        }
        new Standing(catalog, clock).requireEnabled(user);
        if (Passwords.matches(chosen.text(), passwordHash(user), () -> {})) {
            throw new SqlException(ErrorCode.INVALID_PARAMETER_VALUE, "The new password must differ from the old one.");
        }
        String hash = Passwords.hashAcceptable(chosen.text(), false);
        return catalog.commit(null, commit -> {
            if (!isValid(user, chosen)) {
                throw PasswordCheck.incorrect();
            }
            catalog.passwordTickets().remove(user.id());
            CatalogObject object = commit.snapshot().find(user.id()).orElseThrow(PasswordCheck::incorrect);
            commit.alter(object.withDefinition(
                    ((Definition.User) object.definition()).with(UserProperty.MUST_CHANGE_PASSWORD, null)));
            catalog.users().setPasswordHash(user.id(), hash, commit.snapshot().time());
            return catalog.users().find(user.id()).orElseThrow(PasswordCheck::incorrect);
        });
    }

    private boolean isValid(User user, Credential.NewPassword chosen) {
        return catalog.passwordTickets().isValid(user.id(), hash(chosen.ticket(), passwordHash(user)), clock.instant());
    }

    private String passwordHash(User user) {
        return catalog.users().passwordHash(user.id()).orElse(Passwords.NOBODY);
    }

    /// A ticket ends with the password that earned it.
    private static String hash(String ticket, String passwordHash) {
        return Tokens.hash(ticket + "\0" + passwordHash);
    }
}
