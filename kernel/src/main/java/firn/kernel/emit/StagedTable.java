package firn.kernel.emit;

import firn.sql.Lists;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Rows in a temporary table of the kernel, in their order. Its columns are named by [#columnName].
///
/// @param ranges of each column's values
/// @param excerpt null for a whole table. Only a plan can read an excerpt.
public record StagedTable(
        String name,
        List<KernelColumn> columns,
        long rowCount,
        List<Range> ranges,
        @Nullable Excerpt excerpt) {
    /// Some columns of some rows.
    ///
    /// @param table the user's, by its name
    /// @param indexes of the kernel's columns
    /// @param coded the indexes of those that are ENUMs
    /// @param spans by a column's index, its parts if they have whole numbers in order and no NULL; else none
    /// @param conditions each gives SQL from the table's alias
    public record Excerpt(
            String table,
            List<Integer> indexes,
            Set<Integer> coded,
            IntFunction<List<Span>> spans,
            List<UnaryOperator<String>> conditions) {}

    public record Span(Range range, long rowCount) {}

    public StagedTable(String name, List<KernelColumn> columns, long rowCount, List<Range> ranges) {
        this(name, columns, rowCount, ranges, null);
    }

    public StagedTable(String name, List<KernelColumn> columns, long rowCount) {
        this(name, columns, rowCount, Lists.map(columns, Range::of));
    }

    public static String columnName(int index) {
        return "o" + index;
    }
}
