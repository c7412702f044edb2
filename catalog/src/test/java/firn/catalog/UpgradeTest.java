package firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.planner.table.Counter;
import firn.storage.crypto.RootKeyFile;
import firn.testing.Postgres;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// This release beside a later one, which is this one with another migration on its class path.
class UpgradeTest {
    private static final String ADDITIVE = """
            ALTER TABLE counters ADD COLUMN note ${text} NOT NULL DEFAULT '';
            ALTER TABLE access_tokens ADD COLUMN note ${text};
            CREATE TABLE pipes (pipe_id BIGINT NOT NULL PRIMARY KEY);""";
    private static final String BREAKING = """
            ALTER TABLE counters RENAME COLUMN next_value TO last_value;
            UPDATE installation SET oldest_format = 999;""";
    private static final Counter COUNTER = new Counter(1, 0, 0, 1);

    @TempDir
    Path folder;

    @Test
    void anAdditiveMigrationLeavesTheEarlierReleaseRunning() throws IOException {
        CatalogLocation location = postgres();
        try (Catalog earlier = open(location)) {
            // Often enough for PostgreSQL to keep the statements prepared.
            for (int i = 0; i < 10; i++) {
                assertThat(take(earlier)).isEqualTo(i);
                assertThat(earlier.accessTokens().of(1)).isEmpty();
            }
            try (Catalog later = openLater(location, ADDITIVE);
                    Catalog restarted = open(location)) {
                assertThat(List.of(take(later), take(earlier), take(restarted))).containsExactly(10L, 11L, 12L);
                assertThat(earlier.accessTokens().of(1)).isEmpty();
                assertThatThrownBy(() ->
                                earlier.inventory().copyTo(new CatalogLocation.Embedded(folder.resolve("copy.db"))))
                        .as("a backup that would leave out what was added")
                        .isInstanceOf(UnknownCatalogFormatException.class);
            }
        }
    }

    @Test
    void aBreakingMigrationStopsItAtItsNextReadOrWrite() throws IOException {
        CatalogLocation location = postgres();
        try (Catalog reading = open(location);
                Catalog writing = open(location);
                Catalog later = openLater(location, BREAKING)) {
            assertThatThrownBy(reading::snapshot).hasMessageContaining("a later release");
            assertThatThrownBy(() -> writing.commit(null, _ -> true)).hasMessageContaining("a later release");
            assertThatThrownBy(() -> open(location)).isInstanceOf(UnknownCatalogFormatException.class);
            assertThat(later.commit(null, commit -> commit.snapshot().number()).longValue())
                    .isEqualTo(1);
        }
    }

    @Test
    void anEmbeddedCatalogServesNoEarlierRelease() throws IOException {
        var location = new CatalogLocation.Embedded(folder.resolve("catalog.db"));
        open(location).close();
        openLater(location, ADDITIVE).close();
        assertThatThrownBy(() -> open(location)).isInstanceOf(UnknownCatalogFormatException.class);
    }

    @Test
    void everyMigrationOrdersTextByItsBytes() {
        CatalogLocation.Postgres location = postgres();
        open(location).close();
        List<String> others = Jdbi.create(location.url())
                .withHandle(handle -> handle.select("""
                        SELECT table_name || '.' || column_name FROM information_schema.columns
                        WHERE table_schema = 'public' AND data_type = 'text' AND collation_name IS DISTINCT FROM 'C'""").mapTo(String.class).list());
        assertThat(others).as("columns that are TEXT, and not ${text}").isEmpty();
    }

    private Catalog openLater(CatalogLocation location, String migration) throws IOException {
        Path classes = folder.resolve("later");
        Files.writeString(
                Files.createDirectories(classes.resolve("firn/catalog/migrations"))
                        .resolve("V999__later.sql"),
                migration);
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, usual)) {
            thread.setContextClassLoader(loader);
            return open(location);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    private static CatalogLocation.Postgres postgres() {
        return new CatalogLocation.Postgres(Postgres.shared().newUrl(), null);
    }

    private static long take(Catalog catalog) {
        return catalog.counters().take(COUNTER, 1).first();
    }

    private Catalog open(CatalogLocation location) {
        return Catalog.open(location, InstantSource.system(), new RootKeyFile(folder.resolve("root.key")));
    }
}
