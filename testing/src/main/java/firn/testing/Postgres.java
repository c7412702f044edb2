package firn.testing;

import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// A real PostgreSQL on loopback, from `.tools/postgresql`. It asks for a password, and its databases sort text as
/// English does, so that nothing passes by relying on byte order.
public final class Postgres implements AutoCloseable {
    public static final String PASSWORD = "Catalog-Passw0rd";

    private static final String USER = "firn";
    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static @Nullable Postgres shared;

    private final Path folder;
    private final Path programs;
    private final List<String> launcher;
    private final int port;
    private final Thread atExit = new Thread(this::remove);

    private Postgres() {
        Path installed = installed();
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
            folder = Files.createTempDirectory("firn-postgres");
            programs = installed.toRealPath().resolve("..").normalize();
            launcher = IS_ROOT ? asNobody(programs) : List.of();
            Files.writeString(folder.resolve("password"), PASSWORD);
            if (IS_ROOT) {
                require(List.of("chown", "-R", "nobody", folder.toString()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /// Whether `-Dcatalog=postgresql` asks for every test's catalog to be in PostgreSQL.
    public static boolean isForEveryTest() {
        return "postgresql".equals(System.getProperty("catalog"));
    }

    /// The server of the tests that do not stop it.
    public static synchronized Postgres shared() {
        if (shared == null) {
            shared = create();
        }
        return shared;
    }

    /// A running server of the caller's own.
    public static Postgres create() {
        var server = new Postgres();
        server.run(
                "initdb",
                "--pgdata=data",
                "--username=" + USER,
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=icu",
                "--icu-locale=en",
                "--no-sync");
        server.start();
        return server;
    }

    /// A running standby, without which this server then acknowledges no commit.
    public Postgres createStandby() {
        var standby = new Postgres();
        String source = "host=127.0.0.1 port=%d user=%s password=%s".formatted(port, USER, PASSWORD);
        standby.run(
                "pg_basebackup",
                "--pgdata=data",
                "--dbname=" + source,
                "--write-recovery-conf",
                "--checkpoint=fast",
                "--no-sync");
        standby.start();
        execute("postgres", "ALTER SYSTEM SET synchronous_standby_names = '*'");
        run("pg_ctl", "reload", "--pgdata=data");
        return standby;
    }

    /// The name of a new, empty database.
    public String createDatabase() {
        String name = "firn" + DATABASES.incrementAndGet();
        execute("postgres", "CREATE DATABASE " + name);
        return name;
    }

    /// The JDBC URL of a new, empty database, with the user and the password.
    public String newUrl() {
        return url(createDatabase()) + "&password=" + PASSWORD;
    }

    /// A database's JDBC URL, with the user and without the password.
    public String url(String database) {
        return "jdbc:postgresql://%s/%s?user=%s".formatted(address(), database, USER);
    }

    public String address() {
        return "127.0.0.1:" + port;
    }

    public int port() {
        return port;
    }

    public void execute(String database, String sql) {
        try (Connection connection = DriverManager.getConnection(url(database), USER, PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /// Starts it again, on the same port. No test cuts the power, so nothing is synced.
    public void start() {
        run(
                "pg_ctl",
                "start",
                "--pgdata=data",
                "--log=server.log",
                "--options=-p " + port
                        + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=300");
    }

    /// Ends the sessions and shuts down cleanly.
    public void stop() {
        run("pg_ctl", "stop", "--pgdata=data", "--mode=fast");
    }

    /// Ends at once, so that the next start has to recover.
    public void crash() {
        run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
    }

    public void promote() {
        run("pg_ctl", "promote", "--pgdata=data");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(atExit);
        remove();
    }

    private void remove() {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            crash();
        }
        require(List.of("rm", "-rf", folder.toString()));
    }

    private static Path installed() {
        Path program = Path.of("../.tools/postgresql/bin/initdb").toAbsolutePath();
        assumeTrue(
                Files.exists(program) || Boolean.parseBoolean(System.getenv("CI")),
                program + " is missing: run ./check");
        return program;
    }

    /// PostgreSQL refuses to run as root. If it lies where only root can look, it keeps root's access to files, since
    /// conda-forge's build cannot be moved.
    private static List<String> asNobody(Path programs) throws IOException {
        List<String> command = new ArrayList<>(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        for (Path above = programs; above != null; above = above.getParent()) {
            if (!Files.getPosixFilePermissions(above).contains(OTHERS_EXECUTE)) {
                command.addAll(List.of(
                        "--securebits=+no_setuid_fixup", "--inh-caps=+dac_override", "--ambient-caps=+dac_override"));
                break;
            }
        }
        return command;
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(launcher);
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        require(command);
    }

    private void require(List<String> command) {
        Path output = folder.resolve("output.log");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.to(output.toFile()))
                    .start();
            if (process.onExit().join().exitValue() != 0) {
                Path log = folder.resolve("server.log");
                throw new AssertionError(command + " failed:\n" + Files.readString(output)
                        + (Files.exists(log) ? Files.readString(log) : ""));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
