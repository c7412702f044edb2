package firn.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.random.RandomGenerator;

/// Runs a mix of reads and writes on more and more connections, and on the most for ten minutes.
public final class ConcurrencyBenchmark implements Benchmark {
    private static final List<Integer> FEWER = List.of(1, 4, 16);
    private static final int MOST = 64;
    private static final int SECONDS_PER_SCALE = 600;
    private static final int PERIODS = 10;
    private static final int ITEMS = 1_000_000;

    private final AtomicLong inserted = new AtomicLong();
    private final AtomicLong updated = new AtomicLong();

    @Override
    public boolean run(Trial trial) throws IOException, SQLException {
        Duration period = Duration.ofMillis(Math.round(1000 * SECONDS_PER_SCALE * trial.scale() / PERIODS));
        List<Connection> connections = new ArrayList<>();
        try (ScratchServer server = trial.startFirn();
                Connection firn = server.connect()) {
            create(firn);
            try {
                while (connections.size() < MOST) {
                    connections.add(server.connect());
                    Answer.of(connections.getLast(), "USE DATABASE bench");
                }
                measure(trial, server, connections, period);
            } finally {
                for (Connection connection : connections) {
                    connection.close();
                }
            }
            List<String> found = Answer.of(firn, "SELECT (SELECT COUNT(*) FROM log), (SELECT SUM(n) FROM counters)")
                    .rows()
                    .getFirst();
            trial.out().printf("%s INSERTs and %s UPDATEs succeeded; the tables show %s.%n", inserted, updated, found);
            return found.equals(List.of(inserted.toString(), updated.toString()));
        }
    }

    private static void create(Connection firn) throws SQLException {
        String numbers = " FROM TABLE(GENERATOR(ROWCOUNT => %d))";
        Answer.of(firn, "CREATE DATABASE bench");
        Answer.of(
                firn,
                "CREATE TABLE items AS SELECT SEQ8() id, MOD(id, 100) kind, 'item ' || id name"
                        + numbers.formatted(ITEMS));
        Answer.of(firn, "CREATE TABLE counters AS SELECT SEQ8() id, 0::INT n" + numbers.formatted(MOST));
        Answer.of(firn, "CREATE TABLE log (id INT, note VARCHAR)");
    }

    private void measure(Trial trial, ScratchServer server, List<Connection> connections, Duration period)
            throws SQLException {
        for (int pass = 0; pass < trial.warmUps(); pass++) {
            throughput(connections.subList(0, FEWER.getLast()), period);
        }
        trial.out().printf("%11s %12s %10s %14s%n", "connections", "statements/s", "server MB", "warehouses MB");
        double best = 0;
        for (int count : FEWER) {
            best = Math.max(best, report(trial, server, connections.subList(0, count), period));
        }
        double sum = 0;
        for (int round = 0; round < PERIODS; round++) {
            sum += report(trial, server, connections, period);
        }
        trial.out()
                .printf(Locale.ROOT, "%d connections reach %.2f of the best with fewer.%n", MOST, sum / PERIODS / best);
    }

    private double report(Trial trial, ScratchServer server, List<Connection> connections, Duration period)
            throws SQLException {
        double rate = throughput(connections, period);
        trial.out()
                .printf(
                        Locale.ROOT,
                        "%11d %12.1f %10d %14d%n",
                        connections.size(),
                        rate,
                        server.residentBytes() >> 20,
                        server.residentBytesOfWarehouses() >> 20);
        return rate;
    }

    private double throughput(List<Connection> connections, Duration period) throws SQLException {
        long start = System.nanoTime();
        var done = new AtomicLong();
        var failure = new AtomicReference<SQLException>();
        try (ExecutorService clients = Executors.newFixedThreadPool(connections.size())) {
            for (Connection connection : connections) {
                clients.execute(() -> {
                    try {
                        while (System.nanoTime() - start < period.toNanos()) {
                            step(connection, ThreadLocalRandom.current());
                            done.incrementAndGet();
                        }
                    } catch (SQLException e) {
                        failure.set(e);
                    }
                });
            }
        }
        SQLException failed = failure.get();
        if (failed != null) {
            throw failed;
        }
        return done.get() * 1e9 / (System.nanoTime() - start);
    }

    private void step(Connection firn, RandomGenerator random) throws SQLException {
        int id = random.nextInt(ITEMS);
        switch (random.nextInt(10)) {
            case 0 -> {
                Answer.of(firn, "UPDATE counters SET n = n + 1 WHERE id = " + id % MOST);
                updated.incrementAndGet();
            }
            case 1, 2, 3 -> {
                Answer.of(firn, "INSERT INTO log VALUES (%d, 'note %<d')".formatted(id));
                inserted.incrementAndGet();
            }
            case 4 -> Answer.of(firn, "SELECT kind, MAX(name) FROM items WHERE id < %d GROUP BY kind".formatted(id));
            case 5 -> Answer.of(firn, "SELECT COUNT(DISTINCT id) FROM log");
            default -> Answer.of(firn, "SELECT name FROM items WHERE id = " + id);
        }
    }
}
