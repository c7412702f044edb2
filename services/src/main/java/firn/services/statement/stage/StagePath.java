package firn.services.statement.stage;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Privilege;
import firn.catalog.StageFile;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.Names;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.sql.parser.SqlParser;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.tree.StageLocation;
import firn.sql.tree.Statement;
import firn.sql.value.Value;
import firn.storage.ExternalAccess;
import firn.warehouse.api.Task;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A place in a stage of any kind. A [StageFile] that it lists has the size, the time of change and the identity
/// under which a load is recorded; its path is for that record, so show [#nameOf] or [#fileNameOf] instead.
///
/// @param path a prefix of the files' paths: `a` also covers `ab.csv`
public record StagePath(Stage stage, String path) {
    private static final int MAX_PATTERN_LENGTH = 10_000;

    public static StagePath resolve(StatementContext context, StageLocation location, String operation) {
        return resolve(context, location, operation, null);
    }

    /// The source of a COPY INTO a table. Takes a URL's credentials from the options, and adds the stage's
    /// COPY_OPTIONS to them.
    ///
    /// @param source null for the table's own stage
    static StagePath toLoad(StatementContext context, @Nullable StageLocation source, Located table, Options options) {
        if (source == null) {
            context.names().access().require(table, Privilege.OWNERSHIP);
            noteUse(context, table, false);
        }
        StagePath location = source == null
                ? new StagePath(ofTable(context, table.object()), "")
                : resolve(context, source, "COPY", options);
        StageDefaults.addTo(options, location.stage().definition());
        return location;
    }

    /// Resolves a location that may be a URL.
    ///
    /// @param options have a URL's credentials; null for a statement that takes no URL
    static StagePath resolve(
            StatementContext context, StageLocation location, String operation, @Nullable Options options) {
        return switch (location) {
            case StageLocation.Path written ->
                new StagePath(
                        stage(context, written, operation, isChanged(context, operation, options)), written.path());
            case StageLocation.Url url -> {
                if (options == null) {
                    throw Errors.refused(
                            url.position(), operation + " takes a stage, and no URL. Create a stage for it.");
                }
                context.reads().footprint().useUrl(url.url(), isChanged(context, operation, options));
                yield at(context, new ExternalOptions(context, options).take(url.position(), url.url(), null));
            }
            case StageLocation.Dynamic _ -> resolve(context, spelled(context, location), operation, options);
        };
    }

    /// A user's stage and a URL take no privilege.
    public static void requireWritable(
            StatementContext context, Names names, StageLocation location, String operation) {
        if (spelled(context, location) instanceof StageLocation.Path written
                && written.kind() != StageLocation.Kind.USER) {
            require(context, names, written, operation, Privilege.WRITE);
        }
    }

    /// A table's stage is its owner's alone, and an external stage takes USAGE in either direction.
    private static Located require(
            StatementContext context, Names names, StageLocation.Path written, String operation, Privilege privilege) {
        ObjectKind kind = written.kind() == StageLocation.Kind.TABLE ? ObjectKind.TABLE : ObjectKind.STAGE;
        List<String> name = context.fullName(kind, Objects.requireNonNull(written.name()), operation);
        Located located = names.locateExactly(kind, name);
        boolean isExternal =
                located.object().definition() instanceof Definition.Stage stage && stage.external() != null;
        names.access()
                .require(
                        located,
                        kind == ObjectKind.TABLE ? Privilege.OWNERSHIP : isExternal ? Privilege.USAGE : privilege);
        return located;
    }

    private static StageLocation spelled(StatementContext context, StageLocation location) {
        if (!(location instanceof StageLocation.Dynamic dynamic)) {
            return location;
        }
        String text = context.planner().evaluate(dynamic.source()) instanceof Value.Text(String given) ? given : "";
        return SqlParser.of(context.settings()).stageLocation(text);
    }

    private static StagePath at(StatementContext context, Definition.External external) {
        ExternalAccess.Place place = ExternalOptions.place(context, external);
        String folder = place.prefix().substring(0, place.prefix().lastIndexOf('/') + 1);
        var stage = new ExternalStage(
                StageFile.EXTERNAL,
                Definition.Stage.DEFAULT,
                new ExternalAccess.Place(place.store(), place.root(), folder));
        return new StagePath(stage, place.prefix().substring(folder.length()));
    }

