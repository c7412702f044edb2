package firn.warehouse.cache;

import firn.kernel.Cancellation;
import firn.planner.table.ByteRange;
import firn.planner.table.Partition;
import firn.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Gatherers;

/// Decides which partitions are kept locally, within a budget of bytes.
public final class PartitionCache {
    private static final long CANCEL_CHECK_MILLIS = 20;
    private static final int CONCURRENT_FETCHES = 16;

    /// A file costs memory however small it is, and small statements leave many that nothing reads again.
    static final int MAX_SMALL_FILES = 2048;

    private static final long SMALL_FILE_BYTES = 64 << 10;

    /// A file's share of the budget: the ranges that it holds, or that a query is about to fetch into it.
    private static final class Entry {
        final CachedFile file;
        final Set<ByteRange> claimed = new HashSet<>();
        long bytes;
        int pins;

        Entry(CachedFile file) {
            this.file = file;
        }
    }

    private final ObjectStore store;
    private final Path folder;
    private volatile long capacityBytes;
    private final InstantSource clock;

    /// Least recently used first.
    private final SequencedMap<String, Entry> entries = new LinkedHashMap<>();

    /// Those of them that are small in the object store, in the same order.
    private final SequencedSet<String> small = new LinkedHashSet<>();

    private final Deque<Demand> waiting = new ArrayDeque<>();
    private long usedBytes;
    private long pinnedBytes;
    private long filesMade;

    /// @param folder exists, and is empty
    public PartitionCache(ObjectStore store, Path folder, long capacityBytes) {
        this(store, folder, capacityBytes, InstantSource.system());
    }

    PartitionCache(ObjectStore store, Path folder, long capacityBytes, InstantSource clock) {
        this.clock = clock;
        this.store = store;
        this.folder = folder;
        this.capacityBytes = capacityBytes;
    }

    public long capacityBytes() {
        return capacityBytes;
    }

    /// Gives part of the budget to the hot tier, or with a negative number takes it back.
    public synchronized void lend(long bytes) {
        capacityBytes -= bytes;
        evictDownToCapacity();
        notifyAll();
    }

    /// Local files that hold what was demanded until this is closed.
    public final class Pins implements AutoCloseable {
        private final Map<String, Path> files = new HashMap<>();
        private final List<Entry> held = new ArrayList<>();

        private final Set<Entry> incomplete = new HashSet<>();
        private long fetchedBytes;

        private Pins() {}

        /// Those that the cache lacked.
        public long fetchedBytes() {
            return fetchedBytes;
        }

        /// By the partitions' locations.
        public Map<String, Path> files() {
            return files;
        }

        @Override
        public void close() {
            release(held);
        }
    }

    /// Waits for room, and fetches what is missing. The caller must hold no other pins. A demand that is larger than
    /// the cache is met once nothing else is pinned.
    public Pins pin(Demand demand, Cancellation cancellation) {
        Pins pins = new Pins();
        if (demand.needs().isEmpty()) {
            return pins;
        }
        try {
            reserve(demand, pins, cancellation);
            Iterator<Entry> held = pins.held.iterator();
            List<Runnable> fetches = new ArrayList<>();
            demand.needs().forEach((location, need) -> {
                Entry entry = held.next();
                Runnable fill = () -> entry.file.fill(need, store, cancellation);
                if (pins.incomplete.size() > 1 && pins.incomplete.contains(entry)) {
                    fetches.add(fill);
                } else {
                    fill.run();
                }
                pins.files.put(location, entry.file.path());
            });
            fetches.stream()
                    .gather(Gatherers.mapConcurrent(CONCURRENT_FETCHES, fetch -> {
                        fetch.run();
                        return true;
                    }))
                    .forEach(_ -> {});
            return pins;
        } catch (RuntimeException e) {
            pins.close();
            throw e;
        }
    }

    /// Moves a partition that was just written into the cache, if there is room without waiting.
    public synchronized void offer(Partition partition, Path written) throws IOException {
        if (pinnedBytes + partition.sizeBytes() > capacityBytes) {
            return;
        }
        Entry entry = newEntry(partition.location());
        for (Demand.Need need : Demand.of(List.of(partition)).needs().values()) {
            entry.file.adopt(written, need.ranges());
            claim(entry, need);
        }
        touch(partition.location(), entry, partition.sizeBytes());
        evictDownToCapacity();
    }

