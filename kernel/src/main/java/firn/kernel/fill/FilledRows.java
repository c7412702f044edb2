package firn.kernel.fill;

import firn.kernel.ArrowTypes;
import java.io.IOException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A stream whose columns are filled while the kernel reads it. Each is named `c` and its field id.
public abstract class FilledRows extends ArrowReader {
    private int row;

    protected FilledRows(BufferAllocator allocator) {
        super(allocator);
    }

    public abstract List<ColumnFiller> columns();

    public abstract int rowCount();

    /// The row after the last of the batch that starts at this one.
    protected abstract int batchEnd(int fromRow);

    protected abstract void fill(int fromRow, int toRow);

    /// What a column is, as the kernel's SQL.
    public static String value(ColumnFiller column) {
        return "CAST(c%d AS %s)".formatted(column.fieldId(), column.column().sqlType());
    }

    @Override
    public final boolean loadNextBatch() throws IOException {
        if (row == rowCount()) {
            return false;
        }
        int end = batchEnd(row);
        List<ColumnFiller> columns = columns();
        columns.forEach(column -> column.begin(row, end - row));
        fill(row, end);
        VectorSchemaRoot batch = getVectorSchemaRoot();
        for (int index = 0; index < columns.size(); index++) {
            columns.get(index).finish(batch.getVector(index));
        }
        batch.setRowCount(end - row);
        row = end;
        return true;
    }

    protected final int filledRows() {
        return row;
    }

    /// Nothing asks.
    @Override
    public final long bytesRead() {
        return 0;
    }

    @Override
    protected final void closeReadSource() {}

    @Override
    protected final Schema readSchema() {
        return new Schema(columns().stream()
                .map(column -> Field.nullable("c" + column.fieldId(), ArrowTypes.exactly(column.column())))
                .toList());
    }
}
