package firn.kernel;

import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.StagedTable;
import firn.kernel.shred.Documents;
import firn.kernel.shred.ShreddedRows;
import firn.planner.table.Partition;
import firn.sql.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VarCharVector;

/// Consecutive rows of a staged table. Each column is measured, and written in its narrowest encoding.
record StagedRows(StagedTable table, RowRun rows, List<Integer> fieldIds) implements PartitionRows {
    /// Rows are cut well below this, so only a huge value is left unshredded.
    private static final long MAX_SHREDDED_BYTES = Runtime.getRuntime().maxMemory() / 4;

    @Override
    public long bytes() {
        return rows.bytes();
    }

    @Override
    public List<PartitionRows> cutInto(long bytesEach) {
        return Lists.map(rows.cutInto(bytesEach), run -> new StagedRows(table, run, fieldIds));
    }

    @Override
    public boolean needsHeap() {
        return table.columns().stream().anyMatch(column -> column.type().kind().isSemiStructured());
    }

    @Override
    public Partition write(KernelSession session, Path file, String location) throws IOException {
        PartitionFile partition = new PartitionFile(session, rows.rowCount(), file, location);
        List<ColumnProfile> profiles = ColumnProfile.measure(session, table, rows);
        Map<Integer, Documents> documents = new LinkedHashMap<>();
        String source = "(SELECT * FROM %s WHERE %s)".formatted(table.name(), rows.condition());
        for (int index = 0; index < fieldIds.size(); index++) {
            KernelColumn column = table.columns().get(index);
            String name = StagedTable.columnName(index);
            ColumnProfile profile = profiles.get(index);
            partition.add(
                    fieldIds.get(index),
                    column.convert(name, profile.encoding()),
                    profile.encoding(),
                    profile::statistics);
            if (column.type().kind().isSemiStructured()
                    && bytes() <= Math.min(MAX_SHREDDED_BYTES, Integer.MAX_VALUE / 2)) {
                documents.put(fieldIds.get(index), fetch(session, source, name, column));
            }
        }
        return documents.isEmpty()
                ? partition.write(source)
                : partition.write(
                        new ShreddedRows(session.allocator(), documents, false),
                        stream -> stream.isEmpty() ? source : source + " POSITIONAL JOIN " + stream);
    }

    private Documents fetch(KernelSession session, String source, String name, KernelColumn column) {
        long bytes = rows.rowCount() == 1
                ? 0
                : session.fetchIntegers("SELECT CAST(sum(strlen(%s)) AS BIGINT) FROM %s".formatted(name, source))
                        .getFirst()[0];
        Documents.Builder documents = new Documents.Builder(Math.toIntExact(bytes + rows.rowCount()));
        session.fetch("SELECT " + name + " FROM " + source, List.of(column), batch -> {
            VarCharVector texts = (VarCharVector) batch.vector(0);
            for (int row = 0; row < batch.rowCount(); row++) {
                byte[] text = texts.isNull(row) ? new byte[0] : texts.get(row);
                documents.add(text, 0, text.length);
            }
        });
        return documents.build();
    }
}
