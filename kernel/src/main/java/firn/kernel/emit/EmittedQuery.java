package firn.kernel.emit;

import java.util.List;

/// A SELECT whose columns are named by [StagedTable#columnName] and have exactly the stated physical types.
///
/// @param maxRows no run gives more rows; `Long.MAX_VALUE` when nothing is known
/// @param denseKeyBits the width of its widest group key that is best used as an index into an array; 0 for none
/// @param isLookup whether it only picks rows by a value, and gives the same each time. It can take a LIMIT.
public record EmittedQuery(
        String sql, List<KernelColumn> columns, List<Range> ranges, long maxRows, int denseKeyBits, boolean isLookup) {}
