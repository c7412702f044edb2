package firn.services.statement.stage;

import firn.catalog.CatalogObject;
import firn.catalog.CommitConflictException;
import firn.catalog.LoadReport;
import firn.catalog.PartitionChanges;
import firn.catalog.StageFile;
import firn.catalog.TableWrites;
import firn.planner.load.LoadPlan;
import firn.planner.load.LoadRequest;
import firn.planner.plan.ResultColumn;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.services.compute.Appetite;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Options;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.services.statement.Tasks;
import firn.sql.Lists;
import firn.sql.tree.Identifier;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FileOutcome;
import firn.warehouse.api.FileSet;
import firn.warehouse.api.LoadError;
import firn.warehouse.api.OnError;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// COPY INTO a table. The rows, the load history and the purge commit together.
public final class CopyInto {
    private static final Listing<LoadReport.File> REPORT = new Listing<LoadReport.File>()
            .text("file", LoadReport.File::fullName)
            .text("status", file -> file.status().name())
            .number("rows_parsed", LoadReport.File::rowsParsed)
            .number("rows_loaded", LoadReport.File::rowsLoaded)
            .number("error_limit", LoadReport.File::errorLimit)
            .number("errors_seen", LoadReport.File::errors)
            .text("first_error", LoadReport.File::firstError)
            .number("first_error_line", LoadReport.File::firstErrorLine)
            .number("first_error_character", LoadReport.File::firstErrorCharacter)
            .text("first_error_column_name", LoadReport.File::firstErrorColumn);

    private final StatementContext context;

    private record Job(
            Statement.CopyInto statement,
            CatalogObject table,
            StagePath location,
            FileFormat format,
            LoadOptions options,
            LoadPlan plan) {
        FileSet source(List<StageFile> files) {
            return new FileSet(Lists.map(files, location::staged), format);
        }
    }

    public CopyInto(StatementContext context) {
        this.context = context;
    }

    public Outcome copy(Statement.CopyInto copy) {
        List<String> name = context.fullName(ObjectKind.TABLE, copy.table(), "COPY");
        CatalogObject table = context.names().require(ObjectKind.TABLE, name);
        var written = new Options(context.planner(), copy.options());
        StagePath location =
                StagePath.toLoad(context, copy.source(), context.names().locate(ObjectKind.TABLE, name), written);
        FileFormat format = new FileFormats(context).resolve(written, location.fileFormat());
        LoadOptions options = LoadOptions.take(written);
        FileChoice files = FileChoice.take(location, written);
        written.refuseRest();
        options.check(copy, format);
        if (options.purge() && copy.source() != null) {
            StagePath.requireWritable(context, context.names(), copy.source(), "COPY");
        }

        TableDefinition definition = PlannerForms.table(table, name);
        LoadPlan plan = context.planner()
                .planLoad(new LoadRequest(
                        copy.position(),
                        definition,
                        copy.columns(),
                        copy.transformation(),
                        options.match(),
                        options.metadata(),
                        !(format instanceof FileFormat.Csv),
                        options.truncates(),
                        format.forLoading(context.settings())));
        var job = new Job(copy, table, location, format, options, plan);
        return switch (options.validation()) {
            case LoadOptions.ReturnRows(long count) -> preview(job, files, definition.columns(), count);
            case LoadOptions.ReturnErrors(boolean partlyLoadedToo) -> findErrors(job, files, partlyLoadedToo);
            case null -> context.describing() ? REPORT.of(context, List.of()) : loadOnce(job, files);
        };
    }

    private Outcome preview(Job job, FileChoice files, List<TableColumn> columns, long count) {
        if (context.describing()) {
            return context.rows(Lists.map(columns, column -> ResultColumn.of(column.name(), column.type())), List.of());
        }
        FileSet source = job.source(job.options().withinSizeLimit(notLoaded(job, files.all())));
        return context.result(context.tasks()
                .read(
                        Appetite.STREAMING,
                        (process, taskId, key) ->
                                process.run(taskId, new Task.Preview(source, job.plan(), columns, count, key))));
    }

