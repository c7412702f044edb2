package firn.services;

import static org.assertj.core.api.Assertions.assertThat;

import firn.catalog.CatalogLocation;
import firn.services.Model.Row;
import firn.services.Model.Table;
import firn.services.Model.Transaction;
import firn.services.Model.Version;
import firn.services.query.Query;
import firn.sql.SessionParameter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random DML, DDL, rollbacks, clones, drops, undrops, shares and clock jumps from interleaved sessions, against
/// [Model], while compaction, clean-up and rekeying run on another thread.
/// `-Doperations=N` and `-Dseed=N` give longer and other runs.
class ModelTest {
    private static final List<String> NAMES = List.of("A", "B", "C");
    private static final String LOCKED = "error 000625";
    private static final int KEYS = 12;

    /// No multiple of it is near the end of retention.
    private static final int JUMP_HOURS = 7;

    /// Keys age once in so many steps, and expire that many steps later, when their files have history and clones.
    private static final int KEY_CYCLE = 300;

    private static final int STEPS_TO_EXPIRY = 40;

    private final long seed = Long.getLong("seed", 1);
    private final Random random = new Random(seed);
    private final Model model = new Model();
    private final List<Actor> actors = new ArrayList<>();
    private final Deque<String> recent = new ArrayDeque<>();
    private LocalServices firn;
    private CompletableFuture<Void> upkeep = CompletableFuture.completedFuture(null);
    private String lastQueryId;
    private Client consumer;
    private final AtomicInteger rekeyedFiles = new AtomicInteger();

    /// A session that never waits for a lock, so that every outcome is known beforehand.
    private final class Actor {
        final boolean isSnapshot;
        final Client client;
        Transaction open;

        Actor(boolean isSnapshot) {
            this.isSnapshot = isSnapshot;
            this.client = new Client(
                    firn,
                    Map.of(
                            SessionParameter.LOCK_TIMEOUT,
                            "0",
                            SessionParameter.USE_CACHED_RESULT,
                            Boolean.toString(!isSnapshot),
                            SessionParameter.TRANSACTION_DEFAULT_ISOLATION_LEVEL,
                            isSnapshot ? "SNAPSHOT" : "READ COMMITTED"));
        }

        String answer(String sql) {
            Query query = client.submit(sql);
            lastQueryId = query.id();
            String answer = client.answer(query);
            recent.addLast("session %d: %s -> %s".formatted(actors.indexOf(this), sql, answer));
            if (recent.size() > 40) {
                recent.removeFirst();
            }
            return answer;
        }

        void expect(String sql, String expected) {
            assertThat(answer(sql)).isEqualTo(expected);
        }

        void expect(String sql, boolean succeeds) {
            String answer = answer(sql);
            assertThat(answer).isNotEqualTo("error 000603");
            assertThat(answer.startsWith("error")).as(sql).isNotEqualTo(succeeds);
        }

        void rollBack() {
            expect("ROLLBACK", true);
            open.end();
            open = null;
        }
    }

    @Test
    void firnAgreesWithTheModel(@TempDir Path folder) {
        run(folder, LocalServices.newCatalog(folder), Integer.getInteger("operations", 1200));
    }

    @Test
    void andSoItDoesWithItsCatalogInPostgres(@TempDir Path folder) {
        run(folder, LocalServices.newPostgresCatalog(), KEY_CYCLE / 2 + STEPS_TO_EXPIRY + 10);
    }

    private void run(Path folder, CatalogLocation catalog, int operations) {
        try (LocalServices services = new LocalServices(folder, catalog)) {
            firn = services;
            new Client(firn).newAccount("consumer").close();
            firn.run("CREATE SHARE s; GRANT USAGE ON DATABASE d TO SHARE s; GRANT USAGE ON SCHEMA public TO SHARE s;"
                    + " ALTER SHARE s ADD ACCOUNTS = consumer");
            connect();
            consumer.run("CREATE DATABASE lent FROM SHARE firn.s");
            for (int done = 0; done < operations; done++) {
                step(actors.get(random.nextInt(actors.size())), pick(NAMES));
                if (done % KEY_CYCLE == KEY_CYCLE / 2) {
                    ageKeys();
                } else if (done % KEY_CYCLE == KEY_CYCLE / 2 + STEPS_TO_EXPIRY) {
                    expireKeys();
                }
            }
            jump(JUMP_HOURS);
            assertThat(rekeyedFiles).hasPositiveValue();
            checkFilesAtTheEnd();
        } catch (AssertionError failure) {
            throw new AssertionError("Seed %d, after:%n%s".formatted(seed, String.join("\n", recent)), failure);
        }
    }

