package firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.planner.table.Counter;
import firn.sql.SqlException;
import firn.storage.crypto.RootKey;
import firn.storage.crypto.RootKeyException;
import firn.storage.crypto.RootKeyFile;
import firn.testing.CommitCutter;
import firn.testing.CommitCutter.Cut;
import firn.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A counter shows a write that was lost as a value given twice, and one that was made twice as a gap.
@Timeout(120)
class PostgresOutageTest {
    private static final Counter COUNTER = new Counter(1, 0, 0, 1);

    @TempDir
    Path folder;

    @Test
    void aCommitWithoutAnAnswerIsFoundOut() throws IOException {
        try (var proxy = new CommitCutter(Postgres.shared());
                Catalog catalog = open(proxy.newUrl())) {
            for (Cut cut : List.of(Cut.LOST, Cut.UNANSWERED, Cut.LATE)) {
                var next = new AtomicReference<>(cut);
                proxy.cut(sent -> sent.contains("INSERT INTO counters") ? next.getAndSet(Cut.NONE) : Cut.NONE);
                long before = catalog.counters().next(COUNTER);
                var runs = new AtomicInteger();

                long taken = catalog.atomically(() -> {
                    runs.incrementAndGet();
                    return take(catalog);
                });

                assertThat(next).hasValue(Cut.NONE);
                assertThat(runs).as("%s", cut).hasValue(cut == Cut.LOST ? 2 : 1);
                assertThat(taken).isEqualTo(before);
                assertThat(catalog.counters().next(COUNTER)).isEqualTo(before + 1);
            }
        }
    }

    @Test
    void twoProcessesRideOutARestartACrashAndAFailover() {
        try (Postgres primary = Postgres.create();
                Postgres standby = primary.createStandby()) {
            String url = primary.newUrl().replace(primary.address(), standby.address() + "," + primary.address());
            try (Catalog one = open(url);
                    Catalog other = open(url)) {
                Queue<Long> taken = new ConcurrentLinkedQueue<>();
                var done = new AtomicBoolean();
                var work = CompletableFuture.allOf(Stream.of(one, one, other, other)
                        .map(catalog -> CompletableFuture.runAsync(
                                () -> {
                                    while (!done.get()) {
                                        taken.add(take(catalog));
                                        assertThat(catalog.snapshot().number()).isZero();
                                    }
                                },
                                Thread.ofPlatform().daemon()::start))
                        .toArray(CompletableFuture[]::new));
                List<Runnable> steps = List.of(
                        () -> {},
                        () -> {
                            primary.stop();
                            primary.start();
                        },
                        () -> {
                            primary.crash();
                            primary.start();
                        },
                        () -> {
                            primary.crash();
                            standby.promote();
                        });
                for (Runnable step : steps) {
                    step.run();
                    for (int goal = taken.size() + 50; taken.size() < goal && !work.isDone(); ) {
                        LockSupport.parkNanos(5_000_000);
                    }
                }
                done.set(true);
                work.join();

                assertThat(taken.stream().sorted().toList())
                        .isEqualTo(LongStream.range(0, one.counters().next(COUNTER))
                                .boxed()
                                .toList());
            }
        }
    }

    @Test
    void aLongOutageIsNamedAndItsEndNeedsNoRestart() {
        Postgres server = Postgres.shared();
        String name = server.createDatabase();
        var location = new CatalogLocation.Postgres(server.url(name), Postgres.PASSWORD);
        try (var database = new Database(location, InstantSource.system(), key(), Duration.ofMillis(200))) {
            database.migrate(true);
            var counters = new Counters(database);
            assertThat(counters.take(COUNTER, 1).first()).isZero();

            // As a standby is.
            server.execute("postgres", "ALTER DATABASE %s SET default_transaction_read_only = on".formatted(name));
            endSessions(name);
            assertThatThrownBy(() -> counters.take(COUNTER, 1))
                    .isInstanceOf(SqlException.class)
                    .hasMessageStartingWith("Failed to write the catalog: PostgreSQL: ");

            server.execute("postgres", "ALTER DATABASE %s RESET ALL".formatted(name));
            endSessions(name);
            assertThat(Stream.generate(() -> tryTake(counters))
                            .flatMap(Optional::stream)
                            .findFirst())
                    .contains(1L);
        }
    }

