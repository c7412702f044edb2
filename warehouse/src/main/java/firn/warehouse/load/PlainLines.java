package firn.warehouse.load;

import firn.kernel.Cuts;
import firn.kernel.KernelSession;
import firn.kernel.PartitionFile;
import firn.kernel.PartitionRows;
import firn.kernel.emit.StagedTable;
import firn.planner.table.Partition;
import firn.planner.table.TableColumn;
import firn.sql.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lines that a [PlainScan] has proved plain. They go from the Java heap to the kernel as columns.
///
/// @param spellings one for each field; null for one that stays text, to be cast
/// @param bare the fields that are never NULL or enclosed
/// @param stretches in order
record PlainLines(
        CsvDialect dialect,
        Piece piece,
        List<TableColumn> targets,
        List<@Nullable SimpleSpelling> spellings,
        BitSet bare,
        List<Stretch> stretches)
        implements PartitionRows {
    private static final int BYTES_PER_CELL = 4;

    /// Some whole lines, which make one batch.
    ///
    /// @param widths of its fields, line by line, with their enclosures
    @SuppressWarnings("ArrayRecordComponent")
    record Stretch(int start, int end, int lines, byte[] widths) {
        /// Stands for any greater width too.
        static final int WIDE = Byte.MAX_VALUE;
    }

    /// The fields that become valid values of their columns.
    BitSet finished() {
        BitSet finished = new BitSet();
        for (int field = 0; field < spellings.size(); field++) {
            finished.set(field, spellings.get(field) != null);
        }
        return finished;
    }

    StagedTable stage(KernelSession session) {
        return session.stage(new PlainParser(this, session));
    }

    @Override
    public long bytes() {
        return stretches.stream().mapToLong(this::bytes).sum();
    }

    @Override
    public List<PartitionRows> cutInto(long bytesEach) {
        return Lists.map(
                Cuts.even(stretches, this::bytes, bytesEach),
                run -> new PlainLines(dialect, piece, targets, spellings, bare, run));
    }

    @Override
    public boolean needsHeap() {
        return false;
    }

    /// Only if every field is finished.
    @Override
    public Partition write(KernelSession session, Path file, String location) throws IOException {
        return PartitionFile.write(session, new PlainParser(this, session), file, location);
    }

    private long bytes(Stretch stretch) {
        return Math.max(stretch.end() - stretch.start(), (long) stretch.lines() * targets.size() * BYTES_PER_CELL);
    }
}
