package firn.warehouse.load;

import firn.kernel.KernelSession;
import firn.kernel.RowStager;
import firn.kernel.emit.KernelColumn;
import firn.planner.load.FileField;
import firn.planner.load.MetadataColumn;
import firn.sql.Lists;
import firn.sql.value.Value;
import firn.sql.variant.Variant;
import firn.warehouse.api.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Stages the fields that a statement takes from each record.
final class FieldStager implements RecordSink {
    private static final int UNUSED = -1;

    private final Reading reading;
    private final RowStager stager;
    private final Cleaning cleaning;
    private final List<Extent> extents = new ArrayList<>();
    private final BitSet malformed = new BitSet();

    /// The columns that are filled by name, and those that describe the file.
    private final Map<Integer, FileField.Named> named = new LinkedHashMap<>();

    private final Map<Integer, MetadataColumn> virtual = new LinkedHashMap<>();
    private final Map<Integer, Value> fileValues = new LinkedHashMap<>();

    /// For each field of this file's records, the columns that take it.
    private int[][] takers = {};

    private int rowNumberColumn = UNUSED;
    private int file;
    private int ordinal;
    private int firstOrdinal;

    private FieldStager(Reading reading, RowStager stager) {
        this.reading = reading;
        this.stager = stager;
        this.cleaning = new Cleaning(reading.format());
        for (int column = 0; column < reading.fields().size(); column++) {
            switch (reading.fields().get(column).field()) {
                case FileField.Positional _ -> {}
                case FileField.Named field -> named.put(column, field);
                case FileField.Virtual field when field.equals(StagedFields.ROW_NUMBER) -> rowNumberColumn = column;
                case FileField.Virtual field -> virtual.put(column, field.column());
            }
        }
    }

    static StagedFields stage(Reading reading, Records records, KernelSession session) {
        List<KernelColumn> columns = Lists.map(
                reading.fields(),
                field -> KernelColumn.forAnyValue(field.column().type()));
        records.typedColumns().forEach(columns::set);
        columns.add(StagedFields.ORDINAL);
        try (RowStager stager = session.stager(columns)) {
            FieldStager sink = new FieldStager(reading, stager);
            records.read(sink);
            return new StagedFields(stager.finish(), sink.extents, sink.malformed);
        }
    }

    /// Where the records of a file with this header have a field; negative if they lack it.
    static int position(FileField field, List<String> header) {
        return switch (field) {
            case FileField.Positional(int index) -> index;
            case FileField.Named name ->
                name.findIn(header).map(header::indexOf).orElse(UNUSED);
            case FileField.Virtual _ -> UNUSED;
        };
    }

    static Value describe(Task.StagedFile file, MetadataColumn column) {
        return switch (column) {
            case FILENAME -> Value.of(file.name());
            case FILE_CONTENT_KEY -> Value.of(file.contentKey());
            case FILE_LAST_MODIFIED -> Value.Timestamp.of(Instant.ofEpochMilli(file.modifiedMillis()), 0);
            case START_SCAN_TIME -> Value.Timestamp.of(Instant.now(), 0);
            case FILE_ROW_NUMBER -> throw new IllegalArgumentException("A row number differs from row to row");
        };
    }

    @Override
    public void beginFile(int index, List<String> header) {
        reading.cancellation().check();
        file = index;
        firstOrdinal = ordinal;
        virtual.forEach((column, wanted) ->
                fileValues.put(column, describe(reading.files().get(file), wanted)));
        int[] positions = reading.fields().stream()
                .mapToInt(field -> position(field.field(), header))
                .toArray();
        takers = new int[Arrays.stream(positions).max().orElse(UNUSED) + 1][0];
        for (int column = 0; column < positions.length; column++) {
            if (positions[column] >= 0) {
                int[] columns = takers[positions[column]];
                takers[positions[column]] = Arrays.copyOf(columns, columns.length + 1);
                takers[positions[column]][columns.length] = column;
            }
        }
    }

    @Override
    public void field(int index, byte[] utf8, int offset, int length) {
        if (index < takers.length) {
            for (int column : takers[index]) {
                stager.setText(column, utf8, offset, length);
            }
        }
    }

    @Override
    public void document(Variant value) {
        if (takers.length > 0) {
            for (int column : takers[0]) {
                stager.set(column, value.toValue());
            }
        }
        if (!named.isEmpty()) {
            Map<String, Variant> parts = value.fields();
            named.forEach((column, field) -> field.findIn(parts.keySet())
                    .map(parts::get)
                    .ifPresent(
                            part -> stager.set(column, cleaning.of(part, field).toValue())));
        }
    }

    @Override
    public void cells(Value[] values) {
        for (int column = 0; column < values.length; column++) {
            stager.set(column, values[column]);
        }
    }

    @Override
    public void accept(Source source) {
        fileValues.forEach(stager::set);
        if (rowNumberColumn != UNUSED) {
            stager.setInteger(rowNumberColumn, ordinal - firstOrdinal + 1);
        }
        stager.setInteger(reading.fields().size(), ordinal++);
        stager.endRow();
    }

    @Override
    public void reject(Source source, BadRecord fault) {
        stager.discardRow();
        malformed.set(ordinal++);
    }

    @Override
    public void endFile(Spot end) {
        extents.add(new Extent(file, ordinal - firstOrdinal, end));
    }
}
