package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/// Tellers who move money in transactions until they are stopped, and an auditor who sums it meanwhile. What the
/// servers have acknowledged is kept here, to check the tables against.
final class Bank {
    private static final int ACCOUNTS = 10;
    private static final int TELLERS = 3;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Callable<Connection> connections;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> workers = new ArrayList<>();
    private final AtomicInteger ids = new AtomicInteger();
    private final Queue<Transfer> acknowledged = new ConcurrentLinkedQueue<>();
    private final Queue<SQLException> failures = new ConcurrentLinkedQueue<>();
    private volatile boolean isOpen = true;

    private record Transfer(int id, int from, int to, int amount) {}

    Bank(Callable<Connection> connections) throws Exception {
        this.connections = connections;
        try (Connection connection = connections.call();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE OR REPLACE TABLE accounts (id INT, balance INT)");
            statement.execute(
                    "INSERT INTO accounts SELECT row_number() OVER (ORDER BY 1) - 1, 0 FROM TABLE(GENERATOR(ROWCOUNT => %d))"
                            .formatted(ACCOUNTS));
            statement.execute("CREATE OR REPLACE TABLE ledger (id INT)");
        }
        for (int teller = 0; teller < TELLERS; teller++) {
            var random = new Random(teller);
            workers.add(threads.submit(() -> transfer(random)));
        }
        workers.add(threads.submit(this::audit));
    }

    /// Returns once so many more have been acknowledged.
    void awaitTransfers(int count) throws Exception {
        int goal = acknowledged.size() + count;
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (acknowledged.size() < goal) {
            for (Future<?> worker : workers) {
                if (worker.isDone()) {
                    worker.get();
                }
            }
            assertThat(deadline - System.nanoTime())
                    .as("time left, after %s", failures)
                    .isPositive();
            Thread.sleep(20);
        }
    }

    /// Checks that the tables have every acknowledged transfer, whole, and no other. Returns the statements' failures.
    List<SQLException> closeAndCheck() throws Exception {
        isOpen = false;
        threads.close();
        for (Future<?> worker : workers) {
            worker.get();
        }
        long[] balances = new long[ACCOUNTS];
        for (Transfer transfer : acknowledged) {
            balances[transfer.from()] -= transfer.amount();
            balances[transfer.to()] += transfer.amount();
        }
        try (Connection connection = connections.call()) {
            assertThat(numbers(connection, "SELECT id FROM ledger ORDER BY id"))
                    .isEqualTo(acknowledged.stream()
                            .map(transfer -> (long) transfer.id())
                            .sorted()
                            .toList());
            assertThat(numbers(connection, "SELECT balance FROM accounts ORDER BY id"))
                    .isEqualTo(Arrays.stream(balances).boxed().toList());
        }
        System.out.printf(
                "%d transfers were acknowledged, and %d statements failed%n", acknowledged.size(), failures.size());
        return List.copyOf(failures);
    }

    /// For a test that has failed.
    void abandon() {
        isOpen = false;
        threads.shutdown();
    }

    static List<Long> numbers(Connection connection, String sql) throws SQLException {
        List<Long> numbers = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                numbers.add(rows.getLong(1));
            }
        }
        return numbers;
    }

    private boolean transfer(Random random) throws Exception {
        try (Connection connection = connections.call();
                Statement statement = connection.createStatement()) {
            while (isOpen) {
                var transfer = new Transfer(
                        ids.incrementAndGet(),
                        random.nextInt(ACCOUNTS),
                        random.nextInt(ACCOUNTS),
                        random.nextInt(1, 100));
                try {
                    statement.execute("BEGIN");
                    statement.execute("INSERT INTO ledger VALUES (%d)".formatted(transfer.id()));
                    statement.execute("UPDATE accounts SET balance = balance - %d WHERE id = %d"
                            .formatted(transfer.amount(), transfer.from()));
                    statement.execute("UPDATE accounts SET balance = balance + %d WHERE id = %d"
                            .formatted(transfer.amount(), transfer.to()));
                    statement.execute("COMMIT");
                    acknowledged.add(transfer);
                } catch (SQLException failure) {
                    failures.add(failure);
                    statement.execute("ROLLBACK");
                }
            }
        }
        return true;
    }

    private boolean audit() throws Exception {
        try (Connection connection = connections.call()) {
            while (isOpen) {
                try {
                    assertThat(numbers(connection, "SELECT sum(balance) FROM accounts"))
                            .containsExactly(0L);
                } catch (SQLException failure) {
                    failures.add(failure);
                }
                Thread.sleep(100);
            }
        }
        return true;
    }
}
