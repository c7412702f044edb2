package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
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
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Statuses, fields and spellings are those of Snowflake's SQL API reference.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqlApiTest {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private LocalServer local;
    private Session admin;
    private String token;

    private record Reply(int status, JsonNode json, String links) {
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

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        local = new LocalServer(folder);
        var login = new Login("firn", "admin", "test", null, null, null, null, Map.of(), Map.of());
        admin = local.services.sessions().login(login, LocalServer.PASSWORD).session();
        token = accessToken("ALTER USER ADD PROGRAMMATIC ACCESS TOKEN api");
        post("", "CREATE DATABASE d", "").data();
    }

    @AfterAll
    void stop() {
        local.close();
        http.close();
    }

    @Test
    void valuesAreStringsInTheDocumentedForms() throws IOException {
        String sql =
                "SELECT TRUE, 1.0::NUMBER(2, 1), '2019-03-27'::DATE, '23:01:59'::TIME(0), '2021-03-19 18:06:59 +01:00'::TIMESTAMP_TZ(3), X'6162', NULL";
        assertThat(post("", sql, "").data())
                .isEqualTo("[['true','1.0','17982','82919.000000000','1616173619.000000000 1500','6162',null]]");
        Reply formatted = post(
                "?nullable=false",
                sql,
                "'parameters': {'DATE_OUTPUT_FORMAT': 'MM/DD/YYYY', 'timestamp_output_format': 'HH24 TZH', 'binary_output_format': 'BASE64'}");
        assertThat(call(token, "GET", formatted.handle(), "").data())
                .isEqualTo("[['true','1.0','03/27/2019','82919.000000000','18 +01','YWI=','null']]")
                .isEqualTo(formatted.data());
        assertThat(formatted.at("/resultSetMetaData/rowType/2/type")).isEqualTo("date");
    }

    @Test
    void eachStatementOfSeveralIsWrittenAsTheRequestAsked() throws IOException {
        String select = "SELECT '2019-03-27'::DATE, '2019-03-27 01:02:03 +00:00'::TIMESTAMP_LTZ, X'6162', NULL";
        Reply batch = post(
                "?nullable=false",
                "%s; ALTER SESSION SET DATE_OUTPUT_FORMAT = 'YY' TIMEZONE = 'UTC' BINARY_OUTPUT_FORMAT = 'BASE64'; %s"
                        .formatted(select, select),
                "'parameters': {'multi_statement_count': 3, 'date_output_format': 'MM/DD/YYYY', 'timestamp_ltz_output_format': 'HH24', 'timezone': 'Asia/Tokyo'}");
        for (int index : List.of(0, 2)) {
            assertThat(call(token, "GET", "/" + batch.at("/statementHandles/" + index), "")
                            .data())
                    .isEqualTo("[['03/27/2019','10','6162','null']]");
        }
    }

    @Test
    void aRetryRunsNothingAndAnOpenTransactionIsRolledBack() throws IOException {
        post("", "CREATE TABLE t (a INT)", "'database': 'D'").data();
        String id = "?requestId=" + UUID.randomUUID();
        String fields = "'database': 'D', 'bindings': {'1': {'type': 'FIXED', 'value': '7'}}";
        Reply first = post(id, "INSERT INTO t VALUES (?)", fields);
        assertThat(first.at("/stats/numRowsInserted")).isEqualTo("1");
        assertThat(post(id + "&retry=true", "INSERT INTO t VALUES (?)", fields).json())
                .isEqualTo(first.json());
        Reply batch = post(
                "",
                "BEGIN; UPDATE d.public.t SET a = 0; SELECT a FROM d.public.t",
                "'parameters': {'multi_statement_count': '3'}");
        assertThat(call(token, "GET", "/" + batch.at("/statementHandles/2"), "").data())
                .isEqualTo("[['0']]");
        post("", "UPDATE t SET a = a + 1", "'database': 'D', 'parameters': {'lock_timeout': 0}")
                .data();
        assertThat(post(id, "SELECT a FROM d.public.t", "").data()).isEqualTo("[['8']]");
    }

    @Test
    void anIdThatIsUsedAgainWithoutRetryRunsAgain() throws IOException {
        String id = "?requestId=" + UUID.randomUUID();
        String insert = "INSERT INTO d.public.again VALUES (1)";
        assertThat(post(id, insert, "").verdict()).isEqualTo("422 002003");
        post("", "CREATE TABLE d.public.again (a INT)", "").data();
        Reply first = post(id, insert, "");
        Reply second = post(id, insert, "");
        assertThat(post(id + "&retry=true", insert, "").json()).isEqualTo(second.json());
        assertThat(post("", "SELECT COUNT(*) FROM d.public.again", "").data()).isEqualTo("[['2']]");
        assertThat(call(token, "GET", first.handle(), "").json()).isEqualTo(first.json());
    }

    @Test
    void partitionsHoldEveryRowOnce() throws IOException {
        Reply first =
                post("", "SELECT SEQ4() n, REPEAT('x', 1000) FROM TABLE(GENERATOR(ROWCOUNT => 30000)) ORDER BY n", "");
        JsonNode partitions = first.json().at("/resultSetMetaData/partitionInfo");
        assertThat(partitions.size()).isGreaterThan(1);
        assertThat(first.links()).contains("?partition=1>; rel=\"next\"");
        int next = 0;
        for (int index = 0; index < partitions.size(); index++) {
            Reply part = index == 0 ? first : call(token, "GET", first.handle() + "?partition=" + index, "");
            assertThat(part.json().path("data").size())
                    .isEqualTo(partitions.get(index).path("rowCount").asInt());
            for (JsonNode row : part.json().path("data")) {
                assertThat(row.get(0).asInt()).isEqualTo(next++);
            }
        }
        assertThat(next).isEqualTo(30000);
        assertThat(call(token, "GET", first.handle() + "?partition=" + partitions.size(), "")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aStatementCanBePolledCanceledAndTimedOut() throws IOException {
        Reply started = post("?async=true", "SELECT SYSTEM$WAIT(50)", "");
        assertThat(started.verdict()).isEqualTo("202 333334");
        assertThat(call(token, "GET", started.handle(), "").verdict()).isEqualTo("202 333334");
        assertThat(call(token, "POST", started.handle() + "/cancel", "").verdict())
                .isEqualTo("200 000604");
        assertThat(call(token, "GET", started.handle(), "").verdict()).isEqualTo("422 000604");
        assertThat(post("", "SELECT SYSTEM$WAIT(50)", "'timeout': 1").verdict()).isEqualTo("408 000630");
    }

    @Test
    void badRequestsGetTheirStatuses() throws IOException {
        assertThat(post("", "SELECT afaf", "").verdict()).isEqualTo("422 000904");
        assertThat(post("", "SELECT 1; SELECT 2", "").status()).isEqualTo(422);
        assertThat(post("", "PUT file:///a @~", "").status()).isEqualTo(422);
        assertThat(post("", "SELECT 1", "'parameters': {'nope': 1}").at("/message"))
                .contains("'nope'");
        assertThat(post("", "SELECT 1", "'parameters': {'autocommit': false}").status())
                .isEqualTo(400);
        assertThat(post("", "SELECT 1", "'role': 'public'").status()).isEqualTo(400);
        assertThat(call(token, "POST", "", "[").status()).isEqualTo(400);
        assertThat(call(token, "GET", "/" + UUID.randomUUID(), "").status()).isEqualTo(404);
        assertThat(call(token, "POST", "/" + UUID.randomUUID() + "/cancel", "").verdict())
                .isEqualTo("422 000709");
        assertThat(call("nonsense", "POST", "", "{}").verdict()).isEqualTo("401 390303");
    }

    @Test
    void aRestrictedTokenReachesOnlyWhatItsRoleRan() throws IOException {
        String restricted = accessToken("ALTER USER ADD PROGRAMMATIC ACCESS TOKEN low ROLE_RESTRICTION = 'PUBLIC'");
        Reply own = call(restricted, "POST", "", "{\"statement\": \"SELECT CURRENT_ROLE()\"}");
        assertThat(call(restricted, "GET", own.handle(), "").data()).isEqualTo("[['PUBLIC']]");
        assertThat(call(restricted, "GET", post("", "SELECT 1", "").handle(), "")
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aKeyPairsTokenIsKnownByItsLooks() throws Exception {
        KeyPair keys = new RSAKeyGenerator(2048).generate().toKeyPair();
        Base64.Encoder base64 = Base64.getEncoder();
        byte[] key = keys.getPublic().getEncoded();
        post("", "CREATE USER robot RSA_PUBLIC_KEY = '%s'".formatted(base64.encodeToString(key)), "")
                .data();
        var jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.RS256),
                new JWTClaimsSet.Builder()
                        .subject("FIRN.ROBOT")
                        .issuer("FIRN.ROBOT.SHA256:"
                                + base64.encodeToString(
                                        MessageDigest.getInstance("SHA-256").digest(key)))
                        .claim("iat", Instant.now().getEpochSecond())
                        .claim("exp", Instant.now().getEpochSecond() + 600)
                        .build());
        jwt.sign(new RSASSASigner(keys.getPrivate()));
        assertThat(call(jwt.serialize(), "POST", "", "{\"statement\": \"SELECT CURRENT_USER()\"}")
                        .data())
                .isEqualTo("[['ROBOT']]");
    }

    private String accessToken(String sql) {
        Query query = local.services
                .queries()
                .submit(admin, new QueryRequest(null, sql, new Bindings(List.of(), false), Map.of(), 0, false));
        var rows = (Outcome.Rows)
                query.replyTo(admin, query.await(Duration.ofMinutes(1)).orElseThrow());
        return ((Value.Text)
                        Results.rows(rows.result().inline().open()).getFirst().get(1))
                .value();
    }

    private Reply post(String parameters, String sql, String fields) throws IOException {
        return call(
                token,
                "POST",
                parameters,
                ((ObjectNode) JSON.readTree("{" + fields + "}"))
                        .put("statement", sql)
                        .toString());
    }

    private Reply call(String bearer, String method, String path, String body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + local.port + "/api/v2/statements" + path))
                .header("Authorization", "Bearer " + bearer)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<InputStream> response = http.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream())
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
