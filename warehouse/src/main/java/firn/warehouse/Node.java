package firn.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.kernel.Cancellation;
import firn.sql.DeepStack;
import firn.sql.ErrorCode;
import firn.storage.ExpectedObject;
import firn.storage.StorageErrors;
import firn.warehouse.api.Blob;
import firn.warehouse.api.Blobs;
import firn.warehouse.api.Reply;
import firn.warehouse.api.Task;
import firn.warehouse.api.TaskInput;
import firn.warehouse.api.WarehouseConfig;
import firn.warehouse.api.Wire;
import firn.warehouse.hot.HotTier;
import firn.warehouse.spread.Order;
import firn.warehouse.spread.Parcel;
import firn.warehouse.spread.TaskFailure;
import firn.warehouse.write.Sizes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One node of a warehouse: a kernel and a cache like its driver's, to which a cluster brings orders and blobs.
public final class Node implements AutoCloseable {
    private static final int PARCEL_BYTES = 1 << 20;

    private final Warehouse warehouse;
    private final ExecutorService threads = Executors.newCachedThreadPool(DeepStack.threads("task"));
    private final LongSupplier shuffledBytes;
    private final long budgetBytes;
    private long borrowedBytes;

    /// @param folder is new
    /// @param shuffledBytes tells how much of this node's disk holds blobs for others
    public Node(WarehouseConfig config, Path folder, LongSupplier shuffledBytes) {
        this.shuffledBytes = shuffledBytes;
        // The hot tier may have the other half.
        this.budgetBytes = config.cacheBytes() / 2;
        this.warehouse = onDeepStack(() -> {
            try {
                return new Warehouse(config, folder, Sizes.of(config));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        warehouse.hotTier().fillInBackground();
    }

    /// One try at an order. Its files last until it is closed.
    public final class Attempt implements AutoCloseable {
        private final Cancellation cancellation = new Cancellation();
        private final BlobFiles files = new BlobFiles(warehouse.workshop());
        private final Map<String, Map<String, Blob>> received = new HashMap<>();
        private List<Blob> made = List.of();

        private Attempt() {}

        public void receive(String input, Parcel parcel) {
            if (ExpectedObject.checksumOf(parcel.bytes()) != parcel.checksum()) {
                throw StorageErrors.damaged("a blob of an exchange", "it does not match its checksum");
            }
            Blob blob = received.computeIfAbsent(input, _ -> new LinkedHashMap<>())
                    .computeIfAbsent(new String(parcel.blob(), UTF_8), _ -> {
                        Blob sent = Wire.decode(parcel.blob(), Blob.class);
                        return sent.content() instanceof Blob.Local
                                ? sent.at(new Blob.Local(files.newFile().toString()))
                                : sent;
                    });
            if (blob.content() instanceof Blob.Local(String path)) {
                try (var file = new RandomAccessFile(path, "rw")) {
                    file.seek(parcel.offset());
                    file.write(parcel.bytes());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }

        /// Returns the reply, or throws [TaskFailure].
        ///
        /// @param isStolen whether it was meant for another node
        public byte[] run(byte[] order, boolean isStolen) {
            return onDeepStack(() -> {
                Order decoded = Wire.decode(order, Order.class);
                Reply reply = Failures.asReply("of a node", () -> run(decoded, isStolen));
                byte[] encoded = Wire.encode(reply, Reply.class);
                if (reply instanceof Reply.Failed failed
                        && (decoded.failsAtOnce() || failed.errorCode() == ErrorCode.CANCELED || isBroken())) {
                    throw new TaskFailure(encoded);
                }
                return encoded;
            });
        }

        /// The blobs that the order made.
        public Iterator<Parcel> parcels() {
            Iterator<Blob> blobs = made.iterator();
            return new Iterator<>() {
                private @Nullable Blob blob;
                private long offset;

                @Override
                public boolean hasNext() {
                    return blob != null || blobs.hasNext();
                }

                @Override
                public Parcel next() {
                    Blob current = blob == null ? blobs.next() : blob;
                    Parcel parcel = parcel(current, offset);
                    boolean isLast = offset + PARCEL_BYTES >= current.sizeBytes() || parcel.bytes().length == 0;
                    blob = isLast ? null : current;
                    offset = isLast ? 0 : offset + PARCEL_BYTES;
                    return parcel;
                }
            };
        }

        public void cancel() {
            cancellation.cancel();
        }

        @Override
        public void close() {
            files.close();
        }

        private Reply run(Order order, boolean isStolen) {
            Task task = order.task() instanceof Task.Planned planned ? withReceived(planned) : order.task();
            long room = makeRoom(received.values().stream()
                    .flatMap(blobs -> blobs.values().stream())
                    .mapToLong(Blob::sizeBytes)
                    .sum());
            return warehouse.measured(meter -> {
                Reply reply = warehouse.runHere(
                        task,
                        cancellation,
                        meter,
                        files,
                        room,
                        new HotTier.Outlook(order.live(), order.own(), !isStolen));
                made = reply instanceof Reply.Exported exported ? exported.blobs() : List.of();
                return reply;
            });
        }

        private Task withReceived(Task.Planned task) {
            Map<String, TaskInput> inputs = new HashMap<>(task.inputs());
            received.forEach((name, blobs) -> inputs.put(
                    name,
                    new Blobs(
                            ((Blobs) Objects.requireNonNull(inputs.get(name))).types(), List.copyOf(blobs.values()))));
            return task.from(task.plan().root(), inputs);
        }
    }

    public Attempt attempt() {
        return new Attempt();
    }

    /// After a fatal error of its kernel, the node must be replaced.
    public boolean isBroken() {
        return warehouse.isBroken();
    }

    @Override
    public void close() {
        threads.shutdown();
        warehouse.close();
    }

    /// Cached files give way to blobs, as far as the budget goes. Returns what is left of that.
    private synchronized long makeRoom(long receivedBytes) {
        long wanted = Math.min(budgetBytes, shuffledBytes.getAsLong() + receivedBytes);
        warehouse.workshop().cache().lend(wanted - borrowedBytes);
        borrowedBytes = wanted;
        return budgetBytes - wanted;
    }

    /// One that is in the object store travels as its name alone.
    private static Parcel parcel(Blob blob, long offset) {
        byte[] bytes = {};
        if (blob.content() instanceof Blob.Local(String path)) {
            bytes = new byte[(int) Math.min(PARCEL_BYTES, blob.sizeBytes() - offset)];
            try (var file = new RandomAccessFile(path, "r")) {
                file.seek(offset);
                file.readFully(bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Parcel(
                blob.bucket(), Wire.encode(blob, Blob.class), offset, bytes, ExpectedObject.checksumOf(bytes));
    }

    /// Waits also if interrupted, since the work holds files that the caller is about to delete.
    private <T> T onDeepStack(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, threads).join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }
}
