package firn.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.storage.crypto.RootKeyFile;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.snowflake.client.api.statement.SnowflakeStatement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A value that has gone every way through a server is on its disk only under `cache/`. The same search must find it
/// wherever the encryption is taken off, or finding nothing would prove nothing.
class MarkerTest {
    private static final String SUCCEEDING = """
            CREATE TABLE t (s TEXT DEFAULT '#text' COMMENT '#text', n INT, v VARIANT, b BINARY, CHECK (s <> '#text!')) COMMENT = '#text'
            INSERT INTO t SELECT '#text', #number, {'#text': '#text', 'n': #number}, TO_BINARY('#text', 'UTF-8')
            INSERT INTO t (n) VALUES (1)
            ALTER TABLE t ADD COLUMN added TEXT DEFAULT '#text'
            UPDATE t SET n = #number WHERE s = '#text'
            MERGE INTO t USING (SELECT '#text?' k) ON s = k WHEN NOT MATCHED THEN INSERT (s) VALUES (k)
            CREATE TABLE copied AS SELECT s, n FROM t
            CREATE TEMPORARY TABLE twin CLONE copied
            INSERT ALL INTO copied INTO twin SELECT s, n FROM t
            CREATE VIEW w AS SELECT '#text' "#text" FROM t
            CREATE FUNCTION f() RETURNS TEXT AS $$ '#text' $$
            CREATE FILE FORMAT ff NULL_IF = ('#text')
            CREATE USER u PASSWORD = '#text-Pw1' COMMENT = '#text' EMAIL = '#text@example.com'
            ALTER USER u ADD PROGRAMMATIC ACCESS TOKEN k COMMENT = '#text' MINS_TO_BYPASS_NETWORK_POLICY_REQUIREMENT = 1
            CREATE STAGE outside URL = 's3compat://lake/' ENDPOINT = '127.0.0.1:#port' CREDENTIALS = (AWS_KEY_ID = 'a' AWS_SECRET_KEY = '#text')
            SET x = '#text'
            ALTER SESSION SET QUERY_TAG = '#text'
            SELECT $x, f(), * FROM w
            CREATE STAGE s
            PUT file://#folder/rows.csv @s/zipped
            PUT file://#folder/rows.csv @%copied AUTO_COMPRESS = FALSE
            PUT file://#folder/rows.csv @~
            SELECT $1 FROM @s
            COPY INTO copied FROM @s VALIDATION_MODE = RETURN_ERRORS
            COPY INTO copied FROM @s ON_ERROR = CONTINUE
            SELECT * FROM TABLE(VALIDATE(copied, JOB_ID => '_last'))
            COPY INTO @s/unloaded FROM copied
            COPY INTO @s/parquet FROM copied FILE_FORMAT = (TYPE = PARQUET COMPRESSION = NONE)
            GET @s/zipped file://#folder/got
            SELECT s, SEQ8() FROM copied, TABLE(GENERATOR(ROWCOUNT => 20000))
            SELECT max(s) FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))
            SELECT GET_DDL('TABLE', 't')
            BEGIN
            INSERT INTO t (s) VALUES ('#text')""";

    private static final String FAILING = """
            SELECT '#text' FROM FROM
            SELECT "#text" FROM t
            SELECT s::INT FROM t
            INSERT INTO copied (n) VALUES ('#text')
            COPY INTO copied""";

