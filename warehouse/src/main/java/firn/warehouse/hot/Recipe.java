package firn.warehouse.hot;

import firn.kernel.emit.Emitter;
import firn.planner.plan.Plan;
import firn.planner.table.ByteRange;
import firn.planner.table.PartitionColumn;
import firn.sql.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a copy is to hold.
///
/// @param members oldest first
/// @param mostFiltered null if no field has been compared with a constant
record Recipe(List<Plan.Field> fields, List<Sighting> members, Plan.@Nullable Field mostFiltered) {
    private static final int TEXT_EXPANSION = 3;
    private static final int TEXT_OVERHEAD_BYTES = 4;

    /// With as many of the newest partitions as fit when compressed.
    Recipe within(long bytes) {
        int first = members.size();
        for (long room = bytes; first > 0 && (room -= fileBytes(members.get(first - 1))) >= 0; ) {
            first--;
        }
        return new Recipe(fields, members.subList(first, members.size()), mostFiltered);
    }

    Plan.Scan scan() {
        return new Plan.Scan(0, "", fields, List.of(), Lists.map(members, Sighting::partition), members.size());
    }

    long rowCount() {
        return members.stream()
                .mapToLong(member -> member.partition().rowCount())
                .sum();
    }

    long compressedBytes() {
        return members.stream().mapToLong(Recipe::fileBytes).sum();
    }

    /// A guess.
    long plainBytes() {
        long bytes = 0;
        for (Sighting member : members) {
            long rows = member.partition().rowCount();
            bytes += rows
                    * Long.BYTES
                    * (fields.size() - member.partition().columns().size());
            for (PartitionColumn column : member.partition().columns()) {
                bytes += switch (column.encoding()) {
                    case BOOLEAN -> rows;
                    case INT32, DATE -> rows * Integer.BYTES;
                    case INT64, DECIMAL64, DOUBLE, TIME_NANOS, TIMESTAMP_MICROS -> rows * Long.BYTES;
                    case DECIMAL128, TIMESTAMP_PACKED -> rows * 2 * Long.BYTES;
                    case TEXT, BINARY -> rows * TEXT_OVERHEAD_BYTES + TEXT_EXPANSION * bytes(column);
                };
            }
        }
        return bytes;
    }

    /// The index of the field to sort by, or -1. Partitions whose ranges hardly overlap are in its order already.
    int sortedBy() {
        if (mostFiltered == null) {
            return -1;
        }
        double overlap = Emitter.overlap(scan().reading(List.of(mostFiltered)));
        return members.size() > 1 && overlap > (1.0 + members.size()) / 2 ? fields.indexOf(mostFiltered) : -1;
    }

    private static long fileBytes(Sighting member) {
        return member.partition().columnBytes();
    }

    private static long bytes(PartitionColumn column) {
        return column.ranges().stream().mapToLong(ByteRange::length).sum();
    }
}
