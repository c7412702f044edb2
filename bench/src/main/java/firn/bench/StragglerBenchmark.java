package firn.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// Stops one of two nodes for nine tenths of the time, and times a scan with and without the other taking its tasks.
public final class StragglerBenchmark implements Benchmark {
    private static final long ROWS_PER_SCALE = 30_000_000;
    private static final String QUERY =
            "SELECT MOD(id, 10), MAX(SQRT(id) * LN(amount + 2)), SUM(amount) FROM items GROUP BY 1 ORDER BY 1";

    private record Run(double healthy, Answer slowed) {
        double loss() {
            return slowed.seconds() - healthy;
        }
    }

    @Override
    public boolean run(Trial trial) throws IOException, SQLException {
        Run stealing = run(trial, "0");
        Run waiting = run(trial, "1h");
        trial.out().printf("%-10s %10s %10s%n", "", "healthy", "slowed");
        trial.out()
                .printf(
                        Locale.ROOT,
                        "%-10s %8.2f s %8.2f s%n",
                        "stealing",
                        stealing.healthy(),
                        stealing.slowed().seconds());
        trial.out()
                .printf(
                        Locale.ROOT,
                        "%-10s %8.2f s %8.2f s%n",
                        "waiting",
                        waiting.healthy(),
                        waiting.slowed().seconds());
        trial.out()
                .printf(
                        Locale.ROOT,
                        "With stealing it takes %.2f times as long, and loses %.2f times as much.%n",
                        stealing.slowed().seconds() / waiting.slowed().seconds(),
                        stealing.loss() / waiting.loss());
        return stealing.slowed().rows().equals(waiting.slowed().rows());
    }

    /// @param wait how long a task waits for the node that has its files
    private static Run run(Trial trial, String wait) throws IOException, SQLException {
        try (var server = new ScratchServer(
                        trial.firnCommandWith("-Dspark.locality.wait=" + wait),
                        trial.folder().resolve("firn"),
                        List.of("--cluster", "local", "--cores", "1", "--memory", "4G"));
                Connection firn = server.connect()) {
            Answer.of(firn, "CREATE DATABASE IF NOT EXISTS bench");
            Answer.of(firn, "USE DATABASE bench");
            Answer.of(
                    firn,
                    "CREATE TABLE IF NOT EXISTS items AS SELECT SEQ8() id, UNIFORM(0, 1000000000, RANDOM()) amount FROM TABLE(GENERATOR(ROWCOUNT => %d))"
                            .formatted(Math.round(ROWS_PER_SCALE * trial.scale())));
            Answer.of(firn, "CREATE OR REPLACE WAREHOUSE two WAREHOUSE_SIZE = SMALL");
            if (!Answer.of(firn, "EXPLAIN USING TEXT " + QUERY)
                    .rows()
                    .getFirst()
                    .getFirst()
                    .contains("on: nodes")) {
                throw new IOException("At this scale the query does not run on the nodes.");
            }
            for (int pass = 0; pass <= trial.warmUps(); pass++) {
                Answer.of(firn, QUERY);
                trial.settle();
            }
            double healthy = best(trial, firn).seconds();
            long node = server.descendants()
                    .filter(process -> process.parent()
                            .flatMap(ProcessHandle::parent)
                            .flatMap(ProcessHandle::parent)
                            .equals(Optional.of(ProcessHandle.current())))
                    .findFirst()
                    .orElseThrow(() -> new IOException("No node has started."))
                    .pid();
            Process brake = new ProcessBuilder(
                            "sh",
                            "-c",
                            "trap 'kill -CONT $0; exit' TERM; while kill -STOP $0; do sleep 0.18; kill -CONT $0; sleep 0.02; done",
                            "" + node)
                    .start();
            try {
                return new Run(healthy, best(trial, firn));
            } finally {
                brake.destroy();
                brake.onExit().join();
            }
        }
    }

    private static Answer best(Trial trial, Connection firn) throws SQLException {
        List<Answer> answers = new ArrayList<>();
        while (answers.size() < trial.runs()) {
            answers.add(Answer.of(firn, QUERY));
        }
        return Collections.min(answers, Comparator.comparingDouble(Answer::seconds));
    }
}
