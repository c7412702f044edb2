package firn.services.compute;

import firn.catalog.Definition;
import firn.catalog.Definition.Warehouse.ScalingPolicy;
import firn.catalog.WarehouseStates.State;
import firn.catalog.WarehouseUse.Measure;
import firn.services.compute.Meter.Cause;
import firn.services.compute.Meter.Reason;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A warehouse that this server runs: whether it is started, and when it gains and loses clusters.
///
/// Each change first catches up with the clock, and carries out whatever fell due at the time at which it did. So
/// what is metered does not depend on how often anyone looks.
final class HostedWarehouse {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long STANDARD_IDLE_MILLIS = Duration.ofMinutes(2).toMillis();
    private static final long ECONOMY_IDLE_MILLIS = Duration.ofMinutes(1).toMillis();
    private static final long ECONOMY_BACKLOG_MILLIS = Duration.ofMinutes(6).toMillis();
    private static final Cause SPIN_UP = new Cause(Reason.MULTICLUSTER_SPINUP, null);
    private static final Cause SPIN_DOWN = new Cause(Reason.MULTICLUSTER_SPINDOWN, null);

    private final Workers workers;
    private final InstantSource clock;
    private final Meter meter;
    private final Clusters clusters;
    private final Admission admission = new Admission();
    private Definition.Warehouse settings;
    private State state;
    private long now;
    private long idleSince;

    /// What tasks have waited in all, since the queue was last empty or a cluster was added.
    private long backlogMillis;

    /// Why it was last suspended. Null before that, and once it is left to another server.
    private @Nullable Cause suspension;

    private boolean isConsistent = true;

    /// What tasks are told once this server runs it no longer.
    private @Nullable Supplier<RuntimeException> refusal;

    HostedWarehouse(Workers workers, InstantSource clock, Meter meter, Definition.Warehouse settings, State state) {
        this.workers = workers;
        this.clock = clock;
        this.meter = meter;
        this.settings = settings;
        this.state = state;
        clusters = new Clusters(workers, meter, settings.nodes());
        now = clock.millis();
        idleSince = now;
        while (lacksCluster()) {
            clusters.add(now, null);
        }
    }

    synchronized LocalSeat join(Request request, Cancellation cancellation) {
        requireHosted();
        catchUp();
        if (!state.started() && !request.isUnderway()) {
            if (!settings.autoResume()) {
                throw new SqlException(
                        ErrorCode.WAREHOUSE_SUSPENDED,
                        "Warehouse '%s' is suspended.  Use 'alter warehouse %<s resume;' command if you need to use it again."
                                .formatted(meter.subject().name()));
            }
            resume(new Cause(Reason.WAREHOUSE_AUTORESUME, request.initiator()));
        }
        var turn = new Turn(request.appetite(), request.isAlone(), cancellation);
        admission.waiting.add(turn);
        settle();
        return new LocalSeat(this, turn);
    }

    /// The process of the turn's cluster.
    synchronized Worker provision(Turn turn) {
        turn.cancellation.check();
        return clusters.provision(turn.cluster.join());
    }

    synchronized void begin(Turn turn) {
        catchUp();
        turn.isRunning = true;
    }

    synchronized boolean hadCompany(Turn turn) {
        return turn.hadCompany;
    }

    synchronized void leave(Turn turn) {
        catchUp();
        admission.waiting.remove(turn);
        if (turn.isAdmitted()) {
            Cluster cluster = turn.cluster.join();
            cluster.turns.remove(turn);
            cluster.idleSinceMillis = now;
        }
        idleSince = now;
        workers.noteBusy();
        settle();
    }

    /// Gives the status from before the order.
    synchronized Status obey(Order order) {
        requireHosted();
        Status before = status();
        switch (order.verb()) {
            case RESUME, START -> {
                if (!state.started()) {
                    resume(new Cause(Reason.WAREHOUSE_RESUME, order.initiator()));
                }
                if (order.verb() == Order.Verb.RESUME) {
                    clusters.upTo(1).forEach(clusters::provision);
                }
            }
            case SUSPEND -> {
                if (state.started()) {
                    suspend(new Cause(Reason.WAREHOUSE_SUSPEND, order.initiator()));
                }
            }
            case ABORT -> abort(SqlException.canceled());
            case RESIZE -> isConsistent = false;
            case REPORT, REFRESH -> {}
        }
        settle();
        return before;
    }

    /// Running tasks go on as they are, and later ones get the new size.
    synchronized void configure(String name, Definition.Warehouse latest) {
        catchUp();
        meter.rename(name);
        if (latest.nodes() != settings.nodes()) {
            clusters.resize(latest.nodes(), now);
        }
        settings = latest;
        settle();
    }

    synchronized Status status() {
        catchUp();
        int open = state.started() ? clusters.upTo(settings.maxClusters()).size() : 0;
        return new Status(
                state,
                clusters.all().size(),
                (int) clusters.all().stream()
                        .limit(open)
                        .filter(Cluster::isProvisioning)
                        .count(),
                clusters.all().size() - open,
                (int) clusters.turns().count(),
                admission.waiting.size());
    }

    /// Whether more load would need a process for a further cluster.
    synchronized boolean mayGrow() {
        long processes = clusters.all().stream()
                .filter(cluster -> cluster.worker != null)
                .count();
        return state.started() && processes > 0 && processes < settings.maxClusters();
    }

