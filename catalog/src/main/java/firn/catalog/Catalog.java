package firn.catalog;

import firn.storage.crypto.RootKey;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An open catalog. Every write is synced before it returns.
public final class Catalog implements AutoCloseable {
    private final Database database;
    private final InstantSource clock;
    private final String installationId;
    private final Servers servers;
    private final SnapshotPins pins;
    private final Transactions transactions;
    private final Locks locks;
    private final Timeline timeline;
    private final Events events;
    private final WarehouseUse warehouseUse;
    private final Memo.Latest definitions = new Memo.Latest();
    private final Memo.Latest versions = new Memo.Latest();

    private Catalog(Database database, InstantSource clock, boolean mayMigrate) {
        database.migrate(mayMigrate);
        database.accountKeys().adoptRoot();
        this.database = database;
        this.clock = clock;
        this.servers = new Servers(database);
        this.pins = new SnapshotPins(database, servers);
        this.transactions = new Transactions(this, database, clock);
        this.locks = new Locks(database, clock);
        this.warehouseUse = new WarehouseUse(database);
        this.timeline = new Timeline(database);
        this.events = new Events(database, database.sealer());
        this.installationId = database.write(handle -> {
            handle.execute(
                    "INSERT INTO installation (installation_id, last_commit, last_commit_at, last_id) SELECT ?, 0, 0, 0"
                            + " WHERE NOT EXISTS (SELECT 1 FROM installation)",
                    UUID.randomUUID().toString());
            return handle.select("SELECT installation_id FROM installation")
                    .mapTo(String.class)
                    .one();
        });
    }

    /// Creates or migrates the catalog as needed. With another root key than its own, nothing changes.
    public static Catalog open(CatalogLocation location, InstantSource clock, RootKey root) {
        return connect(location, clock, root, true);
    }

    /// The same for a SQLite file.
    public static Catalog open(Path file, InstantSource clock, RootKey root) {
        return open(new CatalogLocation.Embedded(file), clock, root);
    }

    /// Opens a catalog that another process may be serving. It must already be in this release's format.
    public static Catalog join(CatalogLocation location, InstantSource clock, RootKey root) {
        return connect(location, clock, root, false);
    }

    /// Whether there is a catalog in that place. Nothing is created.
    public static boolean exists(CatalogLocation location, RootKey root) {
        if (location instanceof CatalogLocation.Embedded(Path file)) {
            return Files.exists(file);
        }
        try (var database = new Database(location, InstantSource.system(), root)) {
            return database.hasInstallation();
        }
    }

    private static Catalog connect(CatalogLocation location, InstantSource clock, RootKey root, boolean mayMigrate) {
        var database = new Database(location, clock, root);
        try {
            return new Catalog(database, clock, mayMigrate);
        } catch (RuntimeException failure) {
            database.close();
            throw failure;
        }
    }

    public Sealer sealer() {
        return database.sealer();
    }

    public TableKeys keys() {
        return database.keys();
    }

    public KeyRotation keyRotation() {
        return new KeyRotation(this, database, database.accountKeys(), clock);
    }

    public String installationId() {
        return installationId;
    }

    /// Everything committed so far.
    public Snapshot snapshot() {
        return database.isWriting() ? readSnapshot(false) : database.guard().requireCurrent(() -> readSnapshot(true));
    }

    private Snapshot readSnapshot(boolean isSettled) {
        record Latest(Snapshot snapshot, long lastRekeying) {}
        Latest latest = database.read(handle -> handle.select(
                        "SELECT last_commit, last_commit_at, definitions_version, oldest_format, last_rekeying FROM installation")
                .map((row, _) -> {
                    database.guard().requireFormat(row.getLong(4));
                    var snapshot = new Snapshot(
                            database,
                            row.getLong(1),
                            Database.instant(row.getLong(2)),
                            isSettled ? definitions.of(row.getLong(3)) : Memo.NONE,
                            isSettled ? versions.of(row.getLong(1)) : Memo.NONE);
                    return new Latest(snapshot, row.getLong(5));
                })
                .one());
        if (isSettled) {
            database.keys().rekeyed().catchUp(latest.lastRekeying());
        }
        return latest.snapshot();
    }

