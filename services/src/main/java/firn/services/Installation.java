package firn.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import firn.catalog.Catalog;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Namespace;
import firn.catalog.Owner;
import firn.services.access.NewAccount;
import firn.services.session.Passwords;
import firn.services.statement.StoreKeys;
import firn.storage.ObjectStore;
import java.util.function.Supplier;

/// Pairs a catalog with its object store, and gives a new installation its first account.
public final class Installation {
    public static final String ACCOUNT = "FIRN";
    public static final String ADMIN = "ADMIN";
    public static final String WAREHOUSE = NewAccount.WAREHOUSE;

    public static final String MARKER_KEY = "installation";

    private static final String FOREIGN =
            "The object store belongs to another catalog. Put back that catalog, or start on an empty store.";

    private Installation() {}

    /// The account comes last, so that a start that was interrupted can be repeated.
    static void prepare(Catalog catalog, ObjectStore store, Supplier<String> adminPassword) {
        boolean isNew = hasNoAccount(catalog);
        if (isNew) {
            refuseUnmarkedFiles(store);
            mark(catalog, store);
        }
        requireMarked(catalog, store);
        if (isNew) {
            // Of servers that start together, only the one that makes the account announces a password.
            catalog.atomically(
                    () -> hasNoAccount(catalog) && createAccount(catalog, Passwords.hash(adminPassword.get())));
        }
    }

    private static boolean hasNoAccount(Catalog catalog) {
        return catalog.snapshot()
                .children(CatalogObject.ORGANIZATION, Namespace.ACCOUNT)
                .isEmpty();
    }

    /// Gives the store to the catalog, unless it is another's.
    private static void mark(Catalog catalog, ObjectStore store) {
        store.putIfAbsent(MARKER_KEY, marker(catalog).getBytes(UTF_8));
    }

    /// For a restore: the store must be unmarked, or marked by some copy of this catalog.
    public static void requireKin(Catalog catalog, ObjectStore store) {
        mark(catalog, store);
        if (!new String(store.read(MARKER_KEY), UTF_8).startsWith(markerStart(catalog))) {
            throw new StartupException(FOREIGN);
        }
    }

    /// For a restore. No other copy of the catalog can then start on the store, or clean it up.
    public static void takeOver(Catalog catalog, ObjectStore store) {
        store.put(MARKER_KEY, marker(catalog).getBytes(UTF_8));
    }

    public static void requireMarked(Catalog catalog, ObjectStore store) {
        if (store.find(MARKER_KEY).isEmpty()) {
            throw new StartupException("The object store is not this catalog's: it carries no installation id."
                    + " Put back the store that belongs to the catalog.");
        }
        String found = new String(store.read(MARKER_KEY), UTF_8);
        if (!found.equals(marker(catalog))) {
            throw new StartupException(
                    found.startsWith(markerStart(catalog))
                            ? "The object store belongs to another copy of this catalog, since one of the two was restored from a backup. Use the catalog and the store that go together."
                            : FOREIGN);
        }
    }

    private static void refuseUnmarkedFiles(ObjectStore store) {
        if (store.find(MARKER_KEY).isEmpty()
                && StoreKeys.CATALOGED.stream()
                        .anyMatch(prefix -> !store.list(prefix).isEmpty())) {
            throw new StartupException("The object store has data files but no installation id, and a new catalog"
                    + " would delete them. Put back their catalog and id, or start on an empty data folder.");
        }
    }

    private static String marker(Catalog catalog) {
        return markerStart(catalog) + catalog.inventory().copyId() + "\n";
    }

    private static String markerStart(Catalog catalog) {
        return "firn-store 1 " + catalog.installationId() + " ";
    }

    private static boolean createAccount(Catalog catalog, String passwordHash) {
        return catalog.commit(null, commit -> {
            CatalogObject account = commit.create(
                    CatalogObject.ORGANIZATION, ACCOUNT, Owner.NOBODY, null, new Definition.Account(null));
            CatalogObject admin = new NewAccount(catalog.grants(), commit, account.id()).fill(ADMIN, true);
            catalog.users().register(admin);
            catalog.users()
                    .setPasswordHash(admin.id(), passwordHash, commit.snapshot().time());
            return true;
        });
    }
}
