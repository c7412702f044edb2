package firn.warehouse.load;

import static firn.warehouse.load.CsvOptions.csv;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import firn.kernel.Cancellation;
import firn.kernel.Kernel;
import firn.kernel.KernelSession;
import firn.kernel.PlanSources;
import firn.kernel.emit.Emitter;
import firn.kernel.emit.StagedTable;
import firn.planner.load.LoadPlan;
import firn.planner.plan.Plan;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.planner.table.TableColumn;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.type.TypeKind;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import firn.warehouse.Fixtures;
import firn.warehouse.LocalWarehouse;
import firn.warehouse.OnDeepStack;
import firn.warehouse.api.FileFormat;
import firn.warehouse.cache.PartitionCache;
import firn.warehouse.result.ResultWriter;
import firn.warehouse.result.Results;
import firn.warehouse.write.NewObjects;
import firn.warehouse.write.PartitionWriter;
import firn.warehouse.write.Workshop;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Whatever piece the kernel's reader is given, splitting it in Java gives the same rows.
@ExtendWith(OnDeepStack.class)
class CsvPathsTest {
    private static final int SEEDS = Integer.getInteger("firn.seeds", 500);

    /// Spellings that load, and ones on or beyond the edge of what does.
    private record Kind(DataType type, List<String> usual, List<String> odd) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(
                    DataType.INTEGER,
                    List.of(
                            "0",
                            "-0",
                            "007",
                            "2147483647",
                            "2147483648",
                            "-2147483649",
                            "12345678",
                            "123456789",
                            "-12345678901234567",
                            "99999999999999999"),
                    List.of("9223372036854775808", "0x1F", "1_0", "+1", "1.5", "1e2", "-", "1.")),
            new Kind(
                    DataType.number(4, 2),
                    List.of("1", "-0.5", "99.99", "00.01"),
                    List.of("100", "1.005", ".5", "99.995")),
            new Kind(
                    DataType.number(38, 10),
                    List.of("9999999.9999999999", "-1.5"),
                    List.of("12345678.5", "1.00000000005")),
            new Kind(
                    DataType.FLOAT,
                    List.of(
                            "0.1",
                            "-0",
                            "-1.23456789012",
                            "999999999999999",
                            "9007199254740993",
                            "0.3000000000000000166533453693773481063544"),
                    List.of("1e400", "nan", "-inf", "1d", "1e-3")),
            new Kind(DataType.BOOLEAN, List.of("true", "FALSE", "True"), List.of("t", "0", "on", "2", "tru")),
            new Kind(
                    DataType.DATE,
                    List.of(
                            "2020-02-29",
                            "0100-01-01",
                            "9999-12-31",
                            "1582-10-10",
                            "2000-02-29",
                            "1900-03-01",
                            "1970-01-31"),
                    List.of(
                            "1900-02-29",
                            "2020-04-31",
                            "0000-01-01",
                            "2020-1-2",
                            "2020-01-02 junk",
                            "infinity",
                            "01/02/2020")),
            new Kind(
                    DataType.temporal(TypeKind.TIMESTAMP_NTZ, 3),
                    List.of("2020-01-02 03:04:05", "1969-12-31T23:59:59.999"),
                    List.of(
                            "2020-01-02 24:00:00",
                            "2020-01-02 03:04:05.9999",
                            "2020-01-02 03:04:05+02:00",
                            "2020-01-02 03:04:60")),
            new Kind(
                    DataType.TIMESTAMP_NTZ,
                    List.of("9999-12-31 23:59:59.999999"),
                    List.of("2020-01-02 03:04:05.123456789")),
            new Kind(DataType.TIME, List.of("01:02:03.5"), List.of("25:00:00")),
            new Kind(DataType.text(3), List.of("a", "abc", "é", "#", " a", "a "), List.of("abcd", "ééé")),
            new Kind(
                    DataType.TEXT,
                    List.of(
                            "text",
                            "textual!",
                            "textual!a",
                            "textual!b",
                            "texts",
                            "x".repeat(125),
                            "y".repeat(126),
                            "z".repeat(127),
                            "é".repeat(99),
                            "😀",
                            " ",
                            "\t",
                            "null",
                            "\uFEFFa",
                            "\u007F"),
                    List.of("a\0b", "a\rb", "\u0001")));

    private static final List<String> NOISE =
            List.of("", "", "\\N", "NULL", " ", "\\", "\\\\", "\"", "'", "\"\"", ",", "|", "\n", "\r\n", "a\"b");

    @TempDir
    Path folder;

    @Test
    void plainAndSplitPiecesGiveTheSameRows() {
        ObjectStore store = StoreLocation.Folder.of(folder.resolve("objects")).open();
        int plainCount = 0;
        try (Kernel kernel = Kernel.inFolder(folder, 256L << 20)) {
            Workshop workshop = Workshop.of(
                    kernel, store, new PartitionCache(store, folder, 0), folder, LocalWarehouse.SMALL_PIECES);
            for (int seed = 0; seed < SEEDS; seed++) {
                try (KernelSession session = kernel.openSession(new Cancellation())) {
                    plainCount += compare(seed, workshop, session) ? 1 : 0;
                }
            }
        }
        assertThat(plainCount).isBetween(SEEDS / 4, SEEDS * 9 / 10);
    }

    /// Returns whether the piece was plain.
    private static boolean compare(int seed, Workshop workshop, KernelSession session) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        FileFormat.Csv options = options(random);
        List<Kind> kinds = random.ints(1 + random.nextInt(3), 0, KINDS.size())
                .mapToObj(KINDS::get)
                .toList();
        List<TableColumn> columns =
                Fixtures.columns(kinds.stream().map(Kind::type).toArray(DataType[]::new));
        String text = text(random, kinds, options);
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length == 0) {
            return false;
        }
        Piece piece = new Piece(bytes, List.of(new Piece.Segment(0, 0, bytes.length, true, 0)));
        LoadPlan plan = LocalWarehouse.plainLoad(columns, options);
        Reading reading = new Reading(
                List.of(),
                options,
                plan.fields(),
                Loader.columnNames(plan),
                bytes.length,
                workshop,
                session.cancellation(),
                false,
                (_, _) -> {});
        CsvFormat format = new CsvFormat(options, reading);
        Conversion conversion = new Conversion(plan, session);
        PlainLoad load = new PlainLoad(
                plan,
                session,
                new PartitionWriter(workshop, new NewObjects(workshop.store(), LocalWarehouse.TABLES), columns));
        List<List<List<Value>>> answers = new ArrayList<>();
        List<List<?>> statistics = new ArrayList<>();
        String description = "seed " + seed + ": " + options + " " + columns + "\n" + text;

        assertThatCode(() -> {
                    Optional<StagedTable> plain = format.scanPlain(piece, load)
                            .map(CsvFormat.Plain::lines)
                            .flatMap(lines -> conversion.ofPlain(lines.stage(session), lines.finished()));
                    if (plain.isPresent()) {
                        answers.add(rows(session, columns, plain.get()));
                        StagedFields fields = FieldStager.stage(reading, format.records(piece), session);
                        StagedTable cast = conversion.of(
                                fields.table(), new BadRows(fields, columns.size(), BadRows.Interest.FIRST));
                        answers.add(rows(session, columns, cast));
                        statistics.add(statistics(
                                format.records(piece)
                                        .loadPlain(load)
                                        .orElseThrow()
                                        .partitions(),
                                answers.getLast()));
                        statistics.add(statistics(load.writer().write(session, cast), answers.getLast()));
                    }
                })
                .as("%s", description)
                .doesNotThrowAnyException();
        if (!answers.isEmpty()) {
            assertThat(answers.getFirst()).as("%s", description).isEqualTo(answers.getLast());
            assertThat(statistics.getFirst()).as("%s", description).isEqualTo(statistics.getLast());
        }
        return !answers.isEmpty();
    }

    /// All but the sums, which not every path knows. Those are checked against the rows.
    private static List<?> statistics(List<Partition> partitions, List<List<Value>> rows) {
        List<List<?>> described = new ArrayList<>();
        for (PartitionColumn column : partitions.getFirst().columns()) {
            ColumnStatistics known = column.statistics();
            if (known.sum() != null) {
                assertThat(rows.stream()
                                .map(row -> row.get(described.size()) instanceof Value.Decimal number
                                        ? number.value()
                                        : BigDecimal.ZERO)
                                .reduce(BigDecimal.ZERO, BigDecimal::add))
                        .isEqualByComparingTo(known.sum());
            }
            described.add(
                    Arrays.asList(column.encoding(), known.min(), known.max(), known.nullCount(), known.nanCount()));
        }
        return described;
    }

    private static FileFormat.Csv options(Random random) {
        return csv(options -> {
            options.fieldDelimiter = pick(random, List.of(",", "|", "\t"));
            options.enclosedBy = pick(random, List.of("", "\"", "'"));
            options.escape = pick(random, List.of("", "", "\\"));
            options.escapeUnenclosed = pick(random, List.of("\\", ""));
            options.nullIf =
                    pick(random, List.of(List.of("\\N"), List.of(), List.of("NULL", "", "0"), List.of("a,\"b", " ")));
            options.trimSpace = random.nextInt(4) == 0;
            options.skipBlankLines = random.nextBoolean();
            options.emptyFieldAsNull = random.nextInt(4) > 0;
        });
    }

    private static String text(Random random, List<Kind> kinds, FileFormat.Csv options) {
        String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
        StringJoiner lines = new StringJoiner(lineEnd, "", random.nextBoolean() ? lineEnd : "");
        boolean isLong = random.nextInt(8) == 0;
        for (int line = random.nextInt(isLong ? 40 : 3); line >= 0; line--) {
            StringJoiner fields = new StringJoiner(options.fieldDelimiter());
            for (Kind kind : kinds) {
                int dice = random.nextInt(10);
                List<String> rare = isLong ? List.of("") : dice == 0 ? kind.odd() : NOISE;
                String field = pick(random, dice < 2 ? rare : kind.usual());
                String enclosure = random.nextInt(3) == 0 && !(isLong && dice < 2) ? options.enclosedBy() : "";
                fields.add(enclosure + field + enclosure);
            }
            lines.add(fields.toString());
        }
        return lines.toString();
    }

    private static List<List<Value>> rows(KernelSession session, List<TableColumn> columns, StagedTable table) {
        Plan plan = new Plan.Input("t", Fixtures.scan(columns, List.of()).output());
        var query = Emitter.emit(plan, Settings.DEFAULTS, PlanSources.of(Map.of("t", table)));
        return Results.rows(
                ResultWriter.run(session, query, Fixtures.query(plan).columns(), Variant::text, null)
                        .inline()
                        .open());
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
