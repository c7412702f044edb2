package firn.cli.load;

import firn.sql.ErrorCode;
import firn.sql.parser.Spelling;
import firn.warehouse.api.FileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The statements of one load. Files go through a temporary stage beside the table.
final class LoadSession {
    private static final int MAX_NAMED_FILES = 1000;
    private static final int UPLOADS_AT_ONCE = 16;

    private final Connection connection;
    private final String table;
    private final String stage;
    private final String fileFormat;
    private final Report report;
    private final Path scratch;
    /// The name in the stage of each file that was offered.
    private final Map<Path, String> stagedNames = new HashMap<>();

    private final List<Callable<Path>> uploads = new ArrayList<>();

    /// @param name the table's, in its parts
    LoadSession(Connection connection, List<String> name, Report report, Path scratch) {
        this.connection = connection;
        this.table = Spelling.qualified(name);
        String schema = name.size() == 1 ? "" : Spelling.qualified(name.subList(0, name.size() - 1)) + ".";
        this.stage = schema + "FIRN_LOAD";
        this.fileFormat = schema + "FIRN_LOAD_FORMAT";
        this.report = report;
        this.scratch = scratch;
    }

    /// Empty if the table does not exist.
    Map<String, ColumnType> columns() throws SQLException {
        Map<String, ColumnType> columns = new LinkedHashMap<>();
        try {
            forEachRow(
                    "DESCRIBE TABLE " + table,
                    row -> columns.put(row.getString("name"), ColumnType.described(row.getString("type"))));
        } catch (SQLException failure) {
            if (ErrorCode.NO_CURRENT_DATABASE.sqlState().equals(failure.getSQLState())) {
                throw new LoadRefusal(
                        "Name the table as DATABASE.SCHEMA.TABLE, or pass a --database and --schema that exist.");
            }
            if (!ErrorCode.OBJECT_NOT_FOUND.sqlState().equals(failure.getSQLState())) {
                throw failure;
            }
        }
        return columns;
    }

    /// The columns that a Parquet or Avro file declares, as the server reads them.
    List<Survey.Column> declaredColumns(SourceFile file, FileFormat format) throws SQLException, IOException {
        offer(file, file.path());
        upload();
        String name = String.valueOf(stagedNames.get(file.path()));
        execute("CREATE OR REPLACE TEMPORARY FILE FORMAT %s %s".formatted(fileFormat, options(format)));
        List<Survey.Column> columns = new ArrayList<>();
        forEachRow(
                "SELECT column_name, type FROM TABLE(INFER_SCHEMA(LOCATION => %s, FILE_FORMAT => %s, FILES => %s)) ORDER BY order_id"
                        .formatted(Spelling.string("@" + stage), Spelling.string(fileFormat), Spelling.string(name)),
                row -> columns.add(Survey.Column.declared(row.getString(1), row.getString(2))));
        return columns;
    }

    /// Loads all the files or none, and returns the number of rows. A table that was made for them is dropped again
    /// if they fail.
    long load(List<Survey> surveys, TablePlan plan, boolean createsTable) throws SQLException, IOException {
        String location = stage.contains("\"") ? Spelling.string("@" + stage) : "@" + stage;
        Map<String, List<Survey>> alike = new LinkedHashMap<>();
        for (Survey survey : surveys) {
            offer(survey.file(), survey.content());
            alike.computeIfAbsent(copy(table, location, survey, plan.values(survey)), _ -> new ArrayList<>())
                    .add(survey);
        }
        upload();
        if (createsTable) {
            report.print(plan.createTable(table) + ";");
            execute(plan.createTable(table));
        }
        boolean copied = false;
        long rows = 0;
        try {
            execute("BEGIN");
            report.begin("Loading " + table);
            for (Map.Entry<String, List<Survey>> group : alike.entrySet()) {
                List<Survey> files = group.getValue();
                for (int from = 0; from < files.size(); from += MAX_NAMED_FILES) {
                    rows += run(group.getKey(), files.subList(from, Math.min(files.size(), from + MAX_NAMED_FILES)));
                }
            }
            copied = true;
        } finally {
            if (!copied) {
                undo(createsTable);
            }
        }
        execute("COMMIT");
        return rows;
    }

