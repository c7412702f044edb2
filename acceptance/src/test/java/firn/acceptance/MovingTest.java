package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import firn.testing.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// An embedded installation moves to PostgreSQL and S3 by the commands that an operator would use.
/// `-Dthorough=true` adds a crash of PostgreSQL under inserts, and the other commands.
class MovingTest {
    private static final boolean IS_THOROUGH = Boolean.getBoolean("thorough");

    @TempDir
    Path folder;

    @Test
    void anInstallationMovesToPostgresAndS3AndIsBackedUpThere() throws Exception {
        var key = Map.of("FIRN_ROOT_KEY", folder.resolve("root.key").toString());
        String backups = folder.resolve("backups").toString();
        Path staged = Files.writeString(folder.resolve("a.csv"), "3\n");
        String beforeDelete;
        try (var embedded = new Server(key);
                Connection connection = embedded.connect(Map.of())) {
            Rows.execute(
                    connection,
                    "CREATE DATABASE d",
                    "CREATE TABLE t (n INT) AS SELECT * FROM VALUES (1), (2)",
                    "CREATE STAGE s",
                    "PUT file://%s @s".formatted(staged),
                    "DELETE FROM t WHERE n = 1");
            beforeDelete = "BEFORE (STATEMENT => '%s')"
                    .formatted(Rows.query(connection, "SELECT last_query_id()").getFirst());
            firn(key, 0, "backup", "--data", embedded.data().toString(), "--to", backups);
        }

        try (Postgres postgres = Postgres.create()) {
            var remote = new HashMap<>(Emulator.S3.newStorage());
            remote.putAll(key);
            remote.put("FIRN_CATALOG", postgres.url(postgres.createDatabase()));
            remote.put("FIRN_CATALOG_PASSWORD", Postgres.PASSWORD);
            assertThat(firn(remote, 0, "restore", "--from", backups))
                    .contains("--root-key " + key.get("FIRN_ROOT_KEY"));
            String bucket = remote.get("FIRN_STORAGE") + "-backups";

            try (var server = new Server(remote);
                    Connection connection = server.connect(Map.of("db", "d", "schema", "public"))) {
                assertThat(Rows.query(connection, "SELECT n FROM t %s ORDER BY n".formatted(beforeDelete)))
                        .containsExactly("1", "2");
                Rows.execute(connection, "COPY INTO t FROM @s");
                assertThat(Rows.query(connection, "SELECT n FROM t ORDER BY n")).containsExactly("2", "3");
                signedUrlsWork(connection);
                firn(remote, 0, "backup", "--to", bucket);
                if (IS_THOROUGH) {
                    insertsRideOutACrash(connection, postgres);
                    assertThat(firn(remote, 0, "verify", "--backup", bucket)).contains("Problems: 0");
                    assertThat(firn(remote, 0, "verify")).contains("Problems: 0");
                    assertThat(firn(remote, 0, "recover")).contains("with the new password");
                    assertThat(firn(remote, 1, "rotate-root-key")).contains("Stop every server");
                }
                assertThat(server.data().resolve("objects")).doesNotExist();
                assertThat(server.data().resolve("catalog/catalog.db")).doesNotExist();
                for (ProcessHandle warehouse : server.children()) {
                    assertThat(Files.readString(Path.of("/proc/%d/environ".formatted(warehouse.pid()))))
                            .doesNotContain(Postgres.PASSWORD);
                }
            }
        }
    }

    private void signedUrlsWork(Connection connection) throws IOException, SQLException {
        assertThat(Rows.query(connection, "SELECT uuid_string() FROM t, TABLE(GENERATOR(ROWCOUNT => 25000))"))
                .hasSize(50_000);
        Path sent = Files.writeString(folder.resolve("b.csv"), "4\n");
        Path fetched = Files.createDirectory(folder.resolve("fetched"));
        Rows.execute(
                connection, "PUT file://%s @s AUTO_COMPRESS = FALSE".formatted(sent), "GET @s/b.csv file://" + fetched);
        assertThat(fetched.resolve("b.csv")).hasSameBinaryContentAs(sent);
    }

    private static void insertsRideOutACrash(Connection connection, Postgres postgres) throws SQLException {
        Rows.execute(connection, "CREATE TABLE log (n INT)");
        var restart = CompletableFuture.runAsync(
                () -> {
                    postgres.crash();
                    postgres.start();
                },
                CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
        int count = 0;
        for (int more = 3; more > 0; more -= restart.isDone() ? 1 : 0) {
            Rows.execute(connection, "INSERT INTO log VALUES (%d)".formatted(count++));
        }
        restart.join();
        assertThat(Rows.query(connection, "SELECT count(*), count(DISTINCT n) FROM log"))
                .containsExactly(count + " | " + count);
    }

    private String firn(Map<String, String> variables, int exitCode, String... arguments) {
        var all = new HashMap<>(variables);
        all.putIfAbsent("FIRN_DATA", folder.resolve("data").toString());
        return Server.run(exitCode, all, List.of(arguments));
    }
}