    /// The driver remembers for a second which hosts are standbys.
    private static Optional<Long> tryTake(Counters counters) {
        try {
            return Optional.of(counters.take(COUNTER, 1).first());
        } catch (SqlException _) {
            return Optional.empty();
        }
    }

    @Test
    void aCatalogThatHasLostCommitsIsNotUsedAgain() {
        Postgres server = Postgres.shared();
        String name = server.createDatabase();
        String url = server.url(name) + "&password=" + Postgres.PASSWORD;
        try (Catalog writer = open(url);
                Catalog reader = open(url)) {
            writer.commit(null, _ -> true);
            assertThat(reader.snapshot().number()).isEqualTo(1);

            server.execute(name, "UPDATE installation SET last_commit = 0; DELETE FROM commits; DELETE FROM writers");
            endSessions(name);

            assertThatThrownBy(() -> take(writer)).hasMessageContaining("has lost commits");
            assertThatThrownBy(reader::snapshot).hasMessageContaining("has lost commits");
            server.execute(name, "UPDATE installation SET last_commit = 2");
            assertThatThrownBy(reader::snapshot).hasMessageContaining("has lost commits");
        }
    }

    @Test
    void processesThatStartTogetherMakeOneCatalogWithOneRootKey() {
        var location = new CatalogLocation.Postgres(Postgres.shared().newUrl(), null);
        List<CompletableFuture<String>> starts = Stream.of("a.key", "a.key", "b.key", "b.key")
                .map(name -> CompletableFuture.supplyAsync(
                        () -> {
                            try (Catalog catalog = Catalog.open(
                                    location, InstantSource.system(), new RootKeyFile(folder.resolve(name)))) {
                                return catalog.installationId();
                            } catch (RootKeyException _) {
                                return "refused";
                            }
                        },
                        Thread.ofPlatform()::start))
                .toList();

        List<String> ids = starts.stream().map(CompletableFuture::join).toList();
        assertThat(ids).filteredOn("refused"::equals).hasSize(2);
        assertThat(ids.get(0)).isEqualTo(ids.get(1));
        assertThat(ids.get(2)).isEqualTo(ids.get(3));
    }

    @Test
    void whatCannotBeOpenedIsToldWithoutThePassword() {
        Postgres server = Postgres.shared();
        String used = server.createDatabase();
        server.execute(used, "CREATE TABLE theirs (a INT)");
        String password = "&password=" + Postgres.PASSWORD;
        Map.of(
                        server.url(used) + password + "x",
                        "password authentication failed",
                        server.url("absent") + password,
                        "does not exist",
                        server.url(used) + password,
                        "tables that are not Firn's",
                        server.url(used) + password + "&currentSchema=absent",
                        "its schema does not exist",
                        server.url(used).replace("//", "//firn:" + Postgres.PASSWORD + "@"),
                        "its URL is not of the form",
                        server.url(used).replace(":" + server.port(), ":port") + password,
                        "its URL is not of the form")
                .forEach((url, reason) -> {
                    assertThat(new CatalogLocation.Postgres(url, Postgres.PASSWORD).toString())
                            .doesNotContain(Postgres.PASSWORD);
                    assertThatThrownBy(() -> open(url))
                            .isInstanceOf(SqlException.class)
                            .hasMessageContaining(reason)
                            .hasMessageNotContaining(Postgres.PASSWORD);
                });
    }

    private static void endSessions(String database) {
        Postgres.shared()
                .execute(
                        "postgres",
                        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '%s'"
                                .formatted(database));
    }

    private static long take(Catalog catalog) {
        return catalog.counters().take(COUNTER, 1).first();
    }

    private Catalog open(String url) {
        return Catalog.open(new CatalogLocation.Postgres(url, null), InstantSource.system(), key());
    }

    private RootKey key() {
        return new RootKeyFile(folder.resolve("root.key"));
    }
}
