package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.catalog.Event;
import firn.services.session.AddressRange;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The addresses in headers are only text here: every connection is on loopback.
class ForwardingTest {
    private static final String LOGIN = """
            {"data": {"ACCOUNT_NAME": "firn", "LOGIN_NAME": "admin", "PASSWORD": "p"}}""";

    @Test
    void aTrustedProxyNamesItsClient(@TempDir Path folder) throws Exception {
        try (var local = serve(folder, "127.0.0.1", "198.51.100.0/24")) {
            assertThat(addressOf(local, "192.0.2.1, 192.0.2.7:4711, 198.51.100.3"))
                    .isEqualTo("192.0.2.7");
            assertThat(addressOf(local, "[2001:db8::1]:443")).isEqualTo("2001:db8:0:0:0:0:0:1");
            assertThat(addressOf(local, "192.0.2.1, unknown")).isEqualTo("127.0.0.1");
            assertThat(uploadUrl(local)).startsWith("https://");
        }
    }

    @Test
    void anyOtherPeerIsTheClient(@TempDir Path folder) throws Exception {
        try (var local = serve(folder, "198.51.100.0/24")) {
            assertThat(addressOf(local, "192.0.2.7, 198.51.100.3")).isEqualTo("127.0.0.1");
            assertThat(uploadUrl(local)).startsWith("http://");
        }
    }

    private static LocalServer serve(Path folder, String... proxies) throws IOException {
        List<AddressRange> ranges = Stream.of(proxies)
                .map(text -> AddressRange.parse(text).orElseThrow())
                .toList();
        return new LocalServer(folder, new ServerConfig(null, ranges, null));
    }

    private static String addressOf(LocalServer local, String forwardedFor) throws Exception {
        List<String> addresses = new CopyOnWriteArrayList<>();
        local.services.listen(event -> addresses.add(((Event.Login) event).address()));
        post(local, "/session/v1/login-request", LOGIN, "X-Forwarded-For", forwardedFor);
        local.services.listen(_ -> {});
        return addresses.getFirst();
    }

    private static String uploadUrl(LocalServer local) throws Exception {
        String token = post(local, "/session/v1/login-request", LOGIN, "X-Forwarded-Proto", "https")
                .at("/data/token")
                .asText();
        return post(
                        local,
                        "/queries/v1/query-request",
                        "{\"sqlText\": \"PUT file:///a @~\"}",
                        "X-Forwarded-Proto",
                        "https",
                        "Authorization",
                        "Snowflake Token=\"" + token + "\"")
                .at("/data/stageInfo/presignedUrl")
                .asText();
    }

    private static JsonNode post(LocalServer local, String path, String body, String... headers) throws Exception {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + local.port + path))
                    .headers(headers)
                    .POST(BodyPublishers.ofString(body))
                    .build();
            return new ObjectMapper()
                    .readTree(http.send(request, BodyHandlers.ofString()).body());
        }
    }
}
