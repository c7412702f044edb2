package firn.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Times a workload on two nodes of one core each, beside one such node, and beside Spark SQL on two cores. DuckDB
/// gives the right answers, from the Parquet files that Spark reads.
///
/// @param sparkSql its class path; null to leave it out
public record NodesBenchmark(Workload workload, @Nullable String sparkSql) implements Benchmark {
    private static final Pattern GATHER = Pattern.compile("Gather .*estimatedRows: (\\d+)");

    @Override
    public boolean run(Trial trial) throws IOException, SQLException {
        try (Connection peer = trial.openPeer()) {
            Path loaded = trial.folder().resolve("tables-at-" + trial.scale());
            if (!Files.exists(loaded)) {
                List<Workload.Table> generated = workload.generate(trial.scale(), trial.folder());
                load(trial, generated, peer);
                Files.write(loaded, generated.stream().map(Workload.Table::name).toList());
            }
            List<String> tables = Files.readAllLines(loaded);
            List<Race.Heat> heats;
            Optional<Race.Times> times;
            try (ScratchServer server = trial.startFirn("--cluster", "local", "--cores", "1", "--memory", "6G");
                    Connection two = server.connect();
                    Connection one = server.connect()) {
                Answer.of(one, "USE DATABASE bench");
                Answer.of(two, "USE DATABASE bench");
                Answer.of(two, "CREATE OR REPLACE WAREHOUSE two WAREHOUSE_SIZE = SMALL");
                heats = TableBenchmark.prepare(workload, two, peer);
                describePlans(trial, two, heats);
                for (Race.Heat heat : heats) {
                    Optional<String> difference = Answer.of(two, heat.ours())
                            .differenceFrom(Answer.of(peer, heat.theirs()), workload.tolerance());
                    if (difference.isPresent()) {
                        trial.out().printf("%s is wrong: %s.%n", heat.name(), difference.get());
                        return false;
                    }
                    Answer.of(one, heat.ours());
                }
                var race = new Race(trial, two, one, 0);
                race.heading("two nodes", "one node");
                times = race.total(heats);
            }
            if (times.isPresent() && sparkSql != null) {
                double seconds =
                        SparkSqlPeer.seconds(sparkSql, trial.folder(), tables, workload.queries(peer), trial.out());
                trial.out()
                        .printf(
                                Locale.ROOT,
                                "Spark SQL takes %.1f s, %.2f times as long as two nodes.%n",
                                seconds,
                                seconds / times.get().ours());
            }
            return times.isPresent();
        }
    }

    /// On all cores.
    private static void load(Trial trial, List<Workload.Table> tables, Connection peer)
            throws IOException, SQLException {
        Files.createDirectory(trial.folder().resolve("files"));
        try (ScratchServer server = trial.startFirn(
                        "--stage-folders", trial.folder().resolve("files").toString());
                Connection firn = server.connect()) {
            Answer.of(firn, "CREATE DATABASE bench");
            Answer.of(
                    firn,
                    "CREATE STAGE files URL = 'file://%s/' FILE_FORMAT = (TYPE = CSV FIELD_DELIMITER = '|')"
                            .formatted(Trial.escaped(trial.folder().resolve("files"))));
            for (Workload.Table table : tables) {
                Path file =
                        Files.move(table.file(), trial.folder().resolve("files").resolve(table.name() + ".csv"));
                TableBenchmark.load(firn, table);
                String parquet = Trial.escaped(SparkSqlPeer.file(trial.folder(), table.name()));
                String columns = table.columnDefinitions().replaceAll("(\\w+) (\\w+(\\(.*?\\))?)", "'$1': '$2'");
                Answer.of(
                        peer,
                        "COPY (FROM read_csv('%s', delim = '|', header = false, auto_detect = false, columns = {%s})) TO '%s'"
                                .formatted(Trial.escaped(file), columns, parquet));
                Answer.of(peer, "CREATE VIEW %s AS FROM '%s'".formatted(table.name(), parquet));
                Files.delete(file);
            }
        }
    }

    private static void describePlans(Trial trial, Connection firn, List<Race.Heat> heats) throws SQLException {
        List<String> unspread = new ArrayList<>();
        long most = 0;
        for (Race.Heat heat : heats) {
            String plan = Answer.of(firn, "EXPLAIN USING TEXT " + heat.ours())
                    .rows()
                    .getFirst()
                    .getFirst();
            if (!plan.contains("on: nodes")) {
                unspread.add(heat.name());
            }
            most = Math.max(
                    most,
                    GATHER.matcher(plan)
                            .results()
                            .mapToLong(found -> Long.parseLong(found.group(1)))
                            .max()
                            .orElse(0));
        }
        trial.out()
                .printf("The driver gathers an estimated %d rows at most, and runs these alone: %s%n", most, unspread);
    }
}
