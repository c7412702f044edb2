package firn.services.statement;

import firn.catalog.StageFile;
import firn.planner.load.StagedData;
import firn.services.statement.listing.HistoryFunctions;
import firn.services.statement.listing.WarehouseHistory;
import firn.services.statement.stage.FileFormats;
import firn.services.statement.stage.PastLoads;
import firn.services.statement.stage.SchemaInference;
import firn.services.statement.stage.StagePath;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.StageLocation;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FileSet;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.TaskInput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Supplies one statement with the files of the stages that it queries, and the rows of the table functions on them.
final class StagedInputs implements StagedData {
    private final StatementContext context;

    /// A statement may be bound twice, and a function is then not run again.
    private final Map<List<?>, Rows> calls = new HashMap<>();

    StagedInputs(StatementContext context) {
        this.context = context;
    }

    @Override
    public Source open(StageLocation location, @Nullable ObjectName formatName, List<Option> written) {
        StagePath path = StagePath.resolve(context, location, "SELECT");
        FileFormats formats = new FileFormats(context);
        FileFormat format = formatName == null
                ? formats.resolve(path.fileFormat())
                : formats.resolve(new Option(
                        formatName.position(), FileFormats.OPTION, new Option.Word(formatName.position(), formatName)));
        var options = new Options(context.planner(), written);
        List<StageFile> files = path.files(options);
        options.refuseRest();
        return new Source(
                supply(new FileSet(Lists.map(files, path::staged), format)),
                !(format instanceof FileFormat.Csv),
                format instanceof FileFormat.Parquet);
    }

    @Override
    public Rows call(TableFunction function, Position position, List<Option> written) {
        return calls.computeIfAbsent(List.of(function, written), _ -> {
            var arguments = new TableArguments(context, function, position, new Options(context.planner(), written));
            QueryResult rows = switch (function) {
                case INFER_SCHEMA -> new SchemaInference(context).rows(arguments);
                case VALIDATE -> new PastLoads(context).validate(arguments);
                case COPY_HISTORY -> new PastLoads(context).history(arguments);
                case GET_QUERY_OPERATOR_STATS -> new HistoryFunctions(context, arguments).operators();
                case WAREHOUSE_LOAD_HISTORY -> new WarehouseHistory(context, arguments).load();
                case WAREHOUSE_METERING_HISTORY -> new WarehouseHistory(context, arguments).metering();
                case LOGIN_HISTORY, LOGIN_HISTORY_BY_USER -> new HistoryFunctions(context, arguments).logins();
                case QUERY_HISTORY, QUERY_HISTORY_BY_SESSION, QUERY_HISTORY_BY_USER, QUERY_HISTORY_BY_WAREHOUSE ->
                    new HistoryFunctions(context, arguments).queries();
            };
            return new Rows(supply(rows), rows.columns());
        });
    }

    private String supply(TaskInput input) {
        return context.inputs().supply(() -> input);
    }
}