    /// Fails its tasks, and stops its processes.
    synchronized void drop(SqlException why) {
        catchUp();
        refusal = () -> why;
        abort(why);
        admission.waiting.clear();
        var cause = new Cause(Reason.WAREHOUSE_SUSPEND, null);
        List.copyOf(clusters.all()).forEach(cluster -> clusters.remove(cluster, now, cause));
        state = new State(false, state.resumedAt(), now);
        isConsistent = true;
    }

    /// Leaves it to the next server, started or not. Running tasks finish, and all others are refused.
    synchronized void handOn() {
        catchUp();
        refusal = HostLostException::handedOn;
        admission.waiting.forEach(turn -> turn.cluster.completeExceptionally(HostLostException.handedOn()));
        admission.waiting.clear();
        state = new State(false, state.resumedAt(), now);
        suspension = null;
        isConsistent = true;
        settle();
    }

    /// After [#handOn]: stops its processes now.
    synchronized void stop() {
        catchUp();
        List.copyOf(clusters.all()).forEach(cluster -> clusters.remove(cluster, now, null));
    }

    private void requireHosted() {
        if (refusal != null) {
            throw refusal.get();
        }
    }

    private void abort(SqlException why) {
        Stream.concat(admission.waiting.stream(), clusters.turns()).forEach(turn -> turn.cancellation.cancel(why));
    }

    private void resume(Cause cause) {
        state = new State(true, now, now);
        idleSince = now;
        isConsistent = false;
        meter.ofWarehouse(now, "RESUME_WAREHOUSE", cause);
        while (lacksCluster()) {
            clusters.add(now, cause);
        }
    }

    private void suspend(Cause cause) {
        state = new State(false, state.resumedAt(), now);
        suspension = cause;
        isConsistent = false;
        meter.ofWarehouse(now, "SUSPEND_WAREHOUSE", cause);
    }

    private void catchUp() {
        long time = clock.millis();
        if (time < now) {
            // A clock that is set back must not keep anything running for that much longer.
            idleSince = Math.min(idleSince, time);
            clusters.all().forEach(cluster -> cluster.idleSinceMillis = Math.min(cluster.idleSinceMillis, time));
            now = time;
        }
        while (now < time) {
            long due = clusters.all().stream().mapToLong(this::stopsAt).reduce(suspendsAt(), Math::min);
            long until = Math.clamp(due, now, time);
            clusters.pass(now, until);
            meter.count(Measure.QUEUED_LOAD, admission.waiting.size(), now, until);
            backlogMillis += admission.waiting.size() * (until - now);
            now = until;
            settle();
        }
    }

    /// Does all that the settings and the load call for now.
    private void settle() {
        if (suspendsAt() <= now) {
            suspend(new Cause(Reason.WAREHOUSE_AUTOSUSPEND, null));
        }
        admit();
        while (lacksCluster() || needsCluster()) {
            clusters.add(now, SPIN_UP);
            backlogMillis = 0;
            isConsistent = false;
            admit();
        }
        for (Cluster cluster : List.copyOf(clusters.all())) {
            if (stopsAt(cluster) <= now) {
                clusters.remove(cluster, now, state.started() ? SPIN_DOWN : suspension);
                isConsistent = refusal != null;
            }
        }
        if (!isConsistent && (state.started() || clusters.all().isEmpty())) {
            meter.consistent(now, settings.size(), clusters.all().size());
            isConsistent = true;
        }
    }

    private void admit() {
        admission.admit(clusters.upTo(settings.maxClusters()), settings);
        if (admission.waiting.isEmpty()) {
            backlogMillis = 0;
        }
    }

    private boolean lacksCluster() {
        return state.started() && clusters.upTo(settings.minClusters()).size() < settings.minClusters();
    }

    /// A suspended warehouse keeps one cluster for the tasks that it still owes.
    private boolean needsCluster() {
        if (admission.waiting.isEmpty()) {
            return false;
        }
        int open = clusters.upTo(settings.maxClusters()).size();
        boolean isWorthIt =
                settings.scalingPolicy() == ScalingPolicy.STANDARD || backlogMillis >= ECONOMY_BACKLOG_MILLIS;
        return open == 0 || (state.started() && open < settings.maxClusters() && isWorthIt);
    }

    private long suspendsAt() {
        long seconds = Objects.requireNonNullElse(settings.autoSuspendSeconds(), 0L);
        boolean isIdle =
                admission.waiting.isEmpty() && clusters.all().stream().allMatch(cluster -> cluster.turns.isEmpty());
        return state.started() && seconds > 0 && isIdle ? idleSince + seconds * 1000 : NEVER;
    }

    private long stopsAt(Cluster cluster) {
        if (!cluster.turns.isEmpty()) {
            return NEVER;
        }
        if (!state.started() || cluster.number > settings.maxClusters()) {
            return now;
        }
        long idleMillis =
                settings.scalingPolicy() == ScalingPolicy.STANDARD ? STANDARD_IDLE_MILLIS : ECONOMY_IDLE_MILLIS;
        return cluster.number <= settings.minClusters() ? NEVER : cluster.idleSinceMillis + idleMillis;
    }
}
