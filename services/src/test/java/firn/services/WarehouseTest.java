package firn.services;

import static firn.services.LocalServices.ENDLESS;
import static org.assertj.core.api.Assertions.assertThat;

import firn.services.compute.Appetite;
import firn.services.compute.Cancellation;
import firn.services.compute.Request;
import firn.services.query.Query;
import firn.warehouse.api.WarehouseProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Warehouses as a session sees them. Codes, defaults and columns are those of Snowflake's reference.
class WarehouseTest extends SharedServices {
    private static final String BRIEF = "SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 3))";

    private Client client;

    @Override
    LocalServices open(Path scratch) {
        return LocalServices.withProcesses(scratch);
    }

    @BeforeAll
    void connect() {
        client = new Client(firn);
    }

    @BeforeEach
    void useFirstWarehouse() {
        client.run("USE WAREHOUSE compute_wh");
    }

    /// Some columns of SHOW WAREHOUSES, which are named without their quotes.
    static String shown(Client client, String warehouse, String columns) {
        return client.show("SHOW WAREHOUSES LIKE '%s'".formatted(warehouse), columns.replaceAll("\\w+", "\"$0\""));
    }

    static void awaitLoad(Client client, String warehouse, String runningAndQueued) {
        Client.await(() -> shown(client, warehouse, "running, queued").equals(runningAndQueued));
    }

    private String recorded(Query query, String columns) {
        return client.answer("SELECT %s FROM snowflake.account_usage.query_history WHERE query_id = '%s'"
                .formatted(columns, query.id()));
    }

    private String events(String warehouse, String columns, String condition) {
        return client.answer(
                "SELECT %s FROM snowflake.account_usage.warehouse_events_history WHERE warehouse_name = '%s' AND %s"
                        .formatted(columns, warehouse, condition));
    }

    private Set<Path> caches() throws IOException {
        try (Stream<Path> caches = Files.list(folder.resolve("cache"))) {
            return caches.collect(Collectors.toSet());
        }
    }

