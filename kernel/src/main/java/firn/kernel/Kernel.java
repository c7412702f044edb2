package firn.kernel;

import firn.kernel.emit.JavaBridge;
import firn.kernel.emit.KernelErrors;
import firn.kernel.emit.Literals;
import firn.kernel.emit.NextValues;
import firn.planner.table.CounterSource;
import firn.sql.DeepStack;
import firn.sql.SqlException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/// One locked-down instance of DuckDB, shared by all the statements of a process.
public final class Kernel implements AutoCloseable {
    /// Room for 1,000 levels of the user's nesting, each of which may take several of the kernel's.
    static final int MAX_EXPRESSION_DEPTH = 6000;

    private final DuckDBConnection root;
    private final long memoryBytes;
    private final BufferAllocator allocator = new RootAllocator();
    private final AtomicLong names = new AtomicLong();
    private final Map<Long, Draws> draws = new ConcurrentHashMap<>();
    private final ProfiledConnections profiled = new ProfiledConnections(this);
    private volatile boolean broken;

    private Kernel(long memoryBytes, List<String> settings) {
        requireDeepStack();
        this.memoryBytes = memoryBytes;
        Properties atStart = new Properties();
        atStart.setProperty("autoinstall_known_extensions", "false");
        atStart.setProperty("autoload_known_extensions", "false");
        atStart.setProperty("allow_community_extensions", "false");
        atStart.setProperty("allow_persistent_secrets", "false");
        try {
            root = new DuckDBDriver().connect("jdbc:duckdb:", atStart).unwrap(DuckDBConnection.class);
            JavaBridge.register(root);
            NextValues.register(
                    root,
                    (task, counter, count) ->
                            Objects.requireNonNull(draws.get(task)).draw(counter, count));
            try (Statement statement = root.createStatement()) {
                for (String setting : lockedDown(memoryBytes, settings)) {
                    statement.execute("SET GLOBAL " + setting);
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException("The kernel did not start", e);
        }
    }

    /// A warehouse's kernel: it uses every core, reaches the files under the folder, and spills there.
    public static Kernel inFolder(Path folder, long memoryBytes) {
        Path absolute = folder.toAbsolutePath();
        return new Kernel(
                memoryBytes,
                List.of(
                        "threads = " + Runtime.getRuntime().availableProcessors(),
                        "temp_directory = "
                                + Literals.text(absolute.resolve("spill").toString()),
                        "allowed_directories = [" + Literals.text(absolute.toString()) + "]"));
    }

    /// A kernel that works only on its callers' threads, and neither reaches files nor spills.
    public static Kernel withoutFiles(long memoryBytes) {
        return new Kernel(memoryBytes, List.of("threads = 1", "temp_directory = ''"));
    }

    public KernelSession openSession(Cancellation cancellation) {
        return new KernelSession(this, connect(), cancellation, null);
    }

    /// One that can tell what a statement's operators did.
    public KernelSession openProfiledSession(Cancellation cancellation) {
        return new KernelSession(this, profiled.take(), cancellation, profiled);
    }

    /// Lets the task's sessions draw from counters while the work runs.
    public <T> T drawingFrom(CounterSource source, Cancellation cancellation, Supplier<T> work) {
        try (Draws own = new Draws(source)) {
            draws.put(cancellation.task(), own);
            try {
                return work.get();
            } finally {
                draws.remove(cancellation.task());
            }
        }
    }

    public long memoryBytes() {
        return memoryBytes;
    }

    /// After a fatal error the kernel refuses all work, and must be replaced.
    public boolean isBroken() {
        return broken;
    }

    @Override
    public void close() {
        try (root) {
            profiled.close();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    DuckDBConnection connect() {
        requireDeepStack();
        try {
            return root.duplicate();
        } catch (SQLException e) {
            throw translate(e);
        }
    }

    BufferAllocator allocator() {
        return allocator;
    }

    String newName() {
        return "staged" + names.incrementAndGet();
    }

    SqlException translate(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        // An internal error is fatal too, though only the next statement would be told so.
        if (message.startsWith("FATAL Error") || message.startsWith("INTERNAL Error")) {
            broken = true;
        }
        return KernelErrors.translate(failure);
    }

    static void requireDeepStack() {
        if (!DeepStack.isCurrent()) {
            throw new IllegalStateException("The kernel may be called only on a DeepStack thread");
        }
    }

    private static List<String> lockedDown(long memoryBytes, List<String> settings) {
        List<String> all = new ArrayList<>(settings);
        all.add("memory_limit = '" + memoryBytes + "B'");
        all.add("max_expression_depth = " + MAX_EXPRESSION_DEPTH);
        all.add("default_null_order = 'NULLS_LAST'");
        all.add("TimeZone = 'UTC'");
        // It would keep the footers of deleted files, to save a tenth of a millisecond for each file that is read.
        all.add("parquet_metadata_cache = false");
        // It could remember the holes of a sparse file after they have been filled.
        all.add("enable_external_file_cache = false");
        all.add("enable_external_access = false");
        all.add(
                "allowed_configs = ['enable_profiling', 'profiling_coverage', 'tracked_metrics', 'perfect_ht_threshold']");
        all.add("lock_configuration = true");
        return all;
    }
}
