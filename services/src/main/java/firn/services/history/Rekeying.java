package firn.services.history;

import firn.catalog.Catalog;
import firn.catalog.KeyRotation;
import firn.catalog.NamedFile;
import firn.sql.SqlException;
import firn.storage.ObjectStore;
import firn.storage.crypto.EncryptedObject;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// One round of moving files from keys that have been retired for a year to active ones. It can stop at any step.
public final class Rekeying {
    private final Catalog catalog;
    private final KeyRotation rotation;
    private final ObjectStore store;
    private final BooleanSupplier mayGoOn;
    private @Nullable SqlException firstFailure;

    public Rekeying(Catalog catalog, ObjectStore store, BooleanSupplier mayGoOn) {
        this.catalog = catalog;
        this.rotation = catalog.keyRotation();
        this.store = store;
        this.mayGoOn = mayGoOn;
    }

    /// A file that cannot be copied keeps its key and holds up no other. The first such failure is thrown at the end.
    public void run() {
        for (KeyRotation.Expired key : rotation.expired()) {
            catalog.inventory().forFilesUnder(key.id(), files -> {
                if (mayGoOn.getAsBoolean()) {
                    move(key, files);
                }
                return mayGoOn.getAsBoolean();
            });
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
    }

    private void move(KeyRotation.Expired key, List<NamedFile> files) {
        List<KeyRotation.Move> moves = rotation.begin(key, files);
        try {
            List<KeyRotation.Move> copied = new ArrayList<>();
            for (KeyRotation.Move move : moves) {
                if (mayGoOn.getAsBoolean() && copy(move)) {
                    copied.add(move);
                }
            }
            if (!copied.isEmpty()) {
                rotation.repoint(copied);
            }
        } finally {
            // Clean-up deletes the copies that no row took.
            catalog.atomically(() -> {
                moves.forEach(move -> catalog.writesInFlight().abandon(move.object()));
                return true;
            });
        }
    }

    private boolean copy(KeyRotation.Move move) {
        NamedFile file = move.file();
        try {
            CheckedStream.copy(file, store, file.object(), EncryptedObject.of(store, file.location(), move.to()));
            return true;
        } catch (SqlException failure) {
            firstFailure = firstFailure == null ? failure : firstFailure;
            return false;
        }
    }
}
