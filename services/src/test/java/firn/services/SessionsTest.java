package firn.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.Catalog;
import firn.catalog.SessionState;
import firn.services.session.Authenticator;
import firn.services.session.Login;
import firn.services.session.Sessions;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.storage.ObjectStore;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsTest {
    private static final String PASSWORD = "correct horse";
    private static final Login ADMIN = new Login(
            "firn", "admin", "test", null, "missing", null, null, Map.of(SessionParameter.TIMEZONE, "UTC"), Map.of());

    @TempDir
    Path folder;

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private Catalog catalog;
    private Sessions sessions;

    @BeforeEach
    void open() {
        catalog = Catalog.open(folder.resolve("catalog.db"), () -> now, new RootKeyFile(folder.resolve("root.key")));
        Installation.prepare(catalog, store("objects"), () -> PASSWORD);
        sessions = new Sessions(catalog, () -> now, new Authenticator(catalog, () -> now, null, _ -> {}));
    }

    @AfterEach
    void close() {
        catalog.close();
    }

    @Test
    void onlyTheRightAccountUserPasswordAndRoleLogIn() {
        assertFails(() -> sessions.login(ADMIN, "wrong"), ErrorCode.INCORRECT_CREDENTIALS);
        assertFails(() -> sessions.login(login("firn", "nobody", null), PASSWORD), ErrorCode.INCORRECT_CREDENTIALS);
        assertFails(() -> sessions.login(login("other", "admin", null), PASSWORD), ErrorCode.INCORRECT_CREDENTIALS);
        assertFails(() -> sessions.login(login("firn", "admin", "nope"), PASSWORD), ErrorCode.ROLE_NOT_GRANTED);
    }

    @Test
    void aSessionOutlivesARestartAndNoSecretIsStored() throws IOException {
        Sessions.Grant grant = sessions.login(ADMIN, PASSWORD);
        close();
        assertThat(Files.readString(folder.resolve("catalog.db"), ISO_8859_1))
                .doesNotContain("$argon2id$", PASSWORD, grant.sessionToken(), grant.masterToken());
        open();
        assertThat(catalog.users().passwordHash(grant.session().user().id()).orElseThrow())
                .startsWith("$argon2id$");
        assertThat(sessions.authenticate(grant.sessionToken()).state())
                .isEqualTo(new SessionState(
                        "ACCOUNTADMIN",
                        SessionState.SecondaryRoles.NONE,
                        null,
                        null,
                        "COMPUTE_WH",
                        Map.of("TIMEZONE", "UTC"),
                        Map.of()));
    }

    @Test
    void renewingKeepsASessionAliveAndIdlingEndsIt() {
        Sessions.Grant grant = sessions.login(ADMIN, PASSWORD);
        String token = grant.sessionToken();
        for (int round = 0; round < 3; round++) {
            String expired = token;
            pass(Duration.ofHours(3));
            assertFails(() -> sessions.authenticate(expired), ErrorCode.SESSION_TOKEN_EXPIRED);
            token = sessions.renew(grant.masterToken(), "127.0.0.1").sessionToken();
            assertThat(sessions.authenticate(token).id())
                    .isEqualTo(grant.session().id());
        }
        pass(Duration.ofHours(4));
        assertFails(() -> sessions.renew(grant.masterToken(), "127.0.0.1"), ErrorCode.MASTER_TOKEN_EXPIRED);
        pass(Duration.ofHours(5));
        assertFails(() -> sessions.renew(grant.masterToken(), "127.0.0.1"), ErrorCode.SESSION_GONE);
    }

    @Test
    void aTokenServesOnePurposeAndEndsAtLogout() {
        Sessions.Grant grant = sessions.login(ADMIN, PASSWORD);
        assertFails(() -> sessions.authenticate(grant.masterToken()), ErrorCode.SESSION_GONE);
        assertFails(() -> sessions.renew(grant.sessionToken(), "127.0.0.1"), ErrorCode.SESSION_GONE);
        sessions.logout(grant.session());
        assertFails(() -> sessions.authenticate(grant.sessionToken()), ErrorCode.SESSION_GONE);
        assertFails(() -> sessions.renew(grant.masterToken(), "127.0.0.1"), ErrorCode.SESSION_GONE);
    }

    @Test
    void aCatalogTakesOnlyItsOwnStore() {
        assertThatThrownBy(() -> Installation.prepare(catalog, store("empty"), () -> PASSWORD))
                .isInstanceOf(StartupException.class);
        try (Catalog other =
                Catalog.open(folder.resolve("other.db"), () -> now, new RootKeyFile(folder.resolve("root.key")))) {
            assertThatThrownBy(() -> Installation.prepare(other, store("objects"), () -> PASSWORD))
                    .hasMessageContaining("another catalog");
        }
    }

    private void pass(Duration time) {
        now = now.plus(time);
        new Upkeep(catalog, store("objects"), () -> true, () -> now).sweep();
    }

    private ObjectStore store(String name) {
        return StoreLocation.Folder.of(folder.resolve(name)).open();
    }

    private static Login login(String account, String user, String role) {
        return new Login(account, user, "test", role, null, null, null, Map.of(), Map.of());
    }

    private static void assertFails(ThrowingCallable call, ErrorCode code) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SqlException.class,
                        failure -> assertThat(failure.errorCode()).isEqualTo(code));
    }
}
