package firn.server;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import firn.catalog.Session;
import firn.catalog.User;
import firn.catalog.Worksheets;
import firn.services.Services;
import firn.services.session.Sessions;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/// Lists, reads, saves and deletes the console's worksheets.
final class WorksheetRoutes {
    private static final String PATH = "/console/api/v1/worksheets";
    private static final int MAX_TITLE_LENGTH = 255;
    private static final Pattern ID = Pattern.compile("[0-9a-z-]{1,64}");

    private final Sessions sessions;
    private final Worksheets worksheets;

    WorksheetRoutes(Services services) {
        this.sessions = services.sessions();
        this.worksheets = services.worksheets();
    }

    void addTo(RoutesConfig routes) {
        routes.get(PATH, Call.handler(this::list));
        routes.get(PATH + "/{id}", Call.handler(this::read));
        routes.put(PATH + "/{id}", Call.handler(this::save));
        routes.delete(PATH + "/{id}", Call.handler(this::delete));
    }

    private Envelope list(Call call) {
        User user = user(call);
        List<Worksheets.Heading> headings = worksheets.list(user);
        return Envelope.of(json -> {
            json.writeArrayFieldStart("worksheets");
            for (Worksheets.Heading heading : headings) {
                json.writeStartObject();
                write(json, heading, user);
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    private Envelope read(Call call) {
        User user = user(call);
        Worksheets.Worksheet worksheet = worksheets.get(user, id(call));
        return Envelope.of(json -> {
            write(json, worksheet.heading(), user);
            json.writeStringField("text", worksheet.text());
        });
    }

    private Envelope save(Call call) {
        User user = user(call);
        JsonNode body = call.body(Call.MAX_OTHER_BYTES);
        JsonNode title = body.path("title");
        if (!title.isTextual()
                || !body.path("text").isTextual()
                || !body.path("revision").isInt()
                || body.path("revision").asInt() < 0) {
            throw Call.badRequest("a worksheet has a title, a text and a revision");
        }
        if (title.asText().length() > MAX_TITLE_LENGTH) {
            throw Call.badRequest("its title is longer than %d characters".formatted(MAX_TITLE_LENGTH));
        }
        long revision = worksheets.save(
                user,
                new Worksheets.Draft(
                        id(call),
                        title.asText(),
                        body.path("text").asText(),
                        body.path("shared").asBoolean(),
                        body.path("revision").asInt()));
        return Envelope.of(json -> json.writeNumberField("revision", revision));
    }

    private Envelope delete(Call call) {
        worksheets.delete(user(call), id(call));
        return Envelope.EMPTY;
    }

    /// A worksheet is its user's and no role's: it may hold secrets, and its user runs it with any of their roles.
    private User user(Call call) {
        Session session = call.session(sessions);
        if (session.origin().restrictsRole()) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "A session that its token restricts to one role cannot use worksheets.");
        }
        return session.user();
    }

    private static String id(Call call) {
        String id = call.pathParameter("id");
        if (!ID.matcher(id).matches()) {
            throw Call.badRequest("a worksheet's id is up to 64 digits, small letters and hyphens");
        }
        return id;
    }

    private static void write(JsonGenerator json, Worksheets.Heading heading, User reader) throws IOException {
        json.writeStringField("id", heading.id());
        json.writeStringField("title", heading.title());
        json.writeStringField("owner", heading.owner());
        json.writeBooleanField("editable", heading.ownerId() == reader.id());
        json.writeBooleanField("shared", heading.shared());
        json.writeNumberField("revision", heading.revision());
        json.writeStringField("updatedAt", heading.updatedAt().toString());
    }
}
