package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.Session;
import firn.planner.Bindings;
import firn.services.query.Query;
import firn.services.query.QueryRequest;
import firn.services.session.Login;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainTest {
    @Test
    void atItsLimitADrainEndsAndCallsAreSentElsewhere(@TempDir Path folder) throws Exception {
        try (var local = new LocalServer(folder)) {
            assertThat(get(local, "/metrics").statusCode())
                    .as("with no token set")
                    .isEqualTo(403);
            var login = new Login("firn", "admin", "test", null, null, null, null, Map.of(), Map.of());
            Session session =
                    local.services.sessions().login(login, LocalServer.PASSWORD).session();
            Query slow = local.services
                    .queries()
                    .submit(
                            session,
                            new QueryRequest(null, "SELECT SYSTEM$WAIT(50)", Bindings.NONE, Map.of(), 0, true));

            local.services.membership().drain();
            assertThat(get(local, "/health").statusCode()).isEqualTo(503);
            HttpResponse<String> served = get(local, "/monitoring/queries/any");
            assertThat(served.statusCode()).isEqualTo(200);
            assertThat(served.headers().firstValue("Connection")).contains("close");

            assertThat(local.server.drain(Duration.ofMillis(100))).isFalse();
            assertThat(slow.outcome()).isEmpty();
            assertThat(get(local, "/monitoring/queries/any").statusCode()).isEqualTo(503);
        }
    }

    private static HttpResponse<String> get(LocalServer local, String path) throws Exception {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            return http.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + local.port + path))
                            .build(),
                    BodyHandlers.ofString());
        }
    }
}
