package firn.services.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import firn.catalog.Catalog;
import firn.catalog.Definition;
import firn.catalog.Definition.Warehouse.ScalingPolicy;
import firn.catalog.WarehouseStates;
import firn.catalog.WarehouseUse;
import firn.catalog.WarehouseUse.Measure;
import firn.catalog.WarehouseUse.Span;
import firn.storage.StoreLocation;
import firn.storage.crypto.RootKeyFile;
import firn.warehouse.api.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Queueing, scaling and metering, on a clock that moves only when it is told to. No task asks for its process.
class HostedWarehouseTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Appetite SHORT = new Appetite(1, true);
    private static final Appetite LEAN = new Appetite(0, false);
    private static final Appetite GREEDY = new Appetite(Long.MAX_VALUE, false);

    @TempDir
    static Path folder;

    private static Catalog catalog;
    private static long accountId;

    private Instant now = START;
    private HostedWarehouse warehouse = host(Definition.Warehouse.DEFAULT);

    @BeforeAll
    static void open() {
        catalog = Catalog.open(
                folder.resolve("catalog.db"), InstantSource.system(), new RootKeyFile(folder.resolve("key")));
    }

    @AfterAll
    static void close() {
        catalog.close();
    }

    private HostedWarehouse host(Definition.Warehouse settings) {
        Launcher none = (_, _) -> {
            throw new IOException("No process is to start");
        };
        var config = new ComputeConfig(StoreLocation.Folder.of(folder), folder, none, 1L << 30, 0);
        accountId++;
        var meter = new Meter(catalog, new WarehouseUse.Subject(accountId, accountId, "W"));
        return new HostedWarehouse(
                new Workers(config, catalog.counters()), () -> now, meter, settings, WarehouseStates.State.NEW);
    }

    private static Definition.Warehouse oneAtATime(String size, int min, int max, ScalingPolicy policy) {
        return new Definition.Warehouse(size, null, true, min, max, policy, 1L, null, null);
    }

    private Seat join(Appetite appetite, boolean isAlone) {
        return warehouse.join(new Request(appetite, null, false, isAlone), new Cancellation());
    }

    private List<Seat> join(int count, Appetite appetite) {
        return IntStream.range(0, count).mapToObj(_ -> join(appetite, false)).toList();
    }

    /// 0 for one that is queued.
    private static List<Integer> clusters(List<Seat> seats) {
        return seats.stream()
                .map(seat -> seat.isQueued() ? 0 : seat.awaitCluster())
                .toList();
    }

    private void order(Order.Verb verb) {
        warehouse.obey(new Order(verb, null));
    }

    private Status at(long seconds) {
        now = START.plusSeconds(seconds);
        return warehouse.status();
    }

    private List<Double> averages(Span span, Measure measure) {
        catalog.warehouseUse().flush();
        return catalog.warehouseUse()
                .between(accountId, span, START, START.plus(Duration.ofDays(1)))
                .map(interval -> (double) interval.millisOf(measure) / span.length.toMillis())
                .toList();
    }

    @Test
    void longTasksQueueInOrderOnceMemoryIsClaimed() {
        List<Seat> greedy = join(4, GREEDY);
        Seat later = join(LEAN, false);
        assertThat(clusters(greedy)).containsExactly(1, 1, 1, 0);
        assertThat(later.isQueued()).isTrue();
        greedy.getFirst().close();
        assertThat(List.of(greedy.getLast(), later)).noneMatch(Seat::isQueued);
    }

    @Test
    void shortTasksPassLongOnesButDoNotStarveThem() {
        List<Seat> lean = join(9, LEAN);
        List<Seat> brief = join(16, SHORT);
        assertThat(brief.getFirst().isQueued()).isFalse();
        assertThat(warehouse.status().running()).isEqualTo(16);
        assertThat(lean.getLast().isQueued()).isTrue();
        lean.getFirst().close();
        assertThat(lean.getLast().isQueued()).isFalse();
    }

    @Test
    void aTaskThatRunsAloneHasNoCompany() {
        List<Seat> earlier = join(2, SHORT);
        Seat alone = join(SHORT, true);
        Seat later = join(SHORT, false);
        assertThat(earlier).allMatch(Seat::hadCompany);
        assertThat(warehouse.status().queued()).isEqualTo(2);
        earlier.forEach(Seat::close);
        assertThat(clusters(List.of(alone, later))).containsExactly(1, 0);
        alone.close();
        assertThat(later.isQueued()).isFalse();
        assertThat(List.of(alone, later)).noneMatch(Seat::hadCompany);
    }

    @Test
    void aClusterIsAddedForWhatWouldQueueAndRemovedWhenIdle() {
        warehouse = host(oneAtATime("X-Small", 1, 3, ScalingPolicy.STANDARD));
        List<Seat> seats = join(4, LEAN);
        assertThat(clusters(seats)).containsExactly(1, 2, 3, 0);
        seats.get(1).close();
        assertThat(seats.getLast().awaitCluster()).isEqualTo(2);
        List.of(seats.get(0), seats.get(2), seats.get(3)).forEach(Seat::close);
        at(100);
        assertThat(clusters(join(1, LEAN))).containsExactly(1);
        assertThat(at(119).clusters()).isEqualTo(3);
        assertThat(at(120).clusters()).isEqualTo(1);
    }

    @Test
    void economyWaitsForSixMinutesOfBacklog() {
        warehouse = host(oneAtATime("X-Small", 1, 3, ScalingPolicy.ECONOMY));
        List<Seat> seats = join(3, LEAN);
        assertThat(at(179).clusters()).isEqualTo(1);
        at(180);
        assertThat(clusters(seats)).containsExactly(1, 2, 0);
        seats.forEach(Seat::close);
        assertThat(at(239).clusters()).isEqualTo(2);
        assertThat(at(240).clusters()).isEqualTo(1);
    }

    @Test
    void maximizedClustersShareTheLoadAndOneTooManyFinishesItsTasks() {
        warehouse = host(oneAtATime("X-Small", 2, 2, ScalingPolicy.STANDARD));
        List<Seat> seats = join(2, SHORT);
        assertThat(clusters(seats)).containsExactly(1, 2);
        warehouse.configure("W", oneAtATime("X-Small", 1, 1, ScalingPolicy.STANDARD));
        assertThat(clusters(join(2, SHORT))).containsExactly(1, 0);
        assertThat(warehouse.status()).returns(2, Status::clusters).returns(1, Status::quiescing);
        seats.getLast().close();
        assertThat(warehouse.status().clusters()).isEqualTo(1);
    }

    @Test
    void aSuspendedWarehouseFinishesWhatItAcceptedAndTakesNothingNew() {
        warehouse =
                host(new Definition.Warehouse("X-Small", null, false, 1, 1, ScalingPolicy.STANDARD, 1L, null, null));
        order(Order.Verb.START);
        List<Seat> seats = join(2, LEAN);
        order(Order.Verb.SUSPEND);
        assertThatThrownBy(() -> join(LEAN, false)).hasMessageContaining("Warehouse 'W' is suspended.");
        seats.getFirst().close();
        assertThat(seats.getLast().isQueued()).isFalse();
        seats.getLast().close();
        assertThat(warehouse.status().clusters()).isZero();

        try (Seat retry = warehouse.join(new Request(LEAN, null, true, false), new Cancellation())) {
            assertThat(retry.isQueued()).isFalse();
        }
        assertThat(warehouse.status())
                .returns(0, Status::clusters)
                .returns(false, status -> status.state().started());
    }

    /// Example 4 of Snowflake's page on multi-cluster warehouses. An idle cluster runs for two more minutes.
    @Test
    void creditsFollowClustersAndSizes() {
        warehouse = host(oneAtATime("Medium", 1, 3, ScalingPolicy.STANDARD));
        List<Seat> first = join(1, LEAN);
        at(3600);
        List<Seat> second = join(1, LEAN);
        at(5400);
        warehouse.configure("W", oneAtATime("Large", 1, 3, ScalingPolicy.STANDARD));
        at(7200);
        List<Seat> third = join(1, LEAN);
        at(7200 + 13 * 60);
        third.forEach(Seat::close);
        at(3 * 3600);
        order(Order.Verb.SUSPEND);
        first.forEach(Seat::close);
        second.forEach(Seat::close);
        at(5 * 3600);
        assertThat(averages(Span.HOUR, Measure.NODES)).containsExactly(4.0, 12.0, 18.0);
    }

    /// Snowflake bills 60 seconds for 30, 61 for 61, and 121 for 61 and a restart of less than a minute.
    @Test
    void eachStartIsMeteredForAMinuteAndThenByTheSecond() {
        order(Order.Verb.START);
        at(61);
        order(Order.Verb.SUSPEND);
        order(Order.Verb.START);
        at(91);
        order(Order.Verb.SUSPEND);
        assertThat(averages(Span.HOUR, Measure.NODES)).containsExactly(121.0 / 3600);
    }

    @Test
    void autoSuspendCountsFromTheLastTaskHoweverLateItIsNoticed() {
        Seat seat = join(LEAN, false);
        assertThat(at(1200).state().started()).isTrue();
        seat.close();
        assertThat(at(1799).state().started()).isTrue();
        assertThat(at(50_000).state())
                .isEqualTo(new WarehouseStates.State(
                        false, START.toEpochMilli(), START.plusSeconds(1800).toEpochMilli()));
        assertThat(averages(Span.HOUR, Measure.NODES)).containsExactly(0.5);
        assertThat(averages(Span.HOUR, Measure.BUSY_NODES)).containsExactly(1.0 / 3);
    }

    @Test
    void aClockThatIsSetBackMetersNothingAndDelaysNothing() {
        at(3000);
        order(Order.Verb.START);
        at(0);
        assertThat(at(600).state().started()).isFalse();
        assertThat(averages(Span.HOUR, Measure.NODES)).containsExactly(600.0 / 3600);
    }

    /// Snowflake's example: 276 seconds in five minutes are a load of 0.92.
    @Test
    void loadIsTheTimeOfAllTasksOverTheInterval() {
        warehouse = host(oneAtATime("X-Small", 1, 1, ScalingPolicy.STANDARD));
        List<Seat> seats = join(5, LEAN);
        at(69);
        seats.forEach(Seat::close);
        at(1000);
        assertThat(averages(Span.FIVE_MINUTES, Measure.QUEUED_LOAD)).containsExactly(0.92);
        assertThat(averages(Span.FIVE_MINUTES, Measure.QUEUED_PROVISIONING)).containsExactly(0.23);
        assertThat(averages(Span.FIVE_SECONDS, Measure.QUEUED_LOAD))
                .hasSize(14)
                .startsWith(4.0)
                .endsWith(3.2);
    }
}
