package firn.services.statement.stage;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.LoadReport;
import firn.catalog.Privilege;
import firn.catalog.StageFile;
import firn.planner.load.LoadPlan;
import firn.planner.load.LoadRequest;
import firn.planner.load.MetadataColumn;
import firn.planner.table.TableDefinition;
import firn.services.compute.Appetite;
import firn.services.statement.Access;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.services.statement.TableArguments;
import firn.services.statement.listing.LoadListings;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.Position;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectName;
import firn.sql.tree.StageLocation;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FileSet;
import firn.warehouse.api.LoadError;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Task;
import firn.warehouse.result.Results;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// VALIDATE and COPY_HISTORY, which look at the COPYs that a table has had.
public record PastLoads(StatementContext context) {
    /// A report quotes bad values, so it is for those who could have read or loaded them.
    public List<LoadReport> recent(Located table) {
        return !mayRead(table)
                ? List.of()
                : context.loadReports(
                        table.object(), context.environment().clock().instant().minus(LoadListings.SHOWN));
    }

    public QueryResult history(TableArguments arguments) {
        if (context.describing()) {
            return Results.of(LoadListings.COPY_HISTORY.columns(), List.of());
        }
        Located table = arguments.table();
        Instant start = arguments.time(arguments.required("START_TIME"));
        Instant end = arguments.options().take("END_TIME").map(arguments::time).orElse(Instant.MAX);
        arguments.options().refuseRest();
        List<LoadListings.Load> loads = Lists.without(
                LoadListings.Load.of(table, recent(table)),
                load -> load.time().isBefore(start) || load.time().isAfter(end));
        return Results.of(LoadListings.COPY_HISTORY.columns(), LoadListings.COPY_HISTORY.rows(loads));
    }

    /// Reads again the files in which the COPY found errors.
    public QueryResult validate(TableArguments arguments) {
        QueryResult none = Results.of(LoadError.COLUMNS, List.of());
        if (context.describing()) {
            return none;
        }
        Located table = arguments.table();
        if (!mayRead(table)) {
            throw Errors.insufficient(table);
        }
        String jobId = arguments.options().text(arguments.required("JOB_ID"));
        arguments.options().refuseRest();
        Optional<LoadReport> found = find(table.object(), jobId, arguments);
        if (found.isEmpty()) {
            return none;
        }
        LoadReport report = found.get();
        if (report.mapping().equals("SELECT")) {
            throw SqlException.unsupported(arguments.position(), "VALIDATE of a COPY with a transformation");
        }
        List<Task.StagedFile> files = new ArrayList<>();
        List<LoadError> missing = new ArrayList<>();
        Map<Long, Map<String, Task.StagedFile>> stages = new HashMap<>();
        for (LoadReport.File file : Lists.without(report.files(), file -> file.errors() == 0)) {
            Task.StagedFile staged = stages.computeIfAbsent(
                            file.stageId(), id -> list(id, report, arguments.position()))
                    .get(file.path());
            if (staged != null && staged.contentKey().equals(file.md5())) {
                files.add(staged);
            } else {
                missing.add(LoadError.ofFile(file.name(), FileChoice.notFound(file.name())));
            }
        }
        if (files.isEmpty() && missing.isEmpty()) {
            return none;
        }
        FileFormat format = new FileFormats(context).resolve(report.format());
        LoadPlan plan = plan(table, report, format, arguments.position());
        return context.tasks()
                .read(
                        Appetite.STREAMING,
                        (process, taskId, key) -> process.run(
                                taskId, new Task.FindErrors(new FileSet(files, format), plan, missing, key)));
    }

    private boolean mayRead(Located table) {
        Access access = context.names().access();
        return !table.isShared() && (access.has(table, Privilege.SELECT) || access.has(table, Privilege.INSERT));
    }

    /// Empty for a statement that failed, and so loaded nothing.
    private Optional<LoadReport> find(CatalogObject table, String jobId, TableArguments arguments) {
        boolean last = jobId.equalsIgnoreCase("_last");
        Optional<LoadReport> found = context.loadReports(table, Instant.EPOCH).reversed().stream()
                .filter(report -> last
                        ? report.sessionId() == context.session().id()
                        : report.queryId().equalsIgnoreCase(jobId))
                .findFirst();
        if (found.isPresent() || (!last && hasFailed(jobId))) {
            return found;
        }
        throw arguments.invalid(
                last
                        ? "We couldn't find a copy for this table which occurred during this session "
                        : "Invalid Job UUID provided.");
    }

    private boolean hasFailed(String queryId) {
        try {
            context.others().result(queryId);
            return false;
        } catch (SqlException e) {
            return e.errorCode() == ErrorCode.STATEMENT_HAS_NO_RESULT;
        }
    }

    /// By their paths. A stage that is gone, or that was only a URL, has none.
    private Map<String, Task.StagedFile> list(long stageId, LoadReport report, Position position) {
        Optional<StageLocation> location = Located.find(context.snapshot(), stageId)
                .filter(owner -> owner.object().definition() instanceof Definition.Stage
                        || owner.object().definition() instanceof Definition.Table)
                .<StageLocation>map(owner -> new StageLocation.Path(
                        position,
                        owner.object().definition() instanceof Definition.Stage
                                ? StageLocation.Kind.NAMED
                                : StageLocation.Kind.TABLE,
                        new ObjectName.Parts(position, identifiers(owner.fullName(), position)),
                        report.prefix()))
                .or(() -> Optional.<StageLocation>of(
                                new StageLocation.Path(position, StageLocation.Kind.USER, null, report.prefix()))
                        .filter(_ -> stageId == context.session().user().id()));
        return location.map(place -> StagePath.resolve(context, place, "VALIDATE"))
                .map(path -> path.files().stream().collect(Collectors.toMap(StageFile::path, path::staged)))
                .orElse(Map.of());
    }

    private LoadPlan plan(Located table, LoadReport report, FileFormat format, Position position) {
        TableDefinition definition = PlannerForms.table(table.object(), table.fullName());
        return context.planner()
                .planLoad(new LoadRequest(
                        position,
                        definition,
                        identifiers(report.columns(), position),
                        null,
                        LoadOptions.match(report.mapping()),
                        report.metadata().entrySet().stream()
                                .collect(Collectors.toMap(
                                        entry -> new Identifier(position, entry.getKey(), false),
                                        entry -> MetadataColumn.valueOf(entry.getValue()))),
                        !(format instanceof FileFormat.Csv),
                        report.truncates(),
                        format.forLoading(context.settings())));
    }

    private static List<Identifier> identifiers(List<String> names, Position position) {
        return Lists.map(names, name -> new Identifier(position, name, true));
    }
}
