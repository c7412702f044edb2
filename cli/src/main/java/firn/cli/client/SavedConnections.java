package firn.cli.client;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/// The connections in Snowflake's `connections.toml` and `config.toml`, with the keys of its Python connector.
final class SavedConnections {
    /// Marks the settings that are session parameters.
    static final String PARAMETER = "session_parameters.";

    private static final Set<String> ADDRESS = Set.of("host", "port", "protocol");
    private static final Set<String> SETTINGS = Set.of(
            "account",
            "user",
            "password",
            "passcode",
            "role",
            "database",
            "schema",
            "warehouse",
            "authenticator",
            "token",
            "token_file_path",
            "private_key_file",
            "private_key_file_pwd");

    /// They tune a driver, and change no answer.
    private static final Pattern IGNORED =
            Pattern.compile("application|region|insecure_mode|.*ocsp.*|client_.*|.*_timeout(_seconds)?");

    private final Map<String, String> environment;
    private final Path folder;

    SavedConnections(Map<String, String> environment) {
        this.environment = environment;
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        String own = environment.getOrDefault("SNOWFLAKE_HOME", "~/.snowflake");
        Path first = own.startsWith("~/") ? home.resolve(own.substring(2)) : Path.of(own);
        Path settings = System.getProperty("os.name").startsWith("Mac")
                ? home.resolve("Library/Application Support")
                : home.resolve(environment.getOrDefault("XDG_CONFIG_HOME", ".config"));
        this.folder = Files.isDirectory(first) ? first : settings.resolve("snowflake");
    }

    Map<String, String> named(String name) throws IOException {
        JsonNode connection = all().path(name);
        if (!connection.isObject()) {
            throw new ClientFailure(
                    "%s has no connection named %s.".formatted(folder.resolve("connections.toml"), name));
        }
        return settings(name, connection);
    }

    /// Empty if there is none, or if it leads to Snowflake itself, which must not get what is meant for Firn.
    Map<String, String> byDefault() throws IOException {
        String name = environment.get("SNOWFLAKE_DEFAULT_CONNECTION_NAME");
        if (name == null) {
            name = read("config.toml").path("default_connection_name").asText("default");
        }
        JsonNode connection = all().path(name);
        if (!connection.isObject() && name.equals("default")) {
            return Map.of();
        }
        String host = connection.path("host").asText().toLowerCase(Locale.ROOT);
        return connection.isObject() && (host.isEmpty() || host.contains(".snowflakecomputing."))
                ? Map.of()
                : named(name);
    }

    private JsonNode all() throws IOException {
        JsonNode own = read("connections.toml");
        return own.isMissingNode() ? read("config.toml").path("connections") : own;
    }

    private JsonNode read(String name) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            return MissingNode.getInstance();
        }
        if (!Collections.disjoint(
                Files.getPosixFilePermissions(file),
                Set.of(PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE))) {
            throw new ClientFailure("Others can write to %s. Run chmod 600 on it.".formatted(file));
        }
        try {
            return new TomlMapper().readTree(Files.readString(file));
        } catch (JacksonException failure) {
            // The library's message may quote a password.
            JsonLocation place = failure.getLocation();
            throw new ClientFailure(
                    "%s is not valid TOML%s.".formatted(file, place == null ? "" : " at line " + place.getLineNr()));
        }
    }

    private static Map<String, String> settings(String name, JsonNode connection) {
        Map<String, String> settings = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : connection.properties()) {
            String key = entry.getKey().equals("private_key_path") ? "private_key_file" : entry.getKey();
            JsonNode value = entry.getValue();
            if (SETTINGS.contains(key)) {
                settings.put(key, value.asText());
            } else if (key.equals("autocommit") || key.equals("timezone")) {
                settings.put(PARAMETER + key, value.asText());
            } else if (key.equals("session_parameters")) {
                value.properties()
                        .forEach(each -> settings.put(
                                PARAMETER + each.getKey(), each.getValue().asText()));
            } else if (!ADDRESS.contains(key) && !IGNORED.matcher(key).matches()) {
                throw new ClientFailure(
                        "The connection %s has the key %s, which Firn does not support.".formatted(name, key));
            }
        }
        if (connection.has("host")) {
            settings.put(
                    "url",
                    "%s://%s:%s"
                            .formatted(
                                    connection.path("protocol").asText("https"),
                                    connection.path("host").asText(),
                                    connection.path("port").asText("443")));
        }
        return settings;
    }
}
