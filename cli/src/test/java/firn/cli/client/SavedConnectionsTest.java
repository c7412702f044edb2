package firn.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedConnectionsTest {
    @TempDir
    Path home;

    @Test
    void theDefaultIsChosenAsSnowflakeDocuments() throws IOException {
        write(".config/snowflake/connections.toml", "[default]\nhost = 'xdg'");
        assertThat(saved(Map.of()).byDefault()).containsEntry("url", "https://xdg:443");
        write(
                ".snowflake/connections.toml",
                "[default]\nhost = 'a'\n[b]\nhost = 'b'\nport = 1\n[c]\nhost = 'c'\nprotocol = 'http'");
        assertThat(saved(Map.of()).byDefault()).containsEntry("url", "https://a:443");
        write(".snowflake/config.toml", "default_connection_name = 'b'");
        assertThat(saved(Map.of()).byDefault()).containsEntry("url", "https://b:1");
        assertThat(saved(Map.of("SNOWFLAKE_DEFAULT_CONNECTION_NAME", "c")).byDefault())
                .containsEntry("url", "http://c:443");
    }

    @Test
    void aDefaultThatLeadsToSnowflakeIsPassedOver() throws IOException {
        for (String keys : List.of("account = 'a'", "host = 'a.snowflakecomputing.com'")) {
            write(".snowflake/connections.toml", "[default]\npassword = 'p'\n" + keys);
            assertThat(saved(Map.of()).byDefault()).isEmpty();
        }
    }

    @Test
    void faultsAreNamedWithoutQuotingTheFile() throws IOException {
        write(".snowflake/connections.toml", "[a]\nproxy_host = 'b'");
        assertThatThrownBy(() -> saved(Map.of()).named("a")).hasMessageContaining("proxy_host");
        assertThatThrownBy(() -> saved(Map.of()).named("b")).hasMessageContaining("no connection named b");
        Path file = write(".snowflake/connections.toml", "[a]\npassword = hunter2");
        assertThatThrownBy(() -> saved(Map.of()).named("a"))
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("hunter2");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
        assertThatThrownBy(() -> saved(Map.of()).named("a")).hasMessageContaining("chmod 600");
    }

    private SavedConnections saved(Map<String, String> variables) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("HOME", home.toString());
        return new SavedConnections(environment);
    }

    private Path write(String name, String text) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(file, text), PosixFilePermissions.fromString("rw-------"));
    }
}
