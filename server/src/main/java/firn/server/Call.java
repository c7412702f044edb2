package firn.server;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.catalog.Session;
import firn.services.reply.Outcome;
import firn.services.session.Sessions;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One of a driver's JSON calls.
final class Call {
    /// For a query with its bound values. Each limit holds before and after gunzip.
    static final int MAX_QUERY_BYTES = 64 << 20;

    /// For every other call, some of which anyone can make.
    static final int MAX_OTHER_BYTES = 1 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(Call.class);
    private static final long MAX_DRAINED_BYTES = 4L * MAX_QUERY_BYTES;
    private static final int GUNZIP_BUFFER_BYTES = 8 << 10;
    private static final Pattern AUTHORIZATION = Pattern.compile("Snowflake Token=\"([^\"]*)\"");
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(MAX_QUERY_BYTES)
                    .build())
            .build());

    private final Context context;

    interface Endpoint {
        Envelope answer(Call call) throws IOException;
    }

    Call(Context context) {
        this.context = context;
    }

    /// Whatever happens, the reply is HTTP 200.
    static Handler handler(Endpoint endpoint) {
        return context -> {
            byte[] reply = answer(endpoint, new Call(context));
            drain(context);
            context.contentType("application/json");
            context.res().setContentLength(reply.length);
            try {
                context.res().getOutputStream().write(reply);
            } catch (IOException gone) {
                LOG.debug("The client left before its reply", gone);
            }
        };
    }

    private static byte[] answer(Endpoint endpoint, Call call) throws IOException {
        try {
            return endpoint.answer(call).bytes();
        } catch (SqlException failure) {
            return Envelope.failure(Outcome.Failure.of(failure), null).bytes();
        } catch (IOException | RuntimeException | Error failure) {
            String incident = UUID.randomUUID().toString();
            LOG.error("Incident {}", incident, failure);
            return Envelope.failure(Outcome.Failure.internal(incident), null).bytes();
        }
    }

    /// A client that is cut off while it still sends never reads its reply, and tries again.
    static void drain(Context context) {
        try {
            InputStream rest = context.req().getInputStream();
            if (rest.read() >= 0) {
                long _ = rest.skip(MAX_DRAINED_BYTES);
            }
        } catch (IOException gone) {
            LOG.debug("The client left during its request", gone);
        }
    }

    JsonNode body(int maxBytes) {
        try {
            byte[] bytes = read(context.req().getInputStream(), maxBytes);
            if ("gzip".equalsIgnoreCase(context.header("Content-Encoding")) && bytes.length > 0) {
                try (var plain = new GZIPInputStream(new ByteArrayInputStream(bytes), GUNZIP_BUFFER_BYTES)) {
                    bytes = read(plain, maxBytes);
                }
            }
            return JSON.readTree(bytes);
        } catch (JacksonException _) {
            throw badRequest("its body is not JSON, or nests too deeply");
        } catch (IOException _) {
            throw badRequest("its body is cut short or damaged");
        }
    }

    private static byte[] read(InputStream source, int maxBytes) throws IOException {
        byte[] bytes = source.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw badRequest("it is larger than the limit of %d MiB".formatted(maxBytes >> 20));
        }
        return bytes;
    }

    /// Empty if the call carries none.
    String token() {
        Matcher matcher = AUTHORIZATION.matcher(String.valueOf(context.header("Authorization")));
        return matcher.matches() ? matcher.group(1) : "";
    }

    @Nullable
    String queryParameter(String name) {
        return context.queryParam(name);
    }

    /// The line of JSON with which the body begins.
    JsonNode firstLine() {
        try {
            InputStream body = context.req().getInputStream();
            var line = new ByteArrayOutputStream();
            for (int next = body.read(); next >= 0 && next != '\n'; next = body.read()) {
                if (line.size() == MAX_OTHER_BYTES) {
                    throw badRequest("its first line is longer than %d MiB".formatted(MAX_OTHER_BYTES >> 20));
                }
                line.write(next);
            }
            return JSON.readTree(line.toByteArray());
        } catch (IOException _) {
            throw badRequest("its body does not begin with a line of JSON");
        }
    }

    /// Writes what is left of the body, as it is, to a new file.
    void saveBody(Path file, long maxBytes) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            long size = 0;
            for (byte[] part = nextPart(); part.length > 0; part = nextPart()) {
                size += part.length;
                if (size > maxBytes) {
                    throw badRequest("it is larger than the limit of %d MiB".formatted(maxBytes >> 20));
                }
                out.write(part);
            }
        }
    }

    private byte[] nextPart() {
        try {
            return context.req().getInputStream().readNBytes(MAX_OTHER_BYTES);
        } catch (IOException _) {
            throw badRequest("its body is cut short or damaged");
        }
    }

    String pathParameter(String name) {
        return context.pathParam(name);
    }

    /// The host and port by which the client reached the server.
    String authority() {
        String host = context.header("Host");
        return host != null
                ? host
                : context.req().getServerName() + ":" + context.req().getServerPort();
    }

    /// The client's. No header can change it, but a trusted proxy's.
    String address() {
        return address(context);
    }

    static String address(Context context) {
        return peer(context.req()).getHostAddress();
    }

    static InetAddress peer(HttpServletRequest request) {
        return InetAddress.ofLiteral(request.getRemoteAddr().replaceAll("%.*|[\\[\\]]", ""));
    }

    Session session(Sessions sessions) {
        return sessions.authenticate(token(), address());
    }

    String origin() {
        return context.scheme() + "://" + authority();
    }

    static SqlException badRequest(String reason) {
        return new SqlException(ErrorCode.BAD_REQUEST, "Bad request: " + reason + ".");
    }
}
