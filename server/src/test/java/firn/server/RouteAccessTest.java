package firn.server;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.catalog.Session;
import firn.services.query.Query;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Calls every route of the server without a token, with another user's and with another account's. The other user
/// holds ACCOUNTADMIN. Each route is then called by the owner, to show that its entry can tell the difference.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RouteAccessTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String QUERY = "/queries/v1/query-request";
    private static final String WORKSHEETS = "/console/api/v1/worksheets";
    private static final String EMPTY = "{\"data\":null,\"code\":null,\"message\":null,\"success\":true}";
    private static final String METRICS_TOKEN = "the-operators";
    private static final String PROOF = "the owner's";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<String, String> accessTokens = new HashMap<>();
    private LocalServer local;
    private List<Caller> others;

    /// The tokens of a session.
    private record Caller(String account, String user, String token, String masterToken) {
        static final Caller NOBODY = new Caller("", "", "", "");
    }

    private record Reply(int status, String body) {
        JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (IOException notJson) {
                throw new AssertionError(body, notJson);
            }
        }

        String at(String pointer) {
            return json().at(pointer).asText();
        }
    }

    /// Prepares something of the owner's, and gives a call that says whether its caller reached it.
    private interface Entry extends Function<Caller, Predicate<Caller>> {}

    /// The routes that anyone may call, and all that they answer.
    private static final Map<String, String> OPEN = Map.of(
            "GET /",
            ConsolePages.NOT_BUILT,
            "GET /console/assets/{name}",
            "no such file\n",
            "GET /health",
            "ok\n",
            "POST /telemetry/send",
            EMPTY);

    private Entry resultIn(String format) {
        return owner -> {
            String id = run(owner, "SELECT $$" + PROOF + "$$").at("/data/queryId");
            String path = "/queries/" + id + "/result" + format;
            return caller -> call(caller, "GET", path, "").body().contains(PROOF);
        };
    }

    private Map<String, Entry> entries() {
        return Map.ofEntries(
                entry("POST /session/v1/login-request", (Entry) owner -> caller -> {
                    String password = caller.equals(owner) ? LocalServer.PASSWORD : caller.token();
                    return login(caller, owner.account(), owner.user(), password)
                            .json()
                            .path("success")
                            .asBoolean();
                }),
                entry("POST /session/token-request", (Entry) owner -> caller -> {
                    var master = new Caller("", "", caller.masterToken(), "");
                    return call(
                                    master,
                                    "POST",
                                    "/session/token-request",
                                    json(Map.of("oldSessionToken", owner.token())))
                            .at("/data/sessionId")
                            .equals(Long.toString(session(owner).id()));
                }),
                // It names no session but the caller's, so all that another user can get is an empty reply.
                entry("POST /session/heartbeat", (Entry) owner -> caller -> {
                    boolean isEmpty = call(caller, "POST", "/session/heartbeat", "{}")
                            .body()
                            .equals(EMPTY);
                    return others.contains(caller) ? !isEmpty : isEmpty;
                }),
                entry("POST /session", (Entry) owner -> caller -> {
                    Caller leaving = others.contains(caller) ? login(caller.account(), caller.user()) : caller;
                    call(leaving, "POST", "/session?delete=true", "{}");
                    return !call(owner, "POST", "/session/heartbeat", "{}")
                            .json()
                            .path("success")
                            .asBoolean();
                }),
                entry("POST " + QUERY, (Entry) owner -> {
                    String path = QUERY + "?requestId=" + UUID.randomUUID();
                    String body = json(Map.of("sqlText", "CREATE OR REPLACE DATABASE retried"));
                    String queryId = call(owner, "POST", path, body).at("/data/queryId");
                    assertThat(queryId).isNotEmpty();
                    return caller -> call(caller, "POST", path, json(Map.of("sqlText", "SELECT 1")))
                            .at("/data/queryId")
                            .equals(queryId);
                }),
                entry("POST /queries/v1/abort-request", (Entry) owner -> {
                    String requestId = UUID.randomUUID().toString();
                    Query query = waiting(owner, requestId);
                    return caller -> {
                        call(caller, "POST", "/queries/v1/abort-request", json(Map.of("requestId", requestId)));
                        return hasEnded(query, caller.equals(owner));
                    };
                }),
                entry("POST /queries/{id}/abort-request", (Entry) owner -> {
                    Query query = waiting(owner, UUID.randomUUID().toString());
                    return caller -> {
                        call(caller, "POST", "/queries/" + query.id() + "/abort-request", "{}");
                        return hasEnded(query, caller.equals(owner));
                    };
                }),
                entry("GET /queries/{id}/result", resultIn("")),
                entry("GET /queries/{id}/result/ARROW", resultIn("/ARROW")),
                entry("GET /queries/{id}/result/JSON", resultIn("/JSON")),
                entry("GET /monitoring/queries/{id}", (Entry) owner -> {
                    String id = run(owner, "SELECT 1").at("/data/queryId");
                    return caller -> call(caller, "GET", "/monitoring/queries/" + id, "")
                            .body()
                            .contains(id);
                }),
                entry("POST /api/v2/statements", (Entry) owner -> {
                    String path = "/api/v2/statements?retry=true&requestId=" + UUID.randomUUID();
                    String handle = api(owner, "POST", path, "SELECT 1").at("/statementHandle");
                    assertThat(handle).isNotEmpty();
                    return caller ->
                            api(caller, "POST", path, "SELECT 1").body().contains(handle);
                }),
                entry("GET /api/v2/statements/{handle}", (Entry) owner -> {
                    String path = api(owner, "POST", "/api/v2/statements", "SELECT $$" + PROOF + "$$")
                            .at("/statementStatusUrl");
                    return caller -> api(caller, "GET", path, "").body().contains(PROOF);
                }),
                entry("POST /api/v2/statements/{handle}/cancel", (Entry) owner -> {
                    String id = api(owner, "POST", "/api/v2/statements?async=true", "SELECT SYSTEM$WAIT(50)")
                            .at("/statementHandle");
                    Query query =
                            local.services.queries().find(session(owner), id).orElseThrow();
                    return caller -> {
                        api(caller, "POST", "/api/v2/statements/" + id + "/cancel", "");
                        return hasEnded(query, caller.equals(owner));
                    };
                }),
                // Its owner is the operator. A user's token counts in neither form.
                entry("GET /metrics", (Entry) owner -> caller -> {
                    String token = caller.equals(owner) ? METRICS_TOKEN : caller.token();
                    return call(caller, "GET", "/metrics", "").status() != 403
                            || send(request("GET", "/metrics", "").header("Authorization", "Bearer " + token))
                                    .body()
                                    .contains("firn_servers 1.0");
                }),
                entry("GET " + WORKSHEETS, (Entry) owner -> {
                    worksheet(owner, false);
                    return caller -> call(caller, "GET", WORKSHEETS, "").body().contains(PROOF);
                }),
                entry("GET " + WORKSHEETS + "/{id}", (Entry) owner -> {
                    String path = worksheet(owner, false);
                    return caller -> call(caller, "GET", path, "").body().contains(PROOF);
                }),
                entry("PUT " + WORKSHEETS + "/{id}", (Entry) owner -> {
                    String path = worksheet(owner, true);
                    return caller -> {
                        call(caller, "PUT", path, json(Map.of("title", "", "text", "edited", "revision", 1)));
                        return call(owner, "GET", path, "").at("/data/text").equals("edited");
                    };
                }),
                entry("DELETE " + WORKSHEETS + "/{id}", (Entry) owner -> {
                    String path = worksheet(owner, true);
                    return caller -> {
                        call(caller, "DELETE", path, "");
                        return call(owner, "GET", path, "").at("/success").equals("false");
                    };
                }),
                entry("GET /console/api/v1/progress", (Entry) owner -> {
                    Query query = waiting(owner, UUID.randomUUID().toString());
                    while (local.services.activity(session(owner)).isEmpty()) {
                        assertThat(query.await(Duration.ofMillis(10))).isEmpty();
                    }
                    return caller -> {
                        Reply reply = call(caller, "GET", "/console/api/v1/progress", "");
                        if (caller.equals(owner)) {
                            query.cancel();
                        }
                        return reply.at("/data/activity").equals("Running");
                    };
                }),
                entry("POST /console/api/v1/load-plans", (Entry) owner -> {
                    String token = uploadPath(owner, "planned").substring(SignedUrls.PATH.length());
                    String known = json(Map.of("fileName", "..", "table", "t", "location", "l", "uploadToken", token));
                    return caller -> {
                        call(caller, "POST", "/console/api/v1/load-plans", known + "\n" + PROOF);
                        return run(owner, "LIST @~/planned").at("/data/total").equals("1");
                    };
                }),
                entry("GET /files/{token}", byUrl("GET", "", this::downloadPath)),
                entry("PUT /files/{token}", byUrl("PUT", "", owner -> uploadPath(owner, "a"))),
                entry("PUT /files/{token}/{name}", byUrl("PUT", "/b", owner -> uploadPath(owner, "b"))),
                entry("HEAD /files/{token}/{name}", byUrl("HEAD", "/c", owner -> {
                    call(owner, "PUT", uploadPath(owner, "c"), PROOF);
                    return uploadPath(owner, "c");
                })));
    }

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        local = new LocalServer(folder, new ServerConfig(null, List.of(), METRICS_TOKEN));
        Caller admin = login("firn", "admin");
        for (String sql : List.of(
                "CREATE USER owner PASSWORD = 'p' DEFAULT_ROLE = sysadmin",
                "GRANT ROLE sysadmin TO USER owner",
                "USE ROLE orgadmin",
                "CREATE ACCOUNT tenant ADMIN_NAME = owner ADMIN_PASSWORD = 'p' EMAIL = 'a@example.com' EDITION = STANDARD",
                "USE ROLE accountadmin")) {
            run(admin, sql);
        }
        others = List.of(admin, login("tenant", "owner"));
    }

    @AfterAll
    void stop() {
        local.close();
        http.close();
    }

    @Test
    void everyRouteHasAnEntry() {
        assertThat(local.server.routes())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(OPEN.keySet().stream(), entries().keySet().stream())
                        .toList());
    }

    @TestFactory
    Stream<DynamicTest> onlyTheOwnerGetsThrough() {
        return local.server.routes().stream()
                .map(route -> dynamicTest(route, () -> {
                    String[] parts = route.split(" ", 2);
                    if (OPEN.containsKey(route)) {
                        Stream.concat(Stream.of(Caller.NOBODY), others.stream())
                                .forEach(caller -> assertThat(
                                                call(caller, parts[0], parts[1].replace("{name}", "x"), "")
                                                        .body())
                                        .isEqualTo(OPEN.get(route)));
                        return;
                    }
                    Reply anonymous = call(Caller.NOBODY, parts[0], parts[1].replaceAll("\\{\\w+}", "x"), "{}");
                    if (anonymous.status() != 403) {
                        assertThat(anonymous.at("/code")).isIn("390111", "390100");
                    }
                    Caller owner = login("firn", "owner");
                    Predicate<Caller> reaches = entries().get(route).apply(owner);
                    assertThat(reaches).as("without a token").rejects(Caller.NOBODY);
                    assertThat(reaches).as("with another's token").rejectsAll(others);
                    assertThat(reaches).as("with the owner's").accepts(owner);
                }));
    }

    @Test
    void aUrlServesOneActionAndEndsWithItsSession() {
        Caller owner = login("firn", "owner");
        String read = downloadPath(owner);
        String write = uploadPath(owner, "d");
        assertThat(call(Caller.NOBODY, "GET", read, "").body()).isEqualTo(PROOF);
        assertThat(call(owner, "PUT", read, "x").status()).isEqualTo(403);
        assertThat(call(owner, "PUT", write + "/e", "x").status()).isEqualTo(403);
        assertThat(call(owner, "PUT", write, "x").status()).isEqualTo(200);
        assertThat(call(owner, "GET", write, "").status()).isEqualTo(404);
        call(owner, "POST", "/session?delete=true", "{}");
        assertThat(call(owner, "GET", read, "").status()).isEqualTo(403);
        assertThat(call(owner, "PUT", write, "x").status()).isEqualTo(403);
    }

    @Test
    void aSharedWorksheetIsReadInItsAccountAlone() {
        String path = worksheet(login("firn", "owner"), true);
        assertThat(call(others.getFirst(), "GET", path, "").at("/data/editable"))
                .isEqualTo("false");
        assertThat(call(others.getLast(), "GET", path, "").at("/code")).isEqualTo("002003");
    }

    @Test
    void aTokenThatIsRestrictedToARoleReachesNoWorksheet() {
        Caller owner = login("firn", "owner");
        String path = worksheet(owner, false);
        String secret = run(owner, "ALTER USER ADD PAT narrow ROLE_RESTRICTION = 'PUBLIC'")
                .at("/data/rowset/0/1");
        var restricted = new Caller(
                "firn", "owner", login(Caller.NOBODY, "firn", "owner", secret).at("/data/token"), "");
        String edit = json(Map.of("title", "", "text", "edited", "revision", 1));
        assertThat(List.of(
                        call(restricted, "GET", WORKSHEETS, ""),
                        call(restricted, "GET", path, ""),
                        call(restricted, "PUT", path, edit),
                        call(restricted, "DELETE", path, "")))
                .allSatisfy(reply -> assertThat(reply.at("/code")).isEqualTo("003001"));
        assertThat(call(owner, "GET", path, "").at("/data/text")).isEqualTo(PROOF);
    }

    @Test
    void aWorksheetIsNotSavedOverALaterRevision() {
        Caller owner = login("firn", "owner");
        String path = worksheet(owner, false);
        call(owner, "PUT", path, json(Map.of("title", "", "text", "first", "revision", 1)));
        assertThat(call(owner, "PUT", path, json(Map.of("title", "", "text", "second", "revision", 1)))
                        .at("/message"))
                .contains("changed elsewhere");
        assertThat(call(owner, "GET", path, "").at("/data/text")).isEqualTo("first");
    }

    /// Saves one, and gives its path.
    private String worksheet(Caller owner, boolean shared) {
        String path = WORKSHEETS + "/" + UUID.randomUUID();
        String text = shared ? "for all" : PROOF;
        assertThat(call(owner, "PUT", path, json(Map.of("title", text, "text", text, "shared", shared, "revision", 0)))
                        .at("/data/revision"))
                .isEqualTo("1");
        return path;
    }

    /// The token of these routes is the URL's signature. Another user has those of its own URLs.
    private Entry byUrl(String method, String suffix, Function<Caller, String> signed) {
        return owner -> {
            String claim = signed.apply(owner);
            return caller -> {
                String own = caller.equals(owner) ? claim : caller.equals(Caller.NOBODY) ? "." : signed.apply(caller);
                String path = claim.substring(0, claim.lastIndexOf('.')) + own.substring(own.lastIndexOf('.'));
                int status = call(caller, method, path + suffix, method.equals("PUT") ? PROOF : "")
                        .status();
                assertThat(status).isIn(200, 403);
                return status == 200;
            };
        };
    }

    private String uploadPath(Caller caller, String name) {
        return URI.create(run(caller, "PUT file:///%s @~ AUTO_COMPRESS = FALSE".formatted(name))
                        .at("/data/stageInfo/presignedUrl"))
                .getPath();
    }

    private String downloadPath(Caller caller) {
        call(caller, "PUT", uploadPath(caller, "kept"), PROOF);
        return URI.create(run(caller, "GET @~/kept file:///a").at("/data/presignedUrls/0"))
                .getPath();
    }

    private Query waiting(Caller owner, String requestId) {
        String body = json(Map.of("sqlText", "SELECT SYSTEM$WAIT(50)", "asyncExec", true));
        String id = call(owner, "POST", QUERY + "?requestId=" + requestId, body).at("/data/queryId");
        return local.services.queries().find(session(owner), id).orElseThrow();
    }

    private static boolean hasEnded(Query query, boolean isExpected) {
        return query.await(Duration.ofMillis(isExpected ? 20_000 : 200)).isPresent();
    }

    private Session session(Caller caller) {
        return local.services.sessions().authenticate(caller.token());
    }

    private Caller login(String account, String user) {
        Reply reply = login(Caller.NOBODY, account, user, LocalServer.PASSWORD);
        return new Caller(account, user, reply.at("/data/token"), reply.at("/data/masterToken"));
    }

    private Reply login(Caller caller, String account, String user, String password) {
        var data = Map.of("ACCOUNT_NAME", account, "LOGIN_NAME", user, "PASSWORD", password);
        return call(caller, "POST", "/session/v1/login-request", json(Map.of("data", data)));
    }

    private Reply run(Caller caller, String sql) {
        Reply reply = call(caller, "POST", QUERY, json(Map.of("sqlText", sql)));
        while (reply.at("/code").equals("333333")) {
            reply = call(caller, "GET", reply.at("/data/getResultUrl"), "");
        }
        assertThat(reply.at("/success")).as(reply.body()).isEqualTo("true");
        return reply;
    }

    private Reply call(Caller caller, String method, String path, String body) {
        HttpRequest.Builder request = request(method, path, body);
        if (!caller.token().isEmpty()) {
            request.header("Authorization", "Snowflake Token=\"" + caller.token() + "\"");
        }
        return send(request);
    }

    /// Calls the SQL API with an access token of the caller's.
    private Reply api(Caller caller, String method, String path, String sql) {
        HttpRequest.Builder request = request(method, path, json(Map.of("statement", sql)));
        if (!caller.equals(Caller.NOBODY)) {
            String token = accessTokens.computeIfAbsent(
                    caller.account() + "." + caller.user(),
                    _ -> run(caller, "ALTER USER ADD PROGRAMMATIC ACCESS TOKEN api")
                            .at("/data/rowset/0/1"));
            request.header("Authorization", "Bearer " + token);
        }
        return send(request);
    }

    private HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + local.port + path))
                .method(method, BodyPublishers.ofString(body));
    }

    private Reply send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.body());
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }

    private static String json(Map<String, ?> fields) {
        return JSON.valueToTree(fields).toString();
    }
}
