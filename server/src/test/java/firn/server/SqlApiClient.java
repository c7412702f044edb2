package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import firn.catalog.Session;
import firn.planner.Bindings;
import firn.services.query.Query;
import firn.services.query.QueryRequest;
import firn.services.reply.Outcome;
import firn.services.session.Login;
import firn.sql.value.Value;
import firn.warehouse.result.Results;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/// Calls one server's SQL API with one token.
record SqlApiClient(LocalServer server, String token) {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Reply(int status, JsonNode json, String links) {
        String at(String pointer) {
            return json.at(pointer).asText();
        }

        String data() {
            assertThat(status).as(json.toString()).isEqualTo(200);
            return json.path("data").toString().replace('"', '\'');
        }

        String handle() {
            return "/" + at("/statementHandle");
        }

        String verdict() {
            return status + " " + at("/code");
        }
    }

    /// With a new access token of the administrator's.
    ///
    /// @param definition its name and options
    static SqlApiClient ofAdmin(LocalServer server, String definition) {
        var login = new Login("firn", "admin", "test", null, null, null, null, Map.of(), Map.of());
        Session admin =
                server.services.sessions().login(login, LocalServer.PASSWORD).session();
        String sql = "ALTER USER ADD PROGRAMMATIC ACCESS TOKEN " + definition;
        Query query = server.services
                .queries()
                .submit(admin, new QueryRequest(null, sql, new Bindings(List.of(), false), Map.of(), 0, false));
        var rows = (Outcome.Rows)
                query.replyTo(admin, query.await(Duration.ofMinutes(1)).orElseThrow());
        var token = (Value.Text)
                Results.rows(rows.result().inline().open()).getFirst().get(1);
        return new SqlApiClient(server, token.value());
    }

    Reply get(String path) throws IOException {
        return call("GET", path, "");
    }

    Reply post(String parameters, String sql, String fields) throws IOException {
        return call(
                "POST",
                parameters,
                ((ObjectNode) JSON.readTree("{" + fields + "}"))
                        .put("statement", sql)
                        .toString());
    }

    Reply call(String method, String path, String body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + server.port + "/api/v2/statements" + path))
                .header("Authorization", "Bearer " + token)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<InputStream> response = HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
                .join();
        boolean isCompressed = response.headers().firstValue("Content-Encoding").isPresent();
        try (InputStream content = isCompressed ? new GZIPInputStream(response.body()) : response.body()) {
            return new Reply(
                    response.statusCode(),
                    JSON.readTree(content),
                    response.headers().firstValue("Link").orElse(""));
        }
    }
}
