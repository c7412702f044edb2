package firn.services.statement.stage;

import firn.planner.plan.QueryPlan;
import firn.planner.plan.ResultColumn;
import firn.services.compute.Appetite;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Options;
import firn.services.statement.RowStatements;
import firn.services.statement.StatementContext;
import firn.services.statement.Tasks;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.Statement;
import firn.sql.type.TypeKind;
import firn.storage.DigestedObject;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.Set;

/// COPY INTO a location. A warehouse writes all the files first, and only then does the stage take them in.
public final class CopyIntoLocation {
    private static final long DEFAULT_FILE_BYTES = 16L << 20;
    private static final long MAX_FILE_BYTES = 5L << 30;

    private record Named(String path, Reply.UnloadedFile file) {
        long sizeBytes() {
            return file.object().content().sizeBytes();
        }
    }

    private static final Listing<Named> DETAILS = new Listing<Named>()
            .text("FILE_NAME", Named::path)
            .number("FILE_SIZE", Named::sizeBytes)
            .number("ROW_COUNT", named -> named.file().rowCount());

    private static final Listing<List<Named>> TOTALS = new Listing<List<Named>>()
            .number(
                    "rows_unloaded",
                    all -> all.stream()
                            .mapToLong(named -> named.file().rowCount())
                            .sum())
            .number(
                    "input_bytes",
                    all -> all.stream()
                            .mapToLong(named -> named.file().inputBytes())
                            .sum())
            .number(
                    "output_bytes",
                    all -> all.stream().mapToLong(Named::sizeBytes).sum());

    private final StatementContext context;
    private final Statement.CopyIntoLocation copy;

    public CopyIntoLocation(StatementContext context, Statement.CopyIntoLocation copy) {
        this.context = context;
        this.copy = copy;
    }

    public Outcome run() {
        var options = new Options(context.planner(), copy.options());
        StagePath location = StagePath.resolve(context, copy.target(), "COPY", options);
        FileFormat format = new FileFormats(context).resolve(options, location.fileFormat());
        boolean partitioned = copy.partitionBy() != null;
        boolean header = options.flag("HEADER", false);
        boolean single = options.flag("SINGLE", false);
        boolean overwrite = options.flag("OVERWRITE", false);
        boolean withQueryId = options.flag("INCLUDE_QUERY_ID", partitioned);
        boolean detailed = options.flag("DETAILED_OUTPUT", false);
        long maxBytes = options.number("MAX_FILE_SIZE", 1, MAX_FILE_BYTES).orElse(DEFAULT_FILE_BYTES);
        options.take("VALIDATION_MODE").ifPresent(mode -> options.choice(mode, List.of("RETURN_ROWS")));
        options.refuseRest();
        String naming = partitioned ? "PARTITION BY" : "INCLUDE_QUERY_ID = TRUE";
        refuseIf(partitioned && !withQueryId, "INCLUDE_QUERY_ID = FALSE with PARTITION BY");
        refuseIf(withQueryId && single, "SINGLE = TRUE with " + naming);
        refuseIf(withQueryId && overwrite, "OVERWRITE = TRUE with " + naming);

        QueryPlan plan =
                context.planner().planUnload(copy.source(), copy.partitionBy(), format instanceof FileFormat.Parquet);
        check(format, plan.columns().subList(partitioned ? 1 : 0, plan.columns().size()), header);
        if (copy.onlyValidates()) {
            return new RowStatements(context).select(context.planner().planUnload(copy.source(), null, false));
        }
        if (context.describing()) {
            return report(List.of(), detailed);
        }
        var names = new UnloadNames(location.path(), format, single, partitioned, withQueryId ? context.queryId() : "");
        var inputs = context.inputs().all();
        Tasks.Attempt<Reply.Unloaded> task = (process, taskId, key) ->
                process.run(taskId, new Task.Unload(plan, inputs, format, header, partitioned, single, maxBytes, key));
        return context.tasks().unload(location.stage().id(), Appetite.of(plan.root(), inputs), task, unloaded -> {
            List<Named> files = new ArrayList<>();
            SequencedMap<String, DigestedObject> objects = new LinkedHashMap<>();
            for (Reply.UnloadedFile file : unloaded.files()) {
                files.add(new Named(names.of(files.size(), file.partition()), file));
                objects.put(files.getLast().path(), file.object());
            }
            return location.stage().publish(context, objects, overwrite, report(files, detailed));
        });
    }

    private Outcome report(List<Named> files, boolean detailed) {
        return detailed ? DETAILS.of(context, files) : TOTALS.of(context, List.of(files));
    }

    private void check(FileFormat format, List<ResultColumn> columns, boolean header) {
        FileFormat.Compression compression = format.compression();
        refuseIf(
                compression == FileFormat.Compression.BROTLI || compression == FileFormat.Compression.LZO,
                "unloading with COMPRESSION = " + compression);
        switch (format) {
            case FileFormat.Csv _ -> {}
            case FileFormat.Json _ ->
                refuseIf(
                        columns.size() != 1 || !columns.getFirst().type().kind().isSemiStructured(),
                        "unloading of more than one column or non-json values");
            case FileFormat.Parquet _ -> checkParquet(columns, header);
            case FileFormat.Avro _, FileFormat.Xml _ -> refuseIf(true, "unloading with TYPE = " + format.type());
        }
    }

    private void checkParquet(List<ResultColumn> columns, boolean header) {
        Set<String> names = new HashSet<>();
        for (ResultColumn column : columns) {
            if (column.type().is(TypeKind.TIMESTAMP_LTZ) || column.type().is(TypeKind.TIMESTAMP_TZ)) {
                throw SqlException.compilation(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        copy.source().position(),
                        "TIMESTAMP_TZ and LTZ types are not supported for unloading to Parquet. Cast column '%s' to TIMESTAMP_NTZ or VARCHAR."
                                .formatted(column.name()));
            }
            if (header && (column.name().isEmpty() || !names.add(column.name().toUpperCase(Locale.ROOT)))) {
                throw SqlException.compilation(
                        ErrorCode.DUPLICATE_COLUMN,
                        copy.source().position(),
                        "Column '%s' needs a name of its own in a Parquet file.".formatted(column.name()));
            }
        }
    }

    private void refuseIf(boolean refused, String feature) {
        if (refused) {
            throw SqlException.unsupported(copy.position(), feature);
        }
    }
}
