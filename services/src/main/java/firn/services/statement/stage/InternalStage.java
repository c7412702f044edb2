package firn.services.statement.stage;

import firn.catalog.Definition;
import firn.catalog.Snapshot;
import firn.catalog.StageFile;
import firn.catalog.StageFiles;
import firn.services.reply.Outcome;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.storage.DigestedObject;
import firn.storage.ExpectedObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/// A stage whose files the catalog lists and the installation's own store holds.
///
/// @param id of the named stage, the table or the user
/// @param label what LIST puts before a file's path
record InternalStage(StageFiles files, long id, String label, Definition.Stage definition) implements Stage {
    private static final int MAX_PATH_LENGTH = 1024;
    static final String PATH_RULE =
            "A staged file's path has at most %d characters, and no NUL.".formatted(MAX_PATH_LENGTH);

    @Override
    public List<StageFile> list(String prefix) {
        return files.list(id, prefix);
    }

    @Override
    public Optional<StageFile> find(String path) {
        return files.find(id, path);
    }

    @Override
    public String nameOf(StageFile file) {
        return label + file.path();
    }

    @Override
    public String fileNameOf(StageFile file) {
        return file.path();
    }

    @Override
    public ExpectedObject contentOf(StageFile file) {
        return files.contentOf(file);
    }

    @Override
    public void purge(List<StageFile> loaded) {
        // The commit that recorded the load has removed them.
    }

    @Override
    public Outcome remove(StatementContext context, List<StageFile> removed, Outcome reply) {
        return context.commit(_ -> {
            files.remove(removed);
            return reply;
        });
    }

    @Override
    public Outcome publish(
            StatementContext context, SequencedMap<String, DigestedObject> written, boolean overwrite, Outcome reply) {
        return context.commit(change -> {
            requireLive(change.commit().snapshot(), id);
            written.forEach((path, object) -> {
                if (!overwrite && find(path).isPresent()) {
                    throw Stage.alreadyExists(label + path);
                }
                files.put(file(id, path, object, change.commit().snapshot().time()));
            });
            return reply;
        });
    }

    static StageFile file(long stageId, String path, DigestedObject object, Instant modified) {
        if (!isPath(path)) {
            throw new SqlException(ErrorCode.INVALID_PARAMETER_VALUE, PATH_RULE);
        }
        ExpectedObject content = object.content();
        return new StageFile(
                stageId,
                path,
                content.name(),
                content.key().parentId(),
                content.sizeBytes(),
                object.md5(),
                content.checksum(),
                modified);
    }

    static boolean isPath(String path) {
        return path.length() <= MAX_PATH_LENGTH && path.indexOf('\0') < 0;
    }

    static void requireLive(Snapshot snapshot, long stageId) {
        if (!snapshot.isLive(stageId)) {
            throw new SqlException(
                    ErrorCode.CONTAINER_NOT_FOUND, "The stage was dropped while files were written to it.");
        }
    }
}
