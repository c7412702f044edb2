package firn.warehouse.load;

import firn.kernel.Cancellation;
import firn.kernel.emit.StagedTable;
import firn.planner.load.LoadPlan;
import firn.planner.table.Partition;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.warehouse.api.FileOutcome;
import firn.warehouse.api.LoadError;
import firn.warehouse.api.OnError;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.write.NewObjects;
import firn.warehouse.write.PartitionWriter;
import firn.warehouse.write.Workshop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/// Runs one load, whatever its format: pieces go out to jobs, and their partitions and counts come back in order.
///
/// Files share pieces, so when one that is to be skipped has already given rows, the load starts again without it.
public final class Loader {
    /// @param files what the piece has of each, by its index in the round
    private record Outcome(List<Partition> partitions, Map<Integer, FileOutcome> files) {}

    private static final FileOutcome EMPTY = new FileOutcome(0, 0, 0, null);

    private final Task.Load task;
    private final Reading reading;
    private final PartitionWriter writer;
    private final List<Partition> partitions = new ArrayList<>();
    private final List<FileOutcome> files;
    private final Map<Integer, SqlException> unreadable = new ConcurrentHashMap<>();

    private Loader(
            Task.Load task,
            List<Task.StagedFile> staged,
            Workshop workshop,
            NewObjects objects,
            Cancellation cancellation) {
        this.task = task;
        this.reading = new Reading(
                staged,
                task.format(),
                task.plan().fields(),
                columnNames(task.plan()),
                workshop.sizes().pieceBytes(),
                workshop,
                cancellation,
                task.onError().equals(OnError.ABORT),
                this::giveUp);
        this.writer = new PartitionWriter(workshop, objects, task.plan().columns());
        this.files = new ArrayList<>(Collections.nCopies(staged.size(), EMPTY));
    }

    public static Reply.Loaded load(Task.Load task, Workshop workshop, NewObjects objects, Cancellation cancellation) {
        List<FileOutcome> outcomes =
                new ArrayList<>(Collections.nCopies(task.files().size(), EMPTY));
        List<Integer> pending = IntStream.range(0, task.files().size()).boxed().toList();
        while (true) {
            Loader round = new Loader(task, Lists.map(pending, task.files()::get), workshop, objects, cancellation);
            PieceJob.runAll(round.reading, round::load, round::add, () -> false);
            List<Integer> kept = new ArrayList<>();
            boolean spoiled = false;
            for (int file = 0; file < pending.size(); file++) {
                FileOutcome outcome = round.judge(file);
                outcomes.set(pending.get(file), outcome);
                spoiled |= outcome.rowsLoaded() < round.files.get(file).rowsLoaded();
                if (outcome.rowsLoaded() > 0) {
                    kept.add(pending.get(file));
                }
            }
            if (!spoiled) {
                return new Reply.Loaded(round.partitions, outcomes);
            }
            round.partitions.forEach(
                    partition -> workshop.store().delete(partition.key().objectOf(partition.location())));
            pending = kept;
        }
    }

    static List<String> columnNames(LoadPlan plan) {
        return IntStream.range(0, plan.plain() ? plan.fields().size() : 0)
                .mapToObj(target -> ErrorPlacer.columnName(plan, target))
                .toList();
    }

    private Outcome load(PieceJob job) {
        Optional<PlainLoad.Written> plain = task.plan().plain()
                ? job.loadPlain(new PlainLoad(task.plan(), job.session(), writer))
                : Optional.empty();
        if (plain.isPresent()) {
            return flawless(plain.get().partitions(), plain.get().extents());
        }
        StagedFields fields = job.stageFields();
        BadRows bad = new BadRows(
                fields,
                task.plan().targets().size(),
                task.onError().equals(OnError.ABORT) ? BadRows.Interest.FIRST : BadRows.Interest.FIRST_OF_EACH_FILE);
        StagedTable rows = new Conversion(task.plan(), job.session()).of(fields.table(), bad);
        if (bad.ordinals().isEmpty()) {
            return flawless(writer.write(job.session(), rows), fields.extents());
        }
        List<List<LoadError>> errors = ErrorPlacer.place(job, bad, task.plan());
        Map<Integer, FileOutcome> outcomes = new HashMap<>();
        for (int part = 0; part < errors.size(); part++) {
            Extent extent = fields.extents().get(part);
            LoadError first =
                    errors.get(part).isEmpty() ? null : errors.get(part).getFirst();
            if (first != null && task.onError().equals(OnError.ABORT)) {
                throw first.toException();
            }
            long count = bad.countIn(part);
            outcomes.put(extent.file(), new FileOutcome(extent.records(), extent.records() - count, count, first));
        }
        return new Outcome(writer.write(job.session(), rows), outcomes);
    }

    private static Outcome flawless(List<Partition> written, List<Extent> extents) {
        Map<Integer, FileOutcome> outcomes = new HashMap<>();
        extents.forEach(
                extent -> outcomes.put(extent.file(), new FileOutcome(extent.records(), extent.records(), 0, null)));
        return new Outcome(written, outcomes);
    }

    private void add(Outcome outcome) {
        partitions.addAll(outcome.partitions());
        outcome.files().forEach((file, more) -> {
            FileOutcome sofar = files.get(file);
            files.set(
                    file,
                    new FileOutcome(
                            sofar.rowsParsed() + more.rowsParsed(),
                            sofar.rowsLoaded() + more.rowsLoaded(),
                            sofar.errors() + more.errors(),
                            sofar.firstError() == null ? more.firstError() : sofar.firstError()));
        });
    }

    private void giveUp(int file, SqlException cause) {
        if (reading.strict()) {
            throw cause;
        }
        unreadable.putIfAbsent(file, cause);
    }

    /// What is to be kept of a file that has been read.
    private FileOutcome judge(int file) {
        FileOutcome read = files.get(file);
        SqlException fault = unreadable.get(file);
        if (fault != null) {
            LoadError error = LoadError.ofFile(reading.files().get(file).name(), fault);
            return new FileOutcome(read.rowsParsed(), 0, read.errors() + 1, error);
        }
        boolean skipped = read.errors() > 0 && read.errors() >= task.onError().errorLimit(read.rowsParsed());
        return skipped ? new FileOutcome(read.rowsParsed(), 0, read.errors(), read.firstError()) : read;
    }
}
