package firn.warehouse.write;

import firn.kernel.Cancellation;
import firn.kernel.KernelSession;
import firn.kernel.PartitionRows;
import firn.kernel.RowRun;
import firn.kernel.SingleRow;
import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.StagedTable;
import firn.kernel.shred.Documents;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.sql.Lists;
import firn.storage.StorageErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Cuts one task's rows into partitions. It learns how well they compress, so that the files come out near their
/// intended size.
public final class PartitionWriter {
    private static final double MAX_OVERSHOOT = 1.75;
    private static final long SMALL_BYTES = 1 << 20;

    private final Workshop workshop;
    private final NewObjects objects;
    private final List<Integer> fieldIds;
    private final long partitionBytes;

    /// The uncompressed bytes that should fill one file.
    private volatile long runBytes;

    public PartitionWriter(Workshop workshop, NewObjects objects, List<TableColumn> columns) {
        this.workshop = workshop;
        this.objects = objects;
        this.fieldIds = columns.stream().map(TableColumn::fieldId).toList();
        this.partitionBytes = workshop.sizes().partitionBytes();
        this.runBytes = workshop.sizes().pieceBytes();
    }

    /// Writes one partition after another, on this thread.
    public List<Partition> write(KernelSession session, StagedTable table) {
        return table.rowCount() == 0 ? List.of() : write(session, measure(session, table));
    }

    /// Likewise, for a table of one semi-structured column.
    public List<Partition> write(KernelSession session, Documents documents) {
        return documents.count() == 0 ? List.of() : write(session, PartitionRows.of(documents, fieldIds.getFirst()));
    }

    /// Writes rows that were one partition as one again, unless they have grown far too large for that.
    public List<Partition> writeTogether(KernelSession session, StagedTable table) {
        return table.rowCount() == 0 ? List.of() : writeOrCutFurther(session, measure(session, table));
    }

    /// Runs a query into partitions, several at a time if it may have many rows. It returns once the query has run, and
    /// only the query may be run again.
    public Supplier<List<Partition>> stage(KernelSession session, EmittedQuery query) {
        if (SingleRow.suits(query)) {
            Optional<PartitionRows> row = SingleRow.fetch(session, query, fieldIds);
            return () -> row.map(rows -> write(session, rows)).orElse(List.of());
        }
        if (query.maxRows() <= KernelSession.SMALL_RESULT_ROWS) {
            StagedTable rows = session.stage(query);
            return () -> write(session, rows);
        }
        StagedTable rows = session.stageShared(query);
        return () -> {
            List<Partition> partitions = new ArrayList<>();
            Jobs.each(workshop, session.cancellation(), jobs(session, rows), Supplier::get, partitions::addAll);
            return partitions;
        };
    }

    /// Each writes a piece of a table that other sessions can read.
    public List<Supplier<List<Partition>>> jobs(KernelSession session, StagedTable table) {
        return table.rowCount() == 0
                ? List.of()
                : Lists.map(
                        measure(session, table).cutInto(workshop.sizes().pieceBytes()),
                        piece -> () -> writeInNewSession(session.cancellation(), piece));
    }

    private PartitionRows measure(KernelSession session, StagedTable table) {
        return PartitionRows.of(
                table,
                RowRun.measure(
                        session,
                        table,
                        Math.min(partitionBytes, workshop.sizes().pieceBytes())),
                fieldIds);
    }

    private List<Partition> writeInNewSession(Cancellation cancellation, PartitionRows rows) {
        try (KernelSession session = workshop.kernel().openSession(cancellation)) {
            return write(session, rows);
        }
    }

    public List<Partition> write(KernelSession session, PartitionRows rows) {
        return writeEach(
                session,
                rows.cutInto(Math.min(
                        runBytes, Math.ceilDiv(rows.bytes(), workshop.sizes().minPartitions()))));
    }

    private List<Partition> writeEach(KernelSession session, List<PartitionRows> runs) {
        List<Partition> partitions = new ArrayList<>();
        for (PartitionRows run : runs) {
            partitions.addAll(writeOrCutFurther(session, run));
        }
        return partitions;
    }

    private List<Partition> writeOrCutFurther(KernelSession session, PartitionRows rows) {
        List<PartitionRows> pieces = rows.cutInto(workshop.sizes().pieceBytes());
        if (rows.needsHeap() && pieces.size() > 1) {
            return writeEach(session, pieces);
        }
        String name = objects.newName("parquet");
        Path file = workshop.newScratchFile();
        try {
            try {
                Partition partition = writeFile(session, rows, file, name);
                long fitting = Math.max(1, (long) ((double) rows.bytes() * partitionBytes / partition.sizeBytes()));
                if (partition.sizeBytes() > partitionBytes / 4) {
                    runBytes = Math.min(fitting, workshop.sizes().pieceBytes());
                }
                List<PartitionRows> parts = rows.cutInto(fitting);
                if (partition.sizeBytes() > MAX_OVERSHOOT * partitionBytes && parts.size() > 1) {
                    return writeEach(session, parts);
                }
                Partition stored = objects.putPartition(partition, file);
                workshop.cache().offer(stored, file);
                return List.of(stored);
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw StorageErrors.failure("write", name, e);
        }
    }

    /// Not every write is in a slot, so those that shred much take turns for the heap.
    private Partition writeFile(KernelSession session, PartitionRows rows, Path file, String name) throws IOException {
        if (!rows.needsHeap() || rows.bytes() <= SMALL_BYTES) {
            return rows.write(session, file, name);
        }
        Jobs.acquire(workshop.shredding(), session.cancellation());
        try {
            return rows.write(session, file, name);
        } finally {
            workshop.shredding().release();
        }
    }
}
