package firn.warehouse.load;

import firn.kernel.KernelSession;
import firn.kernel.emit.StagedTable;
import firn.planner.load.LoadPlan;
import firn.planner.plan.Column;
import firn.planner.plan.Plan;
import firn.sql.Lists;
import firn.warehouse.api.LoadError;
import firn.warehouse.write.Workshop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Reads files into tables of the kernel, one for each piece, and fails at the first bad record.
///
/// @param owner the session that will read the tables
/// @param maxRows how many records are needed; the tables may have more, and faults beyond them do not count
record PieceTables(KernelSession owner, long maxRows) {
    private static final long FEW_ROWS = 10_000;

    private record Outcome(
            StagedTable rows,
            long records,
            long soundRecords,
            @Nullable LoadError error) {}

    /// Makes a piece's rows of its fields, and tells the [BadRows] of those that fail.
    interface Shaping {
        StagedTable rows(KernelSession session, StagedTable fields, BadRows bad);
    }

    int pieceBytes(Workshop workshop) {
        return maxRows <= FEW_ROWS
                ? Reading.SMALL_PIECE_BYTES
                : workshop.sizes().pieceBytes();
    }

    /// @param plan null if the records are not converted
    List<StagedTable> read(Reading reading, @Nullable LoadPlan plan, Shaping shaping) {
        List<StagedTable> tables = new ArrayList<>();
        long[] records = {0};
        PieceJob.<Outcome>runAll(
                reading,
                job -> stage(job, plan, shaping),
                outcome -> {
                    if (outcome.error() != null && records[0] + outcome.soundRecords() < maxRows) {
                        throw outcome.error().toException();
                    }
                    records[0] += outcome.records();
                    tables.add(outcome.rows());
                },
                () -> records[0] >= maxRows);
        return tables;
    }

    /// The tables' rows, in order.
    ///
    /// @param inputs gains the tables
    /// @param columns makes columns for one table, whose ids nothing else has
    static Plan union(
            List<StagedTable> tables,
            List<Column> output,
            Map<String, StagedTable> inputs,
            UnaryOperator<Column> columns) {
        List<Plan> pieces = new ArrayList<>();
        for (StagedTable table : tables) {
            // No name of the services' can hold a NUL.
            String name = "\0" + table.name();
            inputs.put(name, table);
            pieces.add(new Plan.Input(name, tables.size() == 1 ? output : Lists.map(output, columns)));
        }
        return switch (pieces.size()) {
            case 0 -> new Plan.Values(output, List.of());
            case 1 -> pieces.getFirst();
            default -> new Plan.SetOperation(Plan.SetOperator.UNION_ALL, pieces, output);
        };
    }

    private Outcome stage(PieceJob job, @Nullable LoadPlan plan, Shaping shaping) {
        StagedFields fields = job.stageFields();
        BadRows bad = new BadRows(fields, plan == null ? 0 : plan.targets().size(), BadRows.Interest.FIRST);
        StagedTable rows = job.session().share(shaping.rows(job.session(), fields.table(), bad), owner);
        int first = bad.ordinals().nextSetBit(0);
        LoadError error = first < 0
                ? null
                : ErrorPlacer.place(job, bad, plan).stream()
                        .flatMap(List::stream)
                        .findFirst()
                        .orElseThrow();
        return new Outcome(rows, bad.recordCount(), first, error);
    }
}
