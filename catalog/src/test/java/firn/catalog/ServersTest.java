package firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import firn.storage.crypto.RootKeyFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServersTest {
    @TempDir
    Path folder;

    private Catalog open(Duration skew) {
        return Catalog.open(
                folder.resolve("catalog.db"),
                InstantSource.offset(InstantSource.system(), skew),
                new RootKeyFile(folder.resolve("root.key")));
    }

    @Test
    void onlyTheDatabasesClockEndsALeaseAndTheDeadStayDead() throws SQLException {
        try (Catalog first = open(Duration.ZERO);
                Catalog second = open(Duration.ofDays(1));
                Connection direct = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("catalog.db"));
                var statement = direct.createStatement()) {
            Servers one = first.servers();
            Servers two = second.servers();
            one.join("1", true);
            two.join("2", true);
            assertThat(two.buryLapsed()).isEmpty();
            assertThat(one.renew(0, true)).isTrue();
            assertThat(two.alive()).extracting(Servers.Server::isDraining).containsExactly(true, false);

            statement.execute("UPDATE servers SET heartbeat_at = heartbeat_at - 11000000");
            assertThat(two.buryLapsed()).containsExactly(one.id());
            assertThat(one.renew(0, false)).isFalse();
            assertThat(one.holdsLease()).isFalse();
            assertThat(two.alive()).extracting(Servers.Server::id).doesNotContain(one.id());
            assertThat(one.alive()).extracting(Servers.Server::id).contains(two.id());
        }
    }
}