    /// The one way to change objects and table data. Whatever `work` writes to this catalog on the calling thread, a
    /// reply or a session's state too, is published with the commit, and nothing is if it throws. Commits run one
    /// at a time, so `work` must be brief. It is run again if the database loses its transaction.
    public <T> T commit(@Nullable String queryId, Function<Commit, T> work) {
        return database.write(handle -> {
            Snapshot next = handle.createQuery("""
                            UPDATE installation SET last_commit = last_commit + 1,
                                last_commit_at = CASE WHEN :now > last_commit_at THEN :now ELSE last_commit_at + 1 END
                            RETURNING last_commit, last_commit_at""")
                    .bind("now", Database.micros(clock.instant()))
                    .map((row, _) -> new Snapshot(database, row.getLong(1), Database.instant(row.getLong(2))))
                    .one();
            handle.execute(
                    "INSERT INTO commits VALUES (?, ?, ?)", next.number(), Database.micros(next.time()), queryId);
            return work.apply(new Commit(handle, next, database.sealer()));
        });
    }

    /// Makes all that `work` reads and writes in this catalog one synced transaction. It holds up every commit.
    public <T> T atomically(Supplier<T> work) {
        return database.write(_ -> work.get());
    }

    public Transactions transactions() {
        return transactions;
    }

    public Locks locks() {
        return locks;
    }

    public Servers servers() {
        return servers;
    }

    public SnapshotPins pins() {
        return pins;
    }

    public WritesInFlight writesInFlight() {
        return new WritesInFlight(database, servers, clock);
    }

    public Rewrites rewrites() {
        return new Rewrites(this, database);
    }

    public Users users() {
        return new Users(database);
    }

    public AccessTokens accessTokens() {
        return new AccessTokens(database);
    }

    public LoginFailures loginFailures() {
        return new LoginFailures(database);
    }

    public SecondFactors secondFactors() {
        return new SecondFactors(database, database.sealer());
    }

    public Worksheets worksheets() {
        return new Worksheets(database, clock);
    }

    public Grants grants() {
        return new Grants(database, Memo.NONE);
    }

    public SessionStore sessions() {
        return new SessionStore(database);
    }

    public QueryStore queries() {
        return new QueryStore(database, clock);
    }

    public QueryClaims claims() {
        return new QueryClaims(database, servers, clock);
    }

    public ClusteringErrors clusteringErrors() {
        return new ClusteringErrors(database);
    }

    public PasswordTickets passwordTickets() {
        return new PasswordTickets(database);
    }

    /// The same on every server.
    public byte[] urlSigningKey() {
        return new InstallationSecrets(database).get("url-signing");
    }

    public StageFiles stageFiles() {
        return new StageFiles(database, clock);
    }

    public Timeline timeline() {
        return timeline;
    }

    public Events events() {
        return events;
    }

    public WarehouseStates warehouseStates() {
        return new WarehouseStates(database, warehouseLeases());
    }

    public WarehouseLeases warehouseLeases() {
        return new WarehouseLeases(database, servers);
    }

    public WarehouseUse warehouseUse() {
        return warehouseUse;
    }

    public RevokedGrants revokedGrants() {
        return new RevokedGrants(database);
    }

    public StorageUse storageUse() {
        return new StorageUse(database);
    }

    public TemporaryObjects temporaryObjects() {
        return new TemporaryObjects(this, database, clock);
    }

    public Expiry expiry() {
        return new Expiry(database);
    }

    public Inventory inventory() {
        return new Inventory(database);
    }

    public FileHold holdFiles() {
        return new FileHold(database, clock);
    }

    public Counters counters() {
        return new Counters(database);
    }

    public Garbage garbage() {
        return new Garbage(database);
    }

    @Override
    public void close() {
        database.close();
    }
}
