package firn.kernel;

import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.Literals;
import firn.planner.table.Partition;
import firn.sql.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// One row, fetched. It is its own statistics, so writing it takes the kernel one statement instead of four.
public record SingleRow(List<KernelColumn> columns, List<Value> values, List<Integer> fieldIds)
        implements PartitionRows {
    /// Documents need shredding.
    public static boolean suits(EmittedQuery query) {
        return query.maxRows() <= 1
                && query.columns().stream()
                        .noneMatch(column -> column.type().kind().isSemiStructured());
    }

    public static Optional<PartitionRows> fetch(KernelSession session, EmittedQuery query, List<Integer> fieldIds) {
        List<Value> values = new ArrayList<>();
        session.fetch(query.sql(), query.columns(), batch -> {
            for (int index = 0; index < query.columns().size() && batch.rowCount() > 0; index++) {
                values.add(batch.value(index, 0));
            }
        });
        return values.isEmpty() ? Optional.empty() : Optional.of(new SingleRow(query.columns(), values, fieldIds));
    }

    /// It cannot be cut, so its size decides nothing.
    @Override
    public long bytes() {
        return 1;
    }

    @Override
    public List<PartitionRows> cutInto(long bytesEach) {
        return List.of(this);
    }

    @Override
    public boolean needsHeap() {
        return false;
    }

    @Override
    public Partition write(KernelSession session, Path file, String location) throws IOException {
        var partition = new PartitionFile(session, 1, file, location);
        for (int index = 0; index < columns.size(); index++) {
            ColumnProfile profile = ColumnProfile.of(columns.get(index), values.get(index));
            var stored = new KernelColumn(columns.get(index).type(), profile.encoding());
            String literal = "CAST(%s AS %s)".formatted(Literals.of(values.get(index), stored), stored.sqlType());
            partition.add(fieldIds.get(index), literal, profile.encoding(), profile::statistics);
        }
        return partition.write("range(1)");
    }
}
