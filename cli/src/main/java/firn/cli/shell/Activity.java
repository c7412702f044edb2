package firn.cli.shell;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import net.snowflake.client.internal.api.implementation.connection.SnowflakeConnectionImpl;
import net.snowflake.client.internal.core.SFSession;
import org.jspecify.annotations.Nullable;

/// What the server says of a session's statement, asked each second until this is closed. The driver has no call for
/// it, so the session's token is borrowed.
final class Activity implements AutoCloseable {
    private static final String UNKNOWN = "Running";
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Connection connection;
    private final ScheduledExecutorService asker = Executors.newSingleThreadScheduledExecutor();
    private @Nullable HttpClient http;
    private volatile String latest = UNKNOWN;

    Activity(Connection connection) {
        this.connection = connection;
        var _ = asker.scheduleWithFixedDelay(() -> latest = ask(), 1, 1, TimeUnit.SECONDS);
    }

    String latest() {
        return latest;
    }

    private String ask() {
        try {
            SFSession session = connection.unwrap(SnowflakeConnectionImpl.class).getSfSession();
            var request = HttpRequest.newBuilder(
                            URI.create(session.getServerUrl()).resolve("/console/api/v1/progress"))
                    .header("Authorization", "Snowflake Token=\"" + session.getSessionToken() + "\"")
                    .timeout(PATIENCE)
                    .build();
            if (http == null) {
                http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build();
            }
            String reply = http.send(request, BodyHandlers.ofString()).body();
            return Visible.of(
                    new ObjectMapper().readTree(reply).at("/data/activity").asText(UNKNOWN));
        } catch (SQLException | IOException | InterruptedException _) {
            // The statement's own reply reports a lost server.
            return UNKNOWN;
        }
    }

    @Override
    public void close() {
        asker.shutdownNow();
        asker.close();
        if (http != null) {
            http.shutdownNow();
        }
    }
}
