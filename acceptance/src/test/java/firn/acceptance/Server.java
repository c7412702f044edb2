package firn.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/// A real `firn serve` process on loopback, with its own data folder.
final class Server implements AutoCloseable {
    static final String PASSWORD = "Acceptance-Passw0rd";
    private static final int HEALTH_LIMIT_MILLIS = 5_000;
    private static final Duration START_LIMIT = Duration.ofMinutes(2);
    /// Held, so that its level is not forgotten: the driver warns of the OCSP switches at every login.
    private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake.client");

    static {
        DRIVER_LOG.setLevel(Level.SEVERE);
    }

    private static Server shared;

    private final Path folder;
    private final int port;
    private final List<String> flags;
    private final Map<String, String> variables;
    private Process process;

    /// Starts a server with more flags for `serve`.
    Server(String... flags) {
        this(Map.of(), flags);
    }

    Server(Map<String, String> variables, String... flags) {
        this(_ -> {}, variables, flags);
    }

    /// @param filler makes the data folder before the first start
    Server(Consumer<Path> filler, Map<String, String> variables, String... flags) {
        this.variables = Map.copyOf(variables);
        this.flags = List.of(flags);
        try {
            folder = Files.createTempDirectory("firn-test");
            port = Emulator.freePort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        filler.accept(data());
        start();
    }

    /// The server of the tests that neither stop nor configure it.
    static synchronized Server shared() {
        if (shared == null) {
            shared = new Server();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /// The `firn` command. Its heap is small, so that no test passes by holding a large result in memory.
    static ProcessBuilder command(List<String> arguments) {
        List<String> command = AotCache.addTo(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow"));
        command.add("firn.cli.Main");
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("FIRN_ADMIN_PASSWORD", PASSWORD);
        return builder;
    }

    /// Runs the `firn` command to its end, and returns what it printed.
    static String run(int exitCode, Map<String, String> variables, List<String> arguments) {
        ProcessBuilder builder = command(arguments);
        builder.environment().putAll(variables);
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isEqualTo(exitCode);
            return output;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static String run(String... arguments) {
        return run(0, Map.of(), List.of(arguments));
    }

    /// Starts the server, or starts it again on the same folder and port.
    void start() {
        List<String> arguments =
                new ArrayList<>(List.of("serve", "--data", data().toString(), "--port", Integer.toString(port)));
        arguments.addAll(flags);
        Path output = folder.resolve("output.log");
        try {
            ProcessBuilder builder = command(arguments).redirectOutput(output.toFile());
            builder.environment().putAll(variables);
            process = builder.start();
            Instant deadline = Instant.now().plus(START_LIMIT);
            while (!(encrypts() ? Files.readString(output, UTF_8).contains("Firn is serving") : isHealthy())) {
                if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                    kill();
                    throw new AssertionError("The server did not start:\n" + Files.readString(output, UTF_8));
                }
                Thread.sleep(50);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    boolean isHealthy() {
        try {
            var call = (HttpURLConnection) URI.create(url() + "/health").toURL().openConnection();
            call.setReadTimeout(HEALTH_LIMIT_MILLIS);
            return call.getResponseCode() == 200;
        } catch (IOException _) {
            return false;
        }
    }

    int port() {
        return port;
    }

    String url() {
        return (encrypts() ? "https" : "http") + "://127.0.0.1:" + port;
    }

    private boolean encrypts() {
        return flags.stream().anyMatch(flag -> flag.startsWith("--tls-cert"));
    }

    /// What it has printed since its last start.
    String output() throws IOException {
        return Files.readString(folder.resolve("output.log"), UTF_8);
    }

    Path data() {
        return folder.resolve("data");
    }

    /// The warehouse processes, spare included.
    List<ProcessHandle> children() {
        return process.descendants().toList();
    }

    /// SIGKILL, for the server and its warehouses.
    void kill() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), children().stream())
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    Connection connect(Map<String, String> options) throws SQLException {
        return connect(port, options);
    }

    static Connection connect(int port, Map<String, String> options) throws SQLException {
        if (!"true".equals(System.getenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION"))) {
            throw new AssertionError(
                    "Run the tests through Maven, which keeps the driver from probing cloud addresses");
        }
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "ssl", "off",
                "account", "firn",
                "user", "ADMIN",
                "password", PASSWORD,
                "disablePlatformDetection", "true",
                "disableOCSPChecks", "true",
                "loginTimeout", "20",
                "maxHttpRetries", "1",
                "putGetMaxRetries", "1"));
        properties.putAll(options);
        return DriverManager.getConnection("jdbc:snowflake://127.0.0.1:" + port + "/", properties);
    }

    /// A connection in the PUBLIC schema of a new database.
    Connection connectToNewDatabase(Map<String, String> options) throws SQLException {
        Connection connection = connect(options);
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE DATABASE TEST_" + UUID.randomUUID().toString().replace('-', '_'));
        }
        return connection;
    }

    Connection connectToNewDatabase() throws SQLException {
        return connectToNewDatabase(Map.of());
    }

    static void deleteRecursively(Path root) {
        try (Stream<Path> paths = Files.walk(root)) {
            paths.sorted(Comparator.reverseOrder())
                    .forEach(path -> path.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
        deleteRecursively(folder);
    }
}
