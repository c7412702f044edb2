package firn.warehouse.cache;

import firn.kernel.Cancellation;
import firn.planner.table.ByteRange;
import firn.storage.ObjectStore;
import firn.storage.StorageErrors;
import firn.storage.crypto.EncryptedObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;

/// The local copy of one partition, and the ranges of it that can be trusted.
final class CachedFile {
    /// Every file is given this time after it is written, so any other shows that someone else has touched it.
    private static final FileTime SETTLED = FileTime.fromMillis(1_000_000_000_000L);

    /// A disk can change bytes and leave no trace. Checking them for every query would slow every query.
    static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

    /// File systems keep coarse times: a write this soon after another may leave the status time as it was.
    static final Duration TIME_GRAIN = Duration.ofSeconds(1);

    /// Every write moves the status time, and no program can set it back.
    private static final String CHANGE_TIME =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix") ? "unix:ctime" : "lastModifiedTime";

    private static final int BUFFER_BYTES = 256 << 10;

    private final String location;
    private final Path path;
    private final InstantSource clock;

    /// With when each last began a comparison with its checksum that it passed. [Instant#EPOCH] if the file has
    /// changed since.
    private final Map<ByteRange, Instant> verified = new HashMap<>();

    private Instant changedAt = Instant.EPOCH;

    CachedFile(String location, Path path, InstantSource clock) {
        this.clock = clock;
        this.location = location;
        this.path = path;
    }

    Path path() {
        return path;
    }

    /// Takes over a whole file from which these ranges' checksums were just computed.
    synchronized void adopt(Path written, Set<ByteRange> ranges) throws IOException {
        Files.move(written, path);
        Files.setLastModifiedTime(path, SETTLED);
        ranges.forEach(this::noteWritten);
    }

    /// Fetches the ranges that are missing or damaged.
    synchronized void fill(Demand.Need need, ObjectStore store, Cancellation cancellation) {
        try {
            if (!verified.isEmpty() && !inspect()) {
                verified.clear();
            }
            checkAgain(need, cancellation);
            if (!verified.keySet().containsAll(need.ranges())) {
                fetchMissing(need, store, cancellation);
            }
        } catch (IOException e) {
            throw StorageErrors.failure("cache", location, e);
        }
    }

    private void noteWritten(ByteRange range) {
        verified.put(range, Instant.EPOCH);
    }

    /// Forgets the ranges that no longer match, of those that may have changed since they were checked.
    private void checkAgain(Demand.Need need, Cancellation cancellation) {
        Instant now = clock.instant();
        List<ByteRange> due = need.ranges().stream()
                .filter(range -> verified.containsKey(range) && isDue(verified.get(range), now))
                .toList();
        if (due.isEmpty()) {
            return;
        }
        cancellation.check();
        due.forEach(verified::remove);
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, need.fileBytes())];
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            for (ByteRange range : due) {
                if (matches(file, range, buffer)) {
                    verified.put(range, now);
                }
            }
        } catch (IOException _) {
            // What cannot be read is fetched again.
        }
    }

    private boolean isDue(Instant checkedAt, Instant now) {
        return checkedAt.isBefore(changedAt.plus(TIME_GRAIN))
                || Duration.between(checkedAt, now).abs().compareTo(TRUSTED_FOR) > 0;
    }

    private static boolean matches(RandomAccessFile file, ByteRange range, byte[] buffer) throws IOException {
        CRC32C checksum = new CRC32C();
        file.seek(range.offset());
        for (long remaining = range.length(); remaining > 0; remaining -= buffer.length) {
            int count = (int) Math.min(buffer.length, remaining);
            file.readFully(buffer, 0, count);
            checksum.update(buffer, 0, count);
        }
        return (int) checksum.getValue() == range.checksum();
    }

    /// Notes whether the file has changed. False if it is gone, or plainly overwritten.
    private boolean inspect() throws IOException {
        try {
            Instant changed = ((FileTime) Files.getAttribute(path, CHANGE_TIME)).toInstant();
            if (!changed.equals(changedAt)) {
                changedAt = changed;
                verified.replaceAll((_, _) -> Instant.EPOCH);
            }
            return Files.getLastModifiedTime(path).equals(SETTLED);
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    private void fetchMissing(Demand.Need need, ObjectStore store, Cancellation cancellation) throws IOException {
        List<ByteRange> missing = need.ranges().stream()
                .filter(range -> !verified.containsKey(range))
                .sorted(Comparator.comparingLong(ByteRange::offset))
                .toList();
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, need.fileBytes())];
        var object = EncryptedObject.of(store, location, need.key());
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            try {
                file.setLength(need.fileBytes());
                int from = 0;
                while (from < missing.size()) {
                    cancellation.check();
                    int to = from + 1;
                    while (to < missing.size() && missing.get(to).offset() == end(missing.get(to - 1))) {
                        to++;
                    }
                    fetchAdjacent(missing.subList(from, to), object, need.fileBytes(), file, buffer);
                    from = to;
                }
            } finally {
                Files.setLastModifiedTime(path, SETTLED);
            }
        }
    }

    private void fetchAdjacent(
            List<ByteRange> ranges, EncryptedObject object, long fileBytes, RandomAccessFile file, byte[] buffer)
            throws IOException {
        long start = ranges.getFirst().offset();
        file.seek(start);
        try (InputStream source = object.open(fileBytes, start, end(ranges.getLast()) - start)) {
            for (ByteRange range : ranges) {
                CRC32C checksum = new CRC32C();
                long remaining = range.length();
                while (remaining > 0) {
                    int count = source.read(buffer, 0, (int) Math.min(buffer.length, remaining));
                    if (count < 0) {
                        throw StorageErrors.damaged(location, "it ends before byte " + end(range));
                    }
                    checksum.update(buffer, 0, count);
                    file.write(buffer, 0, count);
                    remaining -= count;
                }
                if ((int) checksum.getValue() != range.checksum()) {
                    throw StorageErrors.damaged(
                            location,
                            "bytes %d to %d do not match their checksum".formatted(range.offset(), end(range)));
                }
                noteWritten(range);
            }
        }
    }

    private static long end(ByteRange range) {
        return range.offset() + range.length();
    }
}
