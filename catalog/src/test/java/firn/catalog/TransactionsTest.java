package firn.catalog;

import static firn.catalog.Fixture.TABLE;
import static firn.catalog.Fixture.partition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.sql.SqlException;
import firn.sql.type.DataType;
import firn.storage.crypto.RootKeyFile;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What transactions promise to upkeep and clean-up.
class TransactionsTest {
    private Catalog catalog;
    private Transactions transactions;
    private Session session;
    private CatalogObject table;

    CatalogLocation location(Path folder) {
        return new CatalogLocation.Embedded(folder.resolve("catalog.db"));
    }

    @BeforeEach
    void createTable(@TempDir Path folder) {
        catalog = Catalog.open(location(folder), InstantSource.system(), new RootKeyFile(folder.resolve("root.key")));
        transactions = catalog.transactions();
        long account = catalog.commit(
                        null,
                        commit -> commit.create(
                                CatalogObject.ORGANIZATION, "A", Owner.NOBODY, null, new Definition.Account(null)))
                .id();
        catalog.commit(null, commit -> commit.create(account, "U", Owner.NOBODY, null, Definition.User.BLANK));
        User user = catalog.users().find("A", "U").orElseThrow();
        session = catalog.sessions()
                .create(
                        user,
                        "test",
                        new SessionOrigin("127.0.0.1", SessionOrigin.Factor.PASSWORD, null, null, Map.of(), null),
                        new SessionState("R", SessionState.SecondaryRoles.NONE, null, null, null, Map.of(), Map.of()),
                        List.of(new SessionStore.Token("t", SessionStore.TokenKind.MASTER, Instant.EPOCH)));
        table = catalog.commit(null, commit -> {
            var retention = Definition.Retention.DEFAULT;
            long database = commit.create(account, "D", Owner.NOBODY, null, new Definition.Database(retention))
                    .id();
            long schema = commit.create(database, "S", Owner.NOBODY, null, new Definition.Schema(retention))
                    .id();
            CatalogObject made = commit.create(schema, "T", Owner.NOBODY, null, TABLE);
            commit.change(made, PartitionChanges.adding(List.of(partition(catalog, "old", 1))));
            return made;
        });
    }

    @AfterEach
    void close() {
        catalog.close();
    }

    @Test
    void rewriteGivesWayToLocksAndSnapshots() {
        var rewrite = new PartitionChanges(List.of(partition(catalog, "w/1", 1)), Set.of("old"));
        catalog.writesInFlight().begin("w/");
        long holder = begin(Transaction.Isolation.READ_COMMITTED);
        catalog.locks().request(new Locks.Claim(table.id(), holder, "T", "q"));
        assertThat(catalog.rewrites().commit(table, "w/", rewrite)).isFalse();
        transactions.rollBack(holder);
        long reader = begin(Transaction.Isolation.SNAPSHOT);
        assertThat(catalog.rewrites().commit(table, "w/", rewrite)).isFalse();
        transactions.abort(reader, "of the test");
        assertThat(catalog.rewrites().commit(table, "w/", rewrite)).isTrue();
        assertThat(catalog.locks().lastLockedChange(table.id())).isZero();
    }

    @Test
    void oldestSnapshotIsThatOfAStatementOrTransaction() {
        long first = catalog.snapshot().number();
        long reader = begin(Transaction.Isolation.SNAPSHOT);
        catalog.commit(null, _ -> true);
        try (SnapshotPins.Pin pin = catalog.pins().pin()) {
            pin.narrowTo(catalog.snapshot());
            catalog.commit(null, _ -> true);
            assertThat(catalog.pins().oldest()).isEqualTo(first);
            transactions.rollBack(reader);
            assertThat(catalog.pins().oldest()).isEqualTo(first + 1);
        }
        assertThat(catalog.pins().oldest()).isEqualTo(first + 2);
    }

