package firn.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// Works out how a file is written, and the statements that make a table of it.
public interface LoadPlanner {
    /// What the client knows. Columns are types by their names, in order.
    ///
    /// @param table its name, as SQL has it
    /// @param location where the content will be staged, such as `@~/a`
    /// @param options flags of `firn load`
    /// @param tableColumns from DESCRIBE; none if the table is to be made
    /// @param fileColumns from INFER_SCHEMA, after an [Undecided]; otherwise none
    record Request(
            String table,
            String location,
            List<String> options,
            Map<String, String> tableColumns,
            Map<String, String> fileColumns) {}

    /// What comes of reading a file.
    sealed interface Plan {
        /// What to stage: the file, or a copy beside it with only the rows of data.
        Path content();
    }

    /// How to load a file.
    ///
    /// @param notes the decisions that were taken
    /// @param columns each one's type by its name, in order
    /// @param rows empty if the format's records are not counted ahead
    /// @param createTable null if the table exists
    record Decided(
            List<String> notes,
            Map<String, String> columns,
            OptionalLong rows,
            @Nullable String createTable,
            String copy,
            Path content)
            implements Plan {}

    /// The file declares its columns, which only a warehouse reads.
    ///
    /// @param fileFormat the options with which INFER_SCHEMA finds them
    record Undecided(String fileFormat, Path content) implements Plan {}

    /// Fails with a `SqlException` that says what to correct.
    ///
    /// @param file alone in a folder that may be written to
    Plan plan(Path file, Request request) throws IOException;
}
