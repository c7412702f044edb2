package firn.services.statement.stage;

import firn.catalog.Definition;
import firn.catalog.StageFile;
import firn.services.reply.Outcome;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.storage.DigestedObject;
import firn.storage.ExternalAccess;
import firn.storage.FileContent;
import firn.storage.ObjectStore;
import firn.storage.StorageErrors;
import firn.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// A stage in someone else's store, as one statement sees it. A file is known to load history by its URL, so it
/// loads once through whichever stage it is reached.
final class ExternalStage implements Stage {
    private static final Logger LOG = LoggerFactory.getLogger(ExternalStage.class);

    private final long id;
    private final Definition.Stage definition;
    private final ExternalAccess.Place place;
    private final ObjectStore store;

    /// Those in which the statement found its files.
    private final Map<StageFile, String> versions = new HashMap<>();

    ExternalStage(long id, Definition.Stage definition, ExternalAccess.Place place) {
        this.id = id;
        this.definition = definition;
        this.place = place;
        this.store = place.store().open();
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public Definition.Stage definition() {
        return definition;
    }

    @Override
    public List<StageFile> list(String prefix) {
        return Lists.map(store.list(key(prefix)), this::file);
    }

    @Override
    public Optional<StageFile> find(String path) {
        return store.find(key(path)).map(this::file);
    }

    @Override
    public String nameOf(StageFile file) {
        return file.path();
    }

    @Override
    public String fileNameOf(StageFile file) {
        return file.location();
    }

    @Override
    public FileContent contentOf(StageFile file) {
        return new FileContent.External(
                place.store(), file.location(), file.sizeBytes(), Objects.requireNonNull(versions.get(file)));
    }

    /// Spares a file that has been replaced since it was loaded.
    @Override
    public void purge(List<StageFile> loaded) {
        for (StageFile file : loaded) {
            try {
                if (store.find(file.location())
                        .filter(now -> now.fingerprint().equals(file.md5()))
                        .isPresent()) {
                    store.delete(file.location());
                }
            } catch (SqlException failure) {
                LOG.warn("A file in {} was loaded, but not purged: {}", place.root(), failure.errorCode());
            }
        }
    }

    @Override
    public Outcome remove(StatementContext context, List<StageFile> files, Outcome reply) {
        for (StageFile file : files) {
            context.checkCancelled();
            store.delete(file.location());
        }
        return context.remember(reply);
    }

    /// No store shows several files at once. So every name is checked first, and a failure takes back the new files.
    @Override
    public Outcome publish(
            StatementContext context, SequencedMap<String, DigestedObject> files, boolean overwrite, Outcome reply) {
        List<String> fresh = new ArrayList<>();
        for (String path : files.keySet()) {
            context.checkCancelled();
            if (store.find(key(path)).isEmpty()) {
                fresh.add(path);
            } else if (!overwrite) {
                throw Stage.alreadyExists(place.root() + key(path));
            }
        }
        List<String> written = new ArrayList<>();
        try {
            // What cannot be taken back comes last.
            for (String path : fresh) {
                copy(context, Objects.requireNonNull(files.remove(path)), key(path), overwrite);
                written.add(key(path));
            }
            files.forEach((path, file) -> copy(context, file, key(path), overwrite));
            return context.remember(reply);
        } catch (RuntimeException failure) {
            written.forEach(this::takeBack);
            throw failure;
        }
    }

    private void copy(StatementContext context, DigestedObject file, String key, boolean overwrite) {
        context.checkCancelled();
        try (InputStream bytes = file.content().open(context.environment().store())) {
            if (overwrite) {
                store.put(key, bytes);
            } else if (!store.putIfAbsent(key, bytes)) {
                throw Stage.alreadyExists(place.root() + key);
            }
        } catch (IOException e) {
            throw StorageErrors.failure("write", key, e);
        }
    }

    private void takeBack(String key) {
        try {
            store.delete(key);
        } catch (SqlException failure) {
            // PARTITION BY puts values into a key.
            LOG.warn("A file in {} is left from a failed unload: {}", place.root(), failure.errorCode());
        }
    }

    private String key(String path) {
        return path.isEmpty() ? place.prefix() : StagePath.join(place.prefix(), path);
    }

    private StageFile file(StoredObject object) {
        var file = new StageFile(
                StageFile.EXTERNAL,
                place.root() + object.key(),
                object.key(),
                0,
                object.sizeBytes(),
                object.fingerprint(),
                0,
                object.modified());
        versions.put(file, object.version());
        return file;
    }
}
