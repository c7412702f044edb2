package firn.bench;

import firn.planner.rewrite.Shortcut;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Times the queries that each optional rewrite changes, with it and without it.
public record ShortcutBenchmark(Workload workload) implements Benchmark {
    @Override
    public boolean run(Trial trial) throws IOException, SQLException {
        List<Workload.Table> tables = workload.generate(trial.scale(), trial.folder());
        Path other = trial.folder().resolve("other");
        List<Race.Heat> heats;
        try (ScratchServer server = trial.startFirn();
                Connection firn = server.connect();
                Connection peer = trial.openPeer()) {
            TableBenchmark.stage(trial, firn);
            TableBenchmark.load(tables, firn, peer);
            heats = TableBenchmark.prepare(workload, firn, peer);
        }
        copy(trial.folder().resolve("firn"), other);
        boolean agree = true;
        try (ScratchServer server = trial.startFirn();
                Connection with = server.connect()) {
            Answer.of(with, "USE DATABASE bench");
            for (Shortcut shortcut : Shortcut.values()) {
                List<String> command = trial.firnCommandWith("-D%s=%s".formatted(Shortcut.WITHOUT, shortcut));
                try (var otherServer = new ScratchServer(command, other, List.of());
                        Connection without = otherServer.connect()) {
                    Answer.of(without, "USE DATABASE bench");
                    agree &= compare(shortcut, new Race(trial, with, without, 0), heats);
                }
            }
        }
        return agree;
    }

    private static boolean compare(Shortcut shortcut, Race race, List<Race.Heat> heats) throws SQLException {
        List<Race.Heat> changed = new ArrayList<>();
        for (Race.Heat heat : heats) {
            String explain = "EXPLAIN USING TEXT " + heat.ours();
            if (!Answer.of(race.ours(), explain)
                    .rows()
                    .equals(Answer.of(race.theirs(), explain).rows())) {
                changed.add(heat);
            }
        }
        race.trial().out().printf("%s changes %d of %d plans.%n", shortcut, changed.size(), heats.size());
        if (changed.isEmpty()) {
            return true;
        }
        race.heading("with", "without");
        return race.run(changed);
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