    /// An unload's target comes with options, and the stages that its query reads with none.
    private static boolean isChanged(StatementContext context, String operation, @Nullable Options options) {
        return operation.equals("PUT")
                || operation.equals("REMOVE")
                || (options != null && context.invocation().parsed().statement() instanceof Statement.CopyIntoLocation);
    }

    private static void noteUse(StatementContext context, Located owner, boolean isChanged) {
        if (!context.names().access().isForeign()) {
            context.reads()
                    .footprint()
                    .useStage(owner, !context.sessionContext().inDefinition(), isChanged);
        }
    }

    private static Stage stage(
            StatementContext context, StageLocation.Path written, String operation, boolean isChanged) {
        if (written.kind() == StageLocation.Kind.USER) {
            long userId = context.session().user().id();
            Located.find(context.snapshot(), userId).ifPresent(user -> noteUse(context, user, isChanged));
            return new InternalStage(context.catalog().stageFiles(), userId, "", Definition.Stage.DEFAULT);
        }
        Located located = require(context, context.names(), written, operation, Privilege.READ);
        if (!context.sessionContext().inDefinition()) {
            context.reads().addDirect(located);
        }
        noteUse(context, located, isChanged);
        CatalogObject object = located.object();
        if (object.definition() instanceof Definition.Stage definition) {
            if (definition.external() != null) {
                return new ExternalStage(
                        object.id(), definition, ExternalOptions.place(context, definition.external()));
            }
            String label = object.name().toLowerCase(Locale.ROOT) + "/";
            return new InternalStage(context.catalog().stageFiles(), object.id(), label, definition);
        }
        return ofTable(context, object);
    }

    private static Stage ofTable(StatementContext context, CatalogObject table) {
        return new InternalStage(
                context.catalog().stageFiles(), table.id(), "", ((Definition.Table) table.definition()).ownStage());
    }

    /// The stage's own FILE_FORMAT, as it is stored.
    public Map<String, List<String>> fileFormat() {
        return stage.definition().fileFormat();
    }

    /// Every file under the path, in order of name.
    List<StageFile> files() {
        return stage.list(path);
    }

    /// The files under the path that match any PATTERN among the options.
    public List<StageFile> files(Options options) {
        Predicate<StageFile> wanted = options.take("PATTERN")
                .map(option -> matching(option, options.text(option)))
                .orElse(_ -> true);
        return files().stream().filter(wanted).toList();
    }

    /// A file that FILES names. As in Snowflake, the name is appended to the path with nothing between.
    Optional<StageFile> find(String name) {
        String inside = inside(name.replaceFirst("^/", ""));
        return path.isEmpty() || path.endsWith("/")
                ? stage.find(inside)
                : stage.find(path + name).or(() -> stage.find(inside));
    }

    /// The path of a file, with this path as its folder.
    String inside(String fileName) {
        return join(path, fileName);
    }

    static String join(String folder, String name) {
        return folder.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    /// What LIST and COPY's report call a file.
    String nameOf(StageFile file) {
        return stage.nameOf(file);
    }

    /// What METADATA$FILENAME and errors call a file.
    String fileNameOf(StageFile file) {
        return stage.fileNameOf(file);
    }

    /// What a warehouse needs to read a file.
    public Task.StagedFile staged(StageFile file) {
        return new Task.StagedFile(
                stage.contentOf(file),
                fileNameOf(file),
                file.md5(),
                file.modifiedAt().toEpochMilli());
    }

    /// For PURGE, once the load has been recorded. The commit itself removes an internal stage's files; this deletes
    /// an external stage's after it.
    void purgeAfterCommit(StatementContext context, List<StageFile> files) {
        context.scope().afterCommit(() -> stage.purge(files));
    }

    private Predicate<StageFile> matching(Option option, String expression) {
        if (expression.length() > MAX_PATTERN_LENGTH) {
            throw Options.invalid(option, "more than %d characters".formatted(MAX_PATTERN_LENGTH));
        }
        try {
            Pattern pattern = Pattern.compile(expression);
            return file -> pattern.matches(fileNameOf(file)) || pattern.matches(nameOf(file));
        } catch (PatternSyntaxException _) {
            throw Options.invalid(option, expression);
        }
    }
}