    @Test
    void propertiesAreSetShownAndUnset() {
        String columns =
                "state, size, min_cluster_count, max_cluster_count, started_clusters, auto_suspend, auto_resume, scaling_policy, comment";
        client.run("CREATE WAREHOUSE plain");
        assertThat(shown(client, "plain", columns)).isEqualTo("STARTED:X-Small:1:1:1:600:true:STANDARD:");
        client.run("""
                ALTER WAREHOUSE plain SET WAREHOUSE_SIZE = X2LARGE, WAIT_FOR_COMPLETION = TRUE MIN_CLUSTER_COUNT = 2
                MAX_CLUSTER_COUNT = 40 AUTO_SUSPEND = NULL AUTO_RESUME = FALSE SCALING_POLICY = 'economy' COMMENT = 'c'
                MAX_CONCURRENCY_LEVEL = 3 STATEMENT_QUEUED_TIMEOUT_IN_SECONDS = 4""", "ALTER WAREHOUSE plain RENAME TO renamed");
        assertThat(shown(client, "renamed", columns)).isEqualTo("STARTED:2X-Large:2:40:2:NULL:false:ECONOMY:c");
        assertThat(client.answer("SELECT CURRENT_WAREHOUSE()")).isEqualTo("RENAMED");
        String parameters = "3:8:WAREHOUSE 172800:172800: 4:0:WAREHOUSE";
        assertThat(client.show("SHOW PARAMETERS IN WAREHOUSE renamed", "\"value\", \"default\", \"level\"")
                        .split(" "))
                .containsExactlyInAnyOrder(parameters.split(" "));

        client.run(client.answer("SELECT GET_DDL('WAREHOUSE', 'renamed')"));
        assertThat(shown(client, "renamed", columns)).isEqualTo("SUSPENDED:2X-Large:2:40:0:NULL:false:ECONOMY:c");
        client.run("ALTER WAREHOUSE renamed UNSET MIN_CLUSTER_COUNT, AUTO_SUSPEND, SCALING_POLICY, COMMENT");
        assertThat(shown(client, "renamed", columns)).isEqualTo("SUSPENDED:2X-Large:1:40:0:600:false:STANDARD:");
        client.run("CREATE OR ALTER WAREHOUSE renamed AUTO_SUSPEND = 5");
        assertThat(shown(client, "renamed", columns)).isEqualTo("SUSPENDED:X-Small:1:1:0:5:true:STANDARD:");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER WAREHOUSE picky SUSPEND | 090064 Invalid state. Warehouse 'PICKY' cannot be suspended.
            ALTER WAREHOUSE compute_wh RESUME IF SUSPENDED; ALTER WAREHOUSE compute_wh RESUME | 090063
            SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 3)) | 000608 Warehouse 'PICKY' is suspended.
            ALTER WAREHOUSE IF EXISTS nope SUSPEND; ALTER WAREHOUSE nope RESUME | 002003
            DROP WAREHOUSE picky; ALTER WAREHOUSE ABORT ALL QUERIES | 000606
            ALTER WAREHOUSE picky SET MIN_CLUSTER_COUNT = 12 | 001008
            ALTER WAREHOUSE picky SET MAX_CLUSTER_COUNT = 0 | 001008
            ALTER WAREHOUSE picky SET WAREHOUSE_SIZE = X4LARGE | 001008
            ALTER WAREHOUSE picky SET WAREHOUSE_SIZE = HUGE | 001008
            ALTER WAREHOUSE picky SET MAX_CONCURRENCY_LEVEL = 0 | 001008
            ALTER WAREHOUSE picky SET WAIT_FOR_COMPLETION = TRUE | 001006
            ALTER WAREHOUSE picky UNSET WAREHOUSE_SIZE | 001006
            ALTER WAREHOUSE picky SET INITIALLY_SUSPENDED = TRUE | 000002
            ALTER WAREHOUSE picky UNSET RESOURCE_MONITOR | 000002
            ALTER WAREHOUSE picky RENAME TO compute_wh | 002002
            ALTER WAREHOUSE picky RESUME IF STARTED | 001003
            SELECT * FROM TABLE(WAREHOUSE_LOAD_HISTORY(CURRENT_DATE - 16)) | 001008
            SELECT * FROM TABLE(WAREHOUSE_LOAD_HISTORY(WAREHOUSE_NAME => 'nope')) | 002003
            SELECT * FROM TABLE(WAREHOUSE_METERING_HISTORY()) | 000938
            """)
    void whatCannotBeDoneIsRefused(String sql, String error) {
        client.run(
                "CREATE OR REPLACE WAREHOUSE picky INITIALLY_SUSPENDED = TRUE AUTO_RESUME = FALSE MAX_CLUSTER_COUNT = 11");
        assertThat(client.failure(sql)).startsWith(error);
    }

    @Test
    void statementsQueueScaleTimeOutAndSurviveResizingAndSuspension() throws IOException {
        client.run("CREATE WAREHOUSE busy MAX_CONCURRENCY_LEVEL = 1 AUTO_RESUME = FALSE");
        Query first = client.submit(ENDLESS);
        awaitLoad(client, "busy", "1:0");
        client.run(
                "ALTER WAREHOUSE busy SET STATEMENT_QUEUED_TIMEOUT_IN_SECONDS = 1",
                "ALTER SESSION SET STATEMENT_QUEUED_TIMEOUT_IN_SECONDS = 100");
        Query impatient = client.submit(ENDLESS);
        assertThat(client.answer(impatient)).isEqualTo("error 000630");
        assertThat(recorded(impatient, "cluster_number, SIGN(FLOOR(queued_overload_time / 990))"))
                .isEqualTo("NULL:1");

        client.run("ALTER WAREHOUSE busy UNSET STATEMENT_QUEUED_TIMEOUT_IN_SECONDS");
        Query second = client.submit("SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 5000000))");
        awaitLoad(client, "busy", "1:1");
        client.run("ALTER WAREHOUSE busy SET MAX_CLUSTER_COUNT = 2 SCALING_POLICY = ECONOMY WAREHOUSE_SIZE = SMALL");
        firn.services().warehouses().tick();
        firn.services().warehouses().spareStarted().join();
        assertThat(second.outcome()).isEmpty();
        client.run("ALTER WAREHOUSE busy SET SCALING_POLICY = STANDARD STATEMENT_TIMEOUT_IN_SECONDS = 1");
        assertThat(client.answer(second)).isEqualTo("5000000");
        assertThat(recorded(second, "cluster_number, SIGN(queued_overload_time), queued_provisioning_time"))
                .isEqualTo("2:1:0");
        assertThat(client.answer(ENDLESS)).isEqualTo("error 000630");

        Set<Path> before = caches();
        client.run("ALTER WAREHOUSE SUSPEND");
        assertThat(shown(client, "busy", "state, started_clusters, running, quiescing"))
                .isEqualTo("SUSPENDING:1:1:100");
        assertThat(caches().containsAll(before))
                .as("the idle cluster's cache is left")
                .isFalse();
        assertThat(client.answer(BRIEF)).isEqualTo("error 000608");
        assertThat(first.outcome()).isEmpty();
        client.run("ALTER WAREHOUSE ABORT ALL QUERIES");
        assertThat(client.answer(first)).isEqualTo("error 000604");
        assertThat(shown(client, "busy", "state")).isEqualTo("SUSPENDED");
        assertThat(events("BUSY", "event_name, cluster_number, event_reason", "event_name LIKE '%CLUSTER'"))
                .isEqualTo(
                        "RESIZE_CLUSTER:1:WAREHOUSE_RESIZE RESUME_CLUSTER:1:WAREHOUSE_RESUME SPINUP_CLUSTER:2:MULTICLUSTER_SPINUP"
                                + " SUSPEND_CLUSTER:1:WAREHOUSE_SUSPEND SUSPEND_CLUSTER:2:WAREHOUSE_SUSPEND");
        assertThat(client.answer("""
                        SELECT SIGN(max(avg_running)), SIGN(max(avg_queued_load)), max(DATEDIFF(second, start_time, end_time))
                        FROM TABLE(INFORMATION_SCHEMA.WAREHOUSE_LOAD_HISTORY())""")).isEqualTo("1:1:5");
    }

    @Test
    void warehousesShareTablesAndNeitherOverloadNorACrashSpreads() {
        client.run("CREATE TABLE shared (n INT) AS SELECT 0");
        var troubled = new Client(firn);
        troubled.run("CREATE WAREHOUSE troubled MAX_CONCURRENCY_LEVEL = 1 INITIALLY_SUSPENDED = TRUE");
        List<Query> writes = Stream.of(client, troubled, client, troubled)
                .map(each -> each.submit("UPDATE shared SET n = n + 1"))
                .toList();
        writes.forEach(firn::rows);
        assertThat(troubled.answer("SELECT n FROM shared")).isEqualTo("4");

        List<Query> flood =
                Stream.generate(() -> troubled.submit(ENDLESS)).limit(20).toList();
        awaitLoad(client, "troubled", "1:19");
        Query beside = client.submit("INSERT INTO shared SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 5000000))");
        firn.rows(beside);
        assertThat(recorded(beside, "queued_overload_time")).isEqualTo("0");

        Query bystander = client.submit(ENDLESS);
        awaitLoad(client, "compute_wh", "1:0");
        ProcessHandle victim = processOf(firn, client, "TROUBLED");
        victim.destroyForcibly();
        victim.onExit().join();
        assertThat(client.answer("SELECT n FROM shared")).isEqualTo("4 5000000");
        client.run("DROP WAREHOUSE troubled");
        assertThat(flood).extracting(troubled::answer).containsOnly("error 000604");
        assertThat(bystander.outcome()).isEmpty();
        bystander.cancel();
        assertThat(client.answer(bystander)).isEqualTo("error 000604");
        assertThat(recorded(bystander, "queued_repair_time")).isEqualTo("0");
    }

    /// The server must be the one that runs the warehouse.
    static ProcessHandle processOf(LocalServices firn, Client client, String warehouse) {
        long id = Long.parseLong(shown(client, warehouse, "uuid"));
        var request = new Request(new Appetite(0, true), null, false, false);
        return firn.services()
                .warehouses()
                .run(
                        id,
                        request,
                        new Cancellation(),
                        0,
                        null,
                        runner -> ProcessHandle.of(((WarehouseProcess) runner).pid())
                                .orElseThrow());
    }

    @Test
    void theWarehousesTimeoutCoversAWaitForALock() {
        client.run("CREATE TABLE held (n INT)", "BEGIN", "TRUNCATE held");
        try (var waiter = new Client(firn)) {
            waiter.run(
                    "CREATE WAREHOUSE hasty INITIALLY_SUSPENDED = TRUE STATEMENT_TIMEOUT_IN_SECONDS = 1",
                    "ALTER SESSION SET LOCK_TIMEOUT = 30");
            assertThat(waiter.answer("DELETE FROM held WHERE n = 1")).isEqualTo("error 000630");
        } finally {
            client.run("ROLLBACK");
        }
    }

    @Test
    void aWaitForALockIsBlockedTimeAndLoad() {
        client.run("CREATE TABLE locked (n INT)", "BEGIN", "TRUNCATE locked");
        var waiter = new Client(firn);
        waiter.run("CREATE WAREHOUSE blocked INITIALLY_SUSPENDED = TRUE", "ALTER SESSION SET LOCK_TIMEOUT = 1");
        Query late = waiter.submit("DELETE FROM locked");
        assertThat(waiter.answer(late)).isEqualTo("error 000625");
        client.run("ROLLBACK");
        String millis = recorded(late, "transaction_blocked_time");
        assertThat(Long.parseLong(millis)).isGreaterThan(990);
        assertThat(recorded(late, "total_elapsed_time - compilation_time - execution_time"))
                .isEqualTo(millis);
        assertThat(client.answer("""
                        SELECT ROUND(sum(avg_blocked) * 300000) FROM snowflake.account_usage.warehouse_load_history
                        WHERE warehouse_name = 'BLOCKED'""")).isEqualTo(millis);
    }

    @Test
    void meteringStopsWithTheServerAndAtAutoSuspend(@TempDir Path own) {
        try (var local = new LocalServices(own)) {
            var admin = new Client(local);
            admin.run("CREATE WAREHOUSE metered WAREHOUSE_SIZE = MEDIUM AUTO_SUSPEND = 5400");
            local.setClockAhead(Duration.ofMinutes(30));
            local.restart(() -> local.setClockAhead(Duration.ofMinutes(60)));
            assertThat(shown(admin, "metered", "state")).isEqualTo("STARTED");
            local.setClockAhead(Duration.ofMinutes(200));
            assertThat(shown(admin, "metered", "state")).isEqualTo("SUSPENDED");

            // Four credits an hour, for 30 minutes before the restart and 90 after it.
            String credits = "SELECT warehouse_name, ROUND(sum(credits_used)) FROM %s GROUP BY 1";
            String function = credits.formatted(
                    "TABLE(d.INFORMATION_SCHEMA.WAREHOUSE_METERING_HISTORY(CURRENT_DATE - 1, CURRENT_DATE, 'metered'))");
            assertThat(admin.answer(credits.formatted("snowflake.account_usage.warehouse_metering_history")))
                    .isEqualTo("METERED:8");
            assertThat(admin.answer(function)).isEqualTo("METERED:8");
            assertThat(admin.answer("""
                            SELECT event_name, event_reason, user_name FROM snowflake.account_usage.warehouse_events_history
                            WHERE warehouse_name = 'METERED' AND event_name LIKE '%WAREHOUSE'"""))
                    .isEqualTo(
                            "CREATE_WAREHOUSE:NULL:ADMIN RESUME_WAREHOUSE:WAREHOUSE_RESUME:ADMIN SUSPEND_WAREHOUSE:WAREHOUSE_AUTOSUSPEND:NULL");

            Client clerk = admin.newUser("firn", "clerk");
            admin.run("GRANT USAGE ON DATABASE d TO clerk");
            assertThat(clerk.answer(function)).isEqualTo("nothing");
            admin.run("GRANT MONITOR USAGE ON ACCOUNT TO clerk");
            assertThat(clerk.answer(function)).isEqualTo("METERED:8");
            assertThat(admin.newAccount("other")
                            .answer(credits.formatted("snowflake.account_usage.warehouse_metering_history")))
                    .isEqualTo("nothing");
        }
    }
}
