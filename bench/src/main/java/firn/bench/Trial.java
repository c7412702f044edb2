package firn.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/// One run of a benchmark.
///
/// @param warmUps how often every query runs before any is timed
/// @param runs each time is the best of so many
/// @param firnCommand the command line of `firn`, without arguments
/// @param folder an empty folder for the data of both systems
public record Trial(double scale, int warmUps, int runs, List<String> firnCommand, Path folder, PrintWriter out) {
    ScratchServer startFirn(String... options) throws IOException {
        return new ScratchServer(firnCommand, folder.resolve("firn"), List.of(options));
    }

    List<String> firnCommandWith(String javaFlag) {
        List<String> command = new ArrayList<>(firnCommand);
        command.add(1, javaFlag);
        return command;
    }

    /// Another trial, in a folder of its own.
    Trial at(double otherScale) throws IOException {
        return new Trial(otherScale, warmUps, runs, firnCommand, Files.createTempDirectory(folder, "scale"), out);
    }

    /// The same folder, with each query timed at its first run.
    Trial once() {
        return new Trial(scale, 0, 1, firnCommand, folder, out);
    }

    /// Plain DuckDB on its own storage.
    Connection openPeer() throws SQLException {
        Connection peer = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("peer.db"));
        Answer.of(peer, "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false");
        Answer.of(peer, "SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
        return peer;
    }

    /// Waits until the servers' background work has died down, or for two minutes.
    void settle() {
        Supplier<Duration> used = () -> ProcessHandle.current()
                .descendants()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
        for (int second = 0; second < 120; second++) {
            Duration before = used.get();
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            if (used.get().minus(before).toMillis() < 100) {
                return;
            }
        }
    }

    /// Uploads are not timed, since the peer reads the files in place.
    static void upload(Connection firn, Path files, String stage) throws SQLException {
        Answer.of(firn, "PUT 'file://%s' @%s AUTO_COMPRESS = FALSE".formatted(escaped(files), stage));
    }

    /// For a string literal.
    static String escaped(Path path) {
        return path.toString().replace("'", "''");
    }
}
