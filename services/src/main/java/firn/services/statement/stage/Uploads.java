package firn.services.statement.stage;

import firn.catalog.Catalog;
import firn.catalog.StageFile;
import firn.catalog.WritesInFlight;
import firn.services.reply.Outcome.UploadTarget;
import firn.services.statement.Environment;
import firn.services.statement.StoreKeys;
import firn.sql.FileKey;
import firn.storage.DigestedObject;
import firn.storage.crypto.WriteKey;
import java.io.InputStream;
import java.util.UUID;

/// Takes in the bytes that a PUT asked for. A file appears in its stage only once all of it is durable.
public final class Uploads {
    private final Environment environment;

    public Uploads(Environment environment) {
        this.environment = environment;
    }

    /// Unless the target allows overwriting, a file that is already there stays, and these bytes are dropped.
    public void receive(UploadTarget target, InputStream content) {
        String id = UUID.randomUUID().toString();
        WritesInFlight writes = environment.catalog().writesInFlight();
        WriteKey write = writes.begin(StoreKeys.stagedFiles(id), target.stageId());
        String name = write.prefix() + "upload";
        FileKey key = write.file(name);
        try {
            DigestedObject object = DigestedObject.put(environment.store(), name, key, content);
            publish(describe(target, id, object), write.prefix(), target.overwrite());
        } finally {
            if (writes.abandon(write.prefix())) {
                environment.store().delete(key.objectOf(name));
            }
        }
    }

    public boolean isTaken(UploadTarget target) {
        return environment
                .catalog()
                .stageFiles()
                .find(target.stageId(), target.path())
                .isPresent();
    }

    private StageFile describe(UploadTarget target, String id, DigestedObject object) {
        // A driver that streams several files under one wildcard names none of them.
        String fileName = target.fileName();
        String path = target.path().substring(0, target.path().length() - fileName.length());
        return InternalStage.file(
                target.stageId(),
                path + fileName.replace("*", id),
                object,
                environment.clock().instant());
    }

    private void publish(StageFile file, String keyPrefix, boolean overwrite) {
        Catalog catalog = environment.catalog();
        catalog.commit(null, commit -> {
            InternalStage.requireLive(commit.snapshot(), file.stageId());
            boolean wanted = overwrite
                    || catalog.stageFiles().find(file.stageId(), file.path()).isEmpty();
            if (wanted) {
                catalog.writesInFlight().accept(keyPrefix);
                catalog.stageFiles().put(file);
            }
            return wanted;
        });
    }
}
