package firn.server;

import com.fasterxml.jackson.core.JsonGenerator;
import firn.catalog.Session;
import firn.catalog.SessionOrigin.ResultForm;
import firn.planner.plan.ResultColumn;
import firn.services.reply.Outcome;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.BinaryFormat;
import firn.sql.value.DateTimeFormat;
import firn.sql.value.TimeZones;
import firn.sql.value.Value;
import firn.storage.ObjectStore;
import firn.warehouse.api.QueryResult;
import firn.warehouse.result.Results;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/// Writes a result in the SQL API's format, jsonv2. Each chunk is a partition, and a result without chunks has one.
final class SqlApiResult {
    private final Outcome.Rows rows;
    private final QueryResult result;
    private final ResultForm form;
    private final Settings settings;
    private final ObjectStore store;

    SqlApiResult(Outcome.Rows rows, Session session, ObjectStore store) {
        this.rows = rows;
        this.result = rows.result();
        this.form = Objects.requireNonNull(session.origin().resultForm());
        this.settings = new Settings(form.parameters().entrySet().stream()
                .collect(Collectors.toMap(given -> SessionParameter.valueOf(given.getKey()), Map.Entry::getValue)));
        this.store = store;
    }

    int partitions() {
        return Math.max(1, result.chunks().size());
    }

    void writeMetadata(JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("resultSetMetaData");
        json.writeNumberField("numRows", result.rowCount());
        json.writeStringField("format", "jsonv2");
        json.writeArrayFieldStart("rowType");
        for (ResultColumn column : result.columns()) {
            QueryReply.column(json, column);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("partitionInfo");
        if (result.chunks().isEmpty()) {
            partitionInfo(json, result.rowCount(), result.inline().bytes().length);
        }
        for (QueryResult.Chunk chunk : result.chunks()) {
            partitionInfo(json, chunk.rowCount(), chunk.maxJsonBytes());
        }
        json.writeEndArray();
        json.writeEndObject();
        if (QueryReply.COUNTING.contains(rows.type()) && result.rowCount() == 1) {
            QueryReply.statistics(json, result);
        }
        if (!rows.children().isEmpty()) {
            json.writeArrayFieldStart("statementHandles");
            for (Outcome.Child child : rows.children()) {
                json.writeString(child.queryId());
            }
            json.writeEndArray();
        }
    }

    private static void partitionInfo(JsonGenerator json, long rowCount, long sizeBytes) throws IOException {
        json.writeStartObject();
        json.writeNumberField("rowCount", rowCount);
        json.writeNumberField("uncompressedSize", sizeBytes);
        json.writeEndObject();
    }

    void writeData(JsonGenerator json, int partition) throws IOException {
        List<Function<Value, String>> spellings =
                result.columns().stream().map(column -> spelling(column.type())).toList();
        String missing = form.nullable() ? null : "null";
        QueryResult part = result;
        if (!result.chunks().isEmpty()) {
            QueryResult.Chunk chunk = result.chunks().get(partition);
            part = new QueryResult(result.columns(), chunk.rowCount(), result.inline(), List.of(chunk));
        }
        json.writeArrayFieldStart("data");
        Results.forEachRow(part, store, row -> {
            try {
                json.writeStartArray();
                for (int column = 0; column < row.size(); column++) {
                    Value value = row.get(column);
                    json.writeString(
                            value instanceof Value.Null
                                    ? missing
                                    : spellings.get(column).apply(value));
                }
                json.writeEndArray();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        json.writeEndArray();
    }

    private Function<Value, String> spelling(DataType type) {
        TypeKind kind = type.kind();
        if (isAskedFor(kind.name()) || (kind.isTimestamp() && isAskedFor("TIMESTAMP"))) {
            return formatted(kind, settings.outputFormat(kind));
        }
        // Seconds have nine decimal places, whatever the column's scale.
        return switch (kind) {
            case BOOLEAN -> value -> String.valueOf(((Value.Bool) value).value());
            case TIME -> value -> Results.spell(value, DataType.TIME);
            case TIMESTAMP_NTZ, TIMESTAMP_LTZ -> value -> Results.spell(value, DataType.TIMESTAMP_NTZ);
            case TIMESTAMP_TZ -> value -> Results.spell(value, DataType.TIMESTAMP_TZ);
            default -> value -> Results.spell(value, type);
        };
    }

    /// An output format counts only if the request sets it, and not if its user or account does.
    private boolean isAskedFor(String typeName) {
        return form.parameters().containsKey(typeName + "_OUTPUT_FORMAT");
    }

    private Function<Value, String> formatted(TypeKind kind, String model) {
        if (kind == TypeKind.BINARY) {
            BinaryFormat format = BinaryFormat.named(model);
            return value -> format.format(((Value.Binary) value).bytes());
        }
        DateTimeFormat format = DateTimeFormat.of(model);
        ZoneId zone = TimeZones.named(settings.text(SessionParameter.TIMEZONE));
        return value -> switch (value) {
            case Value.Date date -> format.format(date);
            case Value.Time time -> format.format(time);
            default -> format.format((Value.Timestamp) value, kind, zone);
        };
    }
}
