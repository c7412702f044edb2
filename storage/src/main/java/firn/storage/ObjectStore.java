package firn.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Immutable byte strings under keys. Every store takes the keys that [PortableKeys] describes, as long as none is
/// another's folder, as `a` is that of `a/b`. Any other key works, or is refused as an invalid value.
///
/// A failure is a `SqlException` that names its cause: `REMOTE_FILE_NOT_FOUND` for a missing object, otherwise
/// `STORAGE_FAILURE`. Safe for use by many threads and processes. `ObjectStoreContractTest` tests every kind.
public interface ObjectStore {
    /// Stores the rest of the stream, replacing any object under the key. If reading fails, nothing changes.
    StoredObject put(String key, InputStream content);

    default StoredObject put(String key, byte[] content) {
        return put(key, new ByteArrayInputStream(content));
    }

    default StoredObject put(String key, Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            return put(key, content);
        } catch (IOException e) {
            throw StorageErrors.failure("write", key, e);
        }
    }

    /// False, and nothing changes, if the key is taken. Of several racing calls exactly one stores its
    /// content. If a cloud's answer is lost, that one too may be told that the key is taken.
    boolean putIfAbsent(String key, InputStream content);

    default boolean putIfAbsent(String key, byte[] content) {
        return putIfAbsent(key, new ByteArrayInputStream(content));
    }

    default InputStream open(String key) {
        return open(key, 0, Long.MAX_VALUE);
    }

    /// Up to `length` bytes from `offset`; fewer if the object ends first.
    InputStream open(String key, long offset, long length);

    /// The same, but fails if the object no longer has that [StoredObject#version].
    default InputStream openVersion(String key, String version, long offset, long length) {
        return new Unchanged(open(key, offset, length), this, key, version);
    }

    default byte[] read(String key) {
        try (InputStream content = open(key)) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw StorageErrors.failure("read", key, e);
        }
    }

    Optional<StoredObject> find(String key);

    /// The objects whose keys start with the text, in the order of their keys.
    List<StoredObject> list(String prefix);

    /// Does nothing for a missing object.
    void delete(String key);
}