    /// First come, first served, so that small queries cannot starve a large one.
    private synchronized void reserve(Demand demand, Pins pins, Cancellation cancellation) {
        waiting.add(demand);
        try {
            while (!demand.equals(waiting.peek()) || !makeRoom(demand)) {
                cancellation.check();
                wait(CANCEL_CHECK_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the cache", e);
        } finally {
            waiting.remove(demand);
            notifyAll();
        }
        demand.needs().forEach((location, need) -> {
            Entry entry = entries.computeIfAbsent(location, this::newEntry);
            touch(location, entry, need.fileBytes());
            if (entry.pins++ == 0) {
                pinnedBytes += entry.bytes;
            }
            pins.held.add(entry);
            long before = entry.bytes;
            claim(entry, need);
            if (entry.bytes > before) {
                pins.incomplete.add(entry);
                pins.fetchedBytes += entry.bytes - before;
            }
        });
        evictDownToCapacity();
    }

    /// Whether the demand fits beside the pinned files. If it fits only without the columns that its own files hold
    /// for earlier queries, those files are evicted.
    private boolean makeRoom(Demand demand) {
        long needed = 0;
        Map<String, Long> surplus = new HashMap<>();
        for (Map.Entry<String, Demand.Need> file : demand.needs().entrySet()) {
            Entry entry = entries.get(file.getKey());
            long bytes = 0;
            long claimed = 0;
            for (ByteRange range : file.getValue().ranges()) {
                bytes += range.length();
                claimed += entry != null && entry.claimed.contains(range) ? range.length() : 0;
            }
            needed += entry != null && entry.pins > 0 ? bytes - claimed : bytes;
            if (entry != null && entry.pins == 0 && entry.bytes > claimed) {
                surplus.put(file.getKey(), entry.bytes - claimed);
            }
        }
        if (pinnedBytes > 0 && needed > 0 && pinnedBytes + needed > capacityBytes) {
            return false;
        }
        long excess = pinnedBytes + needed - capacityBytes;
        for (long bytes : surplus.values()) {
            excess += bytes;
        }
        for (Map.Entry<String, Long> file : surplus.entrySet()) {
            if (excess > 0) {
                discard(file.getKey());
                excess -= file.getValue();
            }
        }
        return true;
    }

    private synchronized void release(List<Entry> held) {
        for (Entry entry : held) {
            if (--entry.pins == 0) {
                pinnedBytes -= entry.bytes;
            }
        }
        held.clear();
        notifyAll();
        evictDownToCapacity();
    }

    private void touch(String location, Entry entry, long fileBytes) {
        entries.putLast(location, entry);
        if (fileBytes <= SMALL_FILE_BYTES) {
            small.addLast(location);
        }
    }

    private Entry newEntry(String location) {
        return new Entry(new CachedFile(location, folder.resolve(++filesMade + ".parquet"), clock));
    }

    private void claim(Entry entry, Demand.Need need) {
        for (ByteRange range : need.ranges()) {
            if (entry.claimed.add(range)) {
                entry.bytes += range.length();
                usedBytes += range.length();
                pinnedBytes += entry.pins > 0 ? range.length() : 0;
            }
        }
    }

    private void evictDownToCapacity() {
        List<String> evicted = new ArrayList<>();
        long excess = usedBytes - capacityBytes;
        for (var oldest = entries.entrySet().iterator(); excess > 0 && oldest.hasNext(); ) {
            Map.Entry<String, Entry> file = oldest.next();
            if (file.getValue().pins == 0) {
                evicted.add(file.getKey());
                excess -= file.getValue().bytes;
            }
        }
        evicted.forEach(this::discard);
        small.stream()
                .limit(Math.max(0, small.size() - MAX_SMALL_FILES))
                .filter(location -> Objects.requireNonNull(entries.get(location)).pins == 0)
                .toList()
                .forEach(this::discard);
    }

    private void discard(String location) {
        Entry entry = Objects.requireNonNull(entries.remove(location));
        small.remove(location);
        usedBytes -= entry.bytes;
        try {
            Files.deleteIfExists(entry.file.path());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
