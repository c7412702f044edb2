package firn.warehouse.cache;

import static firn.warehouse.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import firn.kernel.Cancellation;
import firn.planner.table.ByteRange;
import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.sql.ErrorCode;
import firn.sql.FileKey;
import firn.storage.ExpectedObject;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import firn.storage.crypto.WriteKey;
import firn.warehouse.LocalWarehouse;
import firn.warehouse.OnDeepStack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each file has a frame of 2 bytes and two columns of 4, and the cache has room for two whole files.
@Timeout(60)
class PartitionCacheTest {
    private static final byte[] CONTENT = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};

    @TempDir
    Path folder;

    private ObjectStore store;
    private PartitionCache cache;
    private volatile Duration ahead = Duration.ZERO;

    @BeforeEach
    void open() throws IOException {
        store = StoreLocation.Folder.of(folder.resolve("objects")).open();
        cache = new PartitionCache(
                store,
                Files.createDirectory(folder.resolve("cache")),
                2L * CONTENT.length,
                () -> Instant.now().plus(ahead));
    }

    @Test
    void holdsOnlyTheRangesThatWereRead() {
        Partition a = partition("a");
        assertThat(touch(a.keeping(Set.of(2)))).hasBinaryContent(new byte[] {1, 2, 0, 0, 0, 0, 7, 8, 9, 10});
        assertThat(touch(a.keeping(Set.of(1)))).hasBinaryContent(CONTENT);
    }

    @Test
    void keepsOnlySoManySmallFiles() throws IOException {
        Path files = Files.createDirectory(folder.resolve("roomy"));
        cache = new PartitionCache(store, files, Long.MAX_VALUE);
        Partition first = partition("first");
        Path evicted = touch(first);
        for (int index = 0; index < PartitionCache.MAX_SMALL_FILES; index++) {
            cache.offer(
                    new Partition("p" + index, 1, CONTENT.length, first.frame(), first.columns()),
                    Files.write(folder.resolve("written"), CONTENT));
        }
        assertThat(evicted).doesNotExist();
        assertThat(files.toFile().list()).hasSize(PartitionCache.MAX_SMALL_FILES);
        assertThat(touch(first)).hasBinaryContent(CONTENT);
    }

    @Test
    void fetchesAgainAFileThatWasOverwrittenOrDeleted() throws IOException {
        Partition a = partition("a");
        Files.write(touch(a), new byte[3]);
        assertThat(touch(a)).hasBinaryContent(CONTENT);
        Files.delete(touch(a));
        assertThat(touch(a)).hasBinaryContent(CONTENT);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void findsAtOnceDamageThatKeptTheModificationTime(int grainsSinceTheFetch) throws IOException {
        Partition a = partition("a");
        Path file = touch(a);
        FileTime modified = Files.getLastModifiedTime(file);
        ahead = CachedFile.TIME_GRAIN.multipliedBy(grainsSinceTheFetch);
        touch(a);
        // Only the cache's clock was moved, so the file system's may have to tick.
        Object changed = Files.getAttribute(file, "unix:ctime");
        do {
            Files.write(file, new byte[] {1, 2, 3, 4, 5, 6, 7, 0, 9, 10});
            Files.setLastModifiedTime(file, modified);
        } while (grainsSinceTheFetch > 0 && changed.equals(Files.getAttribute(file, "unix:ctime")));
        assertThat(touch(a)).hasBinaryContent(CONTENT);
    }

    @Test
    void fetchesNothingThatIsSound() {
        Partition a = partition("a");
        touch(a);
        store.delete(a.key().objectOf(a.location()));
        assertThat(touch(a)).hasBinaryContent(CONTENT);
        ahead = CachedFile.TRUSTED_FOR.multipliedBy(2);
        assertThat(touch(a)).hasBinaryContent(CONTENT);
    }

    @Test
    void evictsTheLeastRecentlyUsedFile() {
        Path a = touch(partition("a"));
        Path b = touch(partition("b"));
        touch(partition("a"));
        Path c = touch(partition("c"));

        assertThat(a).exists();
        assertThat(b).doesNotExist();
        assertThat(c).exists();
    }

    @Test
    void neverEvictsPinnedFile() {
        try (PartitionCache.Pins pins = pin(partition("a"))) {
            Path b = touch(partition("b"));
            touch(partition("c"));

            assertThat(pins.files().get("a")).hasBinaryContent(CONTENT);
            assertThat(b).doesNotExist();
        }
    }

    @Test
    void dropsOtherColumnsOfItsOwnFilesToMakeRoom() throws IOException {
        Path wholeA = touch(partition("a"));
        Path wholeB = touch(partition("b"));
        Set<Integer> first = Set.of(1);
        try (PartitionCache.Pins pins = pin(
                partition("a").keeping(first),
                partition("b").keeping(first),
                partition("c").keeping(first))) {
            assertThat(List.of(wholeA, wholeB)).noneMatch(Files::exists);
            assertThat(Files.readAllBytes(pins.files().get("a"))).containsExactly(1, 2, 3, 4, 5, 6, 0, 0, 0, 0);
        }
    }

    @Test
    void waitsForRoomAndCanBeCancelledMeanwhile() {
        Cancellation impatient = new Cancellation();
        Partition c = partition("c");
        CompletableFuture<Path> patient;
        try (PartitionCache.Pins _ = pin(partition("a"), partition("b"))) {
            CompletableFuture<String> cancelled = OnDeepStack.start(() ->
                    assertFails(ErrorCode.CANCELED, () -> cache.pin(Demand.of(List.of(c)), impatient)));
            patient = OnDeepStack.start(() -> touch(c));
            assertThat(patient).failsWithin(Duration.ofMillis(100));
            impatient.cancel();
            cancelled.join();
        }
        assertThat(patient.join()).hasBinaryContent(CONTENT);
    }

    @Test
    void failedFetchLeavesNoPin() {
        Partition lost = partition("lost");
        store.delete(lost.key().objectOf("lost"));
        assertFails(ErrorCode.REMOTE_FILE_NOT_FOUND, () -> pin(partition("a"), lost));

        try (PartitionCache.Pins pins = pin(partition("b"), partition("c"))) {
            assertThat(pins.files()).hasSize(2);
        }
    }

    private PartitionCache.Pins pin(Partition... partitions) {
        return cache.pin(Demand.of(Arrays.asList(partitions)), new Cancellation());
    }

    private Path touch(Partition partition) {
        try (PartitionCache.Pins pins = pin(partition)) {
            return pins.files().get(partition.location());
        }
    }

    private Partition partition(String name) {
        FileKey key = WriteKey.deriveFile(1, LocalWarehouse.TABLES.secret(), name);
        ExpectedObject.put(store, name, key, CONTENT);
        ColumnStatistics unknown = new ColumnStatistics(null, null, 0, 0);
        List<PartitionColumn> columns = List.of(
                new PartitionColumn(1, Encoding.INT32, range(2, 4), unknown),
                new PartitionColumn(2, Encoding.INT32, range(6, 4), unknown));
        return new Partition(name, 1, CONTENT.length, range(0, 2), columns).under(key);
    }

    private static List<ByteRange> range(int offset, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(CONTENT, offset, length);
        return List.of(new ByteRange(offset, length, (int) checksum.getValue()));
    }
}
