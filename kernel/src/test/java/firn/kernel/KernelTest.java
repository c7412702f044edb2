package firn.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.Literals;
import firn.kernel.emit.StagedTable;
import firn.planner.table.Encoding;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnDeepStack.class)
@Timeout(300)
class KernelTest {
    private static final long MEMORY_BYTES = 128L << 20;
    private static final KernelColumn BIGINT = new KernelColumn(DataType.INTEGER, Encoding.INT64);
    private static final KernelColumn TEXT = KernelColumn.forAnyValue(DataType.TEXT);

    /// Gives its first rows at once, and its last in some years.
    private static final String ENDLESS =
            "SELECT i AS o0 FROM range(1000000000000000) t(i) WHERE i < 3000000 OR hash(i) = 1";

    @TempDir
    Path folder;

    @Test
    void isBrokenByAnInternalErrorButNotByAnOrdinaryOne() {
        try (Kernel kernel = Kernel.withoutFiles(MEMORY_BYTES)) {
            var _ = kernel.translate(new SQLException("Out of Range Error: Overflow in addition"));
            assertThat(kernel.isBroken()).isFalse();
            var _ = kernel.translate(new SQLException("INTERNAL Error: an index is out of bounds"));
            assertThat(kernel.isBroken()).isTrue();
        }
    }

    @Test
    void reachesNothingOutsideItsFolder() throws IOException {
        Path inside = Files.createDirectory(folder.resolve("kernel"));
        Files.writeString(inside.resolve("mine.csv"), "7");
        Path outside = Files.writeString(folder.resolve("kernel-secret.csv"), "8");
        try (Kernel kernel = Kernel.inFolder(inside, MEMORY_BYTES);
                KernelSession session = kernel.openSession(new Cancellation())) {
            assertThat(session.fetchIntegers(read(inside.resolve("mine.csv"))).getFirst())
                    .containsExactly(7);
            for (String refused : List.of(
                    read(outside),
                    read(inside.resolve("../kernel-secret.csv")),
                    "COPY (SELECT 1) TO "
                            + Literals.text(folder.resolve("out.csv").toString()),
                    "ATTACH " + Literals.text(folder.resolve("other.db").toString()),
                    "LOAD " + Literals.text(outside.toString()),
                    "SET enable_external_access = true",
                    "SET autoinstall_known_extensions = true",
                    "SET memory_limit = '1TB'")) {
                assertThatThrownBy(() -> session.update(refused))
                        .as(refused)
                        .cause()
                        .hasMessageFindingMatch("Permission Error|configuration has been locked");
            }
        }
    }

