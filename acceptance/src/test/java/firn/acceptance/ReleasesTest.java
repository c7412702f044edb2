package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.catalog.CatalogLocation;
import firn.cli.load.UploadPlanner;
import firn.server.FirnServer;
import firn.server.ServerConfig;
import firn.services.Services;
import firn.services.ServicesConfig;
import firn.services.compute.ComputeConfig;
import firn.storage.ExternalAccess;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import firn.testing.Postgres;
import firn.warehouse.api.SeparateJvm;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// What each release stored opens whole. Its `write.slt` made the installation; `lasting.slt` holds for ever, and
/// `history.slt` within retention. `-Drelease=VERSION` writes the archive of a folder that has only those scripts.
class ReleasesTest {
    private static final String RELEASES = "firn.acceptance.Release#all";
    private static final String WORKSHEET = "/console/api/v1/worksheets/first";
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    private Path folder;

    @ParameterizedTest
    @MethodSource(RELEASES)
    void itsDataFolderIsServedAndWrittenOn(Release release) throws Exception {
        try (var server = new Server(data -> release.unpack("data", data), Map.of())) {
            checkLasting(release, server.port());
            assertThat(Server.run("verify", "--data", server.data().toString())).contains("Problems: 0");
        }
    }

    @ParameterizedTest
    @MethodSource(RELEASES)
    void itsBackupRestoresIntoPostgresql(Release release) throws Exception {
        release.unpack("data", folder.resolve("old"));
        release.unpack("backup", folder.resolve("backup"));
        var variables = Map.of(
                "FIRN_CATALOG", Postgres.shared().newUrl(),
                "FIRN_ROOT_KEY", folder.resolve("old/keys/root.key").toString(),
                "FIRN_RESTORE_FROM", folder.resolve("backup").toString());
        try (var server = new Server(
                data -> Server.run(0, variables, List.of("restore", "--data", data.toString())), variables)) {
            checkLasting(release, server.port());
        }
    }

    @ParameterizedTest
    @MethodSource(RELEASES)
    void itsHistoryIsReadTheNextDay(Release release) throws Exception {
        runLater(release, Duration.ofDays(1), "history");
    }

    @ParameterizedTest
    @MethodSource(RELEASES)
    void itsDataOutlastsItsHistory(Release release) throws Exception {
        runLater(release, Duration.ofDays(3650), "lasting");
    }

    /// The server runs in this process, where its clock can be set. It cleans up first.
    private void runLater(Release release, Duration age, String script) throws Exception {
        release.unpack("data", folder);
        Instant then = release.writtenAt().plus(age);
        try (Services services =
                        open(InstantSource.offset(InstantSource.system(), Duration.between(Instant.now(), then)));
                ServerSocketChannel socket = ServerSocketChannel.open().bind(ServicesConfig.LOOPBACK);
                var _ = FirnServer.start(services, socket, ServerConfig.PLAIN, new UploadPlanner());
                Connection admin = connect(((InetSocketAddress) socket.getLocalAddress()).getPort(), "admin")) {
            services.upkeep().sweep();
            SqlScript.run(release.script(script), admin);
        }
    }

    /// The server is killed with a transaction open, so the archive also holds what a crash leaves.
    @Test
    @EnabledIfSystemProperty(named = "release", matches = ".+")
    void write() throws Exception {
        Release release = Release.named(System.getProperty("release"));
        assertThat(release.archive()).as("an archive is never written again").doesNotExist();
        try (var server = new Server(Map.of("FIRN_ADMIN_PASSWORD", Release.PASSWORD))) {
            SqlScript.run(release.script("write"), connect(server.port(), "admin"));
            call(
                    server.port(),
                    "PUT",
                    WORKSHEET,
                    logIn(server.port(), "admin"),
                    Map.of("title", "Névé", "text", "SELECT 1;", "shared", true, "revision", 0));
            Server.run("backup", "--data", server.data().toString(), "--to", folder.toString());
            server.kill();
            release.pack(server.data(), folder);
        }
    }

    private static void checkLasting(Release release, int port) throws Exception {
        try (Connection admin = connect(port, "admin");
                Connection reader = connect(port, "reader")) {
            assertThat(Rows.query(reader, "SELECT CURRENT_ROLE()")).containsExactly("ANALYST");
            SqlScript.run(release.script("lasting"), admin);
        }
        JsonNode worksheet = call(port, "GET", WORKSHEET, logIn(port, "reader"), null);
        assertThat(worksheet.path("title").asText()).isEqualTo("Névé");
        assertThat(worksheet.path("text").asText()).isEqualTo("SELECT 1;");
    }

    private Services open(InstantSource clock) {
        var store = StoreLocation.Folder.of(folder.resolve("objects"));
        var launcher = new SeparateJvm(folder.resolve("warehouse.log"));
        return Services.open(new ServicesConfig(
                new CatalogLocation.Embedded(folder.resolve("catalog/catalog.db")),
                new RootKeyFile(folder.resolve("keys/root.key")),
                store.open(),
                ExternalAccess.NONE,
                new ComputeConfig(store, folder.resolve("cache"), launcher, 1L << 30, 1L << 28),
                ServicesConfig.LOOPBACK,
                clock,
                () -> {
                    throw new AssertionError("The installation was taken for a new one");
                }));
    }

    private static Connection connect(int port, String user) throws SQLException {
        return Server.connect(port, Map.of("user", user, "password", Release.PASSWORD));
    }

    private static String logIn(int port, String user) throws Exception {
        var login = Map.of("ACCOUNT_NAME", "firn", "LOGIN_NAME", user, "PASSWORD", Release.PASSWORD);
        return call(port, "POST", "/session/v1/login-request", "", Map.of("data", login))
                .path("token")
                .asText();
    }

    private static JsonNode call(int port, String method, String path, String token, Object body) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Authorization", "Snowflake Token=\"" + token + "\"")
                .header("Content-Type", "application/json")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
        try (HttpClient client = HttpClient.newHttpClient()) {
            JsonNode reply = JSON.readTree(client.send(request.build(), HttpResponse.BodyHandlers.ofString())
                    .body());
            assertThat(reply.path("success").asBoolean()).as(reply.toString()).isTrue();
            return reply.path("data");
        }
    }
}
