package firn.bench;

import firn.planner.Bindings;
import firn.planner.Metadata;
import firn.planner.Planner;
import firn.planner.SessionAccess;
import firn.planner.SessionContext;
import firn.planner.plan.QueryPlan;
import firn.planner.table.ByteRange;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.ObjectName;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.planner.table.TableColumn;
import firn.planner.table.TableDefinition;
import firn.sql.DeepStack;
import firn.sql.Settings;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Statement;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.storage.crypto.WriteKey;
import firn.warehouse.SmallKernel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/// A table `d.s.t` in the order of its `id`, whose partitions are only statistics.
final class SyntheticTable {
    static final long ROWS_PER_PARTITION = 500_000;
    static final String PREFIX = "tables/1/" + new UUID(0, 1) + WriteKey.SEPARATOR;
    private static final long PARTITION_BYTES = 16L << 20;
    private static final TableDefinition TABLE = new TableDefinition(
            1,
            new ObjectName("D", "S", "T"),
            List.of(
                    new TableColumn(1, "ID", DataType.INTEGER, true, null),
                    new TableColumn(2, "AMOUNT", DataType.INTEGER, true, null)),
            List.of());
    private static final SessionContext SESSION = new SessionContext(
            "A", "U", "R", "D", "S", "W", "", answering(SessionAccess.class, Map.of()), false, Settings.DEFAULTS);

    private final Metadata metadata;

    SyntheticTable(List<Partition> partitions) {
        metadata = answering(Metadata.class, Map.of("findRelation", Optional.of(TABLE), "partitions", partitions));
    }

    /// @param width its count of columns, of which the table names two
    static Partition partition(long index, int width) {
        List<PartitionColumn> columns = new ArrayList<>();
        for (int field = 1; field <= width; field++) {
            long least = field == 1 ? index * ROWS_PER_PARTITION : 0;
            long length = PARTITION_BYTES / width;
            columns.add(new PartitionColumn(
                    field,
                    Encoding.INT64,
                    List.of(new ByteRange(
                            (field - 1) * length, length, Long.hashCode(index * PARTITION_BYTES + field))),
                    new ColumnStatistics(Value.of(least), Value.of(least + ROWS_PER_PARTITION - 1), 0, 0)));
        }
        String location = PREFIX + "0-" + index + ".parquet";
        return new Partition(location, ROWS_PER_PARTITION, PARTITION_BYTES, List.of(), columns);
    }

    QueryPlan plan(String sql, SmallKernel kernel) {
        var select = (Statement.Select)
                SqlParser.of(Settings.DEFAULTS).statement(sql).statement();
        return new Planner(metadata, kernel, SESSION, Bindings.NONE).planQuery(select.query());
    }

    static boolean onDeepStack(BooleanSupplier work) {
        return CompletableFuture.supplyAsync(
                        work::getAsBoolean,
                        run -> DeepStack.threads("planning").newThread(run).start())
                .join();
    }

    /// Has only the methods that this query needs, each with one answer.
    private static <T> T answering(Class<T> type, Map<String, Object> answers) {
        InvocationHandler handler = (proxy, method, arguments) -> method.isDefault()
                ? InvocationHandler.invokeDefault(proxy, method, arguments)
                : Objects.requireNonNull(answers.get(method.getName()), method.getName());
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
