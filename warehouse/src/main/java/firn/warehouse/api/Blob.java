package firn.warehouse.api;

import firn.kernel.emit.Range;
import firn.planner.table.Encoding;
import firn.storage.ExpectedObject;
import java.util.List;

/// Some rows of one bucket of an exchange, as a Parquet file.
public record Blob(
        int bucket, long rowCount, long sizeBytes, List<Encoding> encodings, List<Range> ranges, Content content) {
    public sealed interface Content {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Inline(byte[] bytes) implements Content {}

    public record Stored(ExpectedObject object) implements Content {}

    /// A file that only the process that names it can read.
    public record Local(String path) implements Content {}

    public Blob at(Content other) {
        return new Blob(bucket, rowCount, sizeBytes, encodings, ranges, other);
    }
}
