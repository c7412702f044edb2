package firn.warehouse.write;

import firn.planner.table.Partition;
import firn.sql.FileKey;
import firn.sql.SqlException;
import firn.storage.DigestedObject;
import firn.storage.ExpectedObject;
import firn.storage.ObjectStore;
import firn.storage.crypto.EncryptedObject;
import firn.storage.crypto.WriteKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/// Names and encrypts the files of one attempt at a task, apart from those of any other attempt.
public final class NewObjects {
    private final ObjectStore store;
    private final WriteKey key;
    private final String attempt = UUID.randomUUID().toString();
    private final AtomicInteger count = new AtomicInteger();
    private final Queue<String> stored;

    public NewObjects(ObjectStore store, WriteKey key) {
        this(store, key, new ConcurrentLinkedQueue<>());
    }

    private NewObjects(ObjectStore store, WriteKey key, Queue<String> stored) {
        this.store = store;
        this.key = key;
        this.stored = stored;
    }

    /// For the same attempt's files in another table.
    public NewObjects under(WriteKey other) {
        return new NewObjects(store, other, stored);
    }

    /// `Placement` relies on the number at its end.
    String newName(String extension) {
        return key.prefix() + attempt + "-" + count.getAndIncrement() + "." + extension;
    }

    Partition putPartition(Partition partition, Path file) throws IOException {
        FileKey fileKey = claim(partition.location());
        try (InputStream content = Files.newInputStream(file)) {
            EncryptedObject.of(store, partition.location(), fileKey).put(content);
        }
        return partition.under(fileKey);
    }

    public ExpectedObject putChunk(byte[] stream) {
        String name = newName("arrow");
        return ExpectedObject.put(store, name, claim(name), stream);
    }

    public ExpectedObject putBlob(Path file) throws IOException {
        String name = newName("blob");
        FileKey fileKey = claim(name);
        try (var content = new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
            EncryptedObject.of(store, name, fileKey).put(content);
            return new ExpectedObject(
                    name, fileKey, Files.size(file), (int) content.getChecksum().getValue());
        }
    }

    public DigestedObject putUnloaded(InputStream content) {
        String name = newName("unloaded");
        return DigestedObject.put(store, name, claim(name), content);
    }

    private FileKey claim(String name) {
        FileKey fileKey = key.file(name);
        stored.add(fileKey.objectOf(name));
        return fileKey;
    }

    /// Deletes what a failed attempt stored, as far as the store allows; what stays is only stranded.
    public void discard(Throwable failure) {
        try {
            stored.forEach(store::delete);
        } catch (SqlException e) {
            failure.addSuppressed(e);
        }
    }
}
