package firn.kernel.emit;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Plans;
import firn.planner.table.Encoding;
import firn.sql.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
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
        List<BigInteger> cuts = maxRows < 2L * KEYS_PER_RANGE ? List.of() : cuts(spans(input, column));
        if (cuts.isEmpty()) {
            return List.of();
        }
        return IntStream.rangeClosed(0, cuts.size())
                .mapToObj(index -> index == 0
                        ? key + " < " + cuts.getFirst()
                        : key + " >= " + cuts.get(index - 1)
                                + (index == cuts.size() ? "" : " AND " + key + " < " + cuts.get(index)))
                .toList();
    }

    /// In ascending order, with about as many keys between any two. A node's share of a table has gaps.
    private static List<BigInteger> cuts(List<StagedTable.Span> spans) {
        double total = spans.stream().mapToDouble(GroupKeys::keys).sum();
        int count = (int) Math.min(MAX_RANGES, total / KEYS_PER_RANGE);
        SortedSet<BigInteger> cuts = new TreeSet<>();
        double before = 0;
        int next = 1;
        for (StagedTable.Span span : spans.stream()
                .sorted(Comparator.comparing(each -> each.range().min()))
                .toList()) {
            for (; next < count && total * next / count < before + keys(span); next++) {
                double offset = (total * next / count - before) / keys(span) * width(span);
                cuts.add(span.range().min().add(BigDecimal.valueOf(offset)).toBigInteger());
            }
            before += keys(span);
        }
        return List.copyOf(cuts);
    }

    private static double keys(StagedTable.Span span) {
        return Math.min(width(span) + 1, (double) span.rowCount());
    }

    private static double width(StagedTable.Span span) {
        return span.range().max().subtract(span.range().min()).doubleValue();
    }

    private List<StagedTable.Span> spans(Plan input, Column column) {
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
                    ? spans(project.input(), source)
                    : List.of();
        }
        if (!(input instanceof Plan.Filter(Plan.Input leaf, List<Expression> conjuncts)) || !conjuncts.isEmpty()) {
            return List.of();
        }
        StagedTable.Excerpt excerpt = sources.input(leaf.name()).excerpt();
        return excerpt == null
                ? List.of()
                : excerpt.spans().apply(excerpt.indexes().get(leaf.output().indexOf(column)));
    }
}
