package firn.server;

import com.fasterxml.jackson.databind.JsonNode;
import firn.catalog.Session;
import firn.services.Services;
import firn.services.query.Queries;
import firn.services.query.Query;
import firn.services.query.QueryRequest;
import firn.services.reply.Outcome;
import firn.services.session.Sessions;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import io.javalin.config.RoutesConfig;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Running a query, coming back for it, and stopping it.
final class QueryRoutes {
    /// After this the query is stored and the client polls, so that the query's fate outlives a restart.
    private static final Duration FIRST_WAIT = Duration.ofSeconds(5);

    /// Drivers poll with no pause, and the least patient waits a minute.
    private static final Duration POLL_WAIT = Duration.ofSeconds(30);

    static final int MAX_REQUEST_ID_LENGTH = 128;
    private static final String IN_PROGRESS = "333333";
    private static final String IN_PROGRESS_ASYNC = "333334";

    private final Services services;
    private final Sessions sessions;
    private final Queries queries;
    private final SignedUrls urls;

    QueryRoutes(Services services, SignedUrls urls) {
        this.services = services;
        this.sessions = services.sessions();
        this.queries = services.queries();
        this.urls = urls;
    }

    void addTo(RoutesConfig routes) {
        routes.post("/queries/v1/query-request", Call.handler(this::submit));
        routes.post("/queries/v1/abort-request", Call.handler(this::abortRequest));
        routes.post("/queries/{id}/abort-request", Call.handler(this::abortQuery));
        routes.get("/queries/{id}/result", Call.handler(call -> result(call, null)));
        for (String format : List.of("ARROW", "JSON")) {
            routes.get("/queries/{id}/result/" + format, Call.handler(call -> result(call, format)));
        }
        routes.get("/monitoring/queries/{id}", Call.handler(this::monitor));
        routes.get("/console/api/v1/progress", Call.handler(this::progress));
    }

    private Envelope submit(Call call) {
        Session session = call.session(sessions);
        QueryRequest request = request(call);
        Query query = queries.submit(session, request);
        String format = QueryReply.formatParameter(session)
                .map(request.parameters()::get)
                .orElse(null);
        return request.async()
                ? inProgress(query, IN_PROGRESS_ASYNC, format)
                : await(call, session, query, FIRST_WAIT, format);
    }

    private static QueryRequest request(Call call) {
        JsonNode body = call.body(Call.MAX_QUERY_BYTES);
        String requestId = call.queryParameter("requestId");
        if (!body.path("sqlText").isTextual()) {
            throw Call.badRequest("it has no sqlText");
        }
        if (requestId != null && requestId.length() > MAX_REQUEST_ID_LENGTH) {
            throw Call.badRequest("its requestId is longer than %d characters".formatted(MAX_REQUEST_ID_LENGTH));
        }
        if (body.hasNonNull("bindStage")) {
            throw new SqlException(ErrorCode.UNSUPPORTED_FEATURE, "Unsupported feature 'binding from a stage'.");
        }
        JsonNode parameters = body.path("parameters");
        return new QueryRequest(
                requestId == null || requestId.isEmpty() ? null : requestId,
                body.path("sqlText").asText(),
                WireBindings.read(
                        body.path("bindings"), body.path("describeOnly").asBoolean()),
                WireParameters.read(parameters),
                parameters.path("query_timeout").asLong(),
                body.path("asyncExec").asBoolean());
    }

    private Envelope result(Call call, @Nullable String format) {
        Session session = call.session(sessions);
        return await(call, session, require(call, session), POLL_WAIT, format);
    }

    private Envelope await(Call call, Session session, Query query, Duration patience, @Nullable String format) {
        return query.await(patience)
                .map(outcome -> new QueryReply(call, urls, sessions.refresh(session), query.id(), format)
                        .of(query.replyTo(session, outcome)))
                .orElseGet(() -> inProgress(query, IN_PROGRESS, format));
    }

    /// A request's own result format goes into the path that is polled, since any server may get the poll.
    private static Envelope inProgress(Query query, String code, @Nullable String format) {
        return new Envelope(true, code, "Query execution in progress.", json -> {
            json.writeStringField("queryId", query.id());
            json.writeStringField(
                    "getResultUrl", "/queries/" + query.id() + "/result" + (format == null ? "" : "/" + format));
        });
    }

    /// An unknown id gives an empty list, which drivers read as NO_DATA.
    private Envelope monitor(Call call) {
        Optional<Query> query = queries.find(call.session(sessions), call.pathParameter("id"));
        return Envelope.of(json -> {
            json.writeArrayFieldStart("queries");
            if (query.isPresent()) {
                Optional<Outcome> outcome = query.get().outcome();
                json.writeStartObject();
                json.writeStringField("id", query.get().id());
                if (outcome.orElse(null) instanceof Outcome.Failure failure) {
                    json.writeStringField("status", "FAILED_WITH_ERROR");
                    json.writeStringField("errorCode", failure.code());
                    json.writeStringField("errorMessage", failure.message());
                } else if (outcome.isPresent()) {
                    json.writeStringField("status", "SUCCESS");
                } else {
                    json.writeStringField("status", query.get().isQueued() ? "QUEUED" : "RUNNING");
                }
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    /// By the session, since a client learns a query's id only from a reply.
    private Envelope progress(Call call) {
        Optional<String> activity = services.activity(call.session(sessions));
        return Envelope.of(json -> json.writeStringField("activity", activity.orElse(null)));
    }

    private Envelope abortRequest(Call call) {
        Session session = call.session(sessions);
        String requestId = call.body(Call.MAX_QUERY_BYTES).path("requestId").asText();
        // No request has a longer id, and a cancel is remembered.
        if (requestId.length() <= MAX_REQUEST_ID_LENGTH) {
            queries.cancelRequest(session, requestId);
        }
        return Envelope.EMPTY;
    }

    private Envelope abortQuery(Call call) {
        require(call, call.session(sessions)).cancel();
        return Envelope.EMPTY;
    }

    private Query require(Call call, Session session) {
        String id = call.pathParameter("id");
        return queries.find(session, id).orElseThrow(() -> Queries.notFound(id));
    }
}
