package firn.planner.load;

import firn.planner.plan.ResultColumn;
import firn.sql.Position;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Option;
import firn.sql.tree.StageLocation;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What the binder asks about stages and past activity. The answers name inputs, which whoever runs the plan supplies.
public interface StagedData {
    /// The files of a stage.
    ///
    /// @param documents whether a record is one variant, and not fields of text
    /// @param typed whether the format stores the parts of its documents as typed columns
    record Source(String input, boolean documents, boolean typed) {}

    record Rows(String input, List<ResultColumn> columns) {}

    @SuppressWarnings("ImmutableEnumChecker")
    enum TableFunction {
        INFER_SCHEMA,
        VALIDATE("TABLE_NAME"),
        GET_QUERY_OPERATOR_STATS("QUERY_ID"),
        COPY_HISTORY("TABLE_NAME", "START_TIME", "END_TIME"),
        LOGIN_HISTORY("TIME_RANGE_START", "TIME_RANGE_END", "RESULT_LIMIT"),
        LOGIN_HISTORY_BY_USER("USER_NAME", "TIME_RANGE_START", "TIME_RANGE_END", "RESULT_LIMIT"),
        QUERY_HISTORY("END_TIME_RANGE_START", "END_TIME_RANGE_END", "RESULT_LIMIT"),
        QUERY_HISTORY_BY_SESSION("SESSION_ID", "END_TIME_RANGE_START", "END_TIME_RANGE_END", "RESULT_LIMIT"),
        QUERY_HISTORY_BY_USER("USER_NAME", "END_TIME_RANGE_START", "END_TIME_RANGE_END", "RESULT_LIMIT"),
        QUERY_HISTORY_BY_WAREHOUSE("WAREHOUSE_NAME", "END_TIME_RANGE_START", "END_TIME_RANGE_END", "RESULT_LIMIT"),
        WAREHOUSE_LOAD_HISTORY("DATE_RANGE_START", "DATE_RANGE_END", "WAREHOUSE_NAME"),
        WAREHOUSE_METERING_HISTORY("DATE_RANGE_START", "DATE_RANGE_END", "WAREHOUSE_NAME");

        /// The parameters that can be given without their names.
        public final List<String> positional;

        TableFunction(String... positional) {
            this.positional = List.of(positional);
        }

        /// Those that tell of the past are in INFORMATION_SCHEMA.
        public static Optional<TableFunction> named(List<String> name) {
            boolean isInSchema = name.size() > 1 && name.get(name.size() - 2).equals("INFORMATION_SCHEMA");
            return Arrays.stream(values())
                    .filter(function -> function.name().equals(name.getLast()))
                    .filter(function ->
                            name.size() == 1 || (isInSchema && function.name().contains("_HISTORY")))
                    .findFirst();
        }
    }

    /// Names are complete, and values are literals.
    ///
    /// @param format null for the stage's own
    Source open(StageLocation location, @Nullable ObjectName format, List<Option> options);

    /// Values are literals. VALIDATE's table comes as TABLE_NAME.
    Rows call(TableFunction function, Position position, List<Option> arguments);
}