    private void connect() {
        actors.clear();
        List.of(false, false, true).forEach(isSnapshot -> actors.add(new Actor(isSnapshot)));
        consumer = new Client(firn, firn.connect("consumer", "boss"));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void step(Actor actor, String name) {
        Table table = model.live.get(name);
        int dice = random.nextInt(200);
        if (dice < 1) {
            jump(JUMP_HOURS);
        } else if (dice < 10) {
            startUpkeep(
                    dice < 5
                            ? firn.services().compactor()::runRound
                            : firn.services().upkeep()::sweep);
        } else if (dice < 60) {
            beginOrEnd(actor);
        } else if (dice < 72 || table == null) {
            define(actor, name, table);
        } else if (dice < 92) {
            actor.expect(
                    "SELECT k, v FROM " + name, Model.text(actor.open == null ? table.rows : actor.open.read(table)));
        } else if (dice < 104) {
            share(name, table);
        } else {
            change(actor, name, table);
        }
    }

    private void share(String name, Table table) {
        if (random.nextInt(table.isShared ? 6 : 2) == 0) {
            firn.run((table.isShared ? "REVOKE SELECT ON TABLE %s FROM SHARE s" : "GRANT SELECT ON TABLE %s TO SHARE s")
                    .formatted(name));
            table.isShared = !table.isShared;
        }
        checkShared(name, table);
    }

    private void checkShared(String name, Table table) {
        assertThat(consumer.answer("SELECT k, v FROM lent.public." + name))
                .as("%s as shared", name)
                .isEqualTo(table.isShared ? Model.text(table.rows) : "error 002003");
    }

    /// Retires the keys, and stops half an hour short of their rekeying.
    private void ageKeys() {
        upkeep.join();
        for (int hours : List.of(31 * 24, 365 * 24 - 1)) {
            // Not even their statements' ids will be remembered.
            model.live.values().forEach(table -> table.versions.clear());
            firn.pass(Duration.ofMinutes(30));
            jump(hours);
        }
    }

    /// Sessions and their transactions outlast this, so rekeying runs among them.
    private void expireKeys() {
        upkeep.join();
        firn.pass(Duration.ofMinutes(31));
        startUpkeep(this::sweep);
    }

    private void sweep() {
        firn.services().upkeep().sweep();
        // A file that has just been rekeyed has two objects.
        List<String> objects = new History(firn).files();
        rekeyedFiles.addAndGet(objects.size()
                - (int) objects.stream().map(History::nameOf).distinct().count());
    }

    private void startUpkeep(Runnable round) {
        if (upkeep.isDone()) {
            upkeep.join();
            upkeep = CompletableFuture.runAsync(
                    round, work -> Thread.ofPlatform().start(work));
        }
    }

    private void beginOrEnd(Actor actor) {
        if (actor.open == null) {
            actor.expect("BEGIN", true);
            actor.open = model.new Transaction(actor.isSnapshot);
        } else if (random.nextInt(3) == 0 || !actor.open.canCommit()) {
            actor.rollBack();
        } else {
            actor.expect("COMMIT", true);
            actor.open.commit(lastQueryId);
            actor.open = null;
        }
    }

    private void change(Actor actor, String name, Table table) {
        Transaction transaction = actor.open == null ? model.new Transaction(false) : actor.open;
        List<Row> rows = transaction.read(table);
        int key = random.nextInt(KEYS);
        int value = random.nextInt(100);
        List<Row> one = List.of(new Row(key, value));
        Predicate<Row> near = row -> row.key >= key && row.key <= key + 2;
        String nearSql = " WHERE k BETWEEN %d AND %d".formatted(key, key + 2);
        Write write = switch (random.nextInt(16)) {
            case 0, 1, 2 -> update("UPDATE " + name + " SET v = v + 1" + nearSql, rows, near);
            case 3, 4 ->
                new Write(
                        "DELETE FROM " + name + nearSql,
                        true,
                        rows.stream().filter(near).toList(),
                        List.of());
            case 5, 6 -> {
                String sql =
                        ("MERGE INTO %s USING (SELECT %d AS wanted) ON k = wanted WHEN MATCHED THEN UPDATE SET v = v + 1"
                                        + " WHEN NOT MATCHED THEN INSERT (k, v) VALUES (wanted, %d)")
                                .formatted(name, key, value);
                Write update = update(sql, rows, row -> row.key == key);
                yield update.gone().isEmpty() ? new Write(sql, true, List.of(), one) : update;
            }
            case 7 ->
                random.nextBoolean()
                        ? new Write("TRUNCATE " + name, true, rows, List.of())
                        : new Write(
                                "INSERT OVERWRITE INTO %s (k, v) VALUES (%d, %d)".formatted(name, key, value),
                                true,
                                rows,
                                one);
            case 8 ->
                new Write("INSERT INTO %s (k, v) VALUES (%d, 1), (NULL, 2)".formatted(name, key), false, null, null);
            default ->
                new Write("INSERT INTO %s (k, v) VALUES (%d, %d)".formatted(name, key, value), false, List.of(), one);
        };
        if (write.locks() && table.lockHolder != null && !table.lockHolder.equals(transaction)) {
            actor.expect(write.sql(), LOCKED);
        } else if (write.gone() == null || (write.locks() && transaction.isOutdatedOn(table))) {
            actor.expect(write.sql(), false);
        } else {
            actor.expect(write.sql(), true);
            transaction.write(table, write.gone(), write.fresh());
            table.lockHolder = write.locks() ? transaction : table.lockHolder;
            if (actor.open == null) {
                transaction.commit(lastQueryId);
            }
        }
    }

    /// A statement, and the rows that it removes and adds: null for one that must fail.
    private record Write(String sql, boolean locks, List<Row> gone, List<Row> fresh) {}

    private static Write update(String sql, List<Row> rows, Predicate<Row> matches) {
        List<Row> gone = rows.stream().filter(matches).toList();
        return new Write(
                sql,
                true,
                gone,
                gone.stream().map(row -> new Row(row.key, row.value + 1)).toList());
    }

    /// The model has no past names, so a SNAPSHOT transaction ends first. Others stay open across the DDL.
    private void define(Actor actor, String name, Table table) {
        actors.stream()
                .filter(other -> other.open != null && (other.isSnapshot || other.equals(actor)))
                .forEach(Actor::rollBack);
        String sourceName = pick(NAMES);
        Table source = model.live.get(sourceName);
        int dice = random.nextInt(6);
        if (dice == 0 && table != null) {
            actor.expect("DROP TABLE " + name, true);
            model.drop(name);
        } else if (dice <= 1) {
            actor.expect("UNDROP TABLE " + name, model.undrop(name));
        } else if (dice == 2 && table != null) {
            boolean isFree = table.lockHolder == null;
            actor.expect(
                    "ALTER TABLE " + name + (table.hasExtraColumn ? " DROP COLUMN extra" : " ADD COLUMN extra INT"),
                    isFree);
            table.hasExtraColumn ^= isFree;
        } else if (dice == 3 && source != null) {
            actor.expect("CREATE OR REPLACE TABLE %s CLONE %s".formatted(name, sourceName), true);
            model.create(name, source.rows, source.hasExtraColumn, lastQueryId);
        } else if (dice == 4 && source != null) {
            clonePast(actor, name, sourceName, pick(source.versions));
        } else {
            actor.expect("CREATE OR REPLACE TABLE " + name + " (k INT NOT NULL, v INT)", true);
            model.create(name, List.of(), false, lastQueryId);
        }
    }

    private void clonePast(Actor actor, String name, String source, Version version) {
        boolean isRetained = model.isRetained(version.hour());
        actor.expect(
                "CREATE OR REPLACE TABLE %s CLONE %s AT (STATEMENT => '%s')".formatted(name, source, version.queryId()),
                isRetained);
        if (isRetained) {
            model.create(name, version.rows(), false, lastQueryId);
            actor.expect("ALTER TABLE " + name + " DROP COLUMN IF EXISTS extra", true);
        }
    }

    /// Hours pass, so the sessions expire and their transactions are rolled back.
    private void jump(int hours) {
        actors.stream().filter(actor -> actor.open != null).forEach(actor -> actor.open.end());
        pass(hours);
        // A warehouse's cache would hide a file that was deleted too soon.
        assertThat(new History(firn).problems()).isEmpty();
        model.live.forEach((name, table) -> {
            for (Version version : table.versions) {
                actors.getFirst()
                        .expect(
                                "SELECT k, v FROM %s AT (STATEMENT => '%s')".formatted(name, version.queryId()),
                                model.isRetained(version.hour()) ? Model.text(version.rows()) : "error 000707");
            }
            table.versions.removeIf(version -> !model.isRetained(version.hour()));
            actors.getFirst().expect("SELECT k, v FROM " + name, Model.text(table.rows));
            checkShared(name, table);
            model.publish(table, table.rows, lastQueryId);
        });
        model.dropped.removeIf(gone -> !model.isRetained(gone.hour()));
    }

    private void pass(int hours) {
        firn.pass(Duration.ofHours(hours));
        model.hour += hours;
        connect();
        firn.services().transactions().patrol();
        sweep();
    }

    /// Once history has expired, the store holds just the partitions of the live tables, and then none.
    private void checkFilesAtTheEnd() {
        upkeep.join();
        firn.services().compactor().stop();
        expireHistory();
        History history = new History(firn);
        assertThat(history.problems()).isEmpty();
        int liveRows = model.live.values().stream()
                .mapToInt(table -> table.rows.size())
                .sum();
        assertThat(history.files()).hasSizeLessThanOrEqualTo(liveRows);
        model.live.forEach((name, table) -> {
            actors.getFirst().expect("SELECT k, v FROM " + name, Model.text(table.rows));
            actors.getFirst().expect("DROP TABLE " + name, true);
        });
        expireHistory();
        assertThat(history.files()).isEmpty();
    }

    private void expireHistory() {
        pass(Model.RETENTION_HOURS + JUMP_HOURS);
        pass(JUMP_HOURS);
    }
}
