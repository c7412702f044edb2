package firn.warehouse.load;

import firn.kernel.Cancellation;
import firn.kernel.KernelSession;
import firn.kernel.PlanSources;
import firn.kernel.RowStager;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.StagedTable;
import firn.planner.load.LoadPlan;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.ResultColumn;
import firn.planner.table.TableColumn;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.sql.value.Value;
import firn.warehouse.api.LoadError;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Task;
import firn.warehouse.result.ResultWriter;
import firn.warehouse.write.NewObjects;
import firn.warehouse.write.Workshop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Reads files as a load would, and loads nothing.
public final class Validation {
    private Validation() {}

    public static QueryResult findErrors(
            Task.FindErrors task, Workshop workshop, NewObjects objects, Cancellation cancellation) {
        LoadPlan plan = task.plan();
        List<Task.StagedFile> files = task.source().files();
        Map<Integer, LoadError> unreadable = new ConcurrentSkipListMap<>();
        Reading reading = new Reading(
                files,
                task.source().format(),
                plan.fields(),
                Loader.columnNames(plan),
                Reading.SMALL_PIECE_BYTES,
                workshop,
                cancellation,
                false,
                (file, cause) -> unreadable.putIfAbsent(
                        file, LoadError.ofFile(files.get(file).name(), cause)));
        try (KernelSession session = workshop.kernel().openSession(cancellation);
                RowStager stager = session.stager(
                        Lists.map(LoadError.COLUMNS, column -> KernelColumn.forAnyValue(column.type())))) {
            Consumer<LoadError> add = error -> {
                List<Value> row = error.toRow();
                for (int column = 0; column < row.size(); column++) {
                    stager.set(column, row.get(column));
                }
                stager.endRow();
            };
            task.known().forEach(add);
            PieceJob.runAll(reading, job -> errorsOf(job, plan), errors -> errors.forEach(add), () -> false);
            unreadable.values().forEach(add);
            return result(session, List.of(stager.finish()), LoadError.COLUMNS, null, plan.settings(), objects);
        }
    }

    public static QueryResult preview(
            Task.Preview task, Workshop workshop, NewObjects objects, Cancellation cancellation) {
        LoadPlan plan = task.plan();
        try (KernelSession session = workshop.kernel().openSession(cancellation)) {
            PieceTables pieces = new PieceTables(session, task.rowCount());
            Reading reading = Reading.strict(
                    task.source(),
                    plan.fields(),
                    Loader.columnNames(plan),
                    pieces.pieceBytes(workshop),
                    workshop,
                    cancellation);
            List<TableColumn> loaded = plan.columns();
            List<StagedTable> tables = pieces.read(reading, plan, (own, fields, bad) -> {
                Projection rows = new Projection(own, new Conversion(plan, own).of(fields, bad));
                List<Expression> values = rows.columns();
                return rows.replace(
                        Lists.map(task.columns(), column -> values.get(loaded.indexOf(column))), plan.settings());
            });
            List<ResultColumn> columns =
                    Lists.map(task.columns(), column -> ResultColumn.of(column.name(), column.type()));
            return result(session, tables, columns, task.rowCount(), plan.settings(), objects);
        }
    }

    private static List<LoadError> errorsOf(PieceJob job, LoadPlan plan) {
        StagedFields fields = job.stageFields();
        BadRows bad = new BadRows(fields, plan.targets().size(), BadRows.Interest.ALL);
        new Conversion(plan, job.session()).of(fields.table(), bad);
        return bad.ordinals().isEmpty()
                ? List.of()
                : ErrorPlacer.place(job, bad, plan).stream()
                        .flatMap(List::stream)
                        .toList();
    }

    private static QueryResult result(
            KernelSession session,
            List<StagedTable> tables,
            List<ResultColumn> columns,
            @Nullable Long maxRows,
            Settings settings,
            NewObjects objects) {
        AtomicInteger ids = new AtomicInteger();
        List<Column> output = Lists.map(columns, column -> new Column(ids.incrementAndGet(), column.type()));
        Map<String, StagedTable> inputs = new HashMap<>();
        Plan rows =
                PieceTables.union(tables, output, inputs, column -> new Column(ids.incrementAndGet(), column.type()));
        return ResultWriter.run(
                session,
                Emitter.emit(
                        maxRows == null ? rows : new Plan.Limit(rows, 0, maxRows), settings, PlanSources.of(inputs)),
                columns,
                ResultWriter.display(settings),
                objects::putChunk);
    }
}
