package firn.server;

import com.fasterxml.jackson.databind.JsonNode;
import firn.catalog.SessionOrigin.ResultForm;
import firn.services.query.QueryRequest;
import firn.services.session.Login;
import firn.sql.SessionParameter;
import firn.sql.parser.Spelling;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A POST to the SQL API, as the login and the query that it stands for.
///
/// @param query always asynchronous, which stores it, so that its handle outlives a restart
/// @param key the same in every retry. It covers the body, so that an id that is used twice cannot give a wrong answer.
record SqlApiRequest(Login login, ResultForm form, QueryRequest query, String key, boolean isAsync, boolean isRetry) {
    static final String CLIENT = "SQLAPI";

    private static final Set<String> FIELDS = Set.of(
            "statement",
            "timeout",
            "database",
            "schema",
            "warehouse",
            "role",
            "bindings",
            "parameters",
            "resultSetMetaData");

    static SqlApiRequest read(Call call) {
        JsonNode body = call.body(Call.MAX_QUERY_BYTES);
        if (!body.path("statement").isTextual()) {
            throw Call.badRequest("it has no statement");
        }
        body.fieldNames().forEachRemaining(name -> {
            if (!FIELDS.contains(name)) {
                throw Call.badRequest("it has the unknown field '%.100s'".formatted(name));
            }
        });
        if (!object(body, "resultSetMetaData").path("format").asText("jsonv2").equals("jsonv2")) {
            throw Call.badRequest("the only format is jsonv2");
        }
        String requestId = Optional.ofNullable(call.queryParameter("requestId"))
                .filter(id -> !id.isEmpty())
                .orElseGet(() -> UUID.randomUUID().toString());
        if (requestId.length() > QueryRoutes.MAX_REQUEST_ID_LENGTH || requestId.indexOf('\0') >= 0) {
            throw Call.badRequest("its requestId is not a UUID");
        }
        Map<SessionParameter, String> parameters = parameters(body);
        return new SqlApiRequest(
                new Login(
                        "",
                        "",
                        CLIENT + " 2",
                        name(body, "role"),
                        name(body, "database"),
                        name(body, "schema"),
                        name(body, "warehouse"),
                        parameters,
                        Map.of()),
                new ResultForm(flag(call, "nullable", true), formats(parameters)),
                new QueryRequest(
                        requestId,
                        body.path("statement").asText(),
                        WireBindings.read(object(body, "bindings"), false),
                        Map.of(),
                        0,
                        /* async= */ true),
                requestId + " " + body,
                flag(call, "async", false),
                flag(call, "retry", false));
    }

    private static Map<SessionParameter, String> parameters(JsonNode body) {
        JsonNode given = object(body, "parameters");
        given.fieldNames().forEachRemaining(name -> {
            if (SessionParameter.named(name).isEmpty()) {
                throw Call.badRequest("the parameter '%.100s' is not supported".formatted(name));
            }
        });
        Map<SessionParameter, String> parameters = new HashMap<>(WireParameters.read(given));
        // No later request could commit.
        String on = SessionParameter.AUTOCOMMIT.validate("true");
        if (!on.equals(parameters.computeIfAbsent(SessionParameter.AUTOCOMMIT, _ -> on))) {
            throw Call.badRequest("AUTOCOMMIT must be TRUE");
        }
        if (body.hasNonNull("timeout")) {
            SessionParameter timeout = SessionParameter.STATEMENT_TIMEOUT_IN_SECONDS;
            parameters.put(timeout, timeout.validate(body.path("timeout").asText()));
        }
        return parameters;
    }

    private static Map<String, String> formats(Map<SessionParameter, String> parameters) {
        return parameters.entrySet().stream()
                .filter(given -> given.getKey() == SessionParameter.TIMEZONE
                        || given.getKey().name().endsWith("_OUTPUT_FORMAT"))
                .collect(Collectors.toMap(given -> given.getKey().name(), Map.Entry::getValue));
    }

    private static JsonNode object(JsonNode body, String field) {
        if (body.hasNonNull(field) && !body.path(field).isObject()) {
            throw Call.badRequest("its field '%s' is not an object".formatted(field));
        }
        return body.path(field);
    }

    /// Names are exact here, unlike in a login.
    private static @Nullable String name(JsonNode body, String field) {
        if (body.hasNonNull(field) && !body.path(field).isTextual()) {
            throw Call.badRequest("its field '%s' is not text".formatted(field));
        }
        String name = body.path(field).asText("");
        return name.isEmpty() ? null : Spelling.quoted(name);
    }

    private static boolean flag(Call call, String name, boolean usual) {
        String given = call.queryParameter(name);
        if (given != null && !given.matches("(?i)true|false")) {
            throw Call.badRequest("%s must be true or false".formatted(name));
        }
        return given == null ? usual : Boolean.parseBoolean(given);
    }
}
