package firn.kernel;

import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.Range;
import firn.planner.table.Encoding;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// The Arrow type in which each encoding enters and leaves the kernel, but for a decimal's precision.
public final class ArrowTypes {
    private ArrowTypes() {}

    /// With the precision too, which spares the kernel a cast as the values enter.
    public static ArrowType exactly(KernelColumn column) {
        return column.encoding() == Encoding.DECIMAL64
                ? new ArrowType.Decimal(Range.DECIMAL64_DIGITS, column.type().scale(), 128)
                : of(column);
    }

    public static ArrowType of(KernelColumn column) {
        return switch (column.encoding()) {
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case INT32 -> new ArrowType.Int(32, true);
            case INT64, TIME_NANOS -> new ArrowType.Int(64, true);
            case DECIMAL64, DECIMAL128 ->
                new ArrowType.Decimal(38, column.type().scale(), 128);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case TEXT -> ArrowType.Utf8.INSTANCE;
            case BINARY -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIMESTAMP_MICROS -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
            case TIMESTAMP_PACKED -> new ArrowType.Decimal(38, 0, 128);
        };
    }
}
