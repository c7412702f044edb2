package firn.services.statement.listing;

import firn.catalog.Event;
import firn.planner.plan.OperatorRun;
import firn.services.statement.Listing;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The rows of GET_QUERY_OPERATOR_STATS.
final class OperatorListing {
    static final Listing<Row> COLUMNS = new Listing<Row>()
            .text("QUERY_ID", Row::queryId)
            .number("STEP_ID", Row::step)
            .number("OPERATOR_ID", Row::id)
            .document(
                    "PARENT_OPERATORS",
                    DataType.ARRAY,
                    row -> row.parent() == null
                            ? null
                            : Variant.array(List.of(Variant.of(row.parent()))).text())
            .text("OPERATOR_TYPE", row -> row.run().type())
            .document("OPERATOR_STATISTICS", DataType.VARIANT, OperatorListing::statistics)
            .document("EXECUTION_TIME_BREAKDOWN", DataType.VARIANT, OperatorListing::times)
            .document("OPERATOR_ATTRIBUTES", DataType.VARIANT, OperatorListing::attributes);

    private static final int SHARE_DIGITS = 4;

    /// @param inputs the rows of each of its children
    record Row(
            String queryId,
            int step,
            int id,
            @Nullable Integer parent,
            OperatorRun run,
            List<Long> inputs,
            long allMicros) {}

    private OperatorListing() {}

    static List<Row> rows(Event.Query query) {
        List<OperatorRun> runs = Objects.requireNonNullElse(query.operators(), List.of());
        long allMicros = runs.stream().mapToLong(OperatorRun::micros).sum();
        List<Row> rows = new ArrayList<>();
        List<Row> ancestors = new ArrayList<>();
        int step = 0;
        for (OperatorRun run : runs) {
            ancestors.subList(run.depth(), ancestors.size()).clear();
            Integer parent = null;
            if (ancestors.isEmpty()) {
                step++;
            } else {
                parent = ancestors.getLast().id();
                ancestors.getLast().inputs().add(run.outputRows());
            }
            rows.add(new Row(query.queryId(), step, rows.size(), parent, run, new ArrayList<>(), allMicros));
            ancestors.add(rows.getLast());
        }
        return rows;
    }

    private static String statistics(Row row) {
        Map<String, Variant> fields =
                new HashMap<>(Map.of("output_rows", Variant.of(row.run().outputRows())));
        row.inputs().stream().reduce(Long::sum).ifPresent(rows -> fields.put("input_rows", Variant.of(rows)));
        return Variant.object(fields).text();
    }

    private static String times(Row row) {
        BigDecimal share = BigDecimal.valueOf(row.run().micros())
                .divide(BigDecimal.valueOf(Math.max(1, row.allMicros())), SHARE_DIGITS, RoundingMode.HALF_UP);
        return Variant.object(Map.of(
                        "overall_percentage", Variant.of(new Value.Decimal(share), TypeKind.NUMBER),
                        "processor_microseconds", Variant.of(row.run().micros())))
                .text();
    }

    private static @Nullable String attributes(Row row) {
        String detail = row.run().detail();
        String name = row.run().type().equals(OperatorRun.JOIN) ? "join_type" : "table_name";
        return detail == null
                ? null
                : Variant.object(Map.of(name, Variant.of(detail))).text();
    }
}
