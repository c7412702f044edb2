package firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.WarehouseUse.Measure;
import firn.catalog.WarehouseUse.Span;
import firn.storage.crypto.RootKeyFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseUseTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    @TempDir
    Path folder;

    private WarehouseUse.Subject subject;

    private Catalog open() {
        return Catalog.open(
                new CatalogLocation.Embedded(folder.resolve("catalog.db")),
                InstantSource.system(),
                new RootKeyFile(folder.resolve("root.key")));
    }

    @BeforeEach
    void createAccount() {
        try (Catalog catalog = open()) {
            CatalogObject account = catalog.commit(
                    null,
                    commit -> commit.create(
                            CatalogObject.ORGANIZATION, "A", Owner.NOBODY, null, new Definition.Account(null)));
            subject = new WarehouseUse.Subject(account.id(), 99, "W");
        }
    }

    private void run(Catalog catalog, long fromSecond, long toSecond) {
        catalog.warehouseUse()
                .add(
                        subject,
                        Measure.RUNNING,
                        1,
                        START.plusSeconds(fromSecond).toEpochMilli(),
                        START.plusSeconds(toSecond).toEpochMilli());
    }

    private List<Long> written(Catalog catalog, Span span) {
        return catalog.warehouseUse()
                .between(subject.accountId(), span, START.minus(Duration.ofDays(40)), START.plusSeconds(3600))
                .map(interval -> interval.millisOf(Measure.RUNNING))
                .toList();
    }

    @Test
    void aFailedWriteLosesNothingAndACrashOnlyWhatWasNotWritten() throws SQLException {
        try (Catalog catalog = open();
                Connection direct = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("catalog.db"));
                var statement = direct.createStatement()) {
            statement.execute(
                    "CREATE TRIGGER fault BEFORE INSERT ON warehouse_use BEGIN SELECT RAISE(ABORT, 'injected'); END");
            run(catalog, 1, 7);
            assertThatThrownBy(catalog.warehouseUse()::flush).hasStackTraceContaining("injected");
            statement.execute("DROP TRIGGER fault");
            run(catalog, 7, 8);
            catalog.warehouseUse().flush();
            run(catalog, 8, 12);
        }
        try (Catalog catalog = open()) {
            assertThat(written(catalog, Span.FIVE_SECONDS)).containsExactly(4000L, 3000L);
            assertThat(written(catalog, Span.FIVE_MINUTES)).containsExactly(7000L);
        }
    }

    @Test
    void theShortestIntervalsExpireFirst() {
        try (Catalog catalog = open()) {
            run(catalog, 0, 1);
            catalog.warehouseUse().flush();
            catalog.warehouseUse().trim(START.plus(Duration.ofDays(16)));
            assertThat(written(catalog, Span.FIVE_SECONDS)).isEmpty();
            assertThat(written(catalog, Span.FIVE_MINUTES)).containsExactly(1000L);
            catalog.warehouseUse().trim(START.plus(Duration.ofDays(366)));
            assertThat(written(catalog, Span.FIVE_MINUTES)).isEmpty();
        }
    }
}
