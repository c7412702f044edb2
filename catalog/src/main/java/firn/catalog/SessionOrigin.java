package firn.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// How a session began. The components' names are stored.
///
/// @param address the client's: at the login as it is stored, and at the latest call as statements see it
/// @param tokenHash of the programmatic access token, with which the session ends
/// @param onlyRoleId the role to which its credential restricts it, if any
/// @param defaults its user's parameters at the login
/// @param resultForm only for the session of a request to the SQL API, whose later calls cannot give one
public record SessionOrigin(
        String address,
        Factor factor,
        @Nullable String tokenHash,
        @Nullable Long onlyRoleId,
        Map<String, String> defaults,
        @Nullable ResultForm resultForm) {
    /// The kinds of credential, by Snowflake's names.
    public enum Factor {
        PASSWORD,
        RSA_KEYPAIR,
        PROGRAMMATIC_ACCESS_TOKEN,
        OAUTH_ACCESS_TOKEN
    }

    /// How a request asked for its values to be written.
    ///
    /// @param nullable false for NULL as the text `null`
    /// @param parameters the output formats and the time zone that it gave, by name
    public record ResultForm(boolean nullable, Map<String, String> parameters) {}

    public boolean restrictsRole() {
        return onlyRoleId != null;
    }

    public SessionOrigin at(String changed) {
        return new SessionOrigin(changed, factor, tokenHash, onlyRoleId, defaults, resultForm);
    }

    public SessionOrigin with(ResultForm form) {
        return new SessionOrigin(address, factor, tokenHash, onlyRoleId, defaults, form);
    }
}
