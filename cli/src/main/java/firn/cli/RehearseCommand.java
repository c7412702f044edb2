package firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.catalog.CatalogLocation;
import firn.cli.load.UploadPlanner;
import firn.server.FirnServer;
import firn.server.ServerConfig;
import firn.services.Installation;
import firn.services.Services;
import firn.services.ServicesConfig;
import firn.services.StartupException;
import firn.services.compute.ComputeConfig;
import firn.sql.parser.SqlParser;
import firn.storage.ExternalAccess;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import firn.warehouse.SameJvm;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `firn rehearse`: does a little of all the usual work on a throwaway installation. The launcher runs it once for each
/// build, while the JVM records which classes to load and which methods to compile ahead of their use.
@Command(
        name = "rehearse",
        description = "Do a little of all the usual work, for the JVM to record its AOT cache.",
        hidden = true)
final class RehearseCommand implements Callable<Integer> {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long BYTES = 1L << 30;

    @Parameters(index = "0", paramLabel = "DIR", description = "A folder for a throwaway installation.")
    private Path data = Path.of("");

    @Option(names = "--rounds", defaultValue = "60", description = "How often the work is done (default: 60).")
    private int rounds;

    private String origin = "";
    private String token = "";

    @Override
    public Integer call() throws IOException {
        if (Files.exists(DataFolder.catalogFile(data))) {
            throw new StartupException("%s holds an installation.".formatted(data));
        }
        String password = UUID.randomUUID().toString();
        try (DataFolder folder = DataFolder.open(data);
                var socket =
                        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
                Services services = Services.open(config(folder, password));
                FirnServer _ = FirnServer.start(services, socket, ServerConfig.PLAIN, new UploadPlanner())) {
            origin = "http://127.0.0.1:" + socket.socket().getLocalPort();
            var login = Map.of(
                    "ACCOUNT_NAME",
                    Installation.ACCOUNT,
                    "LOGIN_NAME",
                    Installation.ADMIN,
                    "PASSWORD",
                    password,
                    "CLIENT_APP_ID",
                    "PythonConnector");
            token = post("/session/v1/login-request", Map.of("data", login))
                    .at("/data/token")
                    .asText();
            run(script("rehearsal-setup.sql"), 0);
            List<String> usual = script("rehearsal.sql");
            for (int round = 1; round <= rounds; round++) {
                run(usual, round);
            }
        }
        return 0;
    }

    private static ServicesConfig config(DataFolder folder, String password) throws IOException {
        var store = StoreLocation.Folder.of(DataFolder.objects(folder.root()));
        return new ServicesConfig(
                new CatalogLocation.Embedded(folder.catalogFile()),
                new RootKeyFile(DataFolder.rootKey(folder.root())),
                store.open(),
                ExternalAccess.of(List.of(), List.of(), folder.root()),
                new ComputeConfig(store, folder.warehouseCaches(), SameJvm.launcher(), BYTES, BYTES),
                ServicesConfig.LOOPBACK,
                InstantSource.system(),
                () -> password);
    }

    private static List<String> script(String name) throws IOException {
        try (InputStream text = Objects.requireNonNull(RehearseCommand.class.getResourceAsStream(name))) {
            return SqlParser.split(new String(text.readAllBytes(), UTF_8));
        }
    }

    /// `#` stands for the round's number, so that each round is planned anew.
    private void run(List<String> statements, int round) throws IOException {
        for (String statement : statements) {
            JsonNode reply = post(
                    "/queries/v1/query-request?requestId=" + UUID.randomUUID(),
                    Map.of("sqlText", statement.replace("#", Integer.toString(round))));
            while (reply.path("data").hasNonNull("getResultUrl")) {
                reply = answer(request(reply.at("/data/getResultUrl").asText()));
            }
        }
    }

    private JsonNode post(String path, Object body) throws IOException {
        HttpURLConnection request = request(path);
        request.setRequestProperty("Content-Type", "application/json");
        request.setRequestProperty("Content-Encoding", "gzip");
        request.setDoOutput(true);
        JSON.writeValue(new GZIPOutputStream(request.getOutputStream()), body);
        return answer(request);
    }

    private HttpURLConnection request(String path) throws IOException {
        var request = (HttpURLConnection) URI.create(origin + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setRequestProperty("Authorization", "Snowflake Token=\"%s\"".formatted(token));
        return request;
    }

    private static JsonNode answer(HttpURLConnection request) throws IOException {
        JsonNode reply = JSON.readTree(request.getInputStream());
        if (!reply.path("success").asBoolean()) {
            throw new IOException(reply.path("message").asText());
        }
        return reply;
    }
}
