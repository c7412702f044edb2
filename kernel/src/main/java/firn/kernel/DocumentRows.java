package firn.kernel;

import firn.kernel.shred.Documents;
import firn.kernel.shred.ShreddedRows;
import firn.planner.table.Partition;
import firn.sql.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// Documents that go from the Java heap straight into a file.
record DocumentRows(Documents documents, int fieldId) implements PartitionRows {
    @Override
    public long bytes() {
        return documents.bytes();
    }

    @Override
    public List<PartitionRows> cutInto(long bytesEach) {
        return Lists.map(documents.cutInto(bytesEach), run -> new DocumentRows(run, fieldId));
    }

    @Override
    public boolean needsHeap() {
        return false;
    }

    @Override
    public Partition write(KernelSession session, Path file, String location) throws IOException {
        PartitionFile partition = new PartitionFile(session, documents.count(), file, location);
        return partition.write(
                new ShreddedRows(session.allocator(), Map.of(fieldId, documents), true), stream -> stream);
    }
}