    @Test
    void smallKernelReachesNoFile() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "7");
        try (Kernel kernel = Kernel.withoutFiles(MEMORY_BYTES);
                KernelSession session = kernel.openSession(new Cancellation())) {
            assertThatThrownBy(() -> session.fetchIntegers(read(file)))
                    .cause()
                    .hasMessageContaining("Permission Error");
        }
    }

    @Test
    void refusesThreadsWithSmallStacks() {
        assertThatThrownBy(CompletableFuture.runAsync(() -> Kernel.withoutFiles(MEMORY_BYTES))::join)
                .hasMessageContaining("DeepStack");
    }

    @Test
    void deepNestingRunsOrIsRefusedButNeverKillsTheProcess() {
        try (Kernel kernel = Kernel.inFolder(folder, 8 * MEMORY_BYTES);
                KernelSession session = kernel.openSession(new Cancellation())) {

            assertThat(session.fetchIntegers(nestedChoices(1500)).getFirst()).containsExactly(5);
            assertThat(session.fetchIntegers("SELECT i FROM (".repeat(1000) + "SELECT 5 i" + ")".repeat(1000))
                            .getFirst())
                    .containsExactly(5);
            assertFails(ErrorCode.LIMIT_EXCEEDED, () -> session.update(nestedChoices(Kernel.MAX_EXPRESSION_DEPTH + 1)));
        }
    }

    @Test
    void cancelStopsQueryWhoseFirstRowsAreReady() {
        try (Kernel kernel = Kernel.inFolder(folder, MEMORY_BYTES)) {
            // Short delays land before, at and after the start of the statement.
            for (int delayMicros = 0; delayMicros < 500_000; delayMicros = delayMicros * 5 / 4 + 20) {
                Cancellation cancellation = new Cancellation();
                try (KernelSession session = kernel.openSession(cancellation)) {
                    CompletableFuture.delayedExecutor(delayMicros, TimeUnit.MICROSECONDS)
                            .execute(cancellation::cancel);
                    Numbers rows = new Numbers();
                    assertFails(ErrorCode.CANCELED, () -> session.query(query(ENDLESS, BIGINT), rows));
                    assertThat(rows.count).isZero();
                }
            }
        }
    }

    @Test
    void sortAndResultLargerThanMemorySpillAndKeepTheirOrder() {
        int rowCount = 2_000_000;
        String sql =
                "SELECT i AS o0, repeat(md5(i::VARCHAR), 4) AS o1 FROM (SELECT (j * 7919) %% %1$d AS i FROM range(%1$d) t(j)) ORDER BY i"
                        .formatted(rowCount);
        try (Kernel kernel = Kernel.inFolder(folder, MEMORY_BYTES);
                KernelSession session = kernel.openSession(new Cancellation())) {
            Numbers rows = new Numbers();
            session.query(query(sql, BIGINT, TEXT), rows);

            assertThat(rows.count).isEqualTo(rowCount);
            assertThat(folder.resolve("spill")).isNotEmptyDirectory();
        }
    }

    @Test
    void closingCancelledSessionDropsItsTables() {
        try (Kernel kernel = Kernel.inFolder(folder, MEMORY_BYTES)) {
            try (KernelSession session = kernel.openSession(new Cancellation());
                    RowStager stager = session.stager(List.of(BIGINT))) {
                stager.endRow();
                stager.finish();
                session.stage(query("SELECT i AS o0 FROM range(1000000) t(i)", BIGINT));
                session.stageShared(query("SELECT 1::BIGINT AS o0", BIGINT));
                session.cancellation().cancel();
            }
            try (KernelSession session = kernel.openSession(new Cancellation())) {
                assertThat(session.fetchIntegers("""
                                        SELECT (SELECT count(*) FROM duckdb_tables()),
                                            (SELECT count(*) FROM duckdb_views() WHERE NOT internal),
                                            (SELECT sum(memory_usage_bytes) // 1000000 FROM duckdb_memory())""").getFirst()).containsOnly(0);
            }
            assertThat(kernel.allocator().getAllocatedMemory()).isZero();
        }
    }

    @Test
    void cutsRowsOfVeryDifferentWidthsEvenly() {
        String sql =
                "SELECT repeat('x', CASE WHEN i BETWEEN 50000 AND 50099 THEN 100000 ELSE 6 END) AS o0 FROM range(200000) t(i)";
        try (Kernel kernel = Kernel.inFolder(folder, MEMORY_BYTES);
                KernelSession session = kernel.openSession(new Cancellation())) {
            StagedTable table = session.stage(query(sql, TEXT));
            List<RowRun> runs = RowRun.measure(session, table, 1_000_000).cutInto(1_000_000);

            assertThat(runs)
                    .hasSize(12)
                    .allSatisfy(run -> assertThat(run.bytes()).isBetween(900_000L, 1_100_000L));
            assertThat(runs.stream().mapToLong(RowRun::rowCount).sum()).isEqualTo(200_000);
        }
    }

    @Test
    void shortenedBoundsStillEnclose() {
        String prefix = "é".repeat(ShortBounds.LENGTH - 1);
        String highest = Character.toString(Character.MAX_CODE_POINT);

        assertThat(ShortBounds.lower(Value.of(prefix + "😀z"))).isEqualTo(Value.of(prefix + "😀"));
        assertThat(ShortBounds.upper(Value.of(prefix + "a"))).isEqualTo(Value.of(prefix + "a"));
        assertThat(ShortBounds.upper(Value.of(prefix + "az"))).isEqualTo(Value.of(prefix + "b"));
        assertThat(ShortBounds.upper(Value.of(prefix + "\uD7FFz"))).isEqualTo(Value.of(prefix + "\uE000"));
        assertThat(ShortBounds.upper(Value.of("a" + highest.repeat(70))))
                .isEqualTo(Value.of("b" + highest.repeat(ShortBounds.LENGTH - 1)));
        assertThat(ShortBounds.upper(Value.of(highest.repeat(70)))).isEqualTo(Value.NULL);
        assertThat(ShortBounds.upper(new Value.Binary("7F" + "FF".repeat(70)))).isEqualTo(new Value.Binary("80"));
        assertThat(ShortBounds.upper(new Value.Binary("FF".repeat(70)))).isEqualTo(Value.NULL);
    }

    private static String nestedChoices(int depth) {
        return "SELECT " + "CASE WHEN i > 0 THEN ".repeat(depth) + "i" + " END".repeat(depth)
                + " FROM range(5, 6) t(i)";
    }

    private static String read(Path file) {
        return "SELECT * FROM read_csv(" + Literals.text(file.toString()) + ", header = false)";
    }

    private static EmittedQuery query(String sql, KernelColumn... columns) {
        return new EmittedQuery(sql, List.of(columns), List.of(), Long.MAX_VALUE, 0, false);
    }

    private static void assertFails(ErrorCode code, ThrowingCallable work) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        SqlException.class, e -> assertThat(e.errorCode()).isEqualTo(code));
    }

    /// Expects a first column that counts from 0.
    private static final class Numbers implements RowSink {
        long count;

        @Override
        public void begin(long rowCount, BitSet wideNumbers) {}

        @Override
        public void accept(Batch batch) {
            for (int row = 0; row < batch.rowCount(); row++) {
                if (batch.unscaled(0, row) != count++) {
                    throw new AssertionError("Row " + count + " is out of order");
                }
            }
        }
    }
}
