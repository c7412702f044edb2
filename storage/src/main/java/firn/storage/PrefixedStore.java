package firn.storage;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The objects under a prefix, as a store of their own.
record PrefixedStore(ObjectStore whole, String prefix) implements ObjectStore {
    @Override
    public StoredObject put(String key, InputStream content) {
        return inside(whole.put(prefix + key, content));
    }

    @Override
    public StoredObject put(String key, Path file) {
        return inside(whole.put(prefix + key, file));
    }

    @Override
    public boolean putIfAbsent(String key, InputStream content) {
        return whole.putIfAbsent(prefix + key, content);
    }

    @Override
    public InputStream open(String key, long offset, long length) {
        return whole.open(prefix + key, offset, length);
    }

    @Override
    public InputStream openVersion(String key, String version, long offset, long length) {
        return whole.openVersion(prefix + key, version, offset, length);
    }

    @Override
    public Optional<StoredObject> find(String key) {
        return whole.find(prefix + key).map(this::inside);
    }

    @Override
    public List<StoredObject> list(String start) {
        return whole.list(prefix + start).stream().map(this::inside).toList();
    }

    @Override
    public void delete(String key) {
        whole.delete(prefix + key);
    }

    private StoredObject inside(StoredObject object) {
        return new StoredObject(
                object.key().substring(prefix.length()),
                object.sizeBytes(),
                object.modified(),
                object.version(),
                object.md5());
    }
}
