package firn.cli;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.catalog.UnknownCatalogFormatException;
import firn.services.Installation;
import firn.services.StartupException;
import firn.sql.SqlException;
import firn.storage.ObjectStore;
import firn.storage.StorageSettings;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKey;
import firn.storage.crypto.RootKeyFile;
import firn.storage.crypto.RootKeys;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// `--data`, `--catalog`, `--storage` and `--root-key`, and the installation that they name.
final class DataOption {
    @Option(
            names = "--data",
            paramLabel = "DIR",
            defaultValue = "${env:FIRN_DATA:-firn-data}",
            description = "Where everything is kept that no other flag places (FIRN_DATA; default: firn-data).")
    private Path path = Path.of("");

    @Option(
            names = "--catalog",
            paramLabel = "URL",
            defaultValue = "${env:FIRN_CATALOG}",
            description = "jdbc:postgresql://HOST/DATABASE?user=NAME, with the password in FIRN_CATALOG_PASSWORD"
                    + " (FIRN_CATALOG; default: a file in the data folder).")
    private @Nullable String catalog;

    @Option(
            names = "--storage",
            paramLabel = "URL",
            defaultValue = "${env:FIRN_STORAGE}",
            description = "s3://BUCKET/PREFIX, gcs://BUCKET/PREFIX or azure://ACCOUNT-HOST/CONTAINER/PREFIX"
                    + " (FIRN_STORAGE; default: objects/ in the data folder).")
    private @Nullable String storage;

    @Option(
            names = "--storage-endpoint",
            paramLabel = "URL",
            defaultValue = "${env:FIRN_STORAGE_ENDPOINT}",
            description = "The store's address (FIRN_STORAGE_ENDPOINT; default: the cloud's own).")
    private @Nullable String storageEndpoint;

    @Option(
            names = "--storage-region",
            paramLabel = "NAME",
            defaultValue = "${env:FIRN_STORAGE_REGION}",
            description = "The S3 bucket's region (FIRN_STORAGE_REGION; default: the one in the endpoint's name).")
    private @Nullable String storageRegion;

    @Option(
            names = "--root-key",
            paramLabel = "KEY",
            defaultValue = "${env:FIRN_ROOT_KEY}",
            description =
                    "A file, aws-kms:KEY or vault:MOUNT/KEY (FIRN_ROOT_KEY; default: keys/root.key in the data folder).")
    private @Nullable String rootKey;

    Path path() {
        return path;
    }

    /// What another command must be given to use the same root key, after a blank; nothing for the default.
    String rootKeyFlag() {
        return rootKey == null || rootKey.isEmpty() ? "" : " --root-key " + rootKey;
    }

    RootKey rootKey() {
        return rootKey == null || rootKey.isEmpty()
                ? new RootKeyFile(DataFolder.rootKey(path))
                : RootKeys.named(rootKey, System.getenv());
    }

    CatalogLocation catalog() {
        if (catalog == null || catalog.isEmpty()) {
            return new CatalogLocation.Embedded(
                    DataFolder.catalogFile(path.toAbsolutePath().normalize()));
        }
        if (!catalog.startsWith(CatalogLocation.Postgres.PREFIX)) {
            throw new StartupException(
                    "--catalog must be a URL such as jdbc:postgresql://HOST:5432/DATABASE?user=NAME.");
        }
        return new CatalogLocation.Postgres(catalog, System.getenv("FIRN_CATALOG_PASSWORD"));
    }

    /// Takes no lock and changes no format, since a server may be running.
    Catalog joinCatalog() {
        CatalogLocation location = catalog();
        if (!Catalog.exists(location, rootKey())) {
            throw new StartupException(
                    location instanceof CatalogLocation.Embedded
                            ? "There is no installation in %s. Name its folder with --data.".formatted(path)
                            : "There is no installation in %s.".formatted(location));
        }
        try {
            return Catalog.join(location, InstantSource.system(), rootKey());
        } catch (UnknownCatalogFormatException other) {
            throw new StartupException(
                    "The catalog is in another release's format. Use the release that last served it.", other);
        }
    }

    boolean isRemote() {
        return catalog() instanceof CatalogLocation.Postgres || (storage != null && !storage.isEmpty());
    }

    StoreLocation storage() {
        return storage == null || storage.isEmpty()
                ? StoreLocation.Folder.of(DataFolder.objects(path))
                : bucket(storage);
    }

    ObjectStore store() {
        return storage().open();
    }

    /// A place in the cloud, reached with the storage's endpoint and credentials.
    StoreLocation bucket(String url) {
        try {
            StoreLocation.Own own = new StorageSettings(storageEndpoint, storageRegion, System.getenv()).locate(url);
            // Not with its own patience, so that a wrong address is told at once.
            var _ = own.bucket().open().list(own.prefix() + Installation.MARKER_KEY);
            return own;
        } catch (IllegalArgumentException | SqlException wrong) {
            throw new StartupException("Cannot use the object store. " + wrong.getMessage(), wrong);
        }
    }
}
