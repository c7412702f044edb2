package firn.services;

import static firn.services.LocalServices.ENDLESS;
import static firn.services.LocalServices.failure;
import static org.assertj.core.api.Assertions.assertThat;

import firn.services.query.Query;
import firn.sql.value.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SequencesTest {
    private static LocalServices firn;
    private static Path folder;

    @BeforeAll
    static void start(@TempDir Path scratch) {
        folder = scratch;
        firn = LocalServices.withProcesses(scratch);
    }

    @AfterAll
    static void stop() {
        firn.close();
    }

    @Test
    void sessionsThatInsertTogetherShareNoValue() {
        firn.run("CREATE TABLE shared (id INT AUTOINCREMENT, n INT)");
        List<Query> inserts = new ArrayList<>();
        for (var session : Stream.generate(firn::connect).limit(3).toList()) {
            for (int rowCount : new int[] {1, 3, 5_000, 150_000}) {
                inserts.add(firn.submit(
                        session,
                        "INSERT INTO shared (n) SELECT 1 FROM TABLE(GENERATOR(ROWCOUNT => %d))".formatted(rowCount)));
            }
        }
        inserts.forEach(firn::rows);
        assertThat(firn.count("(SELECT DISTINCT id FROM shared)")).isEqualTo(3 * 155_004);
    }

    @Test
    void loadsFailuresAndRestartsGoOnCounting() {
        firn.run("CREATE TABLE loaded (id INT AUTOINCREMENT, n INT CHECK (n > 0))");
        firn.run("CREATE STAGE files");
        firn.put("PUT file:///a.csv @files", "1\n2\n3\n");
        firn.run("COPY INTO loaded (n) FROM @files");
        firn.restart(() -> {});
        firn.run("INSERT INTO loaded (n) VALUES (4)");
        assertThat(firn.count("loaded WHERE id = n")).isEqualTo(4);

        failure(firn.submit("INSERT INTO loaded VALUES (DEFAULT, 0), (DEFAULT, 0)"));
        firn.run("INSERT INTO loaded (n) VALUES (7)");
        assertThat(firn.count("loaded WHERE id = n")).isEqualTo(5);
    }

    @Test
    @Timeout(120)
    void whatADeadProcessTookIsNeverGivenAgain() throws InterruptedException {
        firn.run("CREATE SEQUENCE s");
        Query drawing = firn.submit(ENDLESS.replace("count(*)", "max(s.nextval)"));
        long taken = awaitBeyond(1);
        List<ProcessHandle> warehouses = ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains(folder.toString()))
                .toList();
        assertThat(warehouses).isNotEmpty();
        warehouses.forEach(ProcessHandle::destroyForcibly);
        warehouses.forEach(process -> process.onExit().join());

        long afterDeath = nextValue();
        assertThat(afterDeath).isGreaterThanOrEqualTo(taken);
        awaitBeyond(afterDeath);
        drawing.cancel();
        failure(drawing);
        assertThat(number(firn.run("SELECT s.nextval").getFirst().getFirst())).isGreaterThan(afterDeath);
    }

    private static long awaitBeyond(long value) throws InterruptedException {
        while (nextValue() <= value) {
            Thread.sleep(10);
        }
        return nextValue();
    }

    private static long nextValue() {
        return number(firn.run("DESC SEQUENCE s").getFirst().get(3));
    }

    private static long number(Value value) {
        return ((Value.Decimal) value).value().longValueExact();
    }
}
