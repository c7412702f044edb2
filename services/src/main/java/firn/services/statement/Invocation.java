package firn.services.statement;

import firn.catalog.Event;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.planner.Bindings;
import firn.services.audit.Trace;
import firn.services.compute.Cancellation;
import firn.services.transaction.StatementScope;
import firn.sql.Settings;
import firn.sql.parser.ParsedStatement;

/// One statement to run.
///
/// @param settings the session's, overlaid with the request's
public record Invocation(
        ParsedStatement parsed,
        Session session,
        Settings settings,
        Bindings bindings,
        QueryStore.Identity identity,
        Cancellation cancellation,
        StatementScope scope,
        OtherQueries others,
        Trace trace,
        long startNanos) {
    public Event.Initiator initiator() {
        return new Event.Initiator(session.user().name(), session.state().role(), identity.queryId());
    }
}
