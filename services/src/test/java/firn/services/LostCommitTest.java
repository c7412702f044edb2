package firn.services;

import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.CatalogLocation;
import firn.catalog.User;
import firn.catalog.Worksheets;
import firn.testing.CommitCutter;
import firn.testing.CommitCutter.Cut;
import firn.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Statements whose catalog transactions all lose their connection at COMMIT, and are made at the second try.
class LostCommitTest {
    @Test
    void eachStatementTakesEffectOnce(@TempDir Path folder) throws IOException {
        try (var proxy = new CommitCutter(Postgres.shared());
                var firn = new LocalServices(folder, new CatalogLocation.Postgres(proxy.newUrl(), null))) {
            var client = new Client(firn);
            client.run("CREATE STAGE s", "CREATE ROLE r");
            var tries = new AtomicInteger();
            proxy.cut(sent -> !sent.contains("INSERT INTO queries")
                    ? Cut.NONE
                    : tries.getAndIncrement() % 2 == 0 ? Cut.LOST : Cut.UNANSWERED);

            client.run("CREATE TABLE t (n INT) AS SELECT 1", "INSERT INTO t VALUES (2)");
            client.run("BEGIN", "INSERT INTO t VALUES (3)", "UPDATE t SET n = 10 * n WHERE n <> 2", "COMMIT");
            firn.put("PUT file:///a.csv @s", "4\n");
            client.run("COPY INTO t FROM @s", "DROP ROLE r");

            proxy.cut(_ -> Cut.NONE);
            assertThat(tries).hasValueGreaterThanOrEqualTo(16);
            assertThat(client.answer("SELECT n FROM t")).isEqualTo("10 2 30 4");
            assertThat(client.answer("SELECT count(*) FROM snowflake.account_usage.roles WHERE name = 'R'"))
                    .isEqualTo("1");
            // Files that were left in flight would be deleted now.
            firn.pass(Duration.ofDays(9));
            firn.services().upkeep().sweep();
            assertThat(new History(firn).problems()).isEmpty();
        }
    }

    @Test
    void aWorksheetIsSavedOnce(@TempDir Path folder) throws IOException {
        try (var proxy = new CommitCutter(Postgres.shared());
                var firn = new LocalServices(folder, new CatalogLocation.Postgres(proxy.newUrl(), null))) {
            User user = firn.session().user();
            Worksheets worksheets = firn.services().worksheets();
            var tries = new AtomicInteger();
            proxy.cut(sent -> !sent.contains("INSERT INTO worksheets")
                    ? Cut.NONE
                    : tries.getAndIncrement() % 2 == 0 ? Cut.LOST : Cut.UNANSWERED);

            worksheets.save(user, new Worksheets.Draft("a", "Title", "first", false, 0));
            worksheets.save(user, new Worksheets.Draft("a", "Title", "second", true, 1));

            proxy.cut(_ -> Cut.NONE);
            assertThat(tries).hasValueGreaterThanOrEqualTo(4);
            assertThat(worksheets.list(user))
                    .extracting(Worksheets.Heading::revision)
                    .containsExactly(2L);
            assertThat(worksheets.get(user, "a").text()).isEqualTo("second");
            worksheets.delete(user, "a");
            assertThat(worksheets.list(user)).isEmpty();
        }
    }
}