    @Test
    void isFoundNowhereOutsideTheCache(@TempDir Path client) throws Exception {
        Files.writeString(client.resolve("rows.csv"), "%1$s,%2$d\nbad,%1$s\n".formatted(Marker.TEXT, Marker.NUMBER));
        Files.createDirectory(client.resolve("got"));
        // The external stage is only defined, and never reached.
        int unused = Emulator.freePort();
        try (Server server = new Server("--stage-endpoints", "http://127.0.0.1:" + unused);
                Connection connection = server.connectToNewDatabase();
                Statement statement = connection.createStatement()) {
            for (String sql : statements(SUCCEEDING, client, unused)) {
                if (statement.execute(sql)) {
                    drain(statement.getResultSet());
                }
            }
            for (String sql : statements(FAILING, client, unused)) {
                assertThatThrownBy(() -> statement.execute(sql), "%s", sql).isInstanceOf(SQLException.class);
            }
            bindAndStore(connection);
            assertThatThrownBy(() -> server.connect(Map.of("password", Marker.TEXT)))
                    .isInstanceOf(SQLException.class);
            sendBrokenRequest(server);

            Path backups = client.resolve("backups");
            Server.run("backup", "--data", server.data().toString(), "--to", backups.toString());
            assertThat(backups).isDirectoryRecursivelyContaining("glob:**.parquet.*");
            assertThat(Marker.filesUnder(backups)).isEmpty();

            // With the server's own output, which lies beside its data.
            assertThat(Marker.filesUnder(server.data().getParent()))
                    .allMatch(file -> file.startsWith("data/cache/"))
                    .anyMatch(file -> file.endsWith(".parquet"));
            assertThat(Marker.filesUnder(client.resolve("got"))).containsExactly("rows.csv.gz");
            assertThat(foundOnceUnsealed(server.data()))
                    .contains(
                            "objects.definition",
                            "objects.comment",
                            "files.layout",
                            "queries.reply",
                            "sessions.state",
                            "pending_writes.document",
                            "load_reports.document",
                            "access_tokens.comment",
                            "events.document");
            assertThat(server.data().resolve("objects")).isDirectoryRecursivelyContaining("glob:**.arrow.*");
        }
    }

    private static List<String> statements(String script, Path folder, int port) {
        return script.replace("#text", Marker.TEXT)
                .replace("#number", Long.toString(Marker.NUMBER))
                .replace("#folder", folder.toString())
                .replace("#port", Integer.toString(port))
                .lines()
                .toList();
    }

    private static void bindAndStore(Connection connection) throws Exception {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO copied VALUES (?, ?)");
                Statement statement = connection.createStatement()) {
            insert.setString(1, Marker.TEXT);
            insert.setLong(2, Marker.NUMBER);
            insert.execute();
            // The reply to an asynchronous query is stored.
            drain(statement.unwrap(SnowflakeStatement.class).executeAsyncQuery("SELECT max(s) FROM copied"));
        }
    }

    private static void sendBrokenRequest(Server server) throws IOException {
        var request = (HttpURLConnection)
                URI.create(server.url() + "/session/v1/login-request").toURL().openConnection();
        request.setDoOutput(true);
        request.getOutputStream().write(("{\"data\": " + Marker.TEXT).getBytes(UTF_8));
        assertThat(request.getResponseCode()).isLessThan(500);
    }

    private static void drain(ResultSet rows) throws SQLException {
        while (rows.next()) {
            rows.getString(1);
        }
    }

    /// The catalog's columns that would give the marker away.
    private static Set<String> foundOnceUnsealed(Path data) throws SQLException {
        Path file = data.resolve("catalog/catalog.db");
        Set<String> found = new HashSet<>();
        try (Catalog catalog = Catalog.join(
                        new CatalogLocation.Embedded(file),
                        InstantSource.system(),
                        new RootKeyFile(data.resolve("keys/root.key")));
                Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file);
                ResultSet columns = sqlite.createStatement()
                        .executeQuery(
                                "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'")) {
            while (columns.next()) {
                String select = "SELECT \"%2$s\" FROM %1$s WHERE \"%2$s\" LIKE 'sealed:%%'"
                        .formatted(columns.getString(1), columns.getString(2));
                try (ResultSet cells = sqlite.createStatement().executeQuery(select)) {
                    while (cells.next()) {
                        if (Marker.isIn(
                                catalog.sealer().unseal(cells.getString(1)).getBytes(UTF_8))) {
                            found.add(columns.getString(1) + "." + columns.getString(2));
                        }
                    }
                }
            }
        }
        return found;
    }
}
