package firn.kernel;

import firn.kernel.emit.EmittedQuery;
import firn.kernel.emit.KernelColumn;
import firn.kernel.emit.NextValues;
import firn.kernel.emit.StagedTable;
import firn.kernel.fill.ColumnFiller;
import firn.kernel.fill.FilledRows;
import firn.planner.table.Encoding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;

/// One thread's connection to the kernel. Closing it drops every table that it staged.
public final class KernelSession implements AutoCloseable {
    /// The kernel holds a fetched result outside its memory limit, so only this many rows are fetched unmeasured.
    public static final int SMALL_RESULT_ROWS = 128;

    private static final int BATCH_ROWS = 32_768;
    private static final int KERNEL_PERFECT_HASH_BITS = 12;

    private final Kernel kernel;
    private final DuckDBConnection connection;
    private final Cancellation cancellation;
    private final Queue<String> sharedTables = new ConcurrentLinkedQueue<>();
    private final @Nullable ProfiledConnections pool;
    private boolean isUnchanged = true;
    private int perfectHashBits = KERNEL_PERFECT_HASH_BITS;
    private @Nullable Consumer<String> profileReader;

    KernelSession(
            Kernel kernel, DuckDBConnection connection, Cancellation cancellation, @Nullable ProfiledConnections pool) {
        this.pool = pool;
        this.kernel = kernel;
        this.connection = connection;
        this.cancellation = cancellation;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /// To be called just before the query runs. A profiled session hands over the kernel's JSON, if it succeeds.
    public void prepareFor(EmittedQuery query, Consumer<String> profile) {
        int bits = Math.max(KERNEL_PERFECT_HASH_BITS, query.denseKeyBits());
        if (bits != perfectHashBits) {
            update("SET SESSION perfect_ht_threshold = " + bits);
            perfectHashBits = bits;
        }
        profileReader = pool == null ? null : profile;
    }

    /// Runs a query to its end, and only then hands its rows to the sink.
    public void query(EmittedQuery query, RowSink sink) {
        if (isSmall(query.maxRows(), query.columns())) {
            ResultReader.readSmall(this, query.sql(), query.columns(), sink);
        } else if (!query.isLookup() || !queryIfFew(query, sink)) {
            ResultReader.read(this, stage(query), sink);
        }
    }

    /// Saves a statement if the rows are few, and otherwise stops early and gives the sink nothing.
    private boolean queryIfFew(EmittedQuery query, RowSink sink) {
        Consumer<String> reader = profileReader;
        var profile = new AtomicReference<>("");
        profileReader = reader == null ? null : profile::set;
        if (!ResultReader.readAtMost(
                SMALL_RESULT_ROWS, this, query.sql() + " LIMIT " + (SMALL_RESULT_ROWS + 1), query.columns(), sink)) {
            profileReader = reader;
            return false;
        }
        if (reader != null) {
            reader.accept(Objects.requireNonNull(profile.get()));
        }
        return true;
    }

    /// Whether so many rows can be fetched unmeasured, as one batch.
    static boolean isSmall(long rowCount, List<KernelColumn> columns) {
        return rowCount <= SMALL_RESULT_ROWS
                || (rowCount <= BATCH_ROWS / Math.max(1, columns.size())
                        && columns.stream()
                                .noneMatch(column ->
                                        column.encoding() == Encoding.TEXT || column.encoding() == Encoding.BINARY));
    }

    /// Runs a query into a table, which spills and keeps the order of its rows.
    public StagedTable stage(EmittedQuery query) {
        return stage(query.sql(), query.columns());
    }

    /// Reads a stream into a table, and closes it.
    public StagedTable stage(FilledRows rows) {
        StringJoiner values = new StringJoiner(", ");
        List<KernelColumn> columns = new ArrayList<>();
        for (ColumnFiller column : rows.columns()) {
            values.add(FilledRows.value(column) + " AS " + StagedTable.columnName(columns.size()));
            columns.add(column.column());
        }
        List<StagedTable> staged = new ArrayList<>();
        reading(rows, stream -> staged.add(stage("SELECT " + values + " FROM " + stream, columns)));
        return staged.getFirst();
    }

    /// As [#stage], but other sessions can read the table while this one is open.
    public StagedTable stageShared(EmittedQuery query) {
        String name = kernel.newName();
        sharedTables.add(name);
        return new StagedTable(name, query.columns(), update("CREATE TABLE " + name + " AS " + query.sql()));
    }

    /// A copy of one of this session's tables that lasts as long as another session, which may be on another thread.
    public StagedTable share(StagedTable table, KernelSession owner) {
        String name = kernel.newName();
        owner.sharedTables.add(name);
        StringJoiner columns = new StringJoiner(", ");
        for (int index = 0; index < table.columns().size(); index++) {
            columns.add(StagedTable.columnName(index));
        }
        return new StagedTable(
                name,
                table.columns(),
                update("CREATE TABLE %s AS SELECT %s FROM %s".formatted(name, columns, table.name())));
    }

    /// Starts a table of rows that Java makes.
    public RowStager stager(List<KernelColumn> columns) {
        return new RowStager(this, kernel.newName(), columns);
    }

    /// Replaces a table with one that lacks the rows in which a column has one of these numbers.
    public StagedTable without(StagedTable table, int column, BitSet numbers) {
        StagedTable unwanted;
        try (RowStager stager = stager(List.of(table.columns().get(column)))) {
            numbers.stream().forEach(number -> {
                stager.setInteger(0, number);
                stager.endRow();
            });
            unwanted = stager.finish();
        }
        // A join need not keep the order of the rows, and a deletion leaves gaps in their ids.
        update("DELETE FROM %s WHERE %s IN (FROM %s)"
                .formatted(table.name(), StagedTable.columnName(column), unwanted.name()));
        StagedTable kept = stage("FROM " + table.name(), table.columns());
        drop(unwanted);
        drop(table);
        return kept;
    }

    /// Frees a table before the session ends.
    public void drop(StagedTable table) {
        update("DROP TABLE " + table.name());
    }

    @Override
    public void close() {
        try {
            if (pool == null) {
                connection.close();
            } else {
                pool.giveBack(connection, isUnchanged && !cancellation.isCancelled());
            }
            if (!sharedTables.isEmpty()) {
                dropSharedTables();
            }
        } catch (SQLException e) {
            throw kernel.translate(e);
        }
    }

    StagedTable stage(String sql, List<KernelColumn> columns) {
        String name = kernel.newName();
        return new StagedTable(name, columns, update("CREATE TEMPORARY TABLE " + name + " AS " + sql));
    }

    public BufferAllocator allocator() {
        return kernel.allocator();
    }

    /// Returns the count of rows written.
    long update(String sql) {
        isUnchanged = false;
        return run(sql, Statement::getLargeUpdateCount);
    }

    /// Runs a COPY to a file, which leaves nothing in the session.
    long export(String sql) {
        return run(sql, Statement::getLargeUpdateCount);
    }

    /// The whole result is held in memory, so the caller must know that it is small.
    void fetch(String sql, List<KernelColumn> columns, Consumer<Batch> consumer) {
        run(sql, statement -> {
            DuckDBResultSet result = statement.getResultSet().unwrap(DuckDBResultSet.class);
            try (ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator(), BATCH_ROWS)) {
                while (reader.loadNextBatch()) {
                    cancellation.check();
                    consumer.accept(new Batch(columns, reader.getVectorSchemaRoot()));
                }
            }
            return true;
        });
    }

