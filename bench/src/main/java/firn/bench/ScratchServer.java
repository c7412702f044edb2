package firn.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A server in a process of its own, on a free loopback port.
final class ScratchServer implements AutoCloseable {
    private static final Pattern ANNOUNCEMENT = Pattern.compile("serving on http://([^,]+),");
    private static final Pattern RESIDENT_SIZE = Pattern.compile("VmRSS:\\s*(\\d+) kB");

    /// Held, so that its level is not forgotten: the driver reports each upload.
    private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake.client");

    /// One for all, since a server may be started again on its folder.
    private static final String PASSWORD = Objects.requireNonNullElseGet(
            System.getenv("FIRN_ADMIN_PASSWORD"), () -> UUID.randomUUID().toString());

    private final Process process;
    private final Thread stopAtExit;
    private final String authority;

    /// @param firnCommand the command line of `firn`, without arguments
    ScratchServer(List<String> firnCommand, Path data, List<String> options) throws IOException {
        List<String> command = new ArrayList<>(firnCommand);
        command.addAll(List.of("serve", "--data", data.toString(), "--host", "127.0.0.1", "--port", "0"));
        command.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("FIRN_ADMIN_PASSWORD", PASSWORD);
        process = builder.start();
        stopAtExit = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        authority = awaitAnnouncement(process.inputReader());
    }

    private static String awaitAnnouncement(BufferedReader output) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            Matcher announcement = ANNOUNCEMENT.matcher(line);
            if (announcement.find()) {
                return announcement.group(1);
            }
        }
        throw new IOException("The server did not start.");
    }

    Connection connect() throws SQLException {
        DRIVER_LOG.setLevel(Level.SEVERE);
        Properties properties = new Properties();
        properties.setProperty("ssl", "off");
        properties.setProperty("account", "firn");
        properties.setProperty("user", "ADMIN");
        properties.setProperty("password", PASSWORD);
        properties.setProperty("disablePlatformDetection", "true");
        properties.setProperty("disableOCSPChecks", "true");
        properties.setProperty("USE_CACHED_RESULT", "false");
        return DriverManager.getConnection("jdbc:snowflake://" + authority + "/", properties);
    }

    /// 0 where there is no `/proc`.
    long residentBytes() {
        return residentBytes(process.toHandle());
    }

    Stream<ProcessHandle> descendants() {
        return process.descendants();
    }

    long residentBytesOfWarehouses() {
        return process.descendants().mapToLong(ScratchServer::residentBytes).sum();
    }

    private static long residentBytes(ProcessHandle handle) {
        try {
            Matcher size =
                    RESIDENT_SIZE.matcher(Files.readString(Path.of("/proc", Long.toString(handle.pid()), "status")));
            return size.find() ? Long.parseLong(size.group(1)) << 10 : 0;
        } catch (IOException _) {
            return 0;
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
    }
}
