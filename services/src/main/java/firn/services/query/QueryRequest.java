package firn.services.query;

import firn.catalog.Session;
import firn.planner.Bindings;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a client asks to have run.
///
/// @param requestId the same in every retry
/// @param bindings also say whether the statement is only to be described
/// @param parameters for this request alone, already validated
/// @param timeoutSeconds 0 for none but the session's
public record QueryRequest(
        @Nullable String requestId,
        String text,
        Bindings bindings,
        Map<SessionParameter, String> parameters,
        long timeoutSeconds,
        boolean async) {
    Settings settingsIn(Session session) {
        Map<SessionParameter, String> changed = new HashMap<>(session.settings().changed());
        changed.putAll(parameters);
        return new Settings(changed);
    }
}
