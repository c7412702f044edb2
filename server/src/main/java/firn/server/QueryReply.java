package firn.server;

import com.fasterxml.jackson.core.JsonGenerator;
import firn.catalog.Session;
import firn.catalog.StageFile;
import firn.planner.plan.ResultColumn;
import firn.planner.table.ObjectName;
import firn.services.reply.ClientType;
import firn.services.reply.DmlCounts;
import firn.services.reply.Outcome;
import firn.services.reply.StatementType;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.warehouse.api.QueryResult;
import firn.warehouse.result.Results;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Writes a finished query's reply for one session's driver.
final class QueryReply {
    static final Set<StatementType> COUNTING = Set.of(
            StatementType.INSERT,
            StatementType.UPDATE,
            StatementType.DELETE,
            StatementType.MERGE,
            StatementType.MULTI_INSERT);
    private static final Map<String, String> STATISTICS = Map.of(
            "numRowsInserted",
            DmlCounts.INSERTED,
            "numRowsUpdated",
            DmlCounts.UPDATED,
            "numRowsDeleted",
            DmlCounts.DELETED,
            "numDmlDuplicates",
            DmlCounts.MULTI_JOINED);

    /// Above this, drivers upload files one at a time.
    private static final long LARGE_FILE_BYTES = 200L << 20;

    private static final Pattern SAFE_IN_URL = Pattern.compile("[\\p{L}\\p{N}_.=+ ,()@&!'~-]*[\\p{L}\\p{N}]");

    private final Call call;
    private final SignedUrls urls;
    private final Session session;
    private final Settings settings;
    private final String queryId;
    private final @Nullable String requestedFormat;

    /// @param requestedFormat what the request itself asked for, which overrides the session's format
    QueryReply(Call call, SignedUrls urls, Session session, String queryId, @Nullable String requestedFormat) {
        this.requestedFormat = requestedFormat;
        this.call = call;
        this.urls = urls;
        this.session = session;
        this.settings = session.settings();
        this.queryId = queryId;
    }

