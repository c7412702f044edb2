package firn.server;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// Session parameters as drivers send and expect them.
final class WireParameters {
    /// Those that change what a driver does. Drivers need them in every reply.
    private static final List<SessionParameter> FOR_DRIVERS = Arrays.stream(SessionParameter.values())
            .filter(parameter ->
                    parameter.name().matches("AUTOCOMMIT|TIMEZONE|(CLIENT|JDBC|JS|ODBC)_.*|.*_OUTPUT_FORMAT"))
            .toList();

    private WireParameters() {}

    /// Drivers send names of their own among the parameters, so an unknown one is passed over.
    static Map<SessionParameter, String> read(JsonNode parameters) {
        Map<SessionParameter, String> values = new EnumMap<>(SessionParameter.class);
        for (Map.Entry<String, JsonNode> entry : parameters.properties()) {
            if (!entry.getValue().isNull()) {
                SessionParameter.named(entry.getKey())
                        .ifPresent(parameter -> values.put(
                                parameter, parameter.validate(entry.getValue().asText())));
            }
        }
        return values;
    }

    /// A property whose name starts with `$` sets a session variable.
    static Map<String, String> variables(JsonNode parameters) {
        Map<String, String> values = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : parameters.properties()) {
            if (entry.getKey().startsWith("$") && !entry.getValue().isNull()) {
                values.put(
                        entry.getKey().substring(1).toUpperCase(Locale.ROOT),
                        entry.getValue().asText());
            }
        }
        return values;
    }

    static void write(JsonGenerator json, Settings settings) throws IOException {
        json.writeArrayFieldStart("parameters");
        for (SessionParameter parameter : FOR_DRIVERS) {
            json.writeStartObject();
            json.writeStringField("name", parameter.name());
            switch (parameter.type()) {
                case BOOLEAN -> json.writeBooleanField("value", settings.flag(parameter));
                case NUMBER -> json.writeNumberField("value", settings.number(parameter));
                case STRING -> json.writeStringField("value", settings.text(parameter));
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
