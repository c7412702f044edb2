package firn.server;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import firn.catalog.Session;
import firn.catalog.SessionOrigin.Factor;
import firn.services.Services;
import firn.services.query.Queries;
import firn.services.query.Query;
import firn.services.reply.Outcome;
import firn.services.session.Credential;
import firn.services.session.RequestSessions;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.ObjectStore;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Snowflake's SQL API v2. Unlike a driver's calls, these carry a bearer token and fail with HTTP's own statuses.
final class SqlApiRoutes {
    private static final String PATH = "/api/v2/statements";
    private static final Logger LOG = LoggerFactory.getLogger(SqlApiRoutes.class);
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final Pattern HANDLE = Pattern.compile("[0-9a-f-]{36}");

    private static final Duration WAIT = Duration.ofSeconds(45);
    private static final Duration POLL_WAIT = Duration.ofMillis(250);

    private final RequestSessions sessions;
    private final Queries queries;
    private final ObjectStore store;

    private interface Endpoint {
        void answer(Context context, Credential.Bearer bearer) throws IOException;
    }

    private record Submitted(RequestSessions.Opened opened, Query query) {}

    SqlApiRoutes(Services services) {
        this.sessions = services.sessions().ofRequests();
        this.queries = services.queries();
        this.store = services.store();
    }

    void addTo(RoutesConfig routes) {
        routes.post(PATH, handler(this::submit));
        routes.get(PATH + "/{handle}", handler(this::status));
        routes.post(PATH + "/{handle}/cancel", handler(this::cancel));
    }

    private void submit(Context context, Credential.Bearer bearer) throws IOException {
        // First, so that a stranger's body is never held in memory.
        sessions.verify(bearer, SqlApiRequest.CLIENT, Call.address(context));
        SqlApiRequest request = SqlApiRequest.read(new Call(context));
        var opened = sessions.open(
                request.login(), request.form(), bearer, Call.address(context), request.key(), request.isRetry());
        Query query = queries.submitOnly(opened.session(), request.query());
        Optional<Outcome> outcome = request.isAsync() ? Optional.empty() : query.await(WAIT);
        reply(context, new Submitted(opened, query), outcome, 0);
    }

    private void status(Context context, Credential.Bearer bearer) throws IOException {
        Submitted submitted = find(context, bearer);
        String partition = Objects.requireNonNullElse(context.queryParam("partition"), "0");
        if (!partition.matches("\\d{1,9}")) {
            throw Call.badRequest("its partition is not a number");
        }
        reply(context, submitted, submitted.query().await(POLL_WAIT), Integer.parseInt(partition));
    }

    /// Says how the statement ended, since one that has begun to commit still succeeds.
    private void cancel(Context context, Credential.Bearer bearer) throws IOException {
        Query query = find(context, bearer).query();
        query.cancel();
        switch (query.await(WAIT).orElse(null)) {
            case null -> inProgress(context, query);
            case Outcome.Failure failure -> fail(context, HttpStatus.OK, failure, query.id());
            default -> send(context, HttpStatus.OK, json -> succeeded(json, query));
        }
    }

    private Submitted find(Context context, Credential.Bearer bearer) {
        String handle = context.pathParam("handle");
        Optional<Long> sessionId = HANDLE.matcher(handle).matches() ? queries.sessionOf(handle) : Optional.empty();
        return sessions.resume(sessionId, bearer, SqlApiRequest.CLIENT, Call.address(context))
                .flatMap(opened -> queries.find(opened.session(), handle).map(query -> new Submitted(opened, query)))
                .orElseThrow(() -> Queries.notFound(handle));
    }

    private void reply(Context context, Submitted submitted, Optional<Outcome> outcome, int partition)
            throws IOException {
        Query query = submitted.query();
        Session session = submitted.opened().session();
        switch (outcome.map(ended -> query.replyTo(session, ended)).orElse(null)) {
            case null -> inProgress(context, query);
            case Outcome.Rows rows -> result(context, submitted, new SqlApiResult(rows, session, store), partition);
            case Outcome.Failure failure -> {
                boolean isLate = failure.code().equals(ErrorCode.STATEMENT_TIMEOUT.code());
                fail(
                        context,
                        isLate ? HttpStatus.REQUEST_TIMEOUT : HttpStatus.UNPROCESSABLE_CONTENT,
                        failure,
                        query.id());
            }
            case Outcome.Upload _, Outcome.Download _ ->
                throw new SqlException(
                        ErrorCode.UNSUPPORTED_FEATURE, "Unsupported feature 'PUT and GET in the SQL API'.");
        }
    }

