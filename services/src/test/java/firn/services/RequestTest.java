package firn.services;

import static firn.services.LocalServices.ENDLESS;
import static firn.services.LocalServices.failure;
import static firn.services.LocalServices.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.Catalog;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.planner.Bindings;
import firn.services.history.Cleanup;
import firn.services.query.Queries;
import firn.services.query.Query;
import firn.services.query.QueryRequest;
import firn.services.reply.Outcome;
import firn.sql.value.Value;
import firn.storage.StoredObject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestTest extends SharedServices {
    @Override
    LocalServices open(Path scratch) {
        return LocalServices.withProcesses(scratch);
    }

    @Test
    void aRequestRunsOnceHoweverItIsRetried() {
        firn.run("CREATE TABLE once (n INT)");
        String insert = "INSERT INTO once VALUES (1), (2)";
        String batch = "INSERT INTO once VALUES (3); SELECT max(n) FROM once";
        List<Query> tries = IntStream.range(0, 16)
                .parallel()
                .mapToObj(_ -> firn.submit("insert", insert))
                .toList();
        String id = tries.getFirst().id();
        assertThat(tries).extracting(Query::id).containsOnly(id);
        outcome(tries.getFirst());
        outcome(firn.submit("batch", batch));

        firn.restart(() -> {});
        Query retried = firn.submit("insert", insert);
        assertThat(retried.id()).isEqualTo(id);
        assertThat(firn.rows(retried)).containsExactly(List.of(Value.of(2)));
        var parent = (Outcome.Rows) outcome(firn.submit("batch", batch));
        assertThat(firn.rows(find(parent.children().getLast().queryId()))).containsExactly(List.of(Value.of(3)));
        assertThat(firn.count("once")).isEqualTo(3);
    }

    @Test
    void anAsyncQueryOutlivesARestartAndOneLeftRunningFails() {
        Query async = firn.submit(new QueryRequest("async", "SELECT 7", Bindings.NONE, Map.of(), 0, true));
        outcome(async);
        Session session = firn.session();
        firn.restart(() -> {
            try (Catalog catalog = Catalog.open(firn.catalog(), InstantSource.system(), firn.rootKey())) {
                catalog.queries()
                        .put(new QueryStore.Identity("lost", session.user().id(), session.id(), "slow"), null);
            }
        });
        assertThat(firn.run("SELECT * FROM TABLE(RESULT_SCAN('" + async.id() + "'))"))
                .containsExactly(List.of(Value.of(7)));
        assertThat(failure(find("lost")).code()).isEqualTo("000604");
        assertThat(failure(firn.submit("slow", "SELECT 1")).message()).contains("server stopped");
    }

    @Test
    void describingExecutesNothing() {
        firn.run("CREATE TABLE described (n INT)");
        var describing = new Bindings(List.of(), true);
        for (String sql : List.of("INSERT INTO described VALUES (?)", "DROP TABLE described", ENDLESS)) {
            assertThat(firn.rows(firn.submit(new QueryRequest(null, sql, describing, Map.of(), 0, false))))
                    .isEmpty();
        }
        assertThat(firn.count("described")).isZero();
    }

    @Test
    void aCancelThatOvertakesItsRequestStopsIt() {
        try (var client = new Client(firn);
                var other = new Client(firn)) {
            client.cancel("overtaken");
            assertThat(client.answer(client.submit("overtaken", "SELECT 1"))).isEqualTo("error 000604");
            assertThat(other.answer(other.submit("overtaken", "SELECT 1"))).isEqualTo("1");
            other.cancel("overtaken");
            assertThat(other.answer(other.submit("overtaken", "SELECT 1"))).isEqualTo("1");
        }
    }

    @Test
    void aBurstQueuesWhileShortStatementsPassIt() throws InterruptedException {
        List<Query> burst =
                IntStream.range(0, 10).mapToObj(_ -> firn.submit(ENDLESS)).toList();
        awaitLoad(8, 2);
        firn.run("CREATE TABLE passing AS SELECT 7 AS n");
        assertThat(firn.run("SELECT n + 1 FROM passing")).containsExactly(List.of(Value.of(8)));
        awaitLoad(8, 2);
        burst.forEach(Query::cancel);
        assertThat(burst).extracting(query -> failure(query).code()).containsOnly("000604");
        awaitLoad(0, 0);
    }

    @Test
    void aTimeoutStopsAWriteAndLeavesNothing() {
        var request = new QueryRequest(null, "CREATE TABLE late (n) AS " + ENDLESS, Bindings.NONE, Map.of(), 1, false);
        assertThat(failure(firn.submit(request)).code()).isEqualTo("000630");
        assertThat(firn.run("SHOW TABLES LIKE 'late'")).isEmpty();
    }

    @Test
    void aKilledProcessIsReplacedAndItsStatementRetried() throws InterruptedException {
        firn.run("CREATE TABLE survivor (n INT)");
        firn.count("survivor");
        Query insert =
                firn.submit("INSERT INTO survivor SELECT count(*) FROM TABLE(GENERATOR(ROWCOUNT => 3000000000))");
        awaitLoad(1, 0);
        List<ProcessHandle> warehouses = ProcessHandle.current().children().toList();
        assertThat(warehouses).isNotEmpty();
        warehouses.forEach(ProcessHandle::destroyForcibly);
        outcome(insert);
        assertThat(firn.run("SELECT n FROM survivor")).containsExactly(List.of(Value.of(3_000_000_000L)));
    }

    @Test
    void racingCopiesLoadAFileOnceAndStrandNothing() {
        firn.run("CREATE TABLE loaded (n INT); CREATE STAGE files");
        firn.put("PUT file:///a.csv @files", "1\n2\n");
        int before = keys("partitions/").size();
        List<Query> copies = IntStream.range(0, 4)
                .mapToObj(_ -> firn.submit("COPY INTO loaded FROM @files"))
                .toList();
        copies.forEach(firn::rows);
        assertThat(firn.count("loaded")).isEqualTo(2);
        assertThat(keys("partitions/")).hasSize(before + 1);

        firn.put("PUT file:///a.csv @files", "3\n");
        firn.run("COPY INTO loaded FROM @files");
        assertThat(firn.count("loaded")).isEqualTo(2);
        firn.put("PUT file:///a.csv @files OVERWRITE = TRUE", "3\n");
        firn.run("COPY INTO loaded FROM @files");
        assertThat(firn.count("loaded")).isEqualTo(3);
    }

    @Test
    void aFailedReplacementKeepsTheTable() {
        firn.run("CREATE TABLE kept AS SELECT 'x' AS s");
        assertThat(failure(firn.submit("CREATE OR REPLACE TABLE kept AS SELECT s::INT AS n FROM kept"))
                        .code())
                .isEqualTo("100038");
        assertThat(firn.run("SELECT s FROM kept")).containsExactly(List.of(Value.of("x")));
    }

    @Test
    void whatIsNotHonouredIsRefusedByName() {
        Map.of(
                        "ALTER SESSION SET ABORT_DETACHED_QUERY = TRUE",
                        "ABORT_DETACHED_QUERY",
                        "CREATE VIEW refused CHANGE_TRACKING = TRUE AS SELECT 1 AS n",
                        "CHANGE_TRACKING",
                        "CREATE STAGE refused DIRECTORY = (ENABLE = TRUE)",
                        "directory tables",
                        "CREATE STAGE refused FILE_FORMAT = (TYPE = ORC)",
                        "TYPE = ORC",
                        "CREATE WAREHOUSE refused RESOURCE_MONITOR = m",
                        "RESOURCE_MONITOR")
                .forEach((sql, feature) -> assertThat(failure(firn.submit(sql)))
                        .as(sql)
                        .returns("000002", Outcome.Failure::code)
                        .satisfies(refusal -> assertThat(refusal.message()).contains(feature)));
    }

    @Test
    void resultsAndRemovedFilesExpire(@TempDir Path folder) {
        try (var own = new LocalServices(folder)) {
            own.run("CREATE STAGE files");
            own.put("PUT file:///kept.csv @files", "1\n");
            own.put("PUT file:///removed.csv @files", "2\n");
            own.run("REMOVE @files/removed");
            String large = "SELECT '" + "x".repeat(100) + "' FROM TABLE(GENERATOR(ROWCOUNT => 200000))";
            Query query = own.submit(new QueryRequest("large", large, Bindings.NONE, Map.of(), 0, true));
            assertThat(outcome(query)).isInstanceOf(Outcome.Rows.class);
            Session session = own.session();
            Services services = own.services();

            services.upkeep().sweep();
            assertThat(services.queries().find(session, query.id())).isPresent();
            assertThat(services.store().list("results/")).isNotEmpty();
            assertThat(services.store().list("stages/")).hasSize(2);

            own.setClockAhead(Queries.RETENTION.plus(Cleanup.GRACE).plus(Duration.ofMinutes(1)));
            services.upkeep().sweep();
            assertThat(services.queries().find(session, query.id())).isEmpty();
            assertThat(services.store().list("results/")).isEmpty();
            assertThat(services.store().list("stages/")).hasSize(1);
        }
    }

    private Query find(String queryId) {
        return firn.services().queries().find(firn.session(), queryId).orElseThrow();
    }

    private List<StoredObject> keys(String prefix) {
        return firn.services().store().list(prefix);
    }

    private void awaitLoad(int running, int queued) throws InterruptedException {
        List<Value> wanted = List.of(Value.of(running), Value.of(queued));
        for (int tries = 0; tries < 3000; tries++) {
            if (firn.run("SHOW WAREHOUSES").getFirst().subList(7, 9).equals(wanted)) {
                return;
            }
            Thread.sleep(10);
        }
        throw new AssertionError("The warehouse never had this many running and queued: " + wanted);
    }
}
