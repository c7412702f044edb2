package firn.storage;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// All that a process needs to open an [ObjectStore]. Plain data, so that it can be sent to a warehouse. A cloud's
/// library is loaded only when one of its stores is opened, and talks to nothing but the `endpoint`, a URL with no
/// final slash.
public sealed interface StoreLocation {
    ObjectStore open();

    /// A folder on this machine that only Firn uses, created if it is missing.
    record Folder(String path) implements StoreLocation {
        public static Folder of(Path path) {
            return new Folder(path.toAbsolutePath().toString());
        }

        @Override
        public ObjectStore open() {
            return new FolderStore(Path.of(path));
        }
    }

    /// A folder on this machine whose files have their keys as their paths.
    record PlainFolder(String path) implements StoreLocation {
        @Override
        public ObjectStore open() {
            return new PlainFolderStore(Path.of(path));
        }
    }

    /// A bucket of Amazon S3, or of a store that speaks its protocol.
    ///
    /// @param encryption `AES256` or `aws:kms`; null for the bucket's default
    record S3(
            String endpoint,
            String region,
            String bucket,
            Credentials credentials,
            @Nullable String encryption,
            @Nullable String kmsKey)
            implements StoreLocation {
        @Override
        public ObjectStore open() {
            return CloudStore.shared(this, Retries.QUICK);
        }
    }

    /// A bucket of Google Cloud Storage.
    record Gcs(
            String endpoint,
            String bucket,
            Credentials credentials,
            @Nullable String kmsKey) implements StoreLocation {
        @Override
        public ObjectStore open() {
            return CloudStore.shared(this, Retries.QUICK);
        }
    }

    /// A container of Azure Blob Storage.
    record Azure(String endpoint, String container, Credentials credentials) implements StoreLocation {
        @Override
        public ObjectStore open() {
            return CloudStore.shared(this, Retries.QUICK);
        }
    }

    /// A part of a bucket or container that only Firn uses. Its requests ride out a short outage.
    ///
    /// @param prefix empty, or folders that each end in a slash
    record Own(StoreLocation bucket, String prefix) implements StoreLocation {
        @Override
        public ObjectStore open() {
            return new PrefixedStore(CloudStore.shared(bucket, Retries.PATIENT), prefix);
        }
    }
}
