package firn.kernel;

import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.Range;
import firn.kernel.emit.StagedTable;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// What one column of some rows holds, and the narrowest encoding that holds it.
record ColumnProfile(Encoding encoding, ColumnStatistics statistics) {
    private static final KernelColumn COUNT = new KernelColumn(DataType.INTEGER, Encoding.INT64);
    private static final int MEASURES = 5;

    /// Within the years of the kernel's own timestamps.
    private static final long MAX_MICROS_SECONDS = 9_000_000_000_000L;

    static List<ColumnProfile> measure(KernelSession session, StagedTable table, RowRun rows) {
        StringJoiner measures = new StringJoiner(", ");
        List<KernelColumn> measureColumns = new ArrayList<>();
        for (int index = 0; index < table.columns().size(); index++) {
            KernelColumn column = table.columns().get(index);
            String name = StagedTable.columnName(index);
            boolean isNumber = column.type().is(TypeKind.NUMBER);
            var sum = new KernelColumn(
                    DataType.number(
                            DataType.MAX_PRECISION, isNumber ? column.type().scale() : 0),
                    Encoding.DECIMAL128);
            // A sum of wider numbers could overflow.
            boolean isSummed = isNumber && column.encoding() != Encoding.DECIMAL128;
            measures.add(measures(column, name))
                    .add("CAST(%s AS %s)".formatted(isSummed ? "sum(" + name + ")" : "NULL", sum.sqlType()));
            measureColumns.addAll(List.of(column, column, COUNT, COUNT, sum));
        }
        long rowCount = rows.rowCount();
        List<ColumnProfile> profiles = new ArrayList<>();
        String sql = "SELECT " + measures + " FROM " + table.name() + " WHERE " + rows.condition();
        session.fetch(sql, measureColumns, batch -> {
            for (KernelColumn column : table.columns()) {
                profiles.add(read(column, batch, profiles.size() * MEASURES, rowCount));
            }
        });
        return profiles;
    }

    /// The least, the greatest, how many are not NULL, and how many are odd: NaN, or finer than microseconds.
    private static String measures(KernelColumn column, String name) {
        String count = "count(" + name + ")";
        if (column.type().kind().isSemiStructured()) {
            // Canonical text is not in the order of its values, so it has no bounds.
            return "NULL::VARCHAR, NULL::VARCHAR, " + count + ", 0::BIGINT";
        }
        return switch (column.encoding()) {
            case DOUBLE ->
                "min(%1$s), max(%1$s), %2$s, %2$s - count(%1$s)"
                        .formatted("CASE WHEN NOT isnan(" + name + ") THEN " + name + " END", count);
            case TEXT, BINARY ->
                "min(%1$s)[1:%3$d], max(%1$s)[1:%3$d], %2$s, 0::BIGINT".formatted(name, count, ShortBounds.LENGTH + 1);
            case TIMESTAMP_PACKED ->
                "min(%1$s), max(%1$s), %2$s, count(CASE WHEN CAST(%1$s AS HUGEINT) %% 1000 <> 0 THEN 1 END)"
                        .formatted(name, count);
            default -> "min(%1$s), max(%1$s), %2$s, 0::BIGINT".formatted(name, count);
        };
    }

    private static ColumnProfile read(KernelColumn column, Batch measures, int first, long rowCount) {
        Value min = measures.value(first, 0);
        Value max = measures.value(first + 1, 0);
        long nullCount = rowCount - measures.unscaled(first + 2, 0);
        long oddCount = measures.unscaled(first + 3, 0);
        long nanCount = column.type().is(TypeKind.FLOAT) ? oddCount : 0;
        BigDecimal sum = measures.value(first + 4, 0) instanceof Value.Decimal(BigDecimal total) ? total : null;
        return new ColumnProfile(
                narrowest(column, min, max, oddCount == 0),
                ShortBounds.of(new ColumnStatistics(min, max, nullCount, nanCount, sum)));
    }

    static ColumnProfile of(KernelColumn column, Value only) {
        boolean hasWholeMicros = !(only instanceof Value.Timestamp timestamp) || timestamp.nano() % 1000 == 0;
        Encoding encoding = narrowest(column, only, only, hasWholeMicros);
        return new ColumnProfile(
                encoding,
                encoding == Encoding.DECIMAL128 && only instanceof Value.Decimal
                        ? new ColumnStatistics(only, only, 0, 0)
                        : ShortBounds.of(ColumnStatistics.ofConstant(only, 1)));
    }

    private static Encoding narrowest(KernelColumn column, Value min, Value max, boolean hasWholeMicros) {
        DataType type = column.type();
        if (type.is(TypeKind.NUMBER)) {
            return new Range(number(min), number(max)).encoding(type.scale());
        }
        boolean fitsMicros = type.kind().isTimestamp()
                && !type.is(TypeKind.TIMESTAMP_TZ)
                && hasWholeMicros
                && fitsMicros(min)
                && fitsMicros(max);
        return fitsMicros ? Encoding.TIMESTAMP_MICROS : column.encoding();
    }

    private static BigDecimal number(Value bound) {
        return bound instanceof Value.Decimal(BigDecimal number) ? number : BigDecimal.ZERO;
    }

    private static boolean fitsMicros(Value bound) {
        return !(bound instanceof Value.Timestamp timestamp) || Math.abs(timestamp.epochSecond()) < MAX_MICROS_SECONDS;
    }
}
