package firn.warehouse;

import static firn.warehouse.Fixtures.ROW_NUMBER;
import static firn.warehouse.Fixtures.assertFails;
import static firn.warehouse.Fixtures.columns;
import static firn.warehouse.Fixtures.decimal;
import static firn.warehouse.Fixtures.endless;
import static firn.warehouse.Fixtures.generate;
import static firn.warehouse.Fixtures.literal;
import static firn.warehouse.Fixtures.operation;
import static firn.warehouse.Fixtures.query;
import static firn.warehouse.Fixtures.row;
import static firn.warehouse.Fixtures.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.table.ByteRange;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.planner.table.PathFilter;
import firn.planner.table.Shred;
import firn.planner.table.Shredding;
import firn.planner.table.TableColumn;
import firn.sql.ErrorCode;
import firn.sql.FileKey;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.storage.StoreLocation;
import firn.warehouse.api.Line;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Reply;
import firn.warehouse.api.SeparateJvm;
import firn.warehouse.api.Task;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.api.WarehouseDiedException;
import firn.warehouse.api.WarehouseProcess;
import firn.warehouse.api.Wire;
import firn.warehouse.result.Results;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnDeepStack.class)
@Timeout(300)
class WarehouseProcessTest {
    @TempDir
    Path folder;

    @Test
    void runsFailsAndCancelsTasksAndLeavesNothingBehind() throws IOException {
        WarehouseProcess warehouse = start();
        try (warehouse) {
            Expression failure = new Expression.Raise(
                    ErrorCode.DIVISION_BY_ZERO,
                    new Expression.Literal(DataType.TEXT, Value.of("no")),
                    DataType.INTEGER);
            assertThat(assertFails(ErrorCode.DIVISION_BY_ZERO, () -> warehouse.run("a", task(generate(1, failure)))))
                    .isEqualTo("no");

            warehouse.cancel("over/taken");
            assertFails(ErrorCode.CANCELED, () -> warehouse.run("over/taken", task(endless())));

            CompletableFuture<String> running =
                    OnDeepStack.start(() -> assertFails(ErrorCode.CANCELED, () -> warehouse.run("b", task(endless()))));
            assertThat(running).failsWithin(Duration.ofMillis(300));
            warehouse.cancel("b");
            running.join();

            assertThat(rows(warehouse.run("c", task(generate(2, ROW_NUMBER.ref())))))
                    .containsExactly(row(0), row(1));
            Path own = folder.resolve("cache").toFile().listFiles()[0].toPath();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own)))
                    .isEqualTo("rwx------");
        }
        assertThat(warehouse.isAlive()).isFalse();
        assertThat(folder.resolve("cache")).isEmptyDirectory();
    }

    @Test
    void killedProcessIsReportedAndItsSuccessorHasEveryRow() {
        List<TableColumn> columns = columns(DataType.INTEGER);
        List<Partition> table;
        try (WarehouseProcess warehouse = start()) {
            Task.Write write =
                    new Task.Write(query(generate(2, ROW_NUMBER.ref())), Map.of(), columns, LocalWarehouse.TABLES);
            table = warehouse.run("a", write).partitions();
            assertThat(warehouse.run("a", write).partitions().getFirst().location())
                    .isNotEqualTo(table.getFirst().location());

            CompletableFuture<QueryResult> running = OnDeepStack.start(() -> warehouse.run("b", task(endless())));
            assertThat(running).failsWithin(Duration.ofMillis(200));
            ProcessHandle.of(warehouse.pid()).orElseThrow().destroyForcibly();
            assertThatThrownBy(running::join).hasCauseInstanceOf(WarehouseDiedException.class);
            assertThatThrownBy(() -> warehouse.run("c", write)).isInstanceOf(WarehouseDiedException.class);
        }
        try (WarehouseProcess successor = start()) {
            assertThat(folder.resolve("cache").toFile().list()).hasSize(1);
            assertThat(rows(successor.run("b", task(scan(columns, table))))).containsExactly(row(0), row(1));
        }
    }

    @Test
    void refusesRequestsWithoutTheSecret() throws IOException {
        try (Warehouse warehouse = new Warehouse(config(), folder.resolve("own"), LocalWarehouse.SMALL_PIECES);
                TaskServer server = new TaskServer(warehouse, "secret", () -> {})) {
            assertThat(cancelThrough(server, "secret")).isEmpty();
            assertThatThrownBy(() -> cancelThrough(server, "secreT")).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> cancelThrough(server, "")).isInstanceOf(IOException.class);
        }
    }

    @Test
    void plansTravelUnchanged() {
        Expression deep = ROW_NUMBER.ref();
        for (int level = 0; level < 3000; level++) {
            deep = operation(Primitive.NEGATE, DataType.INTEGER, deep);
        }
        Task task = task(new Plan.Limit(
                generate(
                        1,
                        deep,
                        new Expression.Literal(DataType.FLOAT, new Value.Real(Double.NaN)),
                        new Expression.Literal(DataType.FLOAT, new Value.Real(-0.0)),
                        new Expression.Literal(DataType.number(38, 2), decimal("1.10")),
                        new Expression.Literal(DataType.TEXT, Value.NULL),
                        new Expression.Literal(DataType.TEXT, Value.of("x".repeat(21_000_000))),
                        new Expression.Exists(endless())),
                1,
                null));

        assertThat(Wire.decode(Wire.encode(task, Task.class), Task.class).equals(task))
                .isTrue();
    }

    @Test
    void partitionsTravelUnchanged() {
        List<PartitionColumn> columns = Stream.of(
                        null,
                        Value.NULL,
                        Value.of(true),
                        decimal("-" + "9".repeat(37) + ".0"),
                        new Value.Real(-0.0),
                        Value.of("\0ü\uD83D\uDE00".repeat(500)),
                        new Value.Binary("00FF"),
                        new Value.Date(-719_162),
                        new Value.Time(86_399_999_999_999L),
                        new Value.Timestamp(Long.MIN_VALUE, 999_999_999, -720))
                .map(bound -> new PartitionColumn(
                        Shred.FIRST_FIELD_ID,
                        Encoding.TIMESTAMP_PACKED,
                        List.of(new ByteRange(4, 1L << 40, Integer.MIN_VALUE), new ByteRange(127, 128, -1)),
                        new ColumnStatistics(
                                bound, Value.of(false), 1, 2, bound == null ? null : new BigDecimal("1.50"))))
                .toList();
        var shredding =
                new Shredding(1, List.of(new Shred(List.of("a"), null, List.of())), new PathFilter(new byte[] {1, 2}));
        Reply reply = new Reply.Written(List.of(
                new Partition("a", 3, 4, List.of(), columns, List.of(shredding, shredding), new FileKey(-5, "k")),
                new Partition("", 0, 0, List.of(new ByteRange(0, 4, 0)), List.of())));
        assertThat(Wire.decode(Wire.encode(reply, Reply.class), Reply.class)).isEqualTo(reply);
    }

    @Test
    void smallKernelEvaluatesRunsAndCancels() {
        Expression sum = operation(Primitive.ADD, DataType.INTEGER, literal(1), literal(2));
        try (SmallKernel kernel = new SmallKernel()) {
            assertThat(kernel.evaluate(
                            List.of(sum, new Expression.Literal(DataType.NULL, Value.NULL)), Settings.DEFAULTS))
                    .isEqualTo(row(3, null));
            assertThat(rows(kernel.run("a", query(generate(1, sum)), Fixtures.NO_COUNTERS)))
                    .containsExactly(row(3));

            CompletableFuture<String> running = OnDeepStack.start(() ->
                    assertFails(ErrorCode.CANCELED, () -> kernel.run("b", query(endless()), Fixtures.NO_COUNTERS)));
            assertThat(running).failsWithin(Duration.ofMillis(100));
            kernel.cancel("b");
            running.join();
        }
    }

    private static byte[] cancelThrough(TaskServer server, String secret) throws IOException {
        try (Line line = Line.call(server.port(), secret)) {
            line.send(Wire.encode(new Line.Cancels("a"), Line.Opening.class));
            return line.receive();
        }
    }

    private WarehouseConfig config() {
        StoreLocation store = StoreLocation.Folder.of(folder.resolve("objects"));
        return new WarehouseConfig(store, folder.resolve("cache").toString(), 512L << 20, 64L << 20);
    }

    private WarehouseProcess start() {
        return WarehouseProcess.start(
                config(), new SeparateJvm(folder.resolve("logs/warehouse.log")), Fixtures.NO_COUNTERS);
    }

    private static Task.Query task(Plan plan) {
        return new Task.Query(query(plan), Map.of(), LocalWarehouse.RESULTS);
    }

    private static List<List<Value>> rows(QueryResult result) {
        return Results.rows(result.inline().open());
    }
}
