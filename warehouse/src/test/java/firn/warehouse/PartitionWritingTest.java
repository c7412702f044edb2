package firn.warehouse;

import static firn.warehouse.Fixtures.ROW_NUMBER;
import static firn.warehouse.Fixtures.columns;
import static firn.warehouse.Fixtures.decimal;
import static firn.warehouse.Fixtures.digest;
import static firn.warehouse.Fixtures.generate;
import static firn.warehouse.Fixtures.operation;
import static firn.warehouse.Fixtures.row;
import static firn.warehouse.Fixtures.scan;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.plan.Column;
import firn.planner.plan.Expression;
import firn.planner.plan.Plan;
import firn.planner.plan.Primitive;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.planner.table.TableColumn;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnDeepStack.class)
class PartitionWritingTest {
    @TempDir
    Path folder;

    @Test
    void everyTypeComesBackFromTheStore() {
        List<TableColumn> columns = columns(
                DataType.BOOLEAN,
                DataType.number(38, 37),
                DataType.number(10, 2),
                DataType.FLOAT,
                DataType.TEXT,
                DataType.BINARY,
                DataType.DATE,
                DataType.TIME,
                DataType.TIMESTAMP_LTZ,
                DataType.TIMESTAMP_TZ);
        List<List<Value>> rows = List.of(
                row(
                        Value.of(true),
                        decimal("-9." + "9".repeat(37)),
                        decimal("1.25"),
                        new Value.Real(Double.NEGATIVE_INFINITY),
                        "é\0😀'",
                        new Value.Binary("00FF"),
                        new Value.Date(-719_162),
                        new Value.Time(86_399_999_999_999L),
                        timestamp("1969-12-31T23:59:58.75Z"),
                        new Value.Timestamp(-2, 1, -330)),
                row(new Object[columns.size()]));
        List<Partition> partitions;
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            partitions = warehouse.write(columns, rows);
            assertThat(new String(warehouse.read(partitions.getFirst()), ISO_8859_1))
                    .contains("firn.format");
        }
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            assertThat(warehouse.rows(scan(columns, partitions))).isEqualTo(rows);
        }
        for (int index = 0; index < columns.size(); index++) {
            Value only = rows.getFirst().get(index);
            ColumnStatistics statistics =
                    partitions.getFirst().columns().get(index).statistics();
            assertThat(statistics).isEqualTo(new ColumnStatistics(only, only, 1, 0, statistics.sum()));
            assertThat(Optional.ofNullable(statistics.sum())
                            .map(Value.Decimal::new)
                            .orElse(null))
                    .isIn(only, null);
        }
    }

    /// A row that is written alone passes through Java and SQL text, and one of a pair stays in the kernel.
    @Test
    void aSingleRowKeepsEveryValueAndIsDescribedAsAPairWouldBe() {
        Map<DataType, List<Object>> samples = new LinkedHashMap<>();
        samples.put(DataType.BOOLEAN, List.of(Value.of(true), Value.of(false)));
        samples.put(
                DataType.INTEGER, List.of(Integer.MIN_VALUE, Value.of(Long.MIN_VALUE), decimal("-" + "9".repeat(38))));
        samples.put(DataType.number(17, 17), List.of(decimal("-0." + "9".repeat(17))));
        samples.put(DataType.number(38, 37), List.of(decimal("0." + "0".repeat(36) + "1")));
        samples.put(
                DataType.FLOAT,
                DoubleStream.of(-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE, 0.1)
                        .<Object>mapToObj(Value.Real::new)
                        .toList());
        samples.put(DataType.TEXT, List.of("", "\0", "'); --\\'\"?$1%s\r\n", "é\0😀'".repeat(100), "a\u00a0b\u2003"));
        samples.put(DataType.BINARY, List.of(new Value.Binary(""), new Value.Binary("00275CFF".repeat(50))));
        samples.put(DataType.DATE, List.of(new Value.Date(-719_162), new Value.Date(2_932_896)));
        samples.put(DataType.TIME, List.of(new Value.Time(0), new Value.Time(86_399_999_999_999L)));
        List<Object> instants = List.of(
                timestamp("1969-12-31T23:59:59.999999999Z"),
                timestamp("0001-01-01T00:00:00.000001Z"),
                timestamp("9999-12-31T23:59:59.000000001Z"));
        samples.put(DataType.TIMESTAMP_NTZ, instants);
        samples.put(DataType.TIMESTAMP_LTZ, instants);
        samples.put(DataType.TIMESTAMP_TZ, List.of(new Value.Timestamp(-2, 1, -330), new Value.Timestamp(0, 0, 840)));
        List<DataType> types = new ArrayList<>();
        List<Value> values = new ArrayList<>();
        samples.forEach((type, own) -> Stream.concat(row(own.toArray()).stream(), Stream.of(Value.NULL))
                .forEach(value -> {
                    types.add(type);
                    values.add(value);
                }));
        List<TableColumn> columns = columns(types.toArray(DataType[]::new));

        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            List<Partition> pair = warehouse.write(columns, List.of(values, values));
            List<Partition> single = warehouse.write(columns, new Plan.Limit(scan(columns, pair), 0, 1L));

            assertThat(warehouse.rows(scan(columns, single))).containsExactly(values);
            for (int index = 0; index < columns.size(); index++) {
                PartitionColumn one = single.getFirst().columns().get(index);
                PartitionColumn two = pair.getFirst().columns().get(index);
                ColumnStatistics known = one.statistics();
                BigDecimal sum = two.statistics().sum();
                assertThat(one.encoding()).isEqualTo(two.encoding());
                assertThat(two.statistics())
                        .isEqualTo(new ColumnStatistics(
                                known.min(), known.max(), 2 * known.nullCount(), 2 * known.nanCount(), sum));
                if (sum != null && known.sum() != null) {
                    assertThat(known.sum().add(known.sum())).isEqualByComparingTo(sum);
                }
            }
        }
    }

    @Test
    void eachPartitionTakesTheNarrowestEncoding() {
        List<TableColumn> columns = columns(DataType.INTEGER, DataType.number(38, 2), DataType.TIMESTAMP_NTZ);
        List<List<Value>> rows = List.of(
                row(5, decimal("1.25"), timestamp("9999-12-31T23:59:59.999999Z")),
                row(
                        decimal("1" + "0".repeat(30)),
                        decimal("9".repeat(30) + ".00"),
                        timestamp("0001-01-01T00:00:00.000000001Z")),
                row(Value.of(Long.MIN_VALUE), null, null));
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            List<Partition> partitions = new ArrayList<>();
            rows.forEach(row -> partitions.addAll(warehouse.write(columns, List.of(row))));

            assertThat(partitions)
                    .map(partition -> partition.columns().stream()
                            .map(PartitionColumn::encoding)
                            .toList())
                    .containsExactly(
                            List.of(Encoding.INT32, Encoding.DECIMAL64, Encoding.TIMESTAMP_MICROS),
                            List.of(Encoding.DECIMAL128, Encoding.DECIMAL128, Encoding.TIMESTAMP_PACKED),
                            List.of(Encoding.INT64, Encoding.DECIMAL64, Encoding.TIMESTAMP_MICROS));
            assertThat(warehouse.rows(scan(columns, partitions))).containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    @Test
    void nanIsCountedApartAndLongBoundsAreCut() {
        List<TableColumn> columns = columns(DataType.FLOAT, DataType.TEXT, DataType.BINARY);
        List<List<Value>> rows = List.of(
                row(new Value.Real(Double.NaN), "é".repeat(500), new Value.Binary("AB".repeat(500))),
                row(new Value.Real(2), "b".repeat(500), null),
                row(new Value.Real(-1), null, null),
                row(null, null, null));
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            assertThat(warehouse.write(columns, rows).getFirst().columns())
                    .map(PartitionColumn::statistics)
                    .containsExactly(
                            new ColumnStatistics(new Value.Real(-1), new Value.Real(2), 1, 1),
                            new ColumnStatistics(Value.of("b".repeat(64)), Value.of("é".repeat(63) + "ê"), 2, 0),
                            new ColumnStatistics(
                                    new Value.Binary("AB".repeat(64)), new Value.Binary("AB".repeat(63) + "AC"), 3, 0));
        }
    }

    /// The file's own statistics, dictionaries and Bloom filters must not lose NaN, or tell the zeros apart.
    @Test
    void specialFloatsSurviveFilteredScans() {
        List<TableColumn> columns = columns(DataType.FLOAT);
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            List<Partition> withNan = warehouse.write(columns, repeated(1, Double.NaN));
            List<Partition> negativeZeros = warehouse.write(columns, repeated(-0.0, -1, 1));

            assertThat(warehouse.rows(scan(columns, withNan, compare(Primitive.GREATER, 5))))
                    .hasSize(100);
            assertThat(warehouse.rows(scan(columns, withNan, compare(Primitive.EQUAL, Double.NaN))))
                    .hasSize(100);
            assertThat(warehouse.rows(scan(columns, negativeZeros, compare(Primitive.EQUAL, 0))))
                    .hasSize(100);
            assertThat(warehouse.rows(scan(columns, warehouse.write(columns, repeated(0.0, -0.0)))))
                    .isEqualTo(repeated(0.0, -0.0));
        }
    }

    @Test
    void largeWriteKeepsArrivalOrderInFilesOfTheIntendedSize() {
        List<TableColumn> columns = columns(DataType.INTEGER, DataType.TEXT);
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            List<Partition> partitions =
                    warehouse.write(columns, generate(200_000, ROW_NUMBER.ref(), digest(ROW_NUMBER.ref())));

            assertNearIntendedSize(partitions);
            assertThat(warehouse.rows(scan(columns.subList(0, 1), partitions)))
                    .isEqualTo(IntStream.range(0, 200_000)
                            .mapToObj(number -> row(number))
                            .toList());
            assertThat(warehouse.store().list("tables/")).hasSameSizeAs(partitions);
            assertThat(warehouse.scratch()).isEmptyDirectory();
        }
    }

    @Test
    void wideRowsAmongNarrowOnesDoNotOvershoot() {
        Random random = new Random(1);
        List<List<Value>> rows = new ArrayList<>();
        for (int number = 0; number < 20_000; number++) {
            byte[] noise = new byte[number / 100 == 70 ? 30_000 : 3];
            random.nextBytes(noise);
            rows.add(row(Base64.getEncoder().encodeToString(noise)));
        }
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            List<Partition> partitions = warehouse.write(columns(DataType.TEXT), rows);

            assertNearIntendedSize(partitions);
            assertThat(warehouse.rows(scan(columns(DataType.TEXT), partitions))).isEqualTo(rows);
        }
    }

    @Test
    void noRowsMakeNoPartition() {
        try (LocalWarehouse warehouse = new LocalWarehouse(folder)) {
            assertThat(warehouse.write(columns(DataType.INTEGER), generate(0, ROW_NUMBER.ref())))
                    .isEmpty();
        }
    }

    private static void assertNearIntendedSize(List<Partition> partitions) {
        long intended = LocalWarehouse.SMALL_PIECES.partitionBytes();
        assertThat(partitions)
                .hasSizeGreaterThan(5)
                .allSatisfy(partition -> assertThat(partition.sizeBytes()).isBetween(intended / 4, 2 * intended));
    }

    private static List<List<Value>> repeated(double... numbers) {
        return IntStream.range(0, 100 * numbers.length)
                .mapToObj(index -> row(new Value.Real(numbers[index % numbers.length])))
                .toList();
    }

    private static Expression compare(Primitive comparison, double number) {
        Expression literal = new Expression.Literal(DataType.FLOAT, new Value.Real(number));
        return operation(comparison, DataType.BOOLEAN, new Column(1, DataType.FLOAT).ref(), literal);
    }

    private static Value timestamp(String instant) {
        return Value.Timestamp.of(Instant.parse(instant), 0);
    }
}
