package firn.services;

import static firn.services.LocalServices.failure;
import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.Catalog;
import firn.catalog.Namespace;
import firn.catalog.Session;
import firn.catalog.Snapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryObjectsTest {
    @Test
    void belongToOneSessionAndEndWithIt(@TempDir Path folder) {
        try (var firn = new LocalServices(folder)) {
            Session first = firn.session();
            Session second = firn.connect();
            firn.run("CREATE TABLE t (n INT)");
            firn.run("CREATE TEMP TABLE t AS SELECT 1 AS n");
            firn.run("CREATE TEMP VIEW v AS SELECT 1 AS n");
            firn.run("CREATE TEMP STAGE s");
            firn.put("PUT file:///a.csv @s", "1");

            assertThat(firn.rows(firn.submit(second, "SELECT * FROM t"))).isEmpty();
            assertThat(firn.rows(firn.submit(second, "SHOW OBJECTS"))).hasSize(1);
            assertThat(failure(firn.submit(second, "SELECT * FROM v")).code()).isEqualTo("002003");
            assertThat(failure(firn.submit(second, "LIST @s")).code()).isEqualTo("002003");
            firn.rows(firn.submit(second, "CREATE TEMP TABLE t (other INT)"));

            assertThat(liveAfterRestart(firn, first)).containsExactly("T", "V", "S");
            assertThat(firn.count("t")).isEqualTo(1);

            firn.services().sessions().logout(first);
            assertThat(liveAfterRestart(firn, first)).isEmpty();
            assertThat(liveAfterRestart(firn, second)).containsExactly("T");

            firn.setClockAhead(Duration.ofHours(5));
            firn.services().upkeep().sweep();
            assertThat(liveAfterRestart(firn, second)).isEmpty();
        }
    }

    private static List<String> liveAfterRestart(LocalServices firn, Session session) {
        List<String> names = new ArrayList<>();
        firn.restart(() -> {
            try (Catalog catalog = Catalog.open(firn.catalog(), InstantSource.system(), firn.rootKey())) {
                Snapshot now = catalog.snapshot();
                long database = now.find(session.user().accountId(), Namespace.DATABASE, "D")
                        .orElseThrow()
                        .id();
                long schema = now.find(database, Namespace.SCHEMA, "PUBLIC")
                        .orElseThrow()
                        .id();
                for (Namespace namespace : List.of(Namespace.RELATION, Namespace.STAGE)) {
                    now.children(schema, namespace, session.id()).forEach(object -> names.add(object.name()));
                }
            }
        });
        return names;
    }
}
