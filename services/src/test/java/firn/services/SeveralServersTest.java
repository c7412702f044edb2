package firn.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import firn.catalog.Catalog;
import firn.catalog.Locks;
import firn.catalog.QueryClaims;
import firn.catalog.QueryStore;
import firn.catalog.Session;
import firn.catalog.SessionOrigin;
import firn.catalog.Snapshot;
import firn.catalog.SnapshotPins;
import firn.services.compute.Cancellation;
import firn.services.query.Query;
import firn.services.reply.Outcome;
import firn.services.session.Credential;
import firn.services.session.Login;
import firn.services.session.PasswordChanges;
import firn.services.session.Sessions;
import firn.services.transaction.StatementScope;
import firn.sql.value.Value;
import firn.storage.ExternalAccess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Two servers on one catalog in PostgreSQL, and sessions that go back and forth between them. A server dies by
/// falling silent, and its statements go on, which is harder on the others than a crash.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SeveralServersTest {
    private static final String WAIT = "SELECT SYSTEM$WAIT(50)";
    private static final String CANCELED = "error 000604";

    private LocalServices first;
    private LocalServices second;
    private Path drop;

    /// One session, as it reaches each server.
    private record Both(Session session, Client one, Client two) {}

    @BeforeAll
    void start(@TempDir Path folder, @TempDir Path external) throws IOException {
        drop = external;
        first = new LocalServices(folder, LocalServices.newPostgresCatalog());
        first.restartAllowing(ExternalAccess.of(List.of(), List.of(drop), folder));
        second = first.newPeer();
        first.services().compactor().stop();
        second.services().compactor().stop();
    }

    @AfterAll
    void stop() {
        first.close();
        second.close();
    }

    @Test
    void aSessionIsTheSameOnBoth() {
        Both both = connect(first);
        Query set = both.one.submit("SET x = 7");
        first.rows(set);
        Query read = both.two.submit("SELECT $x + 1");
        assertThat(both.two.answer(read)).isEqualTo("8");
        assertThat(both.one.answer("SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))"))
                .isEqualTo("8");
        both.one.run("SELECT 1; SELECT 2 ->> SELECT 3");
        assertThat(both.two.answer("SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID(-3)))"))
                .isEqualTo("1");
        assertThat(both.two.answer("SELECT LAST_QUERY_ID(1), LAST_QUERY_ID(2), LAST_QUERY_ID(8), LAST_QUERY_ID(-8)"))
                .isEqualTo(set.id() + ":" + read.id() + ":NULL:NULL");
        assertThat(both.one.answer(
                        "SELECT count(*) FROM TABLE(information_schema.query_history_by_session()) WHERE query_id = '%s'"
                                .formatted(read.id())))
                .isEqualTo("1");
        assertThat(first.services().catalog().timeline().atStatement(read.id(), true))
                .isPresent();
        assertThat(first.services().signingKey())
                .hasSize(32)
                .isEqualTo(second.services().signingKey());
    }

    @Test
    void aRetryAtTheOtherServerRunsNothingAndLocksWorkAcrossThem() {
        Both holder = connect(first);
        Both waiter = connect(first);
        holder.one.run(
                "CREATE TABLE retried AS SELECT 0::INT AS n", "CREATE TABLE crossed AS SELECT 0::INT AS n", "BEGIN");
        holder.two.run("UPDATE retried SET n = n + 1");
        waiter.two.run("BEGIN", "UPDATE crossed SET n = n + 1");
        Query original = waiter.one.submit("request", "UPDATE retried SET n = n + 10");
        awaitWaiting(original);
        Query retry = waiter.two.submit("request", "UPDATE retried SET n = n + 10");
        assertThat(retry.id()).isEqualTo(original.id());
        assertThat(retry.await(Duration.ofMillis(20))).isEmpty();
        assertThat(holder.two.failure("UPDATE crossed SET n = 5")).contains("deadlock");

        holder.two.run("COMMIT");
        assertThat(waiter.two.answer(retry)).isEqualTo("1:0");
        assertThat(waiter.two.submit("request", "SELECT 1").id()).isEqualTo(original.id());
        waiter.two.run("COMMIT");
        assertThat(holder.one.answer("SELECT n FROM retried")).isEqualTo("11");
    }

    @Test
    void aQueryIsSeenAndCanceledThroughTheOtherServer() {
        Both both = connect(first);
        Query byRequest = both.one.submit("stopped", WAIT);
        Client.await(() -> both.two
                .answer(
                        "SELECT execution_status FROM TABLE(information_schema.query_history_by_session()) WHERE query_id = '%s'"
                                .formatted(byRequest.id()))
                .equals("RUNNING"));
        both.two.cancel("stopped");
        assertThat(both.one.answer(byRequest)).isEqualTo(CANCELED);

        both.two.cancel("overtaken");
        assertThat(both.one.answer(both.one.submit("overtaken", "SELECT 1"))).isEqualTo(CANCELED);

        Query byId = both.one.submit(WAIT);
        both.two.run("SELECT SYSTEM$CANCEL_QUERY('%s')".formatted(byId.id()));
        assertThat(both.one.answer(byId)).isEqualTo(CANCELED);

        Query byLogout = both.one.submit(WAIT);
        both.two.close();
        assertThat(both.one.answer(byLogout)).isEqualTo(CANCELED);
    }

    @Test
    void onlyWhatRanOnADeadServerIsLostAndItCanCommitNothingMore() {
        try (LocalServices doomed = first.newPeer()) {
            Both idle = connect(doomed);
            Both single = connect(doomed);
            Both script = connect(doomed);
            Both alive = connect(first);
            idle.two.run("CREATE TABLE kept (n INT)", "CREATE TABLE half (n INT)", "CREATE TABLE late (n INT)");
            idle.two.run("BEGIN", "INSERT INTO kept VALUES (1)", "UPDATE kept SET n = 2");
            Query result = idle.one.submit("SELECT 42");
            doomed.rows(result);
            Query blocked = single.one.submit("lost", "TRUNCATE TABLE kept");
            awaitWaiting(blocked);
            script.two.run("BEGIN", "INSERT INTO half VALUES (1)");
            Query batch = script.one.submit("SELECT 1; TRUNCATE TABLE kept; COMMIT");
            Client.await(() -> second.services().catalog().locks().waiting().size() == 2);
            Query queued = alive.two.block("DELETE FROM kept WHERE n = 0");
            Query reading = single.one.submit("SELECT * FROM TABLE(RESULT_SCAN('%s'))".formatted(queued.id()));
            Query unharmed = alive.one.submit(WAIT);
            doomed.services().catalog().writesInFlight().begin("partitions/dead");
            first.services().catalog().writesInFlight().begin("partitions/alive");

            bury(doomed);
            assertThat(single.two.answer(single.two.submit("lost", "TRUNCATE TABLE kept")))
                    .isEqualTo(CANCELED);
            assertThat(script.two.answer(second.services()
                            .queries()
                            .find(script.session, batch.id())
                            .orElseThrow()))
                    .isEqualTo(CANCELED);
            assertThat(second.services().catalog().locks().waiting())
                    .extracting(Locks.Claim::queryId)
                    .containsExactly(queued.id());
            assertThat(script.two.failure("COMMIT")).contains("lost with its server");
            assertThat(idle.two.answer("SELECT * FROM TABLE(RESULT_SCAN('%s'))".formatted(result.id())))
                    .isEqualTo("42");
            assertThat(second.services().catalog().writesInFlight().abandon("partitions/dead"))
                    .isFalse();
            assertThat(second.services().catalog().writesInFlight().abandon("partitions/alive"))
                    .isTrue();
            assertThat(unharmed.outcome()).isEmpty();
            unharmed.cancel();
            idle.two.run("COMMIT");
            assertThat(alive.two.answer(queued)).isEqualTo("0");
            assertThat(single.one.answer(reading)).as("even where it ran").isEqualTo(CANCELED);
            assertThatThrownBy(() -> single.one.submit("INSERT INTO late VALUES (1)"))
                    .hasMessageContaining("the server stopped");

            doomed.services().membership().beat();
            assertThat(single.one.answer("SELECT 1")).isEqualTo("1");
            assertThat(single.two.answer("SELECT (SELECT n FROM kept), (SELECT count(*) FROM half)"))
                    .isEqualTo("2:0");
        }
    }

    @Test
    void aServerThatWasTakenForDeadCommitsNoTransaction() {
        try (LocalServices doomed = first.newPeer()) {
            Both both = connect(doomed);
            both.two.run("CREATE TABLE open (n INT)", "BEGIN", "INSERT INTO open VALUES (1)");
            Catalog catalog = doomed.services().catalog();
            var identity = new QueryStore.Identity("paused", both.session.user().id(), both.session.id(), null);
            catalog.claims().claim(new QueryClaims.Claim(identity, identity.queryId(), false, false));
            try (var scope = new StatementScope(
                    doomed.services().transactions(),
                    both.session,
                    both.session.settings(),
                    identity,
                    new Cancellation(),
                    null)) {
                bury(doomed);
                assertThatThrownBy(scope::commitFirst).hasMessageContaining("the server stopped");
                assertThatThrownBy(() -> scope.commit(_ -> Outcome.Failure.internal("unused")))
                        .hasMessageContaining("the server stopped");
            }
            assertThat(both.two.answer("SELECT count(*) FROM open")).isEqualTo("1");
            both.two.run("ROLLBACK");
            assertThat(both.two.answer("SELECT count(*) FROM open")).isEqualTo("0");
        }
    }

    @Test
    void aServerThatCannotRenewItsLeaseFailsItsStatements() {
        Both both = connect(first);
        Query running = both.one.submit(WAIT);
        Membership membership = first.services().membership();
        // This holds its heartbeat up, and leaving ends its lease without the wait.
        synchronized (membership) {
            first.services().catalog().servers().leave();
            assertThat(LocalServices.failure(running).message()).contains("lost touch with the catalog");
            assertThat(membership.runsUpkeep()).isFalse();
        }
        Client.await(membership::holdsLease);
        assertThat(both.one.answer("SELECT 1")).isEqualTo("1");
    }

    @Test
    void theReleaseIsTheBuilds() throws IOException {
        assertThat(Files.readString(Path.of("../pom.xml")))
                .contains("\n  <version>" + Membership.RELEASE + "</version>");
    }

    @Test
    void cleanUpSparesWhatTheOtherServerReads() {
        Catalog cleaner = first.services().catalog();
        Catalog reader = second.services().catalog();
        long read;
        try (SnapshotPins.Pin pin = reader.pins().pin()) {
            Snapshot snapshot = reader.snapshot();
            pin.narrowTo(snapshot);
            read = snapshot.number();
            first.run("CREATE SCHEMA d.later");
            second.services().membership().beat();
            assertThat(cleaner.pins().oldestHere()).isGreaterThan(read);
            assertThat(cleaner.pins().oldest()).isEqualTo(read);
        }
        second.services().membership().beat();
        assertThat(cleaner.pins().oldest()).isGreaterThan(read);
    }

    @Test
    void anExternalFileIsPurgedWhenTheOtherServerCommits() throws IOException {
        Path file = Files.writeString(drop.resolve("a.csv"), "1\n");
        Both both = connect(first);
        both.one.run(
                "CREATE TABLE loaded (n INT)",
                "CREATE STAGE s URL = '%s'".formatted(drop.toUri()),
                "BEGIN",
                "COPY INTO loaded FROM @s PURGE = TRUE");
        assertThat(file).exists();
        both.two.run("COMMIT");
        Client.await(() -> !Files.exists(file));
    }

    @Test
    void aTransactionThatIsBusyOnTheOtherServerIsNotIdle() {
        Both holder = connect(first);
        Both waiter = connect(first);
        holder.two.run("CREATE TABLE busy (n INT)", "BEGIN", "TRUNCATE TABLE busy");
        Query blocked = waiter.one.block("TRUNCATE TABLE busy");
        first.services().transactions().patrol();
        holder.two.run("COMMIT");
        first.rows(blocked);
    }

    @Test
    void loginsAreCountedAndContinuedAcrossServers() {
        first.run("CREATE USER fresh PASSWORD = '%s' MUST_CHANGE_PASSWORD = TRUE".formatted(LocalServices.PASSWORD));
        var login = new Login("firn", "fresh", "test", null, null, null, null, Map.of(), Map.of());
        Throwable demand = catchThrowable(() -> first.services().sessions().login(login, LocalServices.PASSWORD));
        var chosen =
                new Credential.NewPassword(((PasswordChanges.Ticket) demand.getCause()).text(), "Another-Passw0rd");
        assertThat(second.services()
                        .sessions()
                        .login(login, chosen, "127.0.0.1")
                        .session()
                        .user()
                        .name())
                .isEqualTo("FRESH");

        var wrong = new Credential.Bearer(SessionOrigin.Factor.PROGRAMMATIC_ACCESS_TOKEN, "wrong");
        for (int attempt = 0; attempt < 60; attempt++) {
            Sessions sessions = (attempt % 2 == 0 ? first : second).services().sessions();
            assertThatThrownBy(() -> sessions.login(login, wrong, "127.0.0.9")).hasMessageNotContaining("Too many");
        }
        assertThatThrownBy(() -> first.services().sessions().login(login, wrong, "127.0.0.9"))
                .hasMessageContaining("Too many failed logins");
    }

    @Test
    void upkeepIsTakenOverAndItsRekeyingReachesEveryServersCache(@TempDir Path folder) {
        try (var keeper = new LocalServices(folder, LocalServices.newPostgresCatalog());
                LocalServices reader = keeper.newPeer()) {
            reader.run("CREATE TABLE d.public.t AS SELECT 'kept' AS a");
            assertThat(keeper.services().membership().runsUpkeep()).isTrue();
            reader.services().membership().beat();
            assertThat(reader.services().membership().runsUpkeep()).isFalse();
            assertThat(reader.run("SELECT a FROM d.public.t")).hasSize(1);
            List<String> old = new History(keeper).files();
            for (Duration time : List.of(Duration.ofDays(31), Duration.ofDays(366), Duration.ofHours(7))) {
                keeper.pass(time);
                reader.pass(time);
                reader.services().membership().beat();
                keeper.services().upkeep().sweep();
            }
            assertThat(new History(keeper).files()).hasSameSizeAs(old).doesNotContainAnyElementsOf(old);
            reader.run("CREATE WAREHOUSE cold");
            assertThat(reader.run("SELECT a || '!' FROM d.public.t")).containsExactly(List.of(Value.of("kept!")));

            long oldKeyId = Long.parseLong(old.getFirst().replaceFirst(".*\\.", ""));
            keeper.services().upkeep().sweep();
            reader.services().keys().forgetDestroyed();
            assertThatThrownBy(() -> reader.services().keys().of("any", oldKeyId))
                    .hasMessageContaining("is missing");

            keeper.restart(() -> Client.await(reader.services().membership()::runsUpkeep));
            assertThat(keeper.services().membership().runsUpkeep()).isFalse();
        }
    }

    @Test
    void aServerThatStartsAfterAnOutageLetsTheOthersReportBack(@TempDir Path folder) {
        try (var silent = new LocalServices(folder, LocalServices.newPostgresCatalog())) {
            long id = silence(silent);
            var back = CompletableFuture.runAsync(
                    silent.services().membership()::beat, CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS));
            try (LocalServices fresh = silent.newPeer()) {
                back.join();
                assertThat(isAlive(fresh, id)).isTrue();
            }
        }
    }

    /// A new session, which reaches that server and the second.
    private Both connect(LocalServices server) {
        Session session = server.connect();
        return new Both(session, new Client(server, session), new Client(second, session));
    }

    private void awaitWaiting(Query query) {
        Client.await(() -> second.services().catalog().locks().waiting().stream()
                .anyMatch(claim -> claim.queryId().equals(query.id())));
    }

    private static long silence(LocalServices server) {
        server.services().membership().stopBeating();
        long id = server.services().catalog().servers().id();
        try (Connection direct = DriverManager.getConnection(server.catalogUrl());
                var statement = direct.createStatement()) {
            statement.execute("UPDATE servers SET heartbeat_at = 0 WHERE server_id = " + id);
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
        return id;
    }

    private void bury(LocalServices server) {
        long id = silence(server);
        Client.await(() -> {
            second.services().membership().beat();
            return !isAlive(second, id);
        });
    }

    private static boolean isAlive(LocalServices witness, long serverId) {
        return witness.services().catalog().servers().alive().stream().anyMatch(server -> server.id() == serverId);
    }
}