    private static void result(Context context, Submitted submitted, SqlApiResult result, int partition)
            throws IOException {
        int last = result.partitions() - 1;
        if (partition > last) {
            throw Call.badRequest("the last partition is " + last);
        }
        List<String> links = new ArrayList<>();
        new TreeMap<>(Map.of("first", 0, "prev", partition - 1, "next", partition + 1, "last", last))
                .forEach((relation, target) -> {
                    if (target >= 0 && target <= last) {
                        links.add("<%s/%s?partition=%d>; rel=\"%s\""
                                .formatted(PATH, submitted.query().id(), target, relation));
                    }
                });
        context.header("Link", String.join(",", links));
        send(context, HttpStatus.OK, partition > 0, json -> {
            if (partition == 0) {
                succeeded(json, submitted.query());
                json.writeNumberField(
                        "createdOn", submitted.opened().createdAt().toEpochMilli());
                result.writeMetadata(json);
            }
            result.writeData(json, partition);
        });
    }

    private static void succeeded(JsonGenerator json, Query query) throws IOException {
        json.writeStringField("code", "090001");
        json.writeStringField("sqlState", "00000");
        json.writeStringField("message", "Statement executed successfully.");
        handle(json, query.id());
    }

    private static void inProgress(Context context, Query query) throws IOException {
        send(context, HttpStatus.ACCEPTED, json -> {
            json.writeStringField("code", "333334");
            json.writeStringField("message", "Asynchronous execution in progress.");
            handle(json, query.id());
        });
    }

    private static void fail(Context context, HttpStatus status, Outcome.Failure failure, @Nullable String queryId)
            throws IOException {
        send(context, status, json -> {
            json.writeStringField("code", failure.code());
            json.writeStringField("sqlState", failure.sqlState());
            json.writeStringField("message", failure.message());
            if (queryId != null) {
                handle(json, queryId);
            }
        });
    }

    private static void handle(JsonGenerator json, String queryId) throws IOException {
        json.writeStringField("statementHandle", queryId);
        json.writeStringField("statementStatusUrl", PATH + "/" + queryId);
    }

    private static void send(Context context, HttpStatus status, Envelope.Data fields) throws IOException {
        send(context, status, false, fields);
    }

    /// The body is made first, so that a failure halfway gets a status of its own.
    private static void send(Context context, HttpStatus status, boolean compresses, Envelope.Data fields)
            throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(compresses ? new GZIPOutputStream(bytes) : bytes)) {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
        }
        if (compresses) {
            context.header("Content-Encoding", "gzip");
        }
        context.status(status).contentType("application/json").result(bytes.toByteArray());
    }

    private static Handler handler(Endpoint endpoint) {
        return context -> {
            try {
                endpoint.answer(context, bearer(context));
            } catch (SqlException failure) {
                fail(context, statusOf(context, failure.errorCode()), Outcome.Failure.of(failure), null);
            } catch (IOException | RuntimeException | Error failure) {
                String incident = UUID.randomUUID().toString();
                LOG.error("Incident {}", incident, failure);
                fail(context, HttpStatus.SERVICE_UNAVAILABLE, Outcome.Failure.internal(incident), null);
            }
            Call.drain(context);
        };
    }

    private static HttpStatus statusOf(Context context, ErrorCode code) {
        return switch (code) {
            case BAD_REQUEST, ROLE_NOT_GRANTED -> HttpStatus.BAD_REQUEST;
            case ADDRESS_NOT_ALLOWED -> HttpStatus.FORBIDDEN;
            case TOO_MANY_LOGINS -> HttpStatus.TOO_MANY_REQUESTS;
            case STATEMENT_NOT_FOUND ->
                context.req().getMethod().equals("GET") ? HttpStatus.NOT_FOUND : HttpStatus.UNPROCESSABLE_CONTENT;
            default ->
                code.sqlState().equals(ErrorCode.JWT_INVALID.sqlState())
                        ? HttpStatus.UNAUTHORIZED
                        : HttpStatus.UNPROCESSABLE_CONTENT;
        };
    }

    private static Credential.Bearer bearer(Context context) {
        Matcher header = BEARER.matcher(String.valueOf(context.header("Authorization")));
        if (!header.matches()) {
            throw new SqlException(
                    ErrorCode.INCORRECT_CREDENTIALS, "The request needs the header 'Authorization: Bearer <token>'.");
        }
        String type = Objects.requireNonNullElse(context.header("X-Snowflake-Authorization-Token-Type"), "");
        Factor factor = switch (type.toUpperCase(Locale.ROOT)) {
            case "" -> RequestSessions.kindOf(header.group(1));
            case "KEYPAIR_JWT" -> Factor.RSA_KEYPAIR;
            case "OAUTH" -> Factor.OAUTH_ACCESS_TOKEN;
            case "PROGRAMMATIC_ACCESS_TOKEN" -> Factor.PROGRAMMATIC_ACCESS_TOKEN;
            default -> throw Call.badRequest("the token type '%.100s' is not supported".formatted(type));
        };
        return new Credential.Bearer(factor, header.group(1));
    }
}
