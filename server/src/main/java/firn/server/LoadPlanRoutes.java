package firn.server;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import firn.catalog.Session;
import firn.services.Services;
import firn.services.reply.Outcome;
import firn.storage.Leftovers;
import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Tells the console how a file would be loaded, and stages it if the call brings the URL that a PUT gave. It runs no
/// statement, so the client's own privileges decide what becomes of the file.
final class LoadPlanRoutes {
    private static final long MAX_FILE_BYTES = 256L << 20;
    private static final int MAX_NAME_LENGTH = 200;

    private final Services services;
    private final SignedUrls urls;
    private final LoadPlanner planner;
    private final UploadSlots slots = new UploadSlots();

    LoadPlanRoutes(Services services, SignedUrls urls, LoadPlanner planner) {
        this.services = services;
        this.urls = urls;
        this.planner = planner;
    }

    void addTo(RoutesConfig routes) {
        routes.post("/console/api/v1/load-plans", Call.handler(this::plan));
    }

    private Envelope plan(Call call) throws IOException {
        Session session = call.session(services.sessions());
        JsonNode known = call.firstLine();
        Outcome.UploadTarget target = target(known.path("uploadToken").textValue(), session);
        String fileName = plainName(required(known, "fileName"));
        var request = new LoadPlanner.Request(
                required(known, "table"),
                required(known, "location"),
                known.path("options").valueStream().map(JsonNode::asText).toList(),
                columns(known.path("tableColumns")),
                columns(known.path("fileColumns")));
        Runnable release = slots.take(session.user().accountId(), session.user().id());
        try {
            return plan(call, fileName, request, target);
        } finally {
            release.run();
        }
    }

    private Envelope plan(
            Call call, String fileName, LoadPlanner.Request request, Outcome.@Nullable UploadTarget target)
            throws IOException {
        Path folder = Files.createTempDirectory("firn-upload");
        try {
            Path file = folder.resolve(fileName);
            call.saveBody(file, MAX_FILE_BYTES);
            LoadPlanner.Plan plan = planner.plan(file, request);
            if (target != null) {
                try (InputStream content = Files.newInputStream(plan.content())) {
                    services.uploads().receive(target, content);
                }
            }
            return Envelope.of(json -> {
                switch (plan) {
                    case LoadPlanner.Decided decided -> write(json, decided);
                    case LoadPlanner.Undecided undecided -> json.writeStringField("fileFormat", undecided.fileFormat());
                }
            });
        } finally {
            Leftovers.delete(folder);
        }
    }

    private Outcome.@Nullable UploadTarget target(@Nullable String token, Session session) {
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

    private static Map<String, String> columns(JsonNode list) {
        Map<String, String> types = new LinkedHashMap<>();
        list.forEach(column -> types.put(required(column, "name"), required(column, "type")));
        return types;
    }

    private static String required(JsonNode object, String name) {
        String value = object.path(name).textValue();
        if (value == null || value.isEmpty()) {
            throw Call.badRequest("it has no " + name);
        }
        return value;
    }

    private static void write(JsonGenerator json, LoadPlanner.Decided plan) throws IOException {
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
