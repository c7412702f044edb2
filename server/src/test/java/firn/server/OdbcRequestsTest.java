package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// What Snowflake's ODBC driver sends and reads, going by its source, since no registry has a build of it.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OdbcRequestsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private LocalServer server;
    private String token = "";

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        server = new LocalServer(folder);
        token = login("").at("/data/token").asText();
        rows("CREATE DATABASE d");
        rows("CREATE TABLE authors (id INT CONSTRAINT pk PRIMARY KEY)");
        rows(
                "CREATE TABLE books (author INT CONSTRAINT fk REFERENCES authors, price NUMBER(6,2) DEFAULT 1 COMMENT 'Net')");
        rows("CREATE VIEW all_books COMMENT = 'All' AS SELECT * FROM books");
    }

    @AfterAll
    void stop() {
        server.close();
        http.close();
    }

    @Test
    void itsParametersComeBack() throws Exception {
        assertThat(login("").at("/data/parameters").toString()).contains("ODBC_TREAT_DECIMAL_AS_INT\",\"value\":false");
        assertThat(query("ALTER SESSION SET ODBC_TREAT_DECIMAL_AS_INT = TRUE")
                        .at("/data/parameters")
                        .toString())
                .contains("ODBC_TREAT_DECIMAL_AS_INT\",\"value\":true");
        assertThat(login("NONE").path("message").asText()).contains("USE SECONDARY ROLES");
    }

    @Test
    void tablesAndColumns() throws Exception {
        assertThat(rows("SHOW DATABASES IN ACCOUNT", "name")).contains("D");
        assertThat(rows("SHOW SCHEMAS IN ACCOUNT", "database_name", "name")).contains("D PUBLIC");
        assertThat(rows("SHOW OBJECTS LIKE '%BOOKS' IN ACCOUNT", "database_name", "schema_name", "name", "kind"))
                .containsExactly("D PUBLIC ALL_BOOKS VIEW", "D PUBLIC BOOKS TABLE");
        String columns = "SHOW COLUMNS LIKE 'P%' IN TABLE \"D\".\"PUBLIC\".\"BOOKS\"";
        assertThat(rows(columns, "table_name", "column_name", "default", "comment", "data_type"))
                .containsExactly(
                        "BOOKS PRICE 1 Net {\"type\":\"FIXED\",\"precision\":6,\"scale\":2,\"nullable\":true}");
    }

    @Test
    void keys() throws Exception {
        assertThat(rows("SHOW PRIMARY KEYS IN account", "table_name", "column_name", "key_sequence", "constraint_name"))
                .containsExactly("AUTHORS ID 1 PK");
        for (String keys : List.of("IMPORTED KEYS IN table \"D\".\"PUBLIC\".\"BOOKS\"", "EXPORTED KEYS IN account")) {
            assertThat(rows(
                            "SHOW " + keys,
                            "pk_table_name",
                            "fk_column_name",
                            "pk_name",
                            "fk_name",
                            "update_rule",
                            "delete_rule",
                            "deferrability"))
                    .containsExactly("AUTHORS AUTHOR PK FK NO ACTION NO ACTION NOT DEFERRABLE");
        }
        // By this state it knows to list nothing.
        assertThat(query("SHOW PRIMARY KEYS IN table d.public.nope")
                        .at("/data/sqlState")
                        .asText())
                .isEqualTo("42S02");
    }

    @Test
    void procedures() throws Exception {
        assertThat(rows("select database_name from information_schema.databases", "DATABASE_NAME"))
                .contains("D");
        String each = """
                (select procedure_catalog, procedure_schema, procedure_name, argument_signature, data_type, comment
                from "%s".information_schema.procedures where procedure_schema like 'P_BLIC')""";
        assertThat(rows(each.formatted("D") + " union all " + each.formatted("SNOWFLAKE"), "PROCEDURE_NAME"))
                .isEmpty();
    }

    private JsonNode login(String secondaryRoles) throws Exception {
        return post(
                "/session/v1/login-request",
                Map.of(
                        "data",
                        Map.of(
                                "CLIENT_APP_ID", "ODBC",
                                "CLIENT_APP_VERSION", "4.0.0",
                                "ACCOUNT_NAME", "firn",
                                "LOGIN_NAME", "admin",
                                "PASSWORD", LocalServer.PASSWORD,
                                "SECONDARY_ROLES", secondaryRoles,
                                "SESSION_PARAMETERS", Map.of("CLIENT_VALIDATE_DEFAULT_PARAMETERS", true))));
    }

    private JsonNode query(String sql) throws Exception {
        return post(
                "/queries/v1/query-request", Map.of("sqlText", sql, "asyncExec", false, "queryContextDTO", Map.of()));
    }

    private List<String> rows(String sql, String... columns) throws Exception {
        JsonNode reply = query(sql);
        assertThat(reply.at("/data/queryResultFormat").asText()).as("%s", reply).isEqualTo("json");
        List<String> names = reply.at("/data/rowtype").findValuesAsText("name");
        assertThat(names).containsAll(List.of(columns));
        List<String> lines = new ArrayList<>();
        for (JsonNode row : reply.at("/data/rowset")) {
            lines.add(Stream.of(columns)
                    .map(column -> row.get(names.indexOf(column)).textValue())
                    .collect(Collectors.joining(" ")));
        }
        return lines;
    }

    private JsonNode post(String path, Map<String, ?> body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port + path))
                .header("Authorization", "Snowflake Token=\"" + token + "\"")
                .POST(BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
                .build();
        return JSON.readTree(http.send(request, BodyHandlers.ofByteArray()).body());
    }
}
