package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.CatalogLocation;
import firn.catalog.Session;
import firn.planner.Bindings;
import firn.services.Installation;
import firn.services.Services;
import firn.services.ServicesConfig;
import firn.services.compute.ComputeConfig;
import firn.services.query.QueryRequest;
import firn.services.reply.Outcome;
import firn.services.session.Login;
import firn.services.statement.StoreKeys;
import firn.sql.SessionParameter;
import firn.sql.value.Value;
import firn.storage.ExternalAccess;
import firn.storage.ObjectStore;
import firn.storage.StorageSettings;
import firn.storage.StoreLocation;
import firn.storage.StoredObject;
import firn.storage.crypto.RootKeyFile;
import firn.warehouse.api.SeparateJvm;
import firn.warehouse.result.Results;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// An installation's own files in S3, from their writing to their deletion. `-Dthorough=true` adds GCS and Azure.
class CloudTablesTest {
    private volatile Duration ahead = Duration.ZERO;
    private Services services;
    private Session session;

    static List<Emulator> clouds() {
        return Boolean.getBoolean("thorough") ? List.of(Emulator.values()) : List.of(Emulator.S3);
    }

    @ParameterizedTest
    @MethodSource("clouds")
    void filesAreWrittenReadRekeyedAndCleanedUp(Emulator cloud, @TempDir Path folder) {
        Map<String, String> variables = cloud.newStorage();
        StoreLocation.Own place = new StorageSettings(variables.get("FIRN_STORAGE_ENDPOINT"), null, variables)
                .locate(variables.get("FIRN_STORAGE"));
        ObjectStore bucket = place.bucket().open();
        String neighbour = place.prefix().replace("/", "-other/partitions/file");
        bucket.put(neighbour, new byte[1]);

        try (Services opened = open(place, folder, "catalog.db")) {
            services = opened;
            pass(Duration.ZERO);
            run(
                    "CREATE DATABASE d; CREATE STAGE s; CREATE TABLE t (n INT) AS SELECT 1; CREATE TABLE gone AS SELECT 2 n; DROP TABLE gone");
            var upload = (Outcome.Upload) outcome("PUT file:///a.csv @s");
            services.uploads()
                    .receive(upload.target(), new ByteArrayInputStream("41\n".getBytes(StandardCharsets.UTF_8)));
            assertThat(run("SELECT uuid_string() FROM t, TABLE(GENERATOR(ROWCOUNT => 50000))"))
                    .hasSize(50_000);
            assertThat(keys(StoreKeys.RESULTS)).isNotEmpty();
            List<String> first = keys("");
            assertThat(bucket.list(place.prefix())).hasSameSizeAs(first);

            // The keys are retired, then expire, and then the old copies' grace ends.
            Stream.of(31, 366, 1).map(Duration::ofDays).forEach(this::pass);

            assertThat(keys("")).hasSize(3).filteredOn(first::contains).containsExactly(Installation.MARKER_KEY);
            run("COPY INTO d.public.t FROM @d.public.s");
            assertThat(run("SELECT n FROM d.public.t ORDER BY n"))
                    .containsExactly(List.of(Value.of(1)), List.of(Value.of(41)));
        }
        assertThat(bucket.find(neighbour)).isPresent();
        assertThatThrownBy(() -> open(place, folder, "other.db").close())
                .hasMessageContaining("belongs to another catalog");
    }

    private Services open(StoreLocation place, Path folder, String catalog) {
        return Services.open(new ServicesConfig(
                new CatalogLocation.Embedded(folder.resolve(catalog)),
                new RootKeyFile(folder.resolve("root.key")),
                place.open(),
                ExternalAccess.NONE,
                new ComputeConfig(
                        place, folder.resolve("cache"), new SeparateJvm(folder.resolve("log")), 1L << 30, 1L << 28),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                () -> Instant.now().plus(ahead),
                () -> Server.PASSWORD));
    }

    private void pass(Duration time) {
        ahead = ahead.plus(time);
        services.upkeep().sweep();
        var parameters = Map.of(SessionParameter.MULTI_STATEMENT_COUNT, "0");
        session = services.sessions()
                .login(
                        new Login("firn", "admin", "test", null, null, null, null, parameters, Map.of()),
                        Server.PASSWORD)
                .session();
    }

    private List<String> keys(String prefix) {
        return services.store().list(prefix).stream().map(StoredObject::key).toList();
    }

    private Outcome outcome(String sql) {
        var request = new QueryRequest(UUID.randomUUID().toString(), sql, Bindings.NONE, Map.of(), 0, false);
        return services.queries()
                .submit(services.sessions().refresh(session), request)
                .await(Duration.ofMinutes(2))
                .orElseThrow();
    }

    private List<List<Value>> run(String sql) {
        Outcome outcome = outcome(sql);
        assertThat(outcome).isInstanceOf(Outcome.Rows.class);
        return Results.rows(((Outcome.Rows) outcome).result(), services.store());
    }
}
