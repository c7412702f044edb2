package firn.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/// Works out how a file is written, and the statements that make a table of it.
public interface LoadPlanner {
    /// How to load a file.
    ///
    /// @param notes the decisions that were taken
    /// @param columns each one's type by its name, in order
    /// @param rows empty if the format's records are not counted ahead
    /// @param content what to stage: the file, or a copy beside it with only the rows of data
    record Plan(
            List<String> notes,
            Map<String, String> columns,
            OptionalLong rows,
            String createTable,
            String copy,
            Path content) {}

    /// Fails with a `SqlException` that says what to correct.
    ///
    /// @param file alone in a folder that may be written to
    /// @param table its name, as SQL has it
    /// @param location where the content will be staged, such as `@~/a`
    /// @param options flags of `firn load`
    Plan plan(Path file, String table, String location, List<String> options) throws IOException;
}
