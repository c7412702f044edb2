package firn.warehouse.load;

import static firn.warehouse.Fixtures.assertFails;
import static firn.warehouse.Fixtures.columns;
import static firn.warehouse.Fixtures.decimal;
import static firn.warehouse.Fixtures.literal;
import static firn.warehouse.Fixtures.row;
import static firn.warehouse.Fixtures.scan;
import static firn.warehouse.load.CsvOptions.csv;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.load.LoadPlan;
import firn.planner.table.TableColumn;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.warehouse.LocalWarehouse;
import firn.warehouse.OnDeepStack;
import firn.warehouse.api.FileFormat;
import firn.warehouse.api.FileOutcome;
import firn.warehouse.api.OnError;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// The expected rows follow Snowflake's reference for CREATE FILE FORMAT.
@ExtendWith(OnDeepStack.class)
class CsvLoadTest {
    private static final FileFormat DEFAULTS = FileFormat.Csv.DEFAULTS;
    private static final FileFormat QUOTED = csv(options -> options.enclosedBy = "\"");
    private static final List<TableColumn> TEXTS = columns(DataType.TEXT, DataType.TEXT);
    private static final List<TableColumn> NUMBERED = columns(DataType.INTEGER, DataType.TEXT);
    private static final int MANY = 150_000;

    @TempDir
    Path folder;

    private LocalWarehouse warehouse;

