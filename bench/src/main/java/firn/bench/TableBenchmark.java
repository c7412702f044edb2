package firn.bench;

import firn.bench.Race.Times;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Loads and queries a workload in Firn and in plain DuckDB on its own storage, taking turns.
///
/// @param warehouseSize matters only with a cluster
public record TableBenchmark(Workload workload, String warehouseSize) implements Benchmark {
    TableBenchmark(Workload workload) {
        this(workload, "XSMALL");
    }

    @Override
    public boolean run(Trial trial) throws IOException, SQLException {
        return race(trial, Race::total).isPresent();
    }

    /// What is timed once both systems are loaded.
    interface Course {
        Optional<Times> run(Race race, List<Race.Heat> heats) throws SQLException;
    }

    /// Empty if an answer is wrong.
    Optional<Times> race(Trial trial, Course course, String... serverOptions) throws IOException, SQLException {
        List<Workload.Table> tables = workload.generate(trial.scale(), trial.folder());
        try (ScratchServer server = trial.startFirn(serverOptions);
                Connection firn = server.connect();
                Connection peer = trial.openPeer()) {
            Answer.of(
                    firn,
                    "ALTER WAREHOUSE compute_wh SET WAREHOUSE_SIZE = '%s'".formatted(warehouseSize.replace("'", "''")));
            stage(trial, firn);
            Race race = new Race(trial, firn, peer, workload.tolerance());
            race.heading("Firn", "DuckDB");
            race.report("load", load(tables, firn, peer));
            return course.run(race, prepare(workload, firn, peer));
        }
    }

    static void stage(Trial trial, Connection firn) throws SQLException {
        Answer.of(firn, "CREATE DATABASE bench");
        Answer.of(firn, "CREATE STAGE files FILE_FORMAT = (TYPE = CSV FIELD_DELIMITER = '|')");
        Trial.upload(firn, trial.folder().resolve("*.csv"), "files");
    }

    /// The seconds that COPY takes.
    static double load(Connection firn, Workload.Table table) throws SQLException {
        Answer.of(firn, creation(table));
        return Answer.of(
                        firn,
                        "COPY INTO %s FROM @files/%s"
                                .formatted(table.name(), table.file().getFileName()))
                .seconds();
    }

    static List<Race.Heat> prepare(Workload workload, Connection firn, Connection peer)
            throws IOException, SQLException {
        List<Race.Heat> heats = new ArrayList<>();
        for (Workload.Query query : workload.queries(peer)) {
            for (String sql : query.preparation()) {
                Answer.of(firn, sql);
                Answer.of(peer, sql);
            }
            heats.add(new Race.Heat(query.name(), query.sql(), query.sql()));
        }
        return heats;
    }

    private static String creation(Workload.Table table) {
        return "CREATE OR REPLACE TABLE " + table.name() + " (" + table.columnDefinitions() + ")";
    }

    static Times load(List<Workload.Table> tables, Connection firn, Connection peer) throws SQLException {
        Times total = Times.NONE;
        for (Workload.Table table : tables) {
            Answer.of(peer, creation(table));
            String theirs = "COPY %s FROM '%s' (DELIMITER '|', HEADER false)"
                    .formatted(table.name(), Trial.escaped(table.file()));
            total = total.plus(
                    new Times(load(firn, table), Answer.of(peer, theirs).seconds()));
        }
        return total.plus(new Times(0, Answer.of(peer, "CHECKPOINT").seconds()));
    }
}