    private Outcome findErrors(Job job, FileChoice files, boolean partlyLoadedToo) {
        if (context.describing()) {
            return context.rows(LoadError.COLUMNS, List.of());
        }
        Set<StageFile> fresh = Set.copyOf(notLoaded(job, files.all()));
        List<LoadReport.File> partlyLoaded = !partlyLoadedToo
                ? List.of()
                : context.loadReports(job.table(), Instant.EPOCH).stream()
                        .flatMap(report -> report.files().stream())
                        .filter(file -> file.status() == LoadReport.Status.PARTIALLY_LOADED)
                        .toList();
        FileSet source = job.source(job.options()
                .withinSizeLimit(files.all().stream()
                        .filter(file -> fresh.contains(file)
                                || partlyLoaded.stream().anyMatch(loaded -> loaded.describes(file)))
                        .toList()));
        return context.result(context.tasks()
                .read(
                        Appetite.STREAMING,
                        (process, taskId, key) ->
                                process.run(taskId, new Task.FindErrors(source, job.plan(), List.of(), key))));
    }

    private List<StageFile> notLoaded(Job job, List<StageFile> files) {
        return job.options().force()
                ? files
                : context.catalog().transactions().notLoaded(context.scope().transactionId(), job.table(), files);
    }

    /// A conflict means that another COPY has loaded one of the files, so each round has fewer.
    private Outcome loadOnce(Job job, FileChoice choice) {
        List<StageFile> files = job.options().onError().equals(OnError.ABORT) ? choice.all() : choice.found();
        while (true) {
            List<StageFile> pending = job.options().withinSizeLimit(notLoaded(job, files));
            if (pending.isEmpty() && choice.missing().isEmpty()) {
                return context.write(_ -> context.status("Copy executed with 0 files processed."));
            }
            try {
                return load(job, pending, choice.missing());
            } catch (CommitConflictException _) {
                // Go again, without that file.
            }
        }
    }

    private Outcome load(Job job, List<StageFile> files, List<String> missing) {
        List<Task.StagedFile> staged = job.source(files).files();
        Tasks.Attempt<Reply.Loaded> task = (process, taskId, key) -> process.run(
                taskId,
                new Task.Load(staged, job.format(), job.plan(), job.options().onError(), key));
        return context.tasks().write(job.table().id(), Appetite.STREAMING, task, loaded -> {
            List<LoadReport.File> report = new ArrayList<>();
            Map<StageFile, Long> rowCounts = new LinkedHashMap<>();
            for (StageFile file : files) {
                FileOutcome outcome = loaded.files().get(report.size());
                report.add(describe(job, file, outcome));
                if (!outcome.failed()) {
                    rowCounts.put(file, outcome.rowsLoaded());
                }
            }
            missing.forEach(path -> report.add(new LoadReport.File(
                    0,
                    path,
                    "",
                    path,
                    path,
                    0,
                    0,
                    0,
                    1,
                    1,
                    FileChoice.notFound(path).getMessage(),
                    null,
                    null,
                    null)));
            Outcome outcome = context.write(writes -> publish(writes, job, loaded.partitions(), rowCounts, report));
            if (job.options().purge()) {
                job.location().purgeAfterCommit(context, List.copyOf(rowCounts.keySet()));
            }
            return outcome;
        });
    }

    /// @param rowCounts of the files that count as loaded
    private Outcome publish(
            TableWrites writes,
            Job job,
            List<Partition> partitions,
            Map<StageFile, Long> rowCounts,
            List<LoadReport.File> files) {
        LoadOptions options = job.options();
        writes.change(job.table(), PartitionChanges.adding(partitions));
        rowCounts.forEach(
                (file, rowCount) -> writes.recordLoad(job.table(), file, rowCount, options.force(), options.purge()));
        writes.recordReport(
                job.table(),
                new LoadReport(
                        context.queryId(),
                        context.session().id(),
                        context.environment().clock().millis(),
                        job.location().path(),
                        FileFormats.store(job.format()),
                        Lists.map(job.statement().columns(), Identifier::text),
                        options.mapping(job.statement()),
                        options.metadata().entrySet().stream()
                                .collect(Collectors.toMap(
                                        entry -> entry.getKey().text(),
                                        entry -> entry.getValue().name())),
                        options.truncates(),
                        files));
        return REPORT.of(context, Lists.without(files, file -> options.failedOnly() && file.errors() == 0));
    }

    private static LoadReport.File describe(Job job, StageFile file, FileOutcome outcome) {
        LoadError error = outcome.firstError();
        LoadError.Place place = error == null ? null : error.place();
        return new LoadReport.File(
                job.location().stage().id(),
                file.path(),
                file.md5(),
                job.location().fileNameOf(file),
                job.location().nameOf(file),
                file.sizeBytes(),
                outcome.rowsParsed(),
                outcome.rowsLoaded(),
                outcome.errors(),
                job.options().onError().errorLimit(outcome.rowsParsed()),
                error == null ? null : error.summary(),
                place == null ? null : place.line(),
                place == null ? null : place.character(),
                place == null ? null : place.column());
    }
}
