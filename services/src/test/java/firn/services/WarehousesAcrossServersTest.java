package firn.services;

import static firn.services.LocalServices.ENDLESS;
import static firn.services.WarehouseTest.awaitLoad;
import static firn.services.WarehouseTest.processOf;
import static firn.services.WarehouseTest.shown;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import firn.services.query.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// One server runs a warehouse, and another uses it.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WarehousesAcrossServersTest {
    private static final String LONG = "SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 5000000))";
    private static final String CANCELED = "error 000604";

    private LocalServices other;
    private Client far;

    @BeforeAll
    void start(@TempDir Path folder) {
        other = LocalServices.withProcesses(folder, LocalServices.newPostgresCatalog());
        far = new Client(other);
    }

    @AfterAll
    void stop() {
        other.close();
    }

    /// A session of the host, once that runs a new warehouse which both sessions use.
    private Client create(LocalServices host, String name) {
        var near = new Client(host);
        near.run("CREATE WAREHOUSE %s MAX_CONCURRENCY_LEVEL = 1 AUTO_RESUME = FALSE".formatted(name));
        far.run("USE WAREHOUSE " + name);
        return near;
    }

    private String recorded(Query query, String columns) {
        far.answer(query);
        return far.answer("SELECT %s FROM snowflake.account_usage.query_history WHERE query_id = '%s'"
                .formatted(columns, query.id()));
    }

    private void changeRowOf(LocalServices server, String assignment) throws SQLException {
        try (Connection direct = DriverManager.getConnection(server.catalogUrl());
                var statement = direct.createStatement()) {
            statement.execute("UPDATE servers SET %s WHERE server_id = %d"
                    .formatted(assignment, server.services().catalog().servers().id()));
        }
    }

    @Test
    void theQueueTheClustersAndTheMeterAreOneAndAnyServerGivesOrders() {
        try (LocalServices host = other.newPeer()) {
            Client near = create(host, "joint");
            far.run("CREATE SEQUENCE ids", "CREATE TABLE texts (id INT, s TEXT)");
            far.run("INSERT INTO texts SELECT ids.NEXTVAL, '%s' FROM TABLE(GENERATOR(ROWCOUNT => 2))"
                    .formatted("x".repeat(200_000)));
            assertThat(far.answer("SELECT max(s || id) FROM texts")).isEqualTo("x".repeat(200_000) + 2);
            assertThat(far.answer("SELECT 1 / (id - 1) FROM texts")).isEqualTo("error 100051");

            Query running = near.submit(ENDLESS);
            awaitLoad(far, "joint", "1:0");
            Query withdrawn = far.submit(ENDLESS);
            awaitLoad(near, "joint", "1:1");
            withdrawn.cancel();
            assertThat(far.answer(withdrawn)).isEqualTo(CANCELED);
            awaitLoad(near, "joint", "1:0");

            Query queued = far.submit(LONG);
            awaitLoad(near, "joint", "1:1");
            far.run("ALTER WAREHOUSE joint SET MAX_CLUSTER_COUNT = 2 WAREHOUSE_SIZE = LARGE");
            assertThat(recorded(queued, "cluster_number, SIGN(queued_overload_time), execution_status"))
                    .isEqualTo("2:1:SUCCESS");

            Query second = far.submit(ENDLESS);
            awaitLoad(near, "joint", "2:0");
            far.run("ALTER WAREHOUSE joint SUSPEND");
            assertThat(shown(near, "joint", "state")).isEqualTo("SUSPENDING");
            assertThat(far.answer(LONG)).isEqualTo("error 000608");
            far.run("ALTER WAREHOUSE joint ABORT ALL QUERIES");
            assertThat(List.of(near.answer(running), far.answer(second))).containsOnly(CANCELED);
            assertThat(far.answer("ALTER WAREHOUSE joint SUSPEND")).isEqualTo("error 090064");

            // An hour of one Large cluster is eight credits, however many servers use it.
            String credits =
                    "SELECT sum(credits_used) FROM snowflake.account_usage.warehouse_metering_history WHERE warehouse_name = 'JOINT'";
            double before = Double.parseDouble(near.answer(credits));
            far.run(
                    "ALTER WAREHOUSE joint SET AUTO_SUSPEND = 3600 MAX_CLUSTER_COUNT = 1",
                    "ALTER WAREHOUSE joint RESUME");
            List.of(host, other).forEach(server -> server.setClockAhead(Duration.ofHours(2)));
            near.run(credits);
            assertThat(Double.parseDouble(far.answer(credits)) - before).isCloseTo(8, within(1e-6));
        } finally {
            other.setClockAhead(Duration.ZERO);
        }
    }

    @Test
    void aStatementOutlivesItsProcessAndItsHost() throws Exception {
        try (LocalServices host = other.newPeer()) {
            Client near = create(host, "fragile");
            far.run("CREATE TABLE once (n INT)");
            ProcessHandle first = freeze(processOf(host, near, "fragile"));
            Query insert = far.submit("INSERT INTO once " + LONG);
            awaitLoad(near, "fragile", "1:0");
            first.destroyForcibly();
            assertThat(far.answer(insert)).isEqualTo("1");

            ProcessHandle second = freeze(processOf(host, near, "fragile"));
            try {
                List<Query> inserts =
                        List.of(far.submit("INSERT INTO once " + LONG), far.submit("INSERT INTO once " + LONG));
                awaitLoad(near, "fragile", "1:1");
                host.services().membership().stopBeating();
                changeRowOf(host, "heartbeat_at = 0");
                inserts.forEach(other::rows);
            } finally {
                second.destroyForcibly();
            }
            assertThat(far.answer("SELECT n FROM once")).isEqualTo("5000000 5000000 5000000");
            assertThat(shown(far, "fragile", "state, started_clusters")).isEqualTo("STARTED:1");
            assertThat(processOf(other, far, "fragile").isAlive()).isTrue();
        }
    }

    @Test
    void aServerThatStopsHandsOnWhatIsQueuedAndWhatIsIdle() {
        try (LocalServices host = other.newPeer()) {
            create(host, "idle");
            Client near = create(host, "moving");
            ProcessHandle process = freeze(processOf(host, near, "moving"));
            Query running = far.submit(LONG);
            awaitLoad(near, "moving", "1:0");
            Query queued = far.submit(LONG);
            awaitLoad(near, "moving", "1:1");
            var stopping = CompletableFuture.runAsync(host.services().warehouses()::close);
            try {
                assertThat(far.answer(queued)).isEqualTo("5000000");
            } finally {
                signal("CONT", process);
            }
            assertThat(far.answer(running)).isEqualTo("5000000");
            stopping.join();
        }
        Client.await(() -> shown(far, "idle", "state, started_clusters").equals("STARTED:1"));
    }

    @Test
    void anotherReleaseQueuesAtTheHostRunsItsTasksItselfAndCanDropIt() throws SQLException {
        try (LocalServices host = other.newPeer()) {
            changeRowOf(host, "release_name = 'another'");
            Client near = create(host, "mixed");
            ProcessHandle unusable = freeze(processOf(host, near, "mixed"));
            try {
                assertThat(far.answer(LONG)).isEqualTo("5000000");
                awaitLoad(near, "mixed", "0:0");
                List<Query> both = List.of(far.submit(ENDLESS), far.submit(ENDLESS));
                awaitLoad(near, "mixed", "1:1");
                unusable.destroyForcibly();
                far.run("DROP WAREHOUSE mixed");
                assertThat(both).extracting(far::answer).containsOnly(CANCELED);
            } finally {
                unusable.destroyForcibly();
            }
        }
    }

    /// A task that is sent to it then neither ends nor fails.
    private static ProcessHandle freeze(ProcessHandle process) {
        signal("STOP", process);
        return process;
    }

    private static void signal(String name, ProcessHandle process) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid())).start();
            assertThat(kill.onExit().join().exitValue()).isZero();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
