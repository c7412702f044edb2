package firn.cli;

import firn.catalog.Catalog;
import firn.catalog.CatalogLocation;
import firn.catalog.Servers;
import firn.services.StartupException;
import firn.storage.crypto.RootKey;
import firn.storage.crypto.RootKeyFile;
import firn.storage.crypto.RootKeys;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn rotate-root-key`. No data is rewritten, since the root key wraps only the accounts' keys.
@Command(
        name = "rotate-root-key",
        description = "Give the root key a new version, or replace it with another.",
        sortOptions = false)
final class RotateRootKeyCommand implements Callable<Integer> {
    @Mixin
    private DataOption data = new DataOption();

    @Option(
            names = "--to",
            paramLabel = "KEY",
            defaultValue = "${env:FIRN_NEW_ROOT_KEY}",
            description = "The root key to use from now on; the server must be stopped (FIRN_NEW_ROOT_KEY).")
    private @Nullable String replacement;

    @Override
    public Integer call() throws IOException {
        try (Catalog catalog = data.joinCatalog()) {
            if (replacement == null || replacement.isEmpty()) {
                addVersion(catalog);
            } else {
                replace(catalog, replacement);
            }
        }
        return CommandLine.ExitCode.OK;
    }

    private void addVersion(Catalog catalog) {
        RootKey key = data.rootKey();
        if (key instanceof RootKeyFile) {
            // Their copies of the file would lack the new version.
            refuseSharedCatalogInUse(catalog);
        }
        key.rotate();
        System.out.printf(
                "The root key has a new version, and %d keys were wrapped anew.%s%n",
                catalog.keyRotation().rewrap(key),
                key instanceof RootKeyFile ? " Copy its file to a safe place again." : "");
    }

    private void refuseSharedCatalogInUse(Catalog catalog) {
        if (data.catalog() instanceof CatalogLocation.Postgres
                && catalog.servers().alive().stream()
                        .anyMatch(server -> server.silence().compareTo(Servers.LEASE) < 0)) {
            throw new StartupException(
                    "A server is running on this catalog, and would not have the new key. Stop every server first.");
        }
    }

    /// A running server would go on wrapping with the old one.
    private void replace(Catalog catalog, String name) throws IOException {
        refuseSharedCatalogInUse(catalog);
        try (var _ = DataFolder.open(data.path())) {
            RootKey key = RootKeys.named(name, System.getenv());
            key.createIfMissing();
            System.out.printf(
                    "%d keys were wrapped anew. From now on, use --root-key %s. Earlier backups need the old key.%n",
                    catalog.keyRotation().rewrap(key), name);
        }
    }
}
