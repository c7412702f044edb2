package firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.SqlLogger;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.transaction.TransactionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class GroupCommitTest {
    @TempDir
    Path folder;

    private final List<String> ran = new CopyOnWriteArrayList<>();
    private Connection connection;
    private GroupCommit writer;

    @BeforeEach
    void open() throws SQLException {
        connection = DriverManager.getConnection(url());
        Jdbi jdbi = Jdbi.create(connection).setStatementBuilderFactory(new KeptStatements());
        jdbi.useHandle(handle -> handle.execute("CREATE TABLE t (n INTEGER PRIMARY KEY)"));
        jdbi.setSqlLogger(new SqlLogger() {
            @Override
            public void logAfterExecution(StatementContext context) {
                ran.add(context.getRawSql());
            }
        });
        writer = new GroupCommit(new SqliteWriter(jdbi), Duration.ofMinutes(1));
    }

    @AfterEach
    void close() throws SQLException {
        connection.close();
    }

    @Test
    void queuedWritesShareOneCommitAndOneThatFailsLosesOnlyItsOwn() {
        List<CompletableFuture<Integer>> writes = inOneGroup(
                handle -> insert(handle, 1),
                handle -> insert(handle, 2) + insert(handle, 1),
                handle -> insert(handle, 3) + committed().size());

        assertThat(writes.get(0).join()).isEqualTo(1);
        assertThatThrownBy(writes.get(1)::join).hasMessageContaining("UNIQUE");
        assertThat(writes.get(2).join())
                .as("its own row, and none that a reader saw")
                .isEqualTo(1);
        assertThat(committed()).containsExactly(1, 3);
        assertThat(ran).containsOnlyOnce("COMMIT");
    }

    @Test
    void aTransactionThatIsLostFailsAllItsMembersAndNoLaterWrite() {
        List<CompletableFuture<Integer>> writes = inOneGroup(
                handle -> insert(handle, 1),
                handle -> handle.execute("INSERT OR ROLLBACK INTO t VALUES (1)"),
                handle -> insert(handle, 3));

        assertThatThrownBy(writes.get(0)::join).hasCauseInstanceOf(TransactionException.class);
        assertThatThrownBy(writes.get(1)::join).hasMessageContaining("UNIQUE");
        assertThat(writes.get(2).join()).isEqualTo(1);
        assertThat(committed()).containsExactly(3);
    }

    /// Queues them, in order, behind a write that does nothing.
    @SafeVarargs
    private List<CompletableFuture<Integer>> inOneGroup(Function<Handle, Integer>... works) {
        List<CompletableFuture<Integer>> writes = new ArrayList<>();
        var queued = new CompletableFuture<Integer>();
        var _ = startAndLetWait(_ -> queued.join());
        for (Function<Handle, Integer> work : works) {
            writes.add(startAndLetWait(work));
        }
        queued.complete(0);
        return writes;
    }

    private CompletableFuture<Integer> startAndLetWait(Function<Handle, Integer> work) {
        return CompletableFuture.supplyAsync(() -> writer.write(work), task -> {
            Thread thread = Thread.ofPlatform().start(task);
            while (thread.getState() != Thread.State.WAITING) {
                LockSupport.parkNanos(1_000_000);
            }
        });
    }

    private static int insert(Handle handle, int number) {
        return handle.execute("INSERT INTO t VALUES (?)", number);
    }

    private List<Integer> committed() {
        return Jdbi.create(url())
                .withHandle(handle -> handle.select("SELECT n FROM t ORDER BY n")
                        .mapTo(int.class)
                        .list());
    }

    private String url() {
        return "jdbc:sqlite:" + folder.resolve("catalog.db").toUri();
    }
}
