package firn.services.statement.stage;

import firn.catalog.StageFile;
import firn.services.reply.Outcome;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.tree.StageLocation;
import firn.sql.tree.Statement;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// PUT, GET, LIST and REMOVE. PUT and GET only tell the driver what to move.
public final class StageStatements {
    private static final long DEFAULT_UPLOAD_THREADS = 4;
    private static final long DEFAULT_DOWNLOAD_THREADS = 10;
    private static final long MAX_THREADS = 99;

    private static final List<String> SOURCE_COMPRESSIONS =
            List.of("AUTO_DETECT", "GZIP", "BZ2", "BROTLI", "ZSTD", "DEFLATE", "RAW_DEFLATE", "NONE");

    private final StatementContext context;

    public StageStatements(StatementContext context) {
        this.context = context;
    }

    /// A driver sends the statement again for each file, with the name that the file is to have.
    public Outcome put(Statement.Put put) {
        StagePath location = internal(put.stage(), "PUT");
        String localPath = put.localPath();
        String path = location.inside(
                localPath.substring(Math.max(localPath.lastIndexOf('/'), localPath.lastIndexOf('\\')) + 1));
        if (!InternalStage.isPath(path)) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_PARAMETER_VALUE, put.stage().position(), InternalStage.PATH_RULE);
        }
        var options = new Options(context.planner(), put.options());
        var upload = new Outcome.Upload(
                localPath,
                new Outcome.UploadTarget(location.stage().id(), path, options.flag("OVERWRITE", false)),
                options.flag("AUTO_COMPRESS", true),
                options.take("SOURCE_COMPRESSION")
                        .map(option -> options.choice(option, SOURCE_COMPRESSIONS))
                        .orElse("AUTO_DETECT")
                        .toLowerCase(Locale.ROOT),
                options.number("PARALLEL", 1, MAX_THREADS).orElse(DEFAULT_UPLOAD_THREADS));
        options.refuseRest();
        return upload;
    }

    public Outcome get(Statement.Get get) {
        var options = new Options(context.planner(), get.options());
        var download = new Outcome.Download(
                withDistinctNames(get, internal(get.stage(), "GET").files(options)),
                get.localPath(),
                options.number("PARALLEL", 1, MAX_THREADS).orElse(DEFAULT_DOWNLOAD_THREADS));
        options.refuseRest();
        return download;
    }

    public Outcome list(Statement.ListFiles list) {
        StagePath location = StagePath.resolve(context, list.stage(), "LIST");
        var options = new Options(context.planner(), list.options());
        List<StageFile> files = location.files(options);
        options.refuseRest();
        return new Listing<StageFile>()
                .text("name", location::nameOf)
                .number("size", StageFile::sizeBytes)
                .text("md5", StageFile::md5)
                .text(
                        "last_modified",
                        file -> DateTimeFormatter.RFC_1123_DATE_TIME.format(
                                file.modifiedAt().atOffset(ZoneOffset.UTC)))
                .of(context, files);
    }

    public Outcome remove(Statement.RemoveFiles remove) {
        StagePath location = StagePath.resolve(context, remove.stage(), "REMOVE");
        var options = new Options(context.planner(), remove.options());
        List<StageFile> files = location.files(options);
        options.refuseRest();
        Outcome reply = new Listing<StageFile>()
                .text("name", location::nameOf)
                .constant("result", "removed")
                .of(context, files);
        return context.describing() ? reply : location.stage().remove(context, files, reply);
    }

    private StagePath internal(StageLocation written, String operation) {
        StagePath location = StagePath.resolve(context, written, operation);
        if (location.stage() instanceof ExternalStage) {
            throw SqlException.unsupported(written.position(), operation + " with an external stage");
        }
        return location;
    }

    /// A driver puts all the files into one folder, where one would replace another.
    private static List<StageFile> withDistinctNames(Statement.Get get, List<StageFile> files) {
        Map<String, String> paths = new HashMap<>();
        for (StageFile file : files) {
            String other = paths.put(file.path().substring(file.path().lastIndexOf('/') + 1), file.path());
            if (other != null) {
                throw Errors.refused(
                        get.position(),
                        "GET would give '%s' and '%s' the same local name. Get their folders one at a time."
                                .formatted(other, file.path()));
            }
        }
        return files;
    }
}