    private void undo(boolean createdTable) {
        try {
            execute("ROLLBACK");
            if (createdTable) {
                execute("DROP TABLE " + table);
            }
        } catch (SQLException failure) {
            report.print("The failed load could not be cleared away: " + failure.getMessage());
        }
    }

    private long run(String copy, List<Survey> files) throws SQLException {
        String sql = files.stream()
                .map(survey -> Spelling.string(String.valueOf(stagedNames.get(survey.content()))))
                .collect(Collectors.joining(", ", copy + "\nFILES = (", ") FORCE = TRUE"));
        report.print(sql + ";");
        List<Long> counts = new ArrayList<>();
        forEachRow(sql, row -> counts.add(row.getLong("rows_loaded")));
        long loaded = counts.stream().mapToLong(Long::longValue).sum();
        long expected =
                files.stream().mapToLong(survey -> survey.rows().orElse(0)).sum();
        if (files.stream().allMatch(survey -> survey.rows().isPresent()) && loaded != expected) {
            throw new LoadRefusal("The server found %d rows in place of %d. Did a file change while it was read?"
                    .formatted(loaded, expected));
        }
        return loaded;
    }

    /// A COPY that only takes the fields in order needs no SELECT, and is faster without.
    static String copy(String table, String location, Survey survey, Map<String, String> values) {
        List<String> fields = IntStream.rangeClosed(
                        1, Math.max(1, survey.columns().size()))
                .mapToObj(place -> "$" + place)
                .toList();
        return "COPY INTO %s (%s)\nFROM %s\nFILE_FORMAT = (%s)"
                .formatted(
                        table,
                        Spelling.list(List.copyOf(values.keySet())),
                        List.copyOf(values.values()).equals(fields)
                                ? location
                                : "(SELECT\n  %s\n  FROM %s)"
                                        .formatted(String.join(",\n  ", values.values()), location),
                        options(survey.format()));
    }

    static String options(FileFormat format) {
        return (format.type() == FileFormat.Type.CSV ? "TYPE = CSV " : "") + String.join(" ", format.clauses());
    }

    /// Adds a file's content to the next upload, unless it is in one. Several files go at once, since the driver idles
    /// for two seconds after each.
    void offer(SourceFile file, Path content) throws SQLException, IOException {
        if (stagedNames.containsKey(content)) {
            return;
        }
        if (stagedNames.isEmpty()) {
            execute("CREATE TEMPORARY STAGE " + stage);
        }
        String name = file.path().getFileName().toString().replaceAll("[^\\w.-]", "_");
        while (stagedNames.containsValue(name)) {
            name = stagedNames.size() + "_" + name;
        }
        stagedNames.put(content, name);
        // PUT takes `*` and `?` as wildcards, and files may share a name, so it is given a link with a plain one.
        Path link = Files.createSymbolicLink(
                Files.createTempDirectory(scratch, "put").resolve(name), content.toAbsolutePath());
        String put = "PUT %s %s AUTO_COMPRESS = FALSE SOURCE_COMPRESSION = NONE"
                .formatted(Spelling.string("file://" + link), Spelling.string("@" + stage));
        uploads.add(() -> {
            forEachRow(put, row -> {
                if (!"UPLOADED".equals(row.getString("status"))) {
                    throw new SQLException(
                            "%s could not be uploaded: %s".formatted(file.name(), row.getString("message")));
                }
            });
            return link;
        });
    }

    private void upload() throws SQLException {
        if (uploads.isEmpty()) {
            return;
        }
        report.begin("Uploading " + Report.count(uploads.size(), "file"));
        try (ExecutorService threads = Executors.newFixedThreadPool(UPLOADS_AT_ONCE)) {
            for (Future<Path> upload : threads.invokeAll(uploads)) {
                upload.get();
            }
            uploads.clear();
        } catch (ExecutionException | InterruptedException failure) {
            throw new SQLException(
                    Objects.requireNonNullElse(failure.getCause(), failure).getMessage(), failure);
        }
    }

    private interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private void forEachRow(String sql, RowReader reader) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                reader.read(rows);
            }
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
