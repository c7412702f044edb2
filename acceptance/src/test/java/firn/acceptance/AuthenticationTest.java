package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.cli.client.TrustedCertificates;
import firn.services.session.Totp;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Every way of logging in, through the real drivers and over TLS.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AuthenticationTest {
    private static final String AUDIENCE = "firn-tests";
    private static final String PASSWORD = "Authentic-Passw0rd";
    private static final String WHO = "SELECT CURRENT_USER(), CURRENT_ROLE()";

    private final List<String> secrets = new ArrayList<>(List.of(PASSWORD, Server.PASSWORD));
    private Path folder;
    private Path certificate;
    private Path userKey;
    private MockIssuer issuer;
    private Server server;
    private Connection admin;

    @BeforeAll
    void start(@TempDir Path scratch) throws Exception {
        folder = scratch;
        issuer = new MockIssuer();
        KeyPair own = Pem.newKeys();
        certificate = Files.writeString(folder.resolve("server.crt"), Pem.certificate(own));
        Path key = Files.writeString(folder.resolve("server.key"), Pem.privateKey(own));
        server = new Server(
                "--tls-cert=" + certificate,
                "--tls-key=" + key,
                "--oidc-issuer=" + issuer.url(),
                "--oidc-audience=" + AUDIENCE);
        TrustedCertificates.install(certificate);
        admin = connect("admin", Map.of("password", Server.PASSWORD));
        KeyPair robot = Pem.newKeys();
        userKey = Files.writeString(folder.resolve("robot.key"), Pem.privateKey(robot));
        Rows.execute(
                admin,
                "CREATE DATABASE d",
                "CREATE USER robot DEFAULT_ROLE = sysadmin RSA_PUBLIC_KEY = '%s'".formatted(Pem.publicKey(robot)),
                "GRANT ROLE sysadmin TO USER robot",
                "GRANT ROLE useradmin TO USER robot");
    }

    /// No secret that the tests have used may be in the history, a log, or anywhere else in the data folder.
    @AfterAll
    void stop() throws Exception {
        System.clearProperty("javax.net.ssl.trustStore");
        System.clearProperty("javax.net.ssl.trustStorePassword");
        try (MockIssuer _ = issuer;
                Server running = server) {
            if (running != null) {
                String history = String.join("\n", Rows.query(admin, """
                        SELECT query_text, error_message FROM snowflake.account_usage.query_history
                        UNION ALL SELECT user_name, error_message FROM snowflake.account_usage.login_history"""));
                assertThat(history).contains("CREATE USER robot");
                assertThat(secrets).as("the history").noneMatch(history::contains);
                running.kill();
                try (Stream<Path> paths = Files.walk(running.data().getParent())) {
                    for (Path file : paths.filter(Files::isRegularFile)
                            .filter(path -> !path.startsWith(running.data().resolve("cache")))
                            .toList()) {
                        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                        assertThat(secrets).as(file.toString()).noneMatch(text::contains);
                    }
                }
            }
        }
    }

    @Test
    void jdbcLogsInWithAKeyPairOrAnAccessToken() throws Exception {
        assertThat(who("robot", Map.of("private_key_file", userKey.toString()))).isEqualTo("ROBOT | SYSADMIN");
        assertThat(who("admin", Map.of("private_key_file", userKey.toString()))).isEqualTo("390144");
        String token = secret("ALTER USER robot ADD PAT jdbc ROLE_RESTRICTION = 'useradmin'");
        var byToken = Map.of("authenticator", "PROGRAMMATIC_ACCESS_TOKEN", "token", token);
        assertThat(who("robot", byToken)).isEqualTo("ROBOT | USERADMIN");
        assertThat(who("robot", Map.of("password", token))).isEqualTo("ROBOT | USERADMIN");
        assertThat(who("robot", Map.of("password", token, "role", "sysadmin"))).isEqualTo("390189");
        try (Connection open = connect("robot", byToken)) {
            Rows.execute(admin, "ALTER USER robot REMOVE PAT jdbc");
            assertThatThrownBy(() -> Rows.query(open, WHO)).hasMessageContaining("token is invalid");
        }
    }

    @Test
    void jdbcLogsInWithAPasscode() throws Exception {
        Rows.execute(admin, "CREATE USER careful PASSWORD = '%s'".formatted(PASSWORD));
        var totp = new Totp(secret("ALTER USER careful ENROLL MFA"));
        long step = Instant.now().getEpochSecond() / Totp.STEP_SECONDS;
        var apart = Map.of("password", PASSWORD, "passcode", totp.passcode(step));
        assertThat(who("careful", Map.of("password", PASSWORD))).isEqualTo("394508");
        assertThat(who("careful", apart)).isEqualTo("CAREFUL | PUBLIC");
        assertThat(who("careful", apart)).isEqualTo("394507");
        assertThat(who("careful", Map.of("password", PASSWORD + totp.passcode(step + 1), "passcodeInPassword", "true")))
                .isEqualTo("CAREFUL | PUBLIC");
    }

    @Test
    void anOauthTokenMustBeTheIssuersAndMeantForFirn() throws Exception {
        long now = Instant.now().getEpochSecond();
        assertThat(byOauth(token(issuer, Map.of()))).isEqualTo("ROBOT | SYSADMIN");
        assertThat(byOauth(token(issuer, Map.of("scope", "session:role:useradmin"))))
                .isEqualTo("ROBOT | USERADMIN");
        assertThat(byOauth(token(issuer, Map.of("scope", "session:role:accountadmin"))))
                .isEqualTo("390189");
        assertThat(byOauth(token(issuer, Map.of("exp", now - 1)))).isEqualTo("390318");
        assertThat(byOauth(token(issuer, Map.of("sub", "admin")))).isEqualTo("390309");
        for (Map<String, Object> claims : List.<Map<String, Object>>of(
                Map.of("aud", "another"),
                Map.of("iss", "another"),
                Map.of("nbf", now + 600),
                Map.of("sub", "adm\u0131n"))) {
            assertThat(byOauth(token(issuer, claims))).as(claims.toString()).isEqualTo("390303");
        }
        try (var impostor = new MockIssuer()) {
            assertThat(byOauth(token(impostor, Map.of("iss", issuer.url())))).isEqualTo("390303");
        }
        assertThat(byOauth("junk")).isEqualTo("390303");
        Rows.execute(
                admin,
                "USE ROLE orgadmin",
                "CREATE ACCOUNT tenant ADMIN_NAME = robot ADMIN_PASSWORD = '%s' EMAIL = 'a@example.com' EDITION = STANDARD"
                        .formatted(PASSWORD),
                "USE ROLE accountadmin");
        assertThat(who(
                        "robot",
                        Map.of("account", "tenant", "authenticator", "oauth", "token", token(issuer, Map.of()))))
                .as("in an account that the operator did not name")
                .isEqualTo("390303");
    }

    @Test
    void theSqlApiTakesEachRoleOfAnOauthTokensScopes() throws Exception {
        String both = token(issuer, Map.of("scope", "session:role:sysadmin session:role:useradmin"));
        JsonNode reply = bySqlApi(both, "POST", "/api/v2/statements");
        String result = reply.path("statementStatusUrl").asText();
        assertThat(bySqlApi(both, "GET", result).path("data")).hasToString("[[\"USERADMIN\"]]");
        String other = token(issuer, Map.of("scope", "session:role:sysadmin"));
        assertThat(bySqlApi(other, "GET", result).path("code").asText()).isEqualTo("000709");
    }

    @Test
    void aPolicyAndDisablingReachAnOpenConnection() throws Exception {
        Rows.execute(
                admin,
                "CREATE USER fenced PASSWORD = '%s'".formatted(PASSWORD),
                "CREATE NETWORK POLICY p BLOCKED_IP_LIST = ('127.0.0.1')");
        try (Connection open = connect("fenced", Map.of("password", PASSWORD))) {
            Rows.execute(admin, "ALTER USER fenced SET NETWORK_POLICY = p");
            assertThatThrownBy(() -> Rows.query(open, WHO)).hasMessageContaining("IP 127.0.0.1 is not allowed");
            assertThat(who("fenced", Map.of("password", PASSWORD))).isEqualTo("390422");
            Rows.execute(admin, "ALTER USER fenced UNSET NETWORK_POLICY");
            assertThat(Rows.query(open, WHO)).containsExactly("FENCED | PUBLIC");
            Rows.execute(admin, "ALTER USER fenced SET DISABLED = TRUE");
            assertThatThrownBy(() -> Rows.query(open, WHO)).hasMessageContaining("Session no longer exists");
        }
    }

    @Test
    void theOperatorRecoversAUserWhileTheServerRuns() throws Exception {
        Rows.execute(
                admin,
                "CREATE NETWORK POLICY nowhere ALLOWED_IP_LIST = ()",
                "CREATE USER lost PASSWORD = '%s' DISABLED = TRUE MINS_TO_UNLOCK = 60 NETWORK_POLICY = nowhere"
                        .formatted(PASSWORD));
        secret("ALTER USER lost ENROLL MFA");
        assertThat(firn(0, "recover", "--data=" + server.data(), "--user=lost")).contains("as LOST");
        assertThat(who("lost", Map.of("password", Server.PASSWORD))).isEqualTo("LOST | PUBLIC");
        assertThat(who("lost", Map.of("password", PASSWORD))).isEqualTo("390100");
    }

    @Test
    void firnLoadNeedsToTrustTheCertificate() throws Exception {
        String file =
                Files.writeString(folder.resolve("rows.csv"), "a,b\n1,x\n2,y\n").toString();
        assertThat(firn(1, "load", file, "d.public.t", "--url=" + server.url())).contains("Cannot log in");
        assertThat(firn(0, "load", file, "d.public.t", "--url=" + server.url(), "--tls-ca=" + certificate))
                .contains("Loaded 2 rows");
    }

    @Test
    void python() throws Exception {
        Path python = Installed.path("../.tools/python/bin/python");
        assertThat(DriverSuitesTest.run(
                        server, variables(), python.toString(), "-B", "-m", "unittest", "test_python_login"))
                .containsPattern("Ran [1-9]\\d* tests");
    }

    @Test
    void node() throws Exception {
        Installed.path("drivers/node_modules/snowflake-sdk");
        assertThat(DriverSuitesTest.run(
                        server, variables(), "node", "--test", "--test-reporter=tap", "node-login.test.js"))
                .containsPattern("# pass [1-9]");
    }

    private Map<String, String> variables() throws Exception {
        return Map.of(
                "REQUESTS_CA_BUNDLE", certificate.toString(),
                "NODE_EXTRA_CA_CERTS", certificate.toString(),
                "FIRN_TEST_KEY_FILE", userKey.toString(),
                "FIRN_TEST_OAUTH_TOKEN", token(issuer, Map.of()));
    }

    private String token(MockIssuer from, Map<String, Object> changes) throws Exception {
        Map<String, Object> claims = new HashMap<>(Map.of("sub", "robot", "aud", AUDIENCE));
        claims.putAll(changes);
        secrets.add(from.token(claims));
        return secrets.getLast();
    }

    private String secret(String sql) throws SQLException {
        secrets.add(Rows.query(admin, sql).getFirst().split(" \\| ", -1)[1]);
        return secrets.getLast();
    }

    private JsonNode bySqlApi(String token, String method, String path) throws Exception {
        // The default context may be older than the trust in the certificate.
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, null, null);
        String body = "{\"statement\": \"SELECT CURRENT_ROLE()\", \"role\": \"USERADMIN\"}";
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + path))
                .header("Authorization", "Bearer " + token)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        try (HttpClient http = HttpClient.newBuilder().sslContext(tls).build()) {
            return new ObjectMapper()
                    .readTree(http.send(request, HttpResponse.BodyHandlers.ofString())
                            .body());
        }
    }

    private String byOauth(String token) {
        return who("robot", Map.of("authenticator", "oauth", "token", token));
    }

    /// The user and role that a login gives, or its error's code.
    private String who(String user, Map<String, String> credential) {
        try (Connection connection = connect(user, credential)) {
            return Rows.query(connection, WHO).getFirst();
        } catch (SQLException failure) {
            return Integer.toString(failure.getErrorCode());
        }
    }

    private Connection connect(String user, Map<String, String> credential) throws SQLException {
        // The driver keeps an HTTP client for each suffix, and an earlier one would not trust the certificate.
        Map<String, String> options =
                new HashMap<>(Map.of("ssl", "on", "user_agent_suffix", "tls", "user", user, "password", ""));
        options.putAll(credential);
        return server.connect(options);
    }

    private static String firn(int status, String... arguments) {
        return Server.run(status, Map.of(), List.of(arguments));
    }
}
