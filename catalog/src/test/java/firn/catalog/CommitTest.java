package firn.catalog;

import static firn.catalog.Fixture.TABLE;
import static firn.catalog.Fixture.partition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.planner.table.Counter;
import firn.planner.table.Partition;
import firn.sql.SqlException;
import firn.storage.crypto.RootKeyFile;
import firn.testing.Postgres;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitTest {
    @TempDir
    Path folder;

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private CatalogLocation location;
    private Catalog catalog;
    private CatalogObject database;
    private CatalogObject schema;
    private CatalogObject table;

    @BeforeEach
    void createTable() {
        location = location();
        catalog = Catalog.open(location, () -> now, new RootKeyFile(folder.resolve("root.key")));
        commit(commit -> {
            long account = commit.create(
                            CatalogObject.ORGANIZATION, "A", Owner.NOBODY, null, new Definition.Account(null))
                    .id();
            database = commit.create(
                    account, "D", Owner.NOBODY, null, new Definition.Database(Definition.Retention.DEFAULT));
            schema = commit.create(
                    database.id(), "S", Owner.NOBODY, null, new Definition.Schema(Definition.Retention.DEFAULT));
            table = commit.create(schema.id(), "T", Owner.NOBODY, "a comment", TABLE);
        });
    }

    @AfterEach
    void close() {
        catalog.close();
    }

    @Test
    void aCommitThatFailsAfterAnyStepLeavesNothing() {
        var file = new StageFile(9, "a.csv", "stages/a", 0, 3, "00", 0, now);
        List<Consumer<Commit>> steps = List.of(
                commit -> commit.change(table, PartitionChanges.adding(List.of(partition(catalog, "a", 5)))),
                commit -> commit.recordLoad(table, file, 5),
                _ -> catalog.queries().put(new QueryStore.Identity("q", 1, 2, "request"), "reply"),
                commit -> commit.create(schema.id(), "U", Owner.NOBODY, null, TABLE));
        long before = catalog.snapshot().number();
        for (int count = 1; count <= steps.size(); count++) {
            List<Consumer<Commit>> done = steps.subList(0, count);
            assertThatThrownBy(() -> commit(commit -> {
                        done.forEach(step -> step.accept(commit));
                        throw new IllegalStateException("fault");
                    }))
                    .hasMessage("fault");
            reopen();
            Snapshot snapshot = catalog.snapshot();
            assertThat(snapshot.number()).isEqualTo(before);
            assertThat(locations(snapshot)).isEmpty();
            assertThat(catalog.transactions().notLoaded(null, table, List.of(file)))
                    .containsExactly(file);
            assertThat(catalog.queries().findRequest(2, "request")).isEmpty();
            assertThat(snapshot.children(schema.id(), Namespace.RELATION)).containsExactly(table);
        }

        commit(commit -> steps.forEach(step -> step.accept(commit)));
        reopen();
        Snapshot snapshot = catalog.snapshot();
        assertThat(snapshot.changesSince(table.id(), 0).added()).containsExactly(partition(catalog, "a", 5));
        assertThat(catalog.transactions().notLoaded(null, table, List.of(file))).isEmpty();
        assertThat(catalog.queries().findRequest(2, "request").orElseThrow().reply())
                .isEqualTo("reply");
        assertThat(snapshot.children(schema.id(), Namespace.RELATION)).hasSize(2);
    }

    @Test
    void aSnapshotNeverChanges() {
        add("z", "a");
        Snapshot first = catalog.snapshot();
        commit(commit -> commit.change(table, new PartitionChanges(List.of(partition(catalog, "m", 7)), Set.of("z"))));
        Snapshot second = catalog.snapshot();
        commit(commit -> {
            commit.drop(table);
            commit.create(schema.id(), "T", Owner.NOBODY, null, TABLE);
        });

        assertThat(locations(first)).containsExactly("z", "a");
        assertThat(locations(second)).containsExactly("a", "m");
        assertThat(second.version(table.id())).isEqualTo(new TableVersion(second.number(), 8, 200));
        assertThat(second.changesSince(table.id(), first.number()))
                .isEqualTo(new PartitionChanges(List.of(partition(catalog, "m", 7)), Set.of("z")));
        assertThat(second.find(schema.id(), Namespace.RELATION, "T")).contains(table);
        assertThat(second.children(schema.id(), Namespace.RELATION)).containsExactly(table);
        CatalogObject replacement =
                catalog.snapshot().find(schema.id(), Namespace.RELATION, "T").orElseThrow();
        assertThat(replacement.id()).isNotEqualTo(table.id());
        assertThat(catalog.snapshot().version(replacement.id()).rowCount()).isZero();
    }

    @Test
    void rowsCannotJoinATableWhoseDatabaseWasDropped() {
        commit(commit -> commit.drop(database));
        assertThatThrownBy(() -> add("a")).isInstanceOf(SqlException.class).hasMessageContaining("dropped");
    }

    @Test
    void aPartitionIsRemovedOnce() {
        add("a");
        var removal = new PartitionChanges(List.of(), Set.of("a"));
        commit(commit -> commit.change(table, removal));
        assertThatThrownBy(() -> commit(commit -> commit.change(table, removal)))
                .isInstanceOf(CommitConflictException.class);
    }

    @Test
    void racingCommitsAllLand() {
        IntStream.range(0, 40).parallel().forEach(index -> add("p" + index));
        assertThat(locations(catalog.snapshot())).hasSize(40);
        assertThat(catalog.snapshot().version(table.id()).rowCount()).isEqualTo(40);
    }

    @Test
    void commitTimesRiseWhenTheClockFalls() {
        Instant before = catalog.snapshot().time();
        now = now.minusSeconds(3600);
        add("a");
        assertThat(catalog.snapshot().time()).isEqualTo(before.plusNanos(1000));
    }

    @Test
    void aStoredReplyIsFinal() {
        var committed = new QueryStore.Identity("committed", 1, 2, null);
        catalog.queries().put(committed, "done");
        catalog.queries().put(committed, null);
        catalog.queries().put(new QueryStore.Identity("running", 1, 2, null), null);
        assertThat(catalog.queries().put(committed, "lost")).isFalse();
        assertThat(catalog.queries().put(new QueryStore.Identity("running", 1, 2, null), "lost"))
                .isTrue();
        assertThat(catalog.queries().find("committed").orElseThrow().reply()).isEqualTo("done");
        assertThat(catalog.queries().find("running").orElseThrow().reply()).isEqualTo("lost");
    }

    @Test
    void theInstallationKeepsItsId() {
        String id = catalog.installationId();
        reopen();
        assertThat(catalog.installationId()).isEqualTo(id);
    }

    @Test
    void stagedFilesAreListedInTheOrderOfTheirBytes() {
        long key = catalog.keys().active(CatalogObject.ORGANIZATION, 9L);
        List<String> paths = List.of("B", "a b", "a-c", "a/B", "a/a", "a_", "ab", "é");
        paths.reversed()
                .forEach(path -> catalog.stageFiles()
                        .put(new StageFile(9, path, "stages/" + path, key, 1L << 40, "00", -1, now)));

        assertThat(catalog.stageFiles().list(9, "")).extracting(StageFile::path).isEqualTo(paths);
        assertThat(catalog.stageFiles().list(9, "a/"))
                .extracting(StageFile::path)
                .containsExactly("a/B", "a/a");
        assertThat(catalog.stageFiles().find(9, "é").orElseThrow().sizeBytes()).isEqualTo(1L << 40);
    }

    @Test
    void aNameWithNulIsRefusedAndAValueKeepsIt() {
        assertThatThrownBy(() -> commit(commit -> commit.create(schema.id(), "A\0", Owner.NOBODY, null, TABLE)))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining("U+0000");
        commit(commit -> commit.create(schema.id(), "A", Owner.NOBODY, "a\0b", TABLE));
        assertThat(catalog.snapshot()
                        .find(schema.id(), Namespace.RELATION, "A")
                        .orElseThrow()
                        .comment())
                .isEqualTo("a\0b");
    }

    /// A restored server would otherwise send its statements to the original's warehouses.
    @Test
    void aCopyInTheOtherDatabaseHasTheTablesAndForgetsTheServers() {
        String[] files = IntStream.range(0, 450).mapToObj(index -> "p" + index).toArray(String[]::new);
        add(files);
        catalog.servers().join("1", true);
        CatalogLocation target = location instanceof CatalogLocation.Embedded
                ? new CatalogLocation.Postgres(Postgres.shared().newUrl(), null)
                : new CatalogLocation.Embedded(folder.resolve("copy.db"));
        catalog.inventory().copyTo(target);

        try (Catalog copy = Catalog.join(target, () -> now, new RootKeyFile(folder.resolve("root.key")))) {
            copy.inventory().forgetActivity();
            assertThat(locations(copy.snapshot())).containsExactly(files);
            assertThat(copy.servers().alive()).isEmpty();
            assertThat(copy.inventory().copyId())
                    .isNotEqualTo(catalog.inventory().copyId());
        }
    }

    @Test
    void twoProcessesWriteOneAtATime() {
        var counter = new Counter(table.id(), 0, 1, 1);
        try (Catalog other = Catalog.join(location, () -> now, new RootKeyFile(folder.resolve("root.key")))) {
            List<CompletableFuture<List<Long>>> takers = Stream.of(catalog, other)
                    .map(taker -> CompletableFuture.supplyAsync(
                            () -> Stream.generate(() ->
                                            taker.counters().take(counter, 1).first())
                                    .limit(50)
                                    .toList(),
                            Thread.ofPlatform()::start))
                    .toList();
            assertThat(takers.stream().flatMap(taken -> taken.join().stream()).distinct())
                    .hasSize(100);
        }
    }

    CatalogLocation location() {
        return new CatalogLocation.Embedded(folder.resolve("a catalog?.db"));
    }

    private void reopen() {
        catalog.close();
        catalog = Catalog.open(location, () -> now, new RootKeyFile(folder.resolve("root.key")));
    }

    private void commit(Consumer<Commit> work) {
        catalog.commit(null, commit -> {
            work.accept(commit);
            return true;
        });
    }

    private void add(String... locations) {
        List<Partition> added = List.of(locations).stream()
                .map(name -> partition(catalog, name, 1))
                .toList();
        commit(commit -> commit.change(table, PartitionChanges.adding(added)));
    }

    private List<String> locations(Snapshot snapshot) {
        return snapshot.changesSince(table.id(), 0).added().stream()
                .map(Partition::location)
                .toList();
    }
}
