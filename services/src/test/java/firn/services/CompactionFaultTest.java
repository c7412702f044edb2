package firn.services;

import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.Catalog;
import firn.services.compaction.Compactor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Fails the object store, and then each row that the catalog writes, under a compaction.
class CompactionFaultTest {
    private static final List<String> VALUES =
            IntStream.rangeClosed(1, 8).mapToObj(String::valueOf).toList();

    @Test
    void eachStepFailsInTurnAndLeavesAllTheRowsAndNoFile(@TempDir Path folder) throws IOException {
        try (var firn = new LocalServices(folder)) {
            var history = new History(firn);
            Compactor compactor = firn.services().compactor();
            // Keeps the background's rounds out.
            synchronized (compactor) {
                firn.run("CREATE TABLE t (n INT)");
                VALUES.forEach(value -> firn.run("INSERT INTO t VALUES (%s)".formatted(value)));

                Path incoming = folder.resolve("objects/.incoming");
                Path aside = Files.move(incoming, folder.resolve("aside"));
                Files.createFile(incoming);
                compactor.runRound();
                Files.delete(incoming);
                Files.move(aside, incoming);
                assertThat(partitionCount(firn)).isEqualTo(VALUES.size());

                assertThat(failEachStep(firn, history)).isGreaterThan(VALUES.size());
            }
            assertThat(partitionCount(firn)).isEqualTo(1);

            firn.restart(() -> {});
            firn.pass(Duration.ofDays(2));
            firn.services().upkeep().sweep();
            assertThat(history.files()).hasSize(1);
            assertThat(history.values("t")).isEqualTo(VALUES);
        }
    }

    /// Returns how many rounds it took to get through.
    private static int failEachStep(LocalServices firn, History history) {
        int step = 0;
        try (Handle catalog = Jdbi.open("jdbc:sqlite:" + firn.catalogFile() + "?busy_timeout=30000")) {
            CommitFaultTest.installFuse(catalog);
            while (partitionCount(firn) == VALUES.size()) {
                assertThat(++step).isLessThan(100);
                catalog.execute("INSERT INTO fuse VALUES (?)", step);
                firn.services().compactor().runRound();
                catalog.execute("DELETE FROM fuse");
                assertThat(history.values("t")).as("after step %d", step).isEqualTo(VALUES);
                assertThat(history.problems()).as("after step %d", step).isEmpty();
            }
        }
        return step;
    }

    /// Of the only table, as a catalog that is opened anew has it.
    private static int partitionCount(LocalServices firn) {
        try (Catalog reopened = Catalog.open(firn.catalog(), InstantSource.system(), firn.rootKey())) {
            long tableId = reopened.rewrites().tablesChangedAfter(0).getFirst();
            return reopened.snapshot().changesSince(tableId, 0).added().size();
        }
    }
}