    /// For the kernel's own small answers, whose every column is an integer. NULL reads as 0.
    List<long[]> fetchIntegers(String sql) {
        return run(sql, statement -> {
            ResultSet result = statement.getResultSet();
            int width = result.getMetaData().getColumnCount();
            List<long[]> rows = new ArrayList<>();
            while (result.next()) {
                long[] row = new long[width];
                for (int column = 0; column < width; column++) {
                    row[column] = result.getLong(column + 1);
                }
                rows.add(row);
            }
            return rows;
        });
    }

    /// Appends the reader's rows to a table, and closes the reader.
    void insert(String table, ArrowReader rows) {
        reading(rows, stream -> update("INSERT INTO " + table + " SELECT * FROM " + stream));
    }

    /// Lets the work read the rows, once, under the name that it is given. Closes the reader.
    void reading(ArrowReader rows, Consumer<String> work) {
        String view = kernel.newName();
        isUnchanged = false;
        try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator())) {
            Data.exportArrayStream(allocator(), rows, stream);
            try {
                connection.registerArrowStream(view, stream);
                work.accept(view);
            } finally {
                stream.release();
            }
        }
    }

    private interface Outcome<T> {
        T read(Statement statement) throws SQLException, IOException;
    }

    private <T> T run(String sql, Outcome<T> outcome) {
        Kernel.requireDeepStack();
        Consumer<String> reader = profileReader;
        profileReader = null;
        try (Statement statement = connection.createStatement()) {
            cancellation.execute(statement, NextValues.inTask(sql, cancellation.task()));
            T result = outcome.read(statement);
            if (reader != null) {
                reader.accept(connection.getProfilingInformation(ProfilerPrintFormat.JSON));
            }
            return result;
        } catch (SQLException e) {
            isUnchanged = false;
            throw kernel.translate(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// On a new connection, which no cancellation can reach.
    private void dropSharedTables() throws SQLException {
        try (DuckDBConnection cleaner = kernel.connect();
                Statement statement = cleaner.createStatement()) {
            for (String table : sharedTables) {
                statement.execute("DROP TABLE IF EXISTS " + table);
            }
        }
    }
}
