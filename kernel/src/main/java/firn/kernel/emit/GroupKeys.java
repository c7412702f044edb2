package firn.kernel.emit;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.Encoding;
import firn.sql.type.TypeKind;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Chooses how to group one table's rows by a whole number, from its range.
final class GroupKeys {
    private static final int MAX_DENSE_BITS = 20;
    private static final int MIN_ROWS_PER_DENSE_KEY = 8;
    private static final int KEYS_PER_RANGE = 1 << 20;
    private static final int MAX_RANGES = 32;

    private final Sources sources;
    private int denseBits;

    GroupKeys(Sources sources) {
        this.sources = sources;
    }

    /// The width of the widest key so far that is best used as an index into an array.
    int denseBits() {
        return denseBits;
    }

    /// Conditions that part the groups, if a hash table of them all would not fit the processor's caches and the kernel
    /// can skip the other rows for each. Otherwise none.
    List<String> plan(Plan input, Column column, Fragment key, long maxRows) {
        if ((key.encoding() != Encoding.INT32 && key.encoding() != Encoding.INT64)
                || Plans.anyNode(input, Plan.Join.class::isInstance)) {
            return List.of();
        }
        BigInteger least = key.range().min().toBigInteger();
        BigInteger width = key.range().max().toBigInteger().subtract(least);
        // The kernel keeps two more places, one of them for NULL.
        int bits = width.add(BigInteger.TWO).bitLength();
        // An array costs as much as a few rows for each place, also if a filter leaves it empty.
        if (bits <= MAX_DENSE_BITS && maxRows >= (long) MIN_ROWS_PER_DENSE_KEY << bits) {
            denseBits = Math.max(denseBits, bits);
        }
        int count = (int) Math.min(MAX_RANGES, Math.min(width.doubleValue(), (double) maxRows) / KEYS_PER_RANGE);
        if (count < 2 || !isOrdered(input, column)) {
            return List.of();
        }
        IntFunction<BigInteger> cut =
                index -> least.add(width.multiply(BigInteger.valueOf(index)).divide(BigInteger.valueOf(count)));
        return IntStream.range(0, count)
                .mapToObj(index -> "%s >= %s AND %1$s %s %s"
                        .formatted(key, cut.apply(index), index == count - 1 ? "<=" : "<", cut.apply(index + 1)))
                .toList();
    }

    private boolean isOrdered(Plan input, Column column) {
        if (input instanceof Plan.Project project) {
            Expression value =
                    project.assignments().get(project.output().indexOf(column)).expression();
            while (value instanceof Expression.Cast cast
                    && !cast.lenient()
                    && cast.operand().type().is(TypeKind.NUMBER)) {
                value = cast.operand();
            }
            return value instanceof Expression.ColumnRef(Column source)
                    && project.input().output().contains(source)
                    && isOrdered(project.input(), source);
        }
        if (!(input instanceof Plan.Filter(Plan.Input leaf, List<Expression> conjuncts)) || !conjuncts.isEmpty()) {
            return false;
        }
        StagedTable.Excerpt excerpt = sources.input(leaf.name()).excerpt();
        return excerpt != null
                && excerpt.ordered()
                        .contains(excerpt.indexes().get(leaf.output().indexOf(column)));
    }
}
