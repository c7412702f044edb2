package firn.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.json.webtoken.JsonWebSignature;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// What no emulator shows: servers that misbehave, and what is sent to them.
class CloudStoreTest {
    private static final String SECRET = "hush-hush";

    private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private String endpoint;
    private volatile HttpHandler answer;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange);
                exchange.getRequestBody().readAllBytes();
                answer.handle(exchange);
            }
        });
        server.start();
        endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private StoreLocation s3() {
        var keys = new Credentials(Map.of(
                Credentials.AWS_KEY_ID, SECRET, Credentials.AWS_SECRET_KEY, SECRET, Credentials.AWS_TOKEN, SECRET));
        return new StoreLocation.S3(endpoint, "us-east-1", "lake", keys, "aws:kms", "alias/mine");
    }

    private StoreLocation gcs(String part, String value) {
        return new StoreLocation.Gcs(endpoint, "lake", new Credentials(Map.of(part, value)), null);
    }

    private List<StoreLocation> all() {
        var token = new Credentials(Map.of(Credentials.AZURE_SAS_TOKEN, "sv=2023-11-03&sig=" + SECRET));
        return List.of(
                s3(),
                gcs(Credentials.GCS_ACCESS_TOKEN, SECRET),
                new StoreLocation.Azure(endpoint + "/account", "lake", token));
    }

    private static Stream<Runnable> operations(ObjectStore store) {
        return Stream.of(
                () -> store.read("k"),
                () -> store.find("k"),
                () -> store.list(""),
                () -> store.put("k", new byte[1]),
                () -> store.delete("k"));
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        boolean empty = body.isEmpty() || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, empty ? -1 : body.length());
        if (!empty) {
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    @Test
    void redirectsAreNotFollowed() {
        for (int status : List.of(302, 307)) {
            answer = exchange -> {
                exchange.getResponseHeaders().add("Location", endpoint + "/elsewhere");
                send(exchange, status, "");
            };
            all().forEach(location -> operations(location.open())
                    .forEach(operation -> assertThatThrownBy(operation::run)
                            .as("%s", location)
                            .hasMessageContaining("Redirects are not followed")));
        }
        assertThat(requests)
                .noneMatch(request -> request.getRequestURI().getPath().contains("elsewhere"));
    }

    @Test
    void anErrorThatQuotesTheCredentialsIsNotPassedOn() {
        answer = exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "application/xml");
            send(exchange, 403, "<Error><Code>Denied</Code><Message>" + SECRET + "</Message></Error>");
        };
        for (StoreLocation location : all()) {
            assertThat(location.toString()).doesNotContain(SECRET);
            operations(location.open())
                    .forEach(operation -> assertThatThrownBy(operation::run)
                            .hasMessageContaining("status 403")
                            .hasMessageNotContaining(SECRET)
                            .hasNoCause());
        }
        assertThatThrownBy(
                        () -> gcs(Credentials.GCS_SERVICE_ACCOUNT_KEY, SECRET).open())
                .hasMessage("The external location's credentials or endpoint are malformed.")
                .hasNoCause();
    }

    /// What each cloud's documentation says to try again. Status 0 stands for a connection that breaks.
    @Test
    void passingErrorsAreTriedAgainAndNoOthers() {
        List<List<String>> passing = List.of(
                List.of("0 ", "400 RequestTimeout", "409 OperationAborted", "500 InternalError", "503 SlowDown"),
                List.of("0 ", "408 ", "429 ", "500 ", "502 ", "503 ", "504 "),
                List.of("0 ", "500 InternalError", "500 OperationTimedOut", "503 ServerBusy"));
        for (int cloud = 0; cloud < passing.size(); cloud++) {
            ObjectStore store = all().get(cloud).open();
            for (String error : passing.get(cloud)) {
                failWith(List.of(error, "403 Denied"));
                assertThatThrownBy(() -> store.put("k", new byte[1])).as(error).hasMessageContaining("status 403");
                assertThat(requests).as(error).hasSize(2);
            }
        }
    }

    @Test
    void theInstallationsOwnStoreIsTriedForLonger() {
        List<String> errors = Stream.concat(Stream.generate(() -> "503 ").limit(4), Stream.of("403 "))
                .toList();
        for (StoreLocation bucket : all()) {
            failWith(errors);
            assertThatThrownBy(() -> new StoreLocation.Own(bucket, "a/").open().delete("k"))
                    .hasMessageContaining("status 403");
            assertThat(requests).hasSize(errors.size());
        }
    }

    private void failWith(List<String> errors) {
        requests.clear();
        answer = exchange -> {
            List<String> error = List.of(errors.get(requests.size() - 1).split(" ", -1));
            if (!error.getFirst().equals("0")) {
                exchange.getResponseHeaders().add("Content-Type", "application/xml");
                exchange.getResponseHeaders().add("x-ms-error-code", error.getLast());
                send(
                        exchange,
                        Integer.parseInt(error.getFirst()),
                        "<Error><Code>%s</Code></Error>".formatted(error.getLast()));
            }
        };
    }

    /// Serves four bytes of each range, and then hangs up.
    private void serveInBits(String content, List<String> versions) {
        answer = exchange -> {
            int start = Integer.parseInt(
                    exchange.getRequestHeaders().getFirst("Range").replaceAll("bytes=|-.*", ""));
            String version = versions.get(Math.min(start / 4, versions.size() - 1));
            exchange.getResponseHeaders().add("ETag", version);
            exchange.getResponseHeaders().add("x-goog-generation", version);
            exchange.getResponseHeaders()
                    .add("Content-Range", "bytes %d-%d/%d".formatted(start, content.length() - 1, content.length()));
            exchange.sendResponseHeaders(206, content.length() - start);
            exchange.getResponseBody().write(content.getBytes(UTF_8), start, Math.min(4, content.length() - start));
            exchange.getResponseBody().flush();
        };
    }

    @Test
    void aBrokenReadGoesOnOnlyInTheSameVersion() {
        for (StoreLocation location : List.of(s3(), gcs(Credentials.GCS_ACCESS_TOKEN, SECRET))) {
            serveInBits("0123456789", List.of("1"));
            assertThat(location.open().read("k")).asString(UTF_8).isEqualTo("0123456789");

            serveInBits("0123456789", List.of("1", "2"));
            assertThatThrownBy(() -> location.open().read("k")).hasMessage("File 'k' changed while it was being read.");
        }
    }

    @Test
    void everyPageOfAListIsRead() {
        answer = exchange -> {
            boolean first = !exchange.getRequestURI().getQuery().contains("=more");
            String name = first ? "b" : "a";
            String time = "2024-05-06T07:08:09.000Z";
            send(
                    exchange,
                    200,
                    exchange.getRequestURI().getPath().startsWith("/storage")
                            ? """
                    {%s "items": [{"name": "%s", "size": "1", "generation": "1", "updated": "%s"}]}""".formatted(first ? "\"nextPageToken\": \"more\"," : "", name, time)
                            : """
                    <ListBucketResult><IsTruncated>%s</IsTruncated>%s<Contents><Key>%s</Key><Size>1</Size>\
                    <ETag>1</ETag><LastModified>%s</LastModified></Contents></ListBucketResult>""".formatted(
                                            first,
                                            first ? "<NextContinuationToken>more</NextContinuationToken>" : "",
                                            name,
                                            time));
        };
        for (StoreLocation location : List.of(s3(), gcs(Credentials.GCS_ACCESS_TOKEN, SECRET))) {
            assertThat(location.open().list("")).extracting(StoredObject::key).containsExactly("a", "b");
        }
    }

    @Test
    void s3IsAskedToEncrypt() {
        answer = exchange -> send(exchange, 403, "");
        assertThatThrownBy(() -> s3().open().put("k", new byte[1])).hasMessageContaining("status 403");

        assertThat(requests.getLast().getRequestHeaders().getFirst("x-amz-server-side-encryption"))
                .isEqualTo("aws:kms");
        assertThat(requests.getLast().getRequestHeaders().getFirst("x-amz-server-side-encryption-aws-kms-key-id"))
                .isEqualTo("alias/mine");
    }

    @Test
    void gcsLosesARaceByItsPrecondition() {
        answer = exchange -> {
            switch (requests.size()) {
                case 1 -> send(exchange, 404, "");
                case 2 -> send(exchange, 412, "");
                default -> send(exchange, 200, """
                        {"name": "k", "size": "1", "generation": "7", "updated": "2024-05-06T07:08:09.000Z"}""");
            }
        };

        assertThat(gcs(Credentials.GCS_ACCESS_TOKEN, SECRET).open().putIfAbsent("k", new byte[1]))
                .isFalse();
        assertThat(requests.get(1).getRequestURI().getQuery()).contains("ifGenerationMatch=0");
    }

    @Test
    void aServiceAccountSignsItsOwnToken() throws GeneralSecurityException, IOException {
        KeyPair pair = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        String keyFile = """
                {"client_email": "loader@example.test", "private_key_id": "k1", "token_uri": "%s/token",
                 "private_key": "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----\\n"}""".formatted(
                endpoint, Base64.getEncoder().encodeToString(pair.getPrivate().getEncoded()));
        answer = exchange -> send(exchange, 200, "{}");

        assertThat(gcs(Credentials.GCS_SERVICE_ACCOUNT_KEY, keyFile).open().list(""))
                .isEmpty();

        assertThat(requests).hasSize(1);
        String bearer = requests.getFirst().getRequestHeaders().getFirst("Authorization");
        var token = JsonWebSignature.parse(GsonFactory.getDefaultInstance(), bearer.substring("Bearer ".length()));
        assertThat(token.verifySignature(pair.getPublic())).isTrue();
        assertThat(token.getPayload().getIssuer()).isEqualTo("loader@example.test");
    }
}
