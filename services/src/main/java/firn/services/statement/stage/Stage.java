package firn.services.statement.stage;

import firn.catalog.Definition;
import firn.catalog.StageFile;
import firn.services.reply.Outcome;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.DigestedObject;
import firn.storage.FileContent;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/// A stage of any kind. Paths are relative to it.
sealed interface Stage permits InternalStage, ExternalStage {
    /// Of the named stage, the table or the user; [StageFile#EXTERNAL] for a bare URL.
    long id();

    /// Its default file format and copy options.
    Definition.Stage definition();

    /// The files whose paths start with the text, in order of path.
    List<StageFile> list(String prefix);

    Optional<StageFile> find(String path);

    /// What LIST and COPY's report call a file.
    String nameOf(StageFile file);

    /// What METADATA$FILENAME and errors call a file.
    String fileNameOf(StageFile file);

    FileContent contentOf(StageFile file);

    /// Deletes loaded files that no commit can remove. As in Snowflake, a failure is not reported.
    void purge(List<StageFile> loaded);

    /// Does all of a REMOVE, and gives its reply.
    Outcome remove(StatementContext context, List<StageFile> files, Outcome reply);

    /// Takes in what an unload wrote to the installation's store, and gives its reply.
    ///
    /// @param files by the paths that they are to have
    Outcome publish(
            StatementContext context, SequencedMap<String, DigestedObject> files, boolean overwrite, Outcome reply);

    static SqlException alreadyExists(String name) {
        return new SqlException(
                ErrorCode.FILES_EXIST,
                "Files already existing at the unload destination: %s. Use overwrite option to force unloading."
                        .formatted(name));
    }
}
