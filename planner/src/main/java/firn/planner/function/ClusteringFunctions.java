package firn.planner.function;

import static firn.planner.function.Parameter.optional;
import static firn.planner.function.Parameter.required;
import static firn.planner.function.ParameterType.TEXT;
import static firn.planner.function.ParameterType.UNTOUCHED;
import static firn.planner.function.SqlFunction.function;

import firn.planner.plan.Expression.Literal;
import firn.sql.parser.SqlParser;
import firn.sql.tree.ObjectName;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Functions that say how well a table is clustered.
final class ClusteringFunctions {
    private static final int DEFAULT_ERROR_COUNT = 10;
    private static final DataType DEPTH_TYPE = DataType.number(18, 4);

    static final SqlFunction INFORMATION = function("SYSTEM$CLUSTERING_INFORMATION")
            .describedAs(
                    "How a table's partitions overlap, as JSON. A number in place of the key limits the errors shown.")
            .signature(
                    required("table", TEXT).constant(),
                    optional("key", UNTOUCHED).constant())
            .with(SqlFunction.Trait.READS_PRIVATELY)
            .returns(DataType.TEXT)
            .fromSession((call, session) -> {
                Optional<Integer> errorCount = call.constantInteger(1);
                if (errorCount.orElse(0) < 0) {
                    throw call.invalid("invalid number of errors [%d]".formatted(errorCount.orElseThrow()));
                }
                String key = errorCount.isPresent() ? null : text(call, 1);
                return new Literal(
                        DataType.TEXT,
                        Value.of(session.access()
                                .clusteringInformation(table(call), key, errorCount.orElse(DEFAULT_ERROR_COUNT))));
            });

    static final SqlFunction DEPTH = function("SYSTEM$CLUSTERING_DEPTH")
            .describedAs("The average depth to which a table's partitions overlap.")
            .signature(
                    required("table", TEXT).constant(),
                    optional("key", TEXT).constant(),
                    optional("predicate", TEXT).constant())
            .with(SqlFunction.Trait.READS_PRIVATELY)
            .returns(DEPTH_TYPE)
            .fromSession((call, session) -> new Literal(
                    DEPTH_TYPE,
                    new Value.Decimal(session.access().clusteringDepth(table(call), text(call, 1), text(call, 2)))));

    private ClusteringFunctions() {}

    private static ObjectName table(Invocation call) {
        return SqlParser.of(call.settings())
                .objectName(call.constantText(0).orElseThrow(() -> call.invalid("invalid name [NULL]")));
    }

    private static @Nullable String text(Invocation call, int index) {
        return call.has(index)
                ? call.constantText(index)
                        .orElseThrow(() -> call.invalid("argument %d needs to be a text".formatted(index + 1)))
                : null;
    }
}