    @BeforeEach
    void open() {
        warehouse = OnDeepStack.start(() -> new LocalWarehouse(folder)).join();
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    @Test
    void defaults() {
        assertThat(load(TEXTS, DEFAULTS, "\uFEFF\"a\", b \r\n,\\N\nx\\,y\\\\,C:\\temp\none\\\ntwo,\\\\N"))
                .containsExactly(
                        row("\"a\"", " b "), row(null, null), row("x,y\\", "C:\\temp"), row("one\ntwo", "\\N"));
        assertThat(load(TEXTS, DEFAULTS, "")).isEmpty();
    }

    @Test
    void enclosures() {
        assertThat(load(TEXTS, QUOTED, "\"a,\r\n\"\"b\"\"\",\"\"\nsay \"hi\",\"c\\\""))
                .containsExactly(row("a,\r\n\"b\"", ""), row("say \"hi\"", "c\\"));
        FileFormat escaped = csv(options -> {
            options.enclosedBy = "'";
            options.escape = "\\";
            options.escapeUnenclosed = "";
            options.trimSpace = true;
        });
        assertThat(load(TEXTS, escaped, "  ' it\\'s '  , a\\ \n")).containsExactly(row(" it's ", "a\\"));
    }

    @Test
    void delimitersHeadersAndNulls() {
        FileFormat unusual = csv(options -> {
            options.fieldDelimiter = "¦¦";
            options.recordDelimiter = "<>";
            options.skipHeader = 2;
            options.skipBlankLines = true;
            options.nullIf = List.of("NULL", "-");
            options.emptyFieldAsNull = false;
        });
        assertThat(load(TEXTS, unusual, "title<>\nnames\r\na¦b¦¦<><><>NULL¦¦-<>\n¦¦\\N"))
                .containsExactly(row("a¦b", ""), row(null, null), row("\n", "\\N"));
        assertThat(load(TEXTS, csv(options -> options.errorOnColumnCountMismatch = false), "a\nb,c,d\n"))
                .containsExactly(row("a", null), row("b", "c"));
        assertThat(load(columns(DataType.TEXT), csv(options -> options.fieldDelimiter = ""), "a,b\n"))
                .containsExactly(row("a,b"));
    }

    @Test
    void fieldsConvertAsCastsDo() {
        List<TableColumn> columns = columns(DataType.number(5, 2), DataType.INTEGER, DataType.BOOLEAN, DataType.TIME);
        assertThat(load(columns, DEFAULTS, "1.005,1e30,yes,01:00:00\n"))
                .containsExactly(row(
                        decimal("1.01"),
                        decimal("1" + "0".repeat(30)),
                        Value.of(true),
                        new Value.Time(3_600_000_000_000L)));
    }

    @Test
    void targetsDefaultsAndDateFormats() {
        List<TableColumn> columns = columns(DataType.TEXT, DataType.DATE);
        LoadPlan dates = LocalWarehouse.plainLoad(List.of(columns.get(1)), DEFAULTS);
        LoadPlan plan = new LoadPlan(
                "T",
                dates.fields(),
                List.of(dates.targets().getFirst(), new LoadPlan.Target(columns.get(0), literal(7))),
                null,
                true,
                false,
                Settings.DEFAULTS,
                new Settings(Map.of(SessionParameter.DATE_INPUT_FORMAT, "YYYY-DD-MM")));
        Task task = new Task.Load(
                warehouse.stage(List.of("2020-01-02\n".getBytes(UTF_8))),
                DEFAULTS,
                plan,
                OnError.ABORT,
                LocalWarehouse.TABLES);

        assertThat(warehouse.rows(scan(columns, ((Reply.Loaded) warehouse.run(task)).partitions())))
                .containsExactly(
                        row("7", new Value.Date(LocalDate.of(2020, 2, 1).toEpochDay())));
    }

    /// The kernel's own reader would take each of these.
    @Test
    void isStricterThanTheKernelsReader() {
        assertThat(failure(ErrorCode.END_OF_RECORD, NUMBERED, DEFAULTS, "1,a\n\n2,b\n"))
                .isEqualTo("""
                End of record reached while expected to parse column '"T"["C2":2]'
                  File 'f0.csv', line 2, character 1
                  Row 2, column "T"["C2":2]
                  Found 1 column, expected 2; the line is blank: set SKIP_BLANK_LINES = TRUE.""");
        assertThat(load(columns(DataType.INTEGER), DEFAULTS, "1\n\n2\n"))
                .containsExactly(row(1), row(Value.NULL), row(2));
        assertThat(failure(ErrorCode.NUMBER_NOT_RECOGNIZED, NUMBERED, DEFAULTS, "1_000,a\n"))
                .contains("'1_000'");
        assertThat(failure(ErrorCode.DATE_NOT_RECOGNIZED, columns(DataType.DATE), DEFAULTS, "2020-01-02 junk\n"))
                .contains("'2020-01-02 junk'");
        assertThat(failure(
                        ErrorCode.NUMBER_NOT_RECOGNIZED,
                        columns(DataType.TEXT, DataType.INTEGER),
                        QUOTED,
                        "\"a\nb\",1\né,0x1F\n"))
                .isEqualTo("""
                        Numeric value '0x1F' is not recognized
                          File 'f0.csv', line 3, character 3
                          Row 2, column "T"["C2":2]""");
    }

    @Test
    void malformedRecordsAreNamed() {
        assertThat(failure(ErrorCode.COLUMN_COUNT_MISMATCH, TEXTS, DEFAULTS, "a;b\n"))
                .contains("in file (1)", "table (2)", "line 1");
        assertThat(failure(ErrorCode.TOO_MANY_FIELDS, TEXTS, DEFAULTS, "a,b\nc,d,\n"))
                .contains("line 2, character 4");
        assertThat(failure(ErrorCode.FIELD_NOT_DELIMITED, TEXTS, QUOTED, "\"a\"x,b\n"))
                .startsWith("Found character 'x' instead of field delimiter ','");
        assertThat(failure(ErrorCode.FIELD_NOT_DELIMITED, TEXTS, QUOTED, "a,b\nc,\"d\ne\n"))
                .contains("line 2, character 3");
        for (String invalid : List.of("é", "\u00C0\u0080", "\u00ED\u00A0\u0080", "\u00F4\u0090\u0080\u0080")) {
            List<byte[]> file = List.of(("a,caf" + invalid).getBytes(ISO_8859_1));
            assertThat(assertFails(ErrorCode.INVALID_UTF8, () -> warehouse.load(TEXTS, DEFAULTS, file)))
                    .startsWith("Invalid UTF8 detected in string 'caf0x");
        }
        assertThat(failure(ErrorCode.RECORD_TOO_LONG, TEXTS, QUOTED, "\"" + "a\n".repeat(2_000_000)))
                .contains("f0.csv");
    }

    @Test
    void lengthsAndNotNullAreEnforcedAndTheFirstFaultIsReported() {
        List<TableColumn> strict = List.of(new TableColumn(1, "S", DataType.text(2), false, null), NUMBERED.get(1));
        assertThat(load(strict, DEFAULTS, "éé,\n")).containsExactly(row("éé", null));
        assertThat(failure(ErrorCode.STRING_TOO_LONG, strict, DEFAULTS, "ab,\nabc,\n,\nshort\n"))
                .contains("'abc'", "line 2");
        assertThat(failure(ErrorCode.NULL_IN_NON_NULLABLE_COLUMN, strict, DEFAULTS, "ab,\n\\N,\n"))
                .contains("line 2");
    }

    @Test
    void gzipIsDetectedAndVerified() throws IOException {
        byte[] one = gzip("1,a\n");
        byte[] two = Arrays.copyOf(one, 2 * one.length);
        System.arraycopy(one, 0, two, one.length, one.length);
        byte[] badChecksum = one.clone();
        badChecksum[one.length - 6] ^= 1;

        assertThat(warehouse.load(NUMBERED, DEFAULTS, List.of(one, two)).files())
                .extracting(FileOutcome::rowsLoaded)
                .containsExactly(1L, 2L);
        for (byte[] damaged : List.of(
                badChecksum,
                Arrays.copyOf(one, one.length - 1),
                Arrays.copyOf(one, 12),
                Arrays.copyOf(two, one.length + 3))) {
            assertThat(assertFails(
                            ErrorCode.COMPRESSION_ERROR, () -> warehouse.load(NUMBERED, DEFAULTS, List.of(damaged))))
                    .contains("f0.csv");
        }
        failure(
                ErrorCode.COMPRESSION_ERROR,
                NUMBERED,
                csv(options -> options.compression = FileFormat.Compression.GZIP),
                "1,a\n");
    }

    @Test
    void largeFilesAreCutAtRecordEndsAndKeepTheirOrder() {
        assertLoadsInOrder(DEFAULTS, number -> "plain " + number, number -> "plain " + number);
        assertLoadsInOrder(DEFAULTS, number -> "a\\\r\n\\\n" + number + "\\\\", number -> "a\r\n\n" + number + "\\");
        assertLoadsInOrder(QUOTED, number -> "\"\n9,\"\"\n" + number + "\"", number -> "\n9,\"\n" + number);
    }

    @Test
    void recordLongerThanPieceLoads() {
        String wide = "x".repeat(1_500_000);
        assertThat(load(NUMBERED, DEFAULTS, "1,a\n2," + wide + "\n3,b\n")
                        .equals(List.of(row(1, "a"), row(2, wide), row(3, "b"))))
                .isTrue();
    }

    @Test
    void smallFilesSharePartition() {
        List<byte[]> files = IntStream.range(0, 50)
                .mapToObj(number -> (number == 3 ? "n,t" : "n,t\n" + number + ",x").getBytes(UTF_8))
                .toList();
        Reply.Loaded loaded = warehouse.load(NUMBERED, csv(options -> options.skipHeader = 1), files);

        assertThat(loaded.partitions()).hasSize(1);
        assertThat(loaded.files())
                .extracting(FileOutcome::rowsLoaded)
                .hasSize(50)
                .startsWith(1L, 1L, 1L, 0L, 1L);
        assertThat(warehouse.rows(scan(NUMBERED, loaded.partitions())))
                .hasSize(49)
                .endsWith(row(49, "x"));
    }

    @Test
    void lateFaultIsPlacedAndLeavesNothing() {
        String lines = IntStream.range(0, MANY)
                .mapToObj(number -> (number >= 123_456 ? "x" + number : number) + ",some text\n")
                .collect(Collectors.joining("", "header\n", ""));
        List<byte[]> files = List.of("header\n1,a\n".getBytes(UTF_8), lines.getBytes(UTF_8));
        FileFormat format = csv(options -> options.skipHeader = 1);

        assertThat(assertFails(ErrorCode.NUMBER_NOT_RECOGNIZED, () -> warehouse.load(NUMBERED, format, files)))
                .contains("'x123456'", "File 'f1.csv', line 123458, character 1", "Row 123457");
        assertThat(warehouse.store().list("tables/")).isEmpty();
        assertThat(warehouse.scratch()).isEmptyDirectory();
    }

    @Test
    void continuingKeepsEveryGoodRowInOrder() {
        List<String> spellings = List.of("%d,a", "x%d,b", "%d,\"c\"d,\"\n\"", "%d", "%d,\"e\n\"");
        String text = IntStream.range(0, MANY)
                .mapToObj(number -> spellings.get(number % 5).formatted(number) + "\n")
                .collect(Collectors.joining());

        Reply.Loaded loaded = warehouse.load(NUMBERED, QUOTED, List.of(text.getBytes(UTF_8)), OnError.CONTINUE);

        assertThat(warehouse.rows(scan(NUMBERED, loaded.partitions())))
                .isEqualTo(IntStream.range(0, MANY)
                        .filter(number -> number % 5 == 0 || number % 5 == 4)
                        .mapToObj(number -> row(number, number % 5 == 0 ? "a" : "e\n"))
                        .toList());
        FileOutcome file = loaded.files().getFirst();
        assertThat(List.of(file.rowsParsed(), file.rowsLoaded(), file.errors()))
                .containsExactly(150_000L, 60_000L, 90_000L);
        assertThat(file.firstError().toException()).hasMessageContainingAll("'x1'", "line 2, character 1");
    }

    @Test
    void skippedAndDamagedFilesLeaveNoRows() throws IOException {
        String large = "1,some text\n".repeat(MANY);
        byte[] archive = gzip(large);
        List<byte[]> files = List.of(
                "2,a\nx,b\n".getBytes(UTF_8),
                (large + "y,c\nz,d\n").getBytes(UTF_8),
                Arrays.copyOf(archive, archive.length - 1),
                "3,e\n".getBytes(UTF_8));

        Reply.Loaded loaded =
                warehouse.load(NUMBERED, DEFAULTS, files, new OnError(OnError.Action.SKIP_FILE_AT_COUNT, 2));

        assertThat(warehouse.rows(scan(NUMBERED, loaded.partitions()))).containsExactly(row(2, "a"), row(3, "e"));
        assertThat(loaded.files()).map(FileOutcome::errors).containsExactly(1L, 2L, 1L, 0L);
        assertThat(loaded.files().get(1).firstError().toException()).hasMessageContaining("line 150001,");
        assertThat(warehouse.store().list("tables/")).hasSize(1);
    }

    private void assertLoadsInOrder(FileFormat format, IntFunction<String> field, IntFunction<String> value) {
        String text = IntStream.range(0, MANY)
                .mapToObj(number -> number + "," + field.apply(number) + "\n")
                .collect(Collectors.joining());
        assertThat(text.length()).isGreaterThan(3 * LocalWarehouse.SMALL_PIECES.pieceBytes());
        assertThat(load(NUMBERED, format, text))
                .isEqualTo(IntStream.range(0, MANY)
                        .mapToObj(number -> row(number, value.apply(number)))
                        .toList());
    }

    private List<List<Value>> load(List<TableColumn> columns, FileFormat format, String text) {
        Reply.Loaded loaded = warehouse.load(columns, format, List.of(text.getBytes(UTF_8)));
        List<List<Value>> rows = warehouse.rows(scan(columns, loaded.partitions()));
        assertThat(loaded.files()).extracting(FileOutcome::rowsLoaded).containsExactly((long) rows.size());
        return rows;
    }

    private String failure(ErrorCode code, List<TableColumn> columns, FileFormat format, String text) {
        return assertFails(code, () -> warehouse.load(columns, format, List.of(text.getBytes(UTF_8))));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
