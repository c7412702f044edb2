package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import firn.server.SqlApiClient.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Statuses, fields and spellings are those of Snowflake's SQL API reference.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqlApiTest {
    private LocalServer local;
    private SqlApiClient api;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        local = new LocalServer(folder);
        api = SqlApiClient.ofAdmin(local, "api");
        api.post("", "CREATE DATABASE d", "").data();
    }

    @AfterAll
    void stop() {
        local.close();
    }

    @Test
    void valuesAreStringsInTheDocumentedForms() throws IOException {
        String sql =
                "SELECT TRUE, 1.0::NUMBER(2, 1), '2019-03-27'::DATE, '23:01:59'::TIME(0), '2021-03-19 18:06:59 +01:00'::TIMESTAMP_TZ(3), X'6162', NULL";
        assertThat(api.post("", sql, "").data())
                .isEqualTo("[['true','1.0','17982','82919.000000000','1616173619.000000000 1500','6162',null]]");
        Reply formatted = api.post(
                "?nullable=false",
                sql,
                "'parameters': {'DATE_OUTPUT_FORMAT': 'MM/DD/YYYY', 'timestamp_output_format': 'HH24 TZH', 'binary_output_format': 'BASE64'}");
        assertThat(api.get(formatted.handle()).data())
                .isEqualTo("[['true','1.0','03/27/2019','82919.000000000','18 +01','YWI=','null']]")
                .isEqualTo(formatted.data());
        assertThat(formatted.at("/resultSetMetaData/rowType/2/type")).isEqualTo("date");
    }

    @Test
    void eachStatementOfSeveralIsWrittenAsTheRequestAsked() throws IOException {
        String select = "SELECT '2019-03-27'::DATE, '2019-03-27 01:02:03 +00:00'::TIMESTAMP_LTZ, X'6162', NULL";
        Reply batch = api.post(
                "?nullable=false",
                "%s; ALTER SESSION SET DATE_OUTPUT_FORMAT = 'YY' TIMEZONE = 'UTC' BINARY_OUTPUT_FORMAT = 'BASE64'; %s"
                        .formatted(select, select),
                "'parameters': {'multi_statement_count': 3, 'date_output_format': 'MM/DD/YYYY', 'timestamp_ltz_output_format': 'HH24', 'timezone': 'Asia/Tokyo'}");
        for (int index : List.of(0, 2)) {
            assertThat(api.get("/" + batch.at("/statementHandles/" + index)).data())
                    .isEqualTo("[['03/27/2019','10','6162','null']]");
        }
    }

    @Test
    void aRetryRunsNothingAndAnOpenTransactionIsRolledBack() throws IOException {
        api.post("", "CREATE TABLE t (a INT)", "'database': 'D'").data();
        String id = "?requestId=" + UUID.randomUUID();
        String fields = "'database': 'D', 'bindings': {'1': {'type': 'FIXED', 'value': '7'}}";
        Reply first = api.post(id, "INSERT INTO t VALUES (?)", fields);
        assertThat(first.at("/stats/numRowsInserted")).isEqualTo("1");
        assertThat(api.post(id + "&retry=true", "INSERT INTO t VALUES (?)", fields)
                        .json())
                .isEqualTo(first.json());
        Reply batch = api.post(
                "",
                "BEGIN; UPDATE d.public.t SET a = 0; SELECT a FROM d.public.t",
                "'parameters': {'multi_statement_count': '3'}");
        assertThat(api.get("/" + batch.at("/statementHandles/2")).data()).isEqualTo("[['0']]");
        api.post("", "UPDATE t SET a = a + 1", "'database': 'D', 'parameters': {'lock_timeout': 0}")
                .data();
        assertThat(api.post(id, "SELECT a FROM d.public.t", "").data()).isEqualTo("[['8']]");
    }

    @Test
    void anIdThatIsUsedAgainWithoutRetryRunsAgain() throws IOException {
        String id = "?requestId=" + UUID.randomUUID();
        String insert = "INSERT INTO d.public.again VALUES (1)";
        assertThat(api.post(id, insert, "").verdict()).isEqualTo("422 002003");
        api.post("", "CREATE TABLE d.public.again (a INT)", "").data();
        Reply first = api.post(id, insert, "");
        Reply second = api.post(id, insert, "");
        assertThat(api.post(id + "&retry=true", insert, "").json()).isEqualTo(second.json());
        assertThat(api.post("", "SELECT COUNT(*) FROM d.public.again", "").data())
                .isEqualTo("[['2']]");
        assertThat(api.get(first.handle()).json()).isEqualTo(first.json());
    }

    @Test
    void partitionsHoldEveryRowOnce() throws IOException {
        Reply first = api.post(
                "", "SELECT SEQ4() n, REPEAT('x', 1000) FROM TABLE(GENERATOR(ROWCOUNT => 30000)) ORDER BY n", "");
        JsonNode partitions = first.json().at("/resultSetMetaData/partitionInfo");
        assertThat(partitions.size()).isGreaterThan(1);
        assertThat(first.links()).contains("?partition=1>; rel=\"next\"");
        int next = 0;
        for (int index = 0; index < partitions.size(); index++) {
            Reply part = index == 0 ? first : api.get(first.handle() + "?partition=" + index);
            assertThat(part.json().path("data").size())
                    .isEqualTo(partitions.get(index).path("rowCount").asInt());
            for (JsonNode row : part.json().path("data")) {
                assertThat(row.get(0).asInt()).isEqualTo(next++);
            }
        }
        assertThat(next).isEqualTo(30000);
        assertThat(api.get(first.handle() + "?partition=" + partitions.size()).status())
                .isEqualTo(400);
    }

    @Test
    void aStatementCanBePolledCanceledAndTimedOut() throws IOException {
        Reply started = api.post("?async=true", "SELECT SYSTEM$WAIT(50)", "");
        assertThat(started.verdict()).isEqualTo("202 333334");
        assertThat(api.get(started.handle()).verdict()).isEqualTo("202 333334");
        assertThat(api.call("POST", started.handle() + "/cancel", "").verdict()).isEqualTo("200 000604");
        assertThat(api.get(started.handle()).verdict()).isEqualTo("422 000604");
        assertThat(api.post("", "SELECT SYSTEM$WAIT(50)", "'timeout': 1").verdict())
                .isEqualTo("408 000630");
    }

    @Test
    void badRequestsGetTheirStatuses() throws IOException {
        assertThat(api.post("", "SELECT afaf", "").verdict()).isEqualTo("422 000904");
        assertThat(api.post("", "SELECT 1; SELECT 2", "").status()).isEqualTo(422);
        assertThat(api.post("", "PUT file:///a @~", "").status()).isEqualTo(422);
        assertThat(api.post("", "SELECT 1", "'parameters': {'nope': 1}").at("/message"))
                .contains("'nope'");
        assertThat(api.post("", "SELECT 1", "'parameters': {'autocommit': false}")
                        .status())
                .isEqualTo(400);
        assertThat(api.post("", "SELECT 1", "'role': 'public'").status()).isEqualTo(400);
        assertThat(api.call("POST", "", "[").status()).isEqualTo(400);
        assertThat(api.get("/" + UUID.randomUUID()).status()).isEqualTo(404);
        assertThat(api.call("POST", "/" + UUID.randomUUID() + "/cancel", "").verdict())
                .isEqualTo("422 000709");
        assertThat(new SqlApiClient(local, "nonsense").call("POST", "", "{}").verdict())
                .isEqualTo("401 390303");
    }

    @Test
    void aRestrictedTokenReachesOnlyWhatItsRoleRan() throws IOException {
        SqlApiClient restricted = SqlApiClient.ofAdmin(local, "low ROLE_RESTRICTION = 'PUBLIC'");
        Reply own = restricted.call("POST", "", "{\"statement\": \"SELECT CURRENT_ROLE()\"}");
        assertThat(restricted.get(own.handle()).data()).isEqualTo("[['PUBLIC']]");
        assertThat(restricted
                        .call("GET", api.post("", "SELECT 1", "").handle(), "")
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aKeyPairsTokenIsKnownByItsLooks() throws Exception {
        KeyPair keys = new RSAKeyGenerator(2048).generate().toKeyPair();
        Base64.Encoder base64 = Base64.getEncoder();
        byte[] key = keys.getPublic().getEncoded();
        api.post("", "CREATE USER robot RSA_PUBLIC_KEY = '%s'".formatted(base64.encodeToString(key)), "")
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
        assertThat(new SqlApiClient(local, jwt.serialize())
                        .call("POST", "", "{\"statement\": \"SELECT CURRENT_USER()\"}")
                        .data())
                .isEqualTo("[['ROBOT']]");
    }
}
