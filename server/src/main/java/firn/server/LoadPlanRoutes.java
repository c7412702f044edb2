package firn.server;

import com.fasterxml.jackson.core.JsonGenerator;
import firn.catalog.Session;
import firn.services.Services;
import firn.services.reply.Outcome;
import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Tells the console how a file would be loaded, and stages it if the call brings the URL that a PUT gave. It runs no
/// statement, so the client's own privileges decide what becomes of the file.
final class LoadPlanRoutes {
    private static final long MAX_FILE_BYTES = 256L << 20;
    private static final int MAX_NAME_LENGTH = 200;
    private static final int PLANS_AT_ONCE = 4;

    private final Services services;
    private final SignedUrls urls;
    private final LoadPlanner planner;
    private final Semaphore room = new Semaphore(PLANS_AT_ONCE);

    LoadPlanRoutes(Services services, SignedUrls urls, LoadPlanner planner) {
        this.services = services;
        this.urls = urls;
        this.planner = planner;
    }

    void addTo(RoutesConfig routes) {
        routes.post("/console/api/v1/load-plans", Call.handler(this::plan));
    }

    private Envelope plan(Call call) throws IOException {
        Outcome.UploadTarget target = target(call, call.session(services.sessions()));
        if (!room.tryAcquire()) {
            throw Call.badRequest("the server is reading %d files already; try again".formatted(PLANS_AT_ONCE));
        }
        try {
            return plan(call, target, Files.createTempDirectory("firn-upload"));
        } finally {
            room.release();
        }
    }

    private Envelope plan(Call call, Outcome.@Nullable UploadTarget target, Path folder) throws IOException {
        try {
            Path file = folder.resolve(plainName(required(call, "fileName")));
            call.saveBody(file, MAX_FILE_BYTES);
            LoadPlanner.Plan plan = planner.plan(
                    file, required(call, "table"), required(call, "location"), call.queryParameters("option"));
            if (target != null) {
                try (InputStream content = Files.newInputStream(plan.content())) {
                    services.uploads().receive(target, content);
                }
            }
            return Envelope.of(json -> write(json, plan));
        } finally {
            try (Stream<Path> made = Files.walk(folder)) {
                made.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            }
        }
    }

    private Outcome.@Nullable UploadTarget target(Call call, Session session) {
        String token = call.queryParameter("uploadToken");
        return token == null
                ? null
                : urls.verify(token)
                        .filter(permit ->
                                permit.action() == SignedUrls.Action.UPLOAD && permit.sessionId() == session.id())
                        .orElseThrow(() -> Call.badRequest("its uploadToken is not valid, or has expired"))
                        .target();
    }

    /// Keeps the end, which hints at the format.
    private static String plainName(String name) {
        return name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH)).replaceAll("^\\.|[^\\w.-]", "_");
    }

    private static String required(Call call, String name) {
        String value = call.queryParameter(name);
        if (value == null || value.isEmpty()) {
            throw Call.badRequest("it has no " + name);
        }
        return value;
    }

    private static void write(JsonGenerator json, LoadPlanner.Plan plan) throws IOException {
        json.writeFieldName("notes");
        json.writeArray(plan.notes().toArray(String[]::new), 0, plan.notes().size());
        json.writeArrayFieldStart("columns");
        for (Map.Entry<String, String> column : plan.columns().entrySet()) {
            json.writeStartObject();
            json.writeStringField("name", column.getKey());
            json.writeStringField("type", column.getValue());
            json.writeEndObject();
        }
        json.writeEndArray();
        if (plan.rows().isPresent()) {
            json.writeNumberField("rows", plan.rows().getAsLong());
        }
        json.writeStringField("createTable", plan.createTable());
        json.writeStringField("copy", plan.copy());
    }
}