    @Test
    void onlyAnAbandonedWriteIsStrandedAndItCannotCommit() {
        WritesInFlight flight = catalog.writesInFlight();
        List<String> keys = List.of(
                partition(catalog, "old", 1).key().objectOf("old"),
                partition(catalog, "pending", 1).key().objectOf("pending"),
                "w/1");
        flight.begin("w/");
        long id = begin(Transaction.Isolation.READ_COMMITTED);
        transactions.record(id, "q", adding("pending"));
        assertThat(flight.stranded(keys)).isEmpty();
        flight.abandon("w/");
        transactions.rollBack(id);
        assertThat(flight.stranded(keys)).containsExactly("w/1");
        assertThat(catalog.garbage().due("", 0, Instant.now().plusSeconds(1))).containsExactly(keys.get(1));
        assertThatThrownBy(() -> flight.accept("w/")).hasMessageContaining("abandoned");
    }

    @Test
    void rowsDoNotCommitIntoANarrowedColumn() {
        long id = begin(Transaction.Isolation.READ_COMMITTED);
        transactions.record(id, "q", adding("new"));
        var narrowed = TABLE.withColumns(List.of(TABLE.columns().getFirst().withType(DataType.number(9, 2))));
        catalog.commit(null, commit -> {
            commit.alter(table.withDefinition(narrowed));
            return true;
        });
        assertThatThrownBy(() -> transactions.commit(id, null)).hasMessageContaining("column 'N' was narrowed");
    }

    @Test
    void fullDiskIsNamedAndTheCatalogRecovers(@TempDir Path folder) {
        try (Database database = new Database(
                new CatalogLocation.Embedded(folder.resolve("small.db")),
                InstantSource.system(),
                new RootKeyFile(folder.resolve("root.key")))) {
            database.migrate(true);
            String insert = "INSERT INTO passwords VALUES (?, ?)";
            database.write(handle ->
                    handle.select("PRAGMA max_page_count = 1").mapTo(long.class).one());
            assertThatThrownBy(() -> database.update(handle -> {
                        handle.execute(insert, 1, "half");
                        handle.execute(insert, 2, "x".repeat(1 << 20));
                    }))
                    .isInstanceOf(SqlException.class)
                    .hasMessage("Failed to write the catalog: its disk is full.");
            database.write(handle -> handle.select("PRAGMA max_page_count = 100000")
                    .mapTo(long.class)
                    .one());
            assertThatThrownBy(() -> database.update(handle -> {
                        handle.execute(insert, 3, "undone");
                        throw new IllegalStateException();
                    }))
                    .isInstanceOf(IllegalStateException.class);
            database.update(handle -> handle.execute(insert, 4, "whole"));
            List<String> names = database.read(handle -> handle.select("SELECT password_hash FROM passwords")
                    .mapTo(String.class)
                    .list());
            assertThat(names).containsExactly("whole");
        }
    }

    @Test
    void truncateForgetsOnlyTheLoadsOfItsTransactionThatItSaw() {
        long id = begin(Transaction.Isolation.READ_COMMITTED);
        StageFile seen = load(id, "seen.csv");
        var truncate = new TableWrites(transactions.view(id).orElseThrow());
        StageFile beside = load(id, "beside.csv");
        truncate.change(table, new PartitionChanges(List.of(), Set.of("old", "seen.csv")));
        truncate.clearLoadHistory(table);
        transactions.record(id, "truncate", truncate);

        assertThat(transactions.notLoaded(id, table, List.of(seen, beside))).containsExactly(seen);
        transactions.commit(id, null);
        assertThat(transactions.notLoaded(null, table, List.of(seen, beside))).containsExactly(seen);
        assertThat(catalog.snapshot().version(table.id()).rowCount()).isEqualTo(1);
    }

    private StageFile load(long transactionId, String path) {
        var file = new StageFile(1, path, "staged/" + path, 0, 2, "md5", 0, Instant.EPOCH);
        var copy = new TableWrites(transactions.view(transactionId).orElseThrow());
        copy.change(table, PartitionChanges.adding(List.of(partition(catalog, path, 1))));
        copy.recordLoad(table, file, 1, false, false);
        transactions.record(transactionId, path, copy);
        return file;
    }

    private long begin(Transaction.Isolation isolation) {
        return transactions.begin(session, null, isolation).id();
    }

    private TableWrites adding(String location) {
        var writes = new TableWrites(new Transactions.View(catalog.snapshot(), OwnWrites.NONE));
        writes.change(table, PartitionChanges.adding(List.of(partition(catalog, location, 1))));
        return writes;
    }
}
