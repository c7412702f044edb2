package firn.server;

import com.fasterxml.jackson.databind.JsonNode;
import firn.catalog.Session;
import firn.catalog.SessionOrigin.Factor;
import firn.catalog.SessionState;
import firn.services.Services;
import firn.services.reply.Outcome;
import firn.services.session.Credential;
import firn.services.session.Login;
import firn.services.session.PasswordChanges;
import firn.services.session.Sessions;
import firn.services.statement.Statements;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import io.javalin.config.RoutesConfig;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Login, renewal, heartbeat, logout and telemetry.
final class SessionRoutes {
    private static final int MAX_CLIENT_NAME_LENGTH = 255;

    private final Services services;
    private final Sessions sessions;

    SessionRoutes(Services services) {
        this.services = services;
        this.sessions = services.sessions();
    }

    void addTo(RoutesConfig routes) {
        routes.post("/session/v1/login-request", Call.handler(this::login));
        routes.post("/session/token-request", Call.handler(this::renew));
        routes.post("/session/heartbeat", Call.handler(this::heartbeat));
        routes.post("/session", Call.handler(this::logout));
        routes.post("/telemetry/send", Call.handler(_ -> Envelope.EMPTY));
    }

    private Envelope login(Call call) {
        JsonNode body = call.body(Call.MAX_OTHER_BYTES);
        JsonNode data = body.path("data");
        Credential credential = data.hasNonNull("CHOSEN_NEW_PASSWORD")
                ? new Credential.NewPassword(
                        body.path("inFlightCtx").asText(""),
                        data.path("CHOSEN_NEW_PASSWORD").asText())
                : credential(data);
        if (!data.path("SECONDARY_ROLES").asText("").isEmpty()) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    "Unsupported feature 'secondary roles in a login'. Run USE SECONDARY ROLES.");
        }
        String client = (data.path("CLIENT_APP_ID").asText() + " "
                        + data.path("CLIENT_APP_VERSION").asText())
                .strip();
        var login = new Login(
                data.path("ACCOUNT_NAME").asText(),
                data.path("LOGIN_NAME").asText(""),
                client.substring(0, Math.min(client.length(), MAX_CLIENT_NAME_LENGTH)),
                call.queryParameter("roleName"),
                call.queryParameter("databaseName"),
                call.queryParameter("schemaName"),
                call.queryParameter("warehouse"),
                WireParameters.read(data.path("SESSION_PARAMETERS")),
                WireParameters.variables(data.path("SESSION_PARAMETERS")));
        try {
            return granted(sessions.login(login, credential, call.address()));
        } catch (SqlException failure) {
            if (!(failure.getCause() instanceof PasswordChanges.Ticket ticket)) {
                throw failure;
            }
            return Envelope.failure(Outcome.Failure.of(failure), null).with(json -> {
                json.writeStringField("nextAction", "PWD_CHANGE");
                json.writeStringField("inFlightCtx", ticket.text());
            });
        }
    }

    private static Credential credential(JsonNode data) {
        String authenticator = data.path("AUTHENTICATOR").asText("SNOWFLAKE").toUpperCase(Locale.ROOT);
        String token = data.path("TOKEN").asText("");
        return switch (authenticator) {
            case "SNOWFLAKE", "USERNAME_PASSWORD_MFA" ->
                new Credential.Password(data.path("PASSWORD").asText(""), passcode(data));
            case "SNOWFLAKE_JWT" -> new Credential.Bearer(Factor.RSA_KEYPAIR, token);
            case "PROGRAMMATIC_ACCESS_TOKEN" -> new Credential.Bearer(Factor.PROGRAMMATIC_ACCESS_TOKEN, token);
            case "OAUTH" -> new Credential.Bearer(Factor.OAUTH_ACCESS_TOKEN, token);
            default ->
                throw new SqlException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        "Unsupported feature 'authenticator %.100s'. Log in with a password, a key pair or a token."
                                .formatted(authenticator));
        };
    }

    /// A driver that names the method and gives no passcode has put it at the end of the password.
    private static @Nullable String passcode(JsonNode data) {
        String passcode = data.path("PASSCODE").asText("");
        return !passcode.isEmpty() || data.path("EXT_AUTHN_DUO_METHOD").asText().equals("passcode") ? passcode : null;
    }

    private static Envelope granted(Sessions.Grant grant) {
        SessionState state = grant.session().state();
        return Envelope.of(json -> {
            json.writeStringField("token", grant.sessionToken());
            json.writeStringField("masterToken", grant.masterToken());
            json.writeNumberField("validityInSeconds", Sessions.SESSION_VALIDITY.toSeconds());
            json.writeNumberField("masterValidityInSeconds", Sessions.MASTER_VALIDITY.toSeconds());
            json.writeNumberField("sessionId", grant.session().id());
            json.writeStringField("serverVersion", Statements.DIALECT_VERSION);
            json.writeObjectFieldStart("sessionInfo");
            json.writeStringField("databaseName", state.database());
            json.writeStringField("schemaName", state.schema());
            json.writeStringField("warehouseName", state.warehouse());
            json.writeStringField("roleName", state.role());
            json.writeEndObject();
            WireParameters.write(json, grant.session().settings());
        });
    }

    private Envelope renew(Call call) {
        Sessions.Grant grant = sessions.renew(call.token(), call.address());
        return Envelope.of(json -> {
            json.writeStringField("sessionToken", grant.sessionToken());
            json.writeStringField("masterToken", grant.masterToken());
            json.writeNumberField("validityInSecondsST", Sessions.SESSION_VALIDITY.toSeconds());
            json.writeNumberField("validityInSecondsMT", Sessions.MASTER_VALIDITY.toSeconds());
            json.writeNumberField("sessionId", grant.session().id());
        });
    }

    /// A heartbeat keeps a session alive by finding its token expired, which makes the driver renew it.
    private Envelope heartbeat(Call call) {
        call.session(sessions);
        return Envelope.EMPTY;
    }

    private Envelope logout(Call call) {
        Session session = sessions.authenticateForLogout(call.token());
        if (!"true".equals(call.queryParameter("delete"))) {
            throw Call.badRequest("a session can only be deleted");
        }
        services.queries().endSession(session);
        sessions.logout(session);
        return Envelope.EMPTY;
    }
}