    Envelope of(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Failure failure -> Envelope.failure(failure, queryId);
            case Outcome.Rows rows -> Envelope.of(json -> rows(json, rows));
            case Outcome.Upload upload -> Envelope.of(json -> upload(json, upload));
            case Outcome.Download download -> Envelope.of(json -> download(json, download));
        };
    }

    private void common(JsonGenerator json, StatementType type) throws IOException {
        json.writeStringField("queryId", queryId);
        json.writeNumberField("statementTypeId", type.id());
        json.writeNumberField("version", 1);
        json.writeStringField("finalDatabaseName", session.state().database());
        json.writeStringField("finalSchemaName", session.state().schema());
        json.writeStringField("finalWarehouseName", session.state().warehouse());
        json.writeStringField("finalRoleName", session.state().role());
        WireParameters.write(json, settings);
    }

    private void rows(JsonGenerator json, Outcome.Rows rows) throws IOException {
        QueryResult result = rows.result();
        common(json, rows.type());
        json.writeArrayFieldStart("rowtype");
        for (ResultColumn column : result.columns()) {
            column(json, column);
        }
        json.writeEndArray();
        json.writeNumberField("total", result.rowCount());
        json.writeNumberField("returned", result.rowCount());
        binds(json, rows);

        // Drivers read counts only from JSON.
        boolean arrow = rows.type() == StatementType.SELECT && readsArrow();
        json.writeStringField("queryResultFormat", arrow ? "arrow" : "json");
        if (arrow) {
            // Python's pandas and Arrow fetches fail on a stream that has a schema and no batch.
            boolean hasRows = result.rowCount() > 0 && result.chunks().isEmpty();
            json.writeBinaryField("rowsetBase64", hasRows ? result.inline().bytes() : new byte[0]);
        } else {
            json.writeArrayFieldStart("rowset");
            json.flush();
            Results.writeJson(result.inline().open(), (OutputStream) json.getOutputTarget());
            json.writeEndArray();
        }
        if (!result.chunks().isEmpty()) {
            chunks(json, result.chunks(), arrow);
        }
        if (COUNTING.contains(rows.type()) && result.rowCount() == 1) {
            statistics(json, result);
        }
        if (!rows.children().isEmpty()) {
            json.writeStringField("resultIds", joined(rows.children(), Outcome.Child::queryId));
            json.writeStringField(
                    "resultTypes",
                    joined(rows.children(), child -> String.valueOf(child.type().id())));
        }
    }

    private boolean readsArrow() {
        return formatParameter(session)
                .map(parameter -> requestedFormat == null ? settings.text(parameter) : requestedFormat)
                .filter("ARROW"::equals)
                .isPresent();
    }

    /// Node reads only JSON. JDBC reads Arrow only under a JVM flag that its login does not reveal, so it must ask.
    static Optional<SessionParameter> formatParameter(Session session) {
        return switch (session.clientName()) {
            case "PythonConnector", "PythonSnowpark" ->
                Optional.of(SessionParameter.PYTHON_CONNECTOR_QUERY_RESULT_FORMAT);
            case "JDBC" -> Optional.of(SessionParameter.JDBC_QUERY_RESULT_FORMAT);
            case "ODBC" -> Optional.of(SessionParameter.ODBC_QUERY_RESULT_FORMAT);
            default -> Optional.empty();
        };
    }

    static void column(JsonGenerator json, ResultColumn column) throws IOException {
        DataType type = column.type();
        ObjectName source = column.source();
        boolean scaled = type.is(TypeKind.NUMBER)
                || type.is(TypeKind.TIME)
                || type.kind().isTimestamp();
        boolean sized = type.is(TypeKind.TEXT) || type.is(TypeKind.BINARY);
        json.writeStartObject();
        json.writeStringField("name", column.name());
        json.writeStringField("type", ClientType.name(type).toLowerCase(Locale.ROOT));
        numberIf(json, "precision", scaled, type.precision());
        numberIf(json, "scale", scaled, type.scale());
        numberIf(json, "length", sized, type.length());
        numberIf(json, "byteLength", sized, ClientType.byteLength(type));
        json.writeBooleanField("nullable", column.nullable());
        json.writeStringField("database", source == null ? "" : source.database());
        json.writeStringField("schema", source == null ? "" : source.schema());
        json.writeStringField("table", source == null ? "" : source.name());
        json.writeStringField("collation", Objects.toString(type.collation(), null));
        json.writeEndObject();
    }

    private static void numberIf(JsonGenerator json, String name, boolean applies, long value) throws IOException {
        if (applies) {
            json.writeNumberField(name, value);
        } else {
            json.writeNullField(name);
        }
    }

    private static void binds(JsonGenerator json, Outcome.Rows rows) throws IOException {
        json.writeNumberField("numberOfBinds", rows.bindCount());
        json.writeBooleanField("arrayBindSupported", rows.arrayBinds());
        // Only a statement that was described, which has no rows, is asked what its variables are.
        if (rows.result().rowCount() == 0) {
            json.writeArrayFieldStart("metaDataOfBinds");
            for (int index = 0; index < rows.bindCount(); index++) {
                column(json, ResultColumn.of("", DataType.TEXT));
            }
            json.writeEndArray();
        }
    }

    static void statistics(JsonGenerator json, QueryResult result) throws IOException {
        List<Value> counts = Results.rows(result.inline().open()).getFirst();
        json.writeObjectFieldStart("stats");
        for (Map.Entry<String, String> statistic : STATISTICS.entrySet()) {
            long total = 0;
            for (int i = 0; i < counts.size(); i++) {
                if (result.columns().get(i).name().startsWith(statistic.getValue())
                        && counts.get(i) instanceof Value.Decimal count) {
                    total += count.value().longValueExact();
                }
            }
            json.writeNumberField(statistic.getKey(), total);
        }
        json.writeEndObject();
    }

    private void chunks(JsonGenerator json, List<QueryResult.Chunk> chunks, boolean arrow) throws IOException {
        var action = arrow ? SignedUrls.Action.READ : SignedUrls.Action.READ_AS_JSON;
        json.writeArrayFieldStart("chunks");
        for (QueryResult.Chunk chunk : chunks) {
            json.writeStartObject();
            json.writeStringField(
                    "url",
                    call.origin() + urls.sign(session.id(), action, chunk.content(), SignedUrls.RESULT_VALIDITY));
            json.writeNumberField("rowCount", chunk.rowCount());
            json.writeNumberField("uncompressedSize", arrow ? chunk.sizeBytes() : chunk.maxJsonBytes());
            json.writeNumberField("compressedSize", chunk.sizeBytes());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private void upload(JsonGenerator json, Outcome.Upload upload) throws IOException {
        common(json, StatementType.PUT);
        transfer(json, "UPLOAD", upload.parallel());
        String url = call.origin() + urls.sign(session.id(), upload.target());
        if (asksFirst(upload.target())) {
            place(json, url, Map.of("GCS_ACCESS_TOKEN", "unused"));
        } else {
            place(json, call.authority(), Map.of());
            json.writeStringField("presignedUrl", url);
        }
        json.writeEndObject();
        texts(json, "src_locations", List.of(upload.localPath()));
        json.writeBooleanField("autoCompress", upload.autoCompress());
        json.writeStringField("sourceCompression", upload.sourceCompression());
        json.writeBooleanField("overwrite", upload.target().overwrite());
    }

    /// Given a token, a driver asks whether a file exists, and so can report SKIPPED. Only Node does that without TLS,
    /// and it appends the file's name to the URL without encoding it.
    private boolean asksFirst(Outcome.UploadTarget target) {
        return session.clientName().equals("JavaScript")
                && SAFE_IN_URL.matcher(target.fileName()).matches();
    }

    private void download(JsonGenerator json, Outcome.Download download) throws IOException {
        common(json, StatementType.GET);
        transfer(json, "DOWNLOAD", download.parallel());
        place(json, call.authority(), Map.of());
        json.writeEndObject();
        texts(
                json,
                "src_locations",
                download.files().stream().map(StageFile::path).toList());
        texts(
                json,
                "presignedUrls",
                download.files().stream()
                        .map(file -> call.origin() + urls.sign(session.id(), file))
                        .toList());
        json.writeStringField("localLocation", download.localPath());
    }

    /// Leaves `stageInfo` open. A stage poses as Google's storage, the one kind for which every driver takes any URL.
    /// Without `endPoint` and `useVirtualUrl`, a driver may turn to Google's own hosts.
    private void transfer(JsonGenerator json, String command, long parallel) throws IOException {
        json.writeStringField("command", command);
        json.writeNumberField("parallel", parallel);
        json.writeNumberField("threshold", LARGE_FILE_BYTES);
        json.writeObjectFieldStart("stageInfo");
        json.writeStringField("locationType", "GCS");
        json.writeStringField("location", "firn/");
        json.writeStringField("region", "local");

        json.writeBooleanField("isClientSideEncrypted", false);
        json.writeBooleanField("useVirtualUrl", true);
    }

    private static void place(JsonGenerator json, String endPoint, Map<String, String> credentials) throws IOException {
        json.writeStringField("endPoint", endPoint);
        json.writeObjectFieldStart("creds");
        for (Map.Entry<String, String> part : credentials.entrySet()) {
            json.writeStringField(part.getKey(), part.getValue());
        }
        json.writeEndObject();
    }

    private static void texts(JsonGenerator json, String name, List<String> texts) throws IOException {
        json.writeFieldName(name);
        json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }

    private static String joined(List<Outcome.Child> children, Function<Outcome.Child, String> text) {
        return children.stream().map(text).collect(Collectors.joining(","));
    }
}
