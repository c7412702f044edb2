package firn.server;

import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.CatalogLocation;
import firn.server.SqlApiClient.Reply;
import firn.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The SQL API's calls reach a server other than the one that took the request.
class SqlApiFailoverTest {
    private static final String WAIT = "SELECT SYSTEM$WAIT(50)";
    private static final String INSERT = "INSERT INTO d.public.t VALUES (1)";
    private static final String LARGE =
            "SELECT SEQ4() n, NULL, REPEAT('x', 1000) FROM TABLE(GENERATOR(ROWCOUNT => 30000)) ORDER BY n";

    private record Earlier(Reply insert, Reply batch, Reply large) {}

    @Test
    void anotherServerAnswersForARequest(@TempDir Path folder) throws IOException {
        var catalog = new CatalogLocation.Postgres(Postgres.shared().newUrl(), null);
        try (var second = new LocalServer(folder, catalog)) {
            SqlApiClient two = SqlApiClient.ofAdmin(second, "api");
            Earlier earlier;
            Reply stopped;
            try (var first = new LocalServer(folder, catalog)) {
                var one = new SqlApiClient(first, two.token());
                earlier = submit(one);
                assertAnswersFor(two, earlier);

                Reply started = one.post("?async=true&requestId=slow", WAIT, "");
                assertThat(two.get(started.handle()).verdict()).isEqualTo("202 333334");
                assertThat(two.post("?async=true&requestId=slow&retry=true", WAIT, "")
                                .handle())
                        .isEqualTo(started.handle());
                assertThat(two.call("POST", started.handle() + "/cancel", "").verdict())
                        .isEqualTo("200 000604");
                assertThat(one.get(started.handle()).verdict()).isEqualTo("422 000604");

                one.post("", "BEGIN; DELETE FROM d.public.t", "'parameters': {'multi_statement_count': 2}")
                        .data();
                two.post("", "UPDATE d.public.t SET a = 2", "'parameters': {'lock_timeout': 0}")
                        .data();
                stopped = one.post("?async=true", WAIT, "");
            }
            assertThat(two.get(stopped.handle()).verdict()).isEqualTo("422 000604");
            assertAnswersFor(two, earlier);
        }
    }

    @Test
    void aRequestOutlivesARestart(@TempDir Path folder) throws IOException {
        String token;
        Earlier earlier;
        Reply stopped;
        try (var before = new LocalServer(folder)) {
            SqlApiClient api = SqlApiClient.ofAdmin(before, "api");
            token = api.token();
            earlier = submit(api);
            stopped = api.post("?async=true", WAIT, "");
        }
        try (var after = new LocalServer(folder)) {
            var api = new SqlApiClient(after, token);
            assertThat(api.get(stopped.handle()).verdict()).isEqualTo("422 000604");
            assertAnswersFor(api, earlier);
        }
    }

    private static Earlier submit(SqlApiClient api) throws IOException {
        Reply batch = api.post(
                "",
                "CREATE DATABASE d; CREATE TABLE t (a INT); SELECT '2019-03-27'::DATE",
                "'parameters': {'multi_statement_count': 3, 'date_output_format': 'MM/DD/YYYY'}");
        return new Earlier(api.post("?requestId=once", INSERT, ""), batch, api.post("?nullable=false", LARGE, ""));
    }

    private static void assertAnswersFor(SqlApiClient api, Earlier earlier) throws IOException {
        assertThat(api.post("?requestId=once&retry=true", INSERT, "").json())
                .isEqualTo(earlier.insert().json());
        assertThat(api.post("", "SELECT COUNT(*) FROM d.public.t", "").data()).isEqualTo("[['1']]");
        assertThat(api.get(earlier.batch().handle()).json())
                .isEqualTo(earlier.batch().json());
        assertThat(api.get("/" + earlier.batch().at("/statementHandles/2")).data())
                .isEqualTo("[['03/27/2019']]");
        Reply page = api.get(earlier.large().handle() + "?partition=1");
        assertThat(page.at("/data/0/0")).isEqualTo(earlier.large().at("/resultSetMetaData/partitionInfo/0/rowCount"));
        assertThat(page.json().at("/data/0/1").textValue()).isEqualTo("null");
    }
}
