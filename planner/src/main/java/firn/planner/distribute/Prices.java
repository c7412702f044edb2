package firn.planner.distribute;

import firn.planner.plan.Column;
import firn.sql.type.TypeKind;
import java.util.List;

/// What work costs, in nanoseconds of one core. Only the ratios matter.
///
/// @param stage for scheduling one fragment on the nodes
/// @param task for each further task of a fragment
/// @param inDriver for each operator that does not run on the nodes
/// @param jitter the most that chance adds to each choice
/// @param keptValues an exchange of no more values goes through the driver
public record Prices(double stage, double task, double inDriver, double jitter, double keptValues) {
    /// For tests: even a few rows are spread, by any of the strategies.
    public static final Prices FORCED = new Prices(1e6, 1e15, 1e12, 2e6, 0);

    static final double SCAN_VALUE = 1.5;
    static final double SEARCH_TEXT = 50;
    static final double ROW = 2;
    static final double PROBE_ROW = 5;
    static final double BUILD_ROW = 30;
    static final double GROUP_ROW = 6;
    static final double NEW_GROUP = 80;
    static final double SORT_ROW = 150;
    static final double SEND_VALUE = 40;
    static final double RECEIVE_VALUE = 15;

    /// For a value that goes into a partition or a staged file.
    public static final double WRITE_VALUE = 60;

    private static final int VALUES_PER_TEXT = 3;

    /// For nodes of so many cores, which all wait while a task is scheduled.
    public static Prices measured(int cores) {
        return new Prices(40e6 * cores, 15e6 * cores, 0, 0, 50_000);
    }

    /// A row's size in values.
    public static double width(List<Column> columns) {
        return 1
                + columns.stream()
                        .map(column -> column.type().kind())
                        .mapToInt(kind -> kind == TypeKind.TEXT || kind.isSemiStructured() ? VALUES_PER_TEXT : 1)
                        .sum();
    }
}
