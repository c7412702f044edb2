package firn.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Serves the web console's built files, from the folder that the property `firn.console` names. They hold nothing of
/// any user's, so anyone may fetch them.
final class ConsolePages {
    static final String NOT_BUILT = """
            <!doctype html>
            <html lang="en"><meta charset="utf-8"><title>Firn</title>
            <h1>Firn is running without its web console</h1>
            <p>Building the console needs Node.js 20.19 or later, with npm. Install it, and run <code>./firn serve</code> again.
            If it is installed, <code>.tools/builds/console.log</code> says why the build failed.
            <p>Drivers can connect as usual.
            """;

    /// The editor adds style sheets of its own, which the nonce admits.
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-STYLE_NONCE'; img-src 'self' data:; "
                    + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private static final Pattern ASSET = Pattern.compile("[\\w-]{1,100}\\.(js|css|svg)");
    private static final Map<String, String> TYPES =
            Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
    private static final int NONCE_BYTES = 18;

    private final Optional<Path> folder =
            Optional.ofNullable(System.getProperty("firn.console")).map(Path::of);
    private final SecureRandom random = new SecureRandom();

    void addTo(RoutesConfig routes) {
        routes.get("/", this::page);
        routes.get("/console/assets/{name}", this::asset);
    }

    private void page(Context context) throws IOException {
        Optional<Path> index = file("index.html");
        String page = index.isPresent() ? Files.readString(index.get()) : NOT_BUILT;
        String nonce = secure(context);
        context.header("Cache-Control", "no-store")
                .contentType("text/html; charset=utf-8")
                .result(page.replace("STYLE_NONCE", nonce).getBytes(UTF_8));
    }

    private void asset(Context context) throws IOException {
        Matcher name = ASSET.matcher(context.pathParam("name"));
        Optional<Path> file = name.matches() ? file("assets/" + name.group()) : Optional.empty();
        secure(context);
        if (file.isEmpty()) {
            context.status(HttpStatus.NOT_FOUND).result("no such file\n");
            return;
        }
        // A file's name has the hash of its content.
        context.header("Cache-Control", "public, max-age=31536000, immutable")
                .contentType(TYPES.get(name.group(1)) + "; charset=utf-8")
                .result(Files.readAllBytes(file.get()));
    }

    private Optional<Path> file(String name) {
        return folder.map(root -> root.resolve(name)).filter(Files::isRegularFile);
    }

    /// Returns the policy's nonce.
    private String secure(Context context) {
        byte[] bytes = new byte[NONCE_BYTES];
        random.nextBytes(bytes);
        String nonce = Base64.getEncoder().encodeToString(bytes);
        context.header("Content-Security-Policy", POLICY.replace("STYLE_NONCE", nonce))
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer");
        return nonce;
    }
}
