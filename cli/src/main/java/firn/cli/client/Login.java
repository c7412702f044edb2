package firn.cli.client;

import firn.services.Installation;
import java.io.Console;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags that say which server to use, and as whom. The password is never among them, since others can see those.
public final class Login {
    /// Held, so that its level is not forgotten: the driver reports each upload, and each failure again.
    private static final Logger DRIVER_LOG = Logger.getLogger("net.snowflake.client");

    /// Each is also a variable: FIRN_ and its name in upper case.
    private static final List<String> VARIABLES = List.of(
            "url", "tls_ca", "account", "user", "password", "password_file", "role", "database", "schema", "warehouse");

    private static final List<String> PASSED_ON =
            List.of("role", "schema", "warehouse", "passcode", "token", "private_key_file", "private_key_file_pwd");

    @Option(
            names = {"-c", "--connection"},
            paramLabel = "NAME",
            description =
                    "A connection in Snowflake's connections.toml (default: its default one, if that has a host).")
    private @Nullable String connection;

    @Option(names = "--url", paramLabel = "URL", description = "The server (FIRN_URL; default: http://127.0.0.1:8484).")
    private @Nullable String url;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "Trust only these certificates, in PEM, for an https URL (FIRN_TLS_CA; default: Java's own).")
    private @Nullable String authorities;

    @Option(names = "--account", paramLabel = "NAME", description = "The account (FIRN_ACCOUNT; default: FIRN).")
    private @Nullable String account;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "Who logs in (FIRN_USER; default: ADMIN). The password is FIRN_PASSWORD, or is asked for.")
    private @Nullable String user;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "A file whose first line is the password (FIRN_PASSWORD_FILE).")
    private @Nullable String passwordFile;

    @Option(names = "--role", paramLabel = "NAME", description = "The session's role (FIRN_ROLE; default: the user's).")
    private @Nullable String role;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "The session's database (FIRN_DATABASE; default: the user's).")
    private @Nullable String database;

    @Option(
            names = "--schema",
            paramLabel = "NAME",
            description = "The session's schema (FIRN_SCHEMA; default: the user's).")
    private @Nullable String schema;

    @Option(
            names = "--warehouse",
            paramLabel = "NAME",
            description = "The session's warehouse (FIRN_WAREHOUSE; default: the user's).")
    private @Nullable String warehouse;

    /// Kept, so that a second session does not ask again.
    private @Nullable String typedPassword;

    public Connection connect() throws IOException {
        List<Map<String, String>> sources = sources(System.getenv());
        Map<String, String> settings = new HashMap<>();
        sources.reversed().forEach(settings::putAll);
        URI server = server(settings.getOrDefault(
                "url", "http://127.0.0.1:" + System.getenv().getOrDefault("FIRN_PORT", "8484")));
        boolean secure = server.getScheme().equals("https");
        String trusted = settings.get("tls_ca");
        if (trusted != null) {
            if (!secure) {
                throw new ClientFailure("--tls-ca needs an https URL.");
            }
            TrustedCertificates.install(Path.of(trusted));
        }
        DRIVER_LOG.setLevel(Level.OFF);
        String name = settings.getOrDefault("user", Installation.ADMIN);
        Properties properties = properties(settings);
        properties.setProperty("ssl", secure ? "on" : "off");
        properties.setProperty("user", name);
        if (!properties.containsKey("token") && !properties.containsKey("private_key_file")) {
            properties.setProperty("password", password(sources, name));
        }
        int port = server.getPort() >= 0 ? server.getPort() : secure ? 443 : 80;
        try {
            return DriverManager.getConnection("jdbc:snowflake://%s:%d/".formatted(server.getHost(), port), properties);
        } catch (SQLException failure) {
            String reason =
                    String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
            throw new ClientFailure("Cannot log in to %s as %s: %s".formatted(server, name, reason));
        }
    }

    /// Of those that have a setting, the first counts.
    private List<Map<String, String>> sources(Map<String, String> environment) throws IOException {
        Map<String, String> flags = new HashMap<>();
        BiConsumer<String, @Nullable String> flag = (key, value) -> flags.compute(key, (_, _) -> value);
        flag.accept("url", url);
        flag.accept("tls_ca", authorities);
        flag.accept("account", account);
        flag.accept("user", user);
        flag.accept("password_file", passwordFile);
        flag.accept("role", role);
        flag.accept("database", database);
        flag.accept("schema", schema);
        flag.accept("warehouse", warehouse);
        Map<String, String> variables = new HashMap<>();
        VARIABLES.forEach(key ->
                variables.compute(key, (_, _) -> environment.get("FIRN_" + key.toUpperCase(Locale.ROOT))));
        var saved = new SavedConnections(environment);
        if (connection != null) {
            Map<String, String> named = saved.named(connection);
            if (url == null && !named.containsKey("url")) {
                throw new ClientFailure(
                        "The connection %s has no host. Give it one, or pass --url.".formatted(connection));
            }
            return List.of(flags, named, variables);
        }
        // The default connection's password is for its own server.
        return List.of(flags, variables, url != null || variables.containsKey("url") ? Map.of() : saved.byDefault());
    }

    private static URI server(String written) {
        try {
            URI server = new URI(written);
            if (server.getHost() != null && String.valueOf(server.getScheme()).matches("https?")) {
                return server;
            }
        } catch (URISyntaxException _) {
            // Refused below.
        }
        throw new ClientFailure("--url must be like http://127.0.0.1:8484.");
    }

    private static Properties properties(Map<String, String> settings) throws IOException {
        Properties properties = new Properties();
        settings.forEach((key, value) -> {
            if (key.startsWith(SavedConnections.PARAMETER)) {
                properties.setProperty(
                        key.substring(SavedConnections.PARAMETER.length()).toUpperCase(Locale.ROOT), value);
            } else if (PASSED_ON.contains(key)) {
                properties.setProperty(key, value);
            } else if (key.equals("database")) {
                properties.setProperty("db", value);
            }
        });
        String tokenFile = settings.get("token_file_path");
        if (tokenFile != null && !settings.containsKey("token")) {
            properties.setProperty("token", firstLine(tokenFile));
        }
        String authenticator = settings.get("authenticator");
        if (authenticator != null) {
            if (!authenticator.matches("(?i)snowflake(_jwt)?|username_password_mfa|oauth|programmatic_access_token")) {
                throw new ClientFailure("Firn does not support the authenticator %s.".formatted(authenticator));
            }
            properties.setProperty("authenticator", authenticator);
        }
        properties.setProperty("account", settings.getOrDefault("account", Installation.ACCOUNT));
        properties.setProperty("disablePlatformDetection", "true");
        properties.setProperty("disableOCSPChecks", "true");
        properties.setProperty("loginTimeout", "20");
        properties.setProperty("maxHttpRetries", "2");
        return properties;
    }

    private String password(List<Map<String, String>> sources, String name) throws IOException {
        for (Map<String, String> source : sources) {
            String file = source.get("password_file");
            String given = file == null ? source.get("password") : firstLine(file);
            if (given != null) {
                return given;
            }
        }
        String first = System.getenv("FIRN_ADMIN_PASSWORD");
        if (first != null && name.equalsIgnoreCase(Installation.ADMIN)) {
            return first;
        }
        if (typedPassword == null) {
            typedPassword = Optional.ofNullable(System.console())
                    .filter(Console::isTerminal)
                    .map(console -> console.readPassword("Password of %s: ", name))
                    .map(String::new)
                    .orElseThrow(() -> new ClientFailure("Set FIRN_PASSWORD to the password of " + name + "."));
        }
        return typedPassword;
    }

    private static String firstLine(String file) throws IOException {
        return Files.readString(Path.of(file)).lines().findFirst().orElse("");
    }
}
