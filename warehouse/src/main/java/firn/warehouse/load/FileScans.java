package firn.warehouse.load;

import firn.kernel.KernelSession;
import firn.kernel.emit.StagedTable;
import firn.planner.function.Terms;
import firn.planner.load.FileColumn;
import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.FreshColumns;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.sql.Lists;
import firn.sql.Settings;
import firn.warehouse.api.FileSet;
import firn.warehouse.write.Workshop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Reads the staged files of a plan ahead of it, into tables that can spill.
public final class FileScans {
    private final Workshop workshop;
    private final KernelSession session;
    private final Settings settings;
    private final Map<String, StagedTable> inputs;

    /// Prepares for one plan.
    ///
    /// @param inputs gains the tables
    public FileScans(Workshop workshop, KernelSession session, Settings settings, Map<String, StagedTable> inputs) {
        this.workshop = workshop;
        this.session = session;
        this.settings = settings;
        this.inputs = inputs;
    }

    /// The same rows, from a plan that has no `FileScan`.
    public Plan stage(Plan plan, Map<String, FileSet> files) {
        Map<String, Long> limits = new HashMap<>();
        List<String> scanned = new ArrayList<>();
        Plans.forEachNode(plan, node -> {
            if (node instanceof Plan.FileScan scan) {
                scanned.add(scan.input());
            } else if (node instanceof Plan.Limit limit
                    && limit.count() != null
                    && belowProjections(limit.input()) instanceof Plan.FileScan scan
                    && limit.offset() + limit.count() >= 0) {
                limits.put(scan.input(), limit.offset() + limit.count());
            }
        });
        limits.keySet().removeIf(input -> Collections.frequency(scanned, input) > 1);
        var columns = new FreshColumns(plan);
        return Plans.transform(
                plan,
                node -> node instanceof Plan.FileScan scan
                        ? stage(
                                scan,
                                Objects.requireNonNull(files.get(scan.input())),
                                limits.getOrDefault(scan.input(), Long.MAX_VALUE),
                                columns)
                        : node);
    }

    private static Plan belowProjections(Plan plan) {
        return plan instanceof Plan.Project project ? belowProjections(project.input()) : plan;
    }

    private Plan stage(Plan.FileScan scan, FileSet source, long maxRows, FreshColumns columns) {
        PieceTables pieces = new PieceTables(session, maxRows);
        Reading reading = Reading.strict(
                source, scan.fields(), List.of(), pieces.pieceBytes(workshop), workshop, session.cancellation());
        List<Column> fields = Lists.map(scan.fields(), FileColumn::column);
        List<StagedTable> tables = pieces.read(reading, null, (own, staged, _) -> {
            Projection input = new Projection(own, staged);
            List<Expression> values =
                    Lists.map(scan.assignments(), assignment -> input.rebind(assignment.expression(), fields));
            // A table needs a column, also when only its rows are counted.
            return input.replace(values.isEmpty() ? List.of(Terms.TRUE) : values, settings);
        });
        return PieceTables.union(tables, scan.output(), inputs, column -> columns.next(column.type()));
    }
}
