package firn.kernel;

import firn.sql.DeepStack;
import firn.sql.SqlException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Stops all the work of one task: the kernel statements that are running, and any that would start later.
public final class Cancellation {
    private static final Duration INTERRUPT_INTERVAL = Duration.ofMillis(10);
    private static final ThreadFactory INTERRUPTERS = DeepStack.threads("cancel");

    private static final AtomicLong TASKS = new AtomicLong();

    private final long task = TASKS.incrementAndGet();
    private final AtomicReference<@Nullable SqlException> reason = new AtomicReference<>();
    private final Set<Statement> running = ConcurrentHashMap.newKeySet();

    public void cancel() {
        cancel(SqlException.canceled());
    }

    /// Returns at once. The first reason stands.
    public void cancel(SqlException why) {
        if (reason.compareAndSet(null, why) && !running.isEmpty()) {
            INTERRUPTERS.newThread(this::interruptUntilStopped).start();
        }
    }

    /// Throws the reason, if the task has been cancelled. Long work in Java calls this often.
    public void check() {
        SqlException why = reason.get();
        if (why != null) {
            throw new SqlException(why.errorCode(), String.valueOf(why.getMessage()));
        }
    }

    public boolean isCancelled() {
        return reason.get() != null;
    }

    /// Tells this task from the process's others.
    long task() {
        return task;
    }

    /// Registers first and checks second, the reverse of [#cancel], so that one of the two sees the other.
    void execute(Statement statement, String sql) throws SQLException {
        running.add(statement);
        try {
            check();
            statement.execute(sql);
        } catch (SQLException e) {
            check();
            throw e;
        } finally {
            running.remove(statement);
        }
    }

    /// The kernel forgets an interrupt that comes just before a statement begins, so one is not enough.
    private void interruptUntilStopped() {
        while (!running.isEmpty()) {
            for (Statement statement : running) {
                try {
                    statement.cancel();
                } catch (SQLException _) {
                    // It has just ended, and is closed.
                }
            }
            LockSupport.parkNanos(INTERRUPT_INTERVAL.toNanos());
        }
    }
}
