package firn.warehouse.result;

import firn.planner.plan.ResultColumn;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.storage.ObjectStore;
import firn.storage.StorageErrors;
import firn.warehouse.api.ArrowStream;
import firn.warehouse.api.QueryResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;

/// Builds and reads results. No method closes a stream that it is given.
public final class Results {
    static final BufferAllocator ALLOCATOR = new RootAllocator();

    private static final long INPUT_CHUNK_JSON_BYTES = 64L << 20;

    private Results() {}

    /// An inline result of rows whose values have their columns' types.
    public static QueryResult of(List<ResultColumn> columns, List<List<Value>> rows) {
        try (StreamBuilder stream = new StreamBuilder(columns, wideNumbers(columns, rows), rows.size())) {
            rows.forEach(stream::add);
            return new QueryResult(columns, rows.size(), new ArrowStream(stream.takeStream()), List.of());
        }
    }

    /// The same for any number of rows, whose numbers must fit in 64 bits. Holds one chunk in memory at a time.
    public static QueryResult of(List<ResultColumn> columns, Stream<List<Value>> rows, ResultWriter.ChunkStore store) {
        try (StreamBuilder stream = new StreamBuilder(columns, new BitSet(), 1)) {
            List<QueryResult.Chunk> chunks = new ArrayList<>();
            rows.forEach(row -> {
                stream.add(row);
                if (stream.maxJsonBytes() >= INPUT_CHUNK_JSON_BYTES) {
                    chunks.add(stream.takeChunk(store));
                }
            });
            if (!chunks.isEmpty() && stream.rowCount() > 0) {
                chunks.add(stream.takeChunk(store));
            }
            long rowCount = stream.rowCount()
                    + chunks.stream().mapToLong(QueryResult.Chunk::rowCount).sum();
            return new QueryResult(columns, rowCount, new ArrowStream(stream.takeStream()), chunks);
        }
    }

    public static List<List<Value>> rows(QueryResult result, ObjectStore store) {
        List<List<Value>> rows = new ArrayList<>();
        forEachRow(result, store, rows::add);
        return rows;
    }

    public static List<List<Value>> rows(InputStream arrow) {
        List<List<Value>> rows = new ArrayList<>();
        try {
            visit(arrow, values(rows::add));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    /// Holds one chunk in memory at a time.
    public static void forEachRow(QueryResult result, ObjectStore store, Consumer<List<Value>> consumer) {
        rows(result.inline().open()).forEach(consumer);
        for (QueryResult.Chunk chunk : result.chunks()) {
            try {
                visit(new ByteArrayInputStream(chunk.content().read(store)), values(consumer));
            } catch (IOException e) {
                throw StorageErrors.failure("read", chunk.content().name(), e);
            }
        }
    }

    /// Writes a stream's rows as JSON arrays joined by commas, with no brackets around them all.
    public static void writeJson(InputStream arrow, OutputStream out) {
        try (JsonRows json = new JsonRows(out)) {
            visit(arrow, json::write);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// A value that is not NULL, as [#writeJson] gives it.
    public static String spell(Value value, DataType type) {
        return JsonRows.spell(value, type);
    }

    private interface RowVisitor {
        void visit(List<ResultVector> columns, int row) throws IOException;
    }

    private static void visit(InputStream arrow, RowVisitor visitor) throws IOException {
        ArrowStreamReader reader = new ArrowStreamReader(arrow, ALLOCATOR);
        try {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            List<ResultVector> columns =
                    root.getFieldVectors().stream().map(ResultVector::new).toList();
            while (reader.loadNextBatch()) {
                for (int row = 0; row < root.getRowCount(); row++) {
                    visitor.visit(columns, row);
                }
            }
        } finally {
            reader.close(/* closeReadSource= */ false);
        }
    }

    private static RowVisitor values(Consumer<List<Value>> consumer) {
        return (columns, row) -> {
            List<Value> values = new ArrayList<>(columns.size());
            for (ResultVector column : columns) {
                values.add(column.get(row));
            }
            consumer.accept(values);
        };
    }

    private static BitSet wideNumbers(List<ResultColumn> columns, List<List<Value>> rows) {
        BitSet wide = new BitSet();
        for (List<Value> row : rows) {
            for (int index = 0; index < columns.size(); index++) {
                int scale = columns.get(index).type().scale();
                if (row.get(index) instanceof Value.Decimal(BigDecimal number)
                        && number.setScale(scale).unscaledValue().bitLength() >= Long.SIZE) {
                    wide.set(index);
                }
            }
        }
        return wide;
    }
}
