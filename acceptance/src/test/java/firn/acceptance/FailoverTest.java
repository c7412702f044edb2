package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import firn.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import net.snowflake.client.api.resultset.SnowflakeResultSet;
import net.snowflake.client.api.statement.SnowflakeStatement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/// Two server processes on PostgreSQL and S3, behind a balancer, under bank transfers through the JDBC driver.
/// `-Drounds=N` kills, and restarts, N servers in turn, and freezes one.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 1);
    private static final int TRANSFERS = Math.min(3 * ROUNDS, 30);
    private static final int CANCELED = 604;
    private static final int MANY_ROWS = 100_000;
    private static final String METRICS_TOKEN = "the-operators";

    private final List<Server> servers = new ArrayList<>();
    private Balancer balancer;
    private Bank bank;

    @BeforeAll
    void start(@TempDir Path keys) throws Exception {
        Map<String, String> variables = new HashMap<>(Emulator.S3.newStorage());
        variables.put("FIRN_CATALOG", Postgres.shared().newUrl());
        variables.put("FIRN_ROOT_KEY", keys.resolve("root.key").toString());
        variables.put("FIRN_METRICS_TOKEN", METRICS_TOKEN);
        try (var starting = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<Server> server = () -> new Server(variables, "--log-format=json", "--memory=512M");
            for (var started : starting.invokeAll(List.of(server, server))) {
                servers.add(started.get());
            }
        }
        balancer = new Balancer(servers);
        try (Connection connection = Server.connect(balancer.port(), Map.of());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE bank");
        }
    }

    @AfterAll
    void stop() throws IOException {
        if (bank != null) {
            bank.abandon();
        }
        servers.forEach(Server::kill);
        servers.forEach(Server::close);
        balancer.close();
    }

    /// Last, since it leaves a server dead.
    @Test
    @Order(Integer.MAX_VALUE)
    void killingAServerLosesNothingThatWasAcknowledged() throws Exception {
        bank = new Bank(this::connect);
        for (int round = 0; round < ROUNDS; round++) {
            Server victim = servers.get(round % 2);
            try (Connection bystander = connect();
                    Statement statement = bystander.createStatement()) {
                statement.execute("CREATE OR REPLACE TABLE notes (n INT)");
                statement.execute("BEGIN");
                statement.execute("INSERT INTO notes VALUES (1)");
                statement.execute("UPDATE notes SET n = 2");
                String result;
                String endless;
                try (Connection direct = connect(victim.port())) {
                    result = idOf(
                            direct, "SELECT uuid_string() FROM TABLE(GENERATOR(ROWCOUNT => %d))".formatted(MANY_ROWS));
                    endless = submit(direct, "SELECT SYSTEM$WAIT(600)");
                }
                awaitTransfersThroughBoth();

                victim.kill();
                assertThat(Bank.numbers(
                                bystander,
                                "SELECT length($1) FROM TABLE(RESULT_SCAN('%s')) WHERE $1 <> ''".formatted(result)))
                        .hasSize(MANY_ROWS)
                        .containsOnly(36L);
                assertThatThrownBy(() -> idOf(bystander, "SELECT * FROM TABLE(RESULT_SCAN('%s'))".formatted(endless)))
                        .hasMessageContaining("has no result because it failed");
                bank.awaitTransfers(TRANSFERS);
                try (Connection other = connect();
                        Statement rival = other.createStatement()) {
                    rival.execute("ALTER SESSION SET LOCK_TIMEOUT = 0");
                    assertThatThrownBy(() -> rival.execute("DELETE FROM notes"))
                            .hasMessageContaining("has locked table");
                    statement.execute("COMMIT");
                    assertThat(Bank.numbers(other, "SELECT n FROM notes")).containsExactly(2L);
                }
            }
            if (round + 1 < ROUNDS) {
                victim.start();
            }
        }
        assertThat(bank.closeAndCheck())
                .allSatisfy(failure ->
                        assertThat(failure.getErrorCode()).as("%s", failure).isEqualTo(CANCELED));
    }

    @Test
    void aRollingRestartFailsNoQuery() throws Exception {
        bank = new Bank(this::connect);
        for (int round = 0; round < ROUNDS; round++) {
            Server old = servers.get(round % 2);
            awaitTransfersThroughBoth();
            try (Connection direct = connect(old.port());
                    Connection balanced = connect()) {
                String slow = submit(direct, "SELECT SYSTEM$WAIT(3)");
                old.handle().destroy();
                while (old.isHealthy()) {
                    Thread.sleep(10);
                }
                assertThat(get(old, "/health")).isEqualTo("draining\n");
                assertThat(Bank.numbers(direct, "SELECT 1")).containsExactly(1L);
                old.handle().onExit().join();
                assertThat(old.output()).contains("Stopped").doesNotContain("reached its limit");
                assertThat(Bank.numbers(balanced, "SELECT count(*) FROM TABLE(RESULT_SCAN('%s'))".formatted(slow)))
                        .containsExactly(1L);
                old.start();
            }
        }
        awaitTransfersThroughBoth();
        assertThat(bank.closeAndCheck()).isEmpty();
    }

    /// It may freeze in a write, and so hold up the other's heartbeat for longer than a lease.
    @Test
    @Timeout(600)
    @EnabledIfSystemProperty(named = "rounds", matches = ".+")
    void aServerThatFreezesAndWakesLosesOnlyItsOwnStatements() throws Exception {
        bank = new Bank(this::connect);
        Server frozen = servers.getFirst();
        try (Connection other = connect(servers.getLast().port())) {
            String slow = submit(other, "SELECT SYSTEM$WAIT(40)");
            awaitTransfersThroughBoth();
            signal("-STOP", frozen);
            try {
                while (!servers.getLast().output().contains("has fallen silent")) {
                    Thread.sleep(200);
                }
            } finally {
                signal("-CONT", frozen);
            }
            awaitTransfersThroughBoth();
            assertThat(frozen.output()).contains("was taken for dead");
            assertThat(Bank.numbers(other, "SELECT count(*) FROM TABLE(RESULT_SCAN('%s'))".formatted(slow)))
                    .containsExactly(1L);
        }
        assertThat(bank.closeAndCheck())
                .allSatisfy(failure ->
                        assertThat(failure.getErrorCode()).as("%s", failure).isEqualTo(CANCELED));
    }

    @Test
    void metricsAndLogsAreForMachinesAndHoldNothingOfAUsers() throws Exception {
        Server server = servers.getFirst();
        try (Connection connection = connect(server.port());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA marked_name");
            assertThatThrownBy(() -> statement.execute("SELECT 'marked_value'::INT"))
                    .hasMessageContaining("marked_value");
        }
        get(server, "/marked_path");
        get(server, "/queries/marked_id/result");
        String metrics = get(server, "/metrics");
        assertThat(metrics)
                .contains(
                        "firn_servers 2.0",
                        "firn_statement_errors_total{code=\"100038\"} 1.0",
                        "firn_statements_seconds_count{outcome=\"success\",type=\"CREATE\"}",
                        "firn_logins_total{outcome=\"success\"}",
                        "route=\"/queries/{id}/result\"",
                        "jvm_memory_used_bytes")
                .doesNotContainIgnoringCase("marked_");
        assertThat(server.output()).contains("Serving on").doesNotContainIgnoringCase("marked_");
        for (String line : server.output().lines().toList()) {
            assertThat(new ObjectMapper().readTree(line).fieldNames())
                    .toIterable()
                    .contains("time", "level", "logger", "message");
        }
    }

    private static void signal(String name, Server server) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(
                                "sh",
                                "-c",
                                "kill %s %d".formatted(name, server.handle().pid()))
                        .start()
                        .waitFor())
                .isZero();
    }

    private void awaitTransfersThroughBoth() throws Exception {
        for (Server server : servers) {
            int before = balancer.requestsTo(server);
            while (balancer.requestsTo(server) < before + TRANSFERS) {
                bank.awaitTransfers(1);
            }
        }
        bank.awaitTransfers(TRANSFERS);
    }

    private Connection connect() throws SQLException {
        return connect(balancer.port());
    }

    /// With the driver's own number of retries.
    private static Connection connect(int port) throws SQLException {
        return Server.connect(
                port, Map.of("db", "bank", "schema", "public", "maxHttpRetries", "7", "loginTimeout", "60"));
    }

    private static String idOf(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return rows.unwrap(SnowflakeResultSet.class).getQueryID();
        }
    }

    private static String submit(Connection connection, String sql) throws SQLException {
        return connection
                .createStatement()
                .unwrap(SnowflakeStatement.class)
                .executeAsyncQuery(sql)
                .unwrap(SnowflakeResultSet.class)
                .getQueryID();
    }

    private static String get(Server server, String path) throws IOException, InterruptedException {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + path))
                    .header("Authorization", "Bearer " + METRICS_TOKEN)
                    .build();
            return http.send(request, BodyHandlers.ofString()).body();
        }
    }
}
