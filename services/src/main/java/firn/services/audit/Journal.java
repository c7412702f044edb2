package firn.services.audit;

import firn.catalog.Catalog;
import firn.catalog.Event;
import firn.catalog.QueryClaims;
import firn.catalog.Session;
import firn.catalog.User;
import firn.services.reply.Outcome;
import firn.services.session.LoginAttempt;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.Settings;
import firn.sql.SqlException;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Follows running statements, and adds them and logins to their accounts' events.
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    private final Catalog catalog;
    private final InstantSource clock;
    private final Set<Trace> running = ConcurrentHashMap.newKeySet();
    private final Set<Trace> published = ConcurrentHashMap.newKeySet();
    private volatile Consumer<Event> listener = _ -> {};

    public Journal(Catalog catalog, InstantSource clock) {
        this.catalog = catalog;
        this.clock = clock;
    }

    /// For a statement, or a request of several.
    public Trace begin(Session session, String queryId, String text, Settings settings) {
        var trace = new Trace(catalog, clock, session, queryId, text, settings.text(SessionParameter.QUERY_TAG));
        running.add(trace);
        return trace;
    }

    /// What a statement adds to the history. Until one of its methods is called, the statement counts as running.
    public final class Entry {
        private final Trace trace;
        private final List<Event> events;

        private Entry(Trace trace, List<Event> events) {
            this.trace = trace;
            this.events = events;
        }

        /// For the next batch.
        public void queue() {
            trace.point().ifPresent(catalog.timeline()::note);
            events.forEach(event -> catalog.events().add(trace.accountId(), event));
            running.remove(trace);
        }

        /// In one write with `work`, so that every server sees it at once. If that fails, it is queued.
        public <T> T writeWith(Supplier<T> work) {
            try {
                T result = catalog.atomically(() -> {
                    trace.point().ifPresent(catalog.timeline()::write);
                    catalog.events().write(trace.accountId(), events);
                    return work.get();
                });
                running.remove(trace);
                return result;
            } catch (RuntimeException | Error failure) {
                queue();
                throw failure;
            }
        }
    }

    /// Never fails, since the statement may have committed.
    ///
    /// @param outcome null for a statement that was only described and read no row, and so goes unrecorded
    public Entry end(Trace trace, @Nullable Outcome outcome) {
        try {
            List<Event> events = outcome == null ? List.of() : trace.end(outcome);
            events.forEach(listener);
            return new Entry(trace, events);
        } catch (RuntimeException failure) {
            LOG.error("A statement is missing from the history", failure);
            return new Entry(trace, List.of());
        }
    }

    public void listen(Consumer<Event> only) {
        listener = only;
    }

    /// Shows other servers the statements that have begun here since the last call.
    public void publishRunning() {
        List<Trace> fresh = running.stream()
                .filter(trace -> trace.hasBegun() && !published.contains(trace))
                .toList();
        if (!fresh.isEmpty()) {
            List<Event.Query> events = fresh.stream().map(Trace::soFar).toList();
            catalog.atomically(() -> {
                for (int index = 0; index < fresh.size(); index++) {
                    catalog.claims().publish(fresh.get(index).accountId(), events.get(index));
                }
                return true;
            });
            published.addAll(fresh);
        }
        published.retainAll(running);
    }

    /// Records the failure of statements that other servers have published and will never end.
    public void recordLost(Set<String> queryIds, Outcome.Failure failure) {
        for (QueryClaims.Progress progress : catalog.claims().progressElsewhere()) {
            Event.Query query = progress.query();
            if (queryIds.contains(query.queryId())) {
                catalog.events()
                        .write(
                                progress.accountId(),
                                List.of(new Event.Query(
                                        Math.max(clock.millis(), query.startTime()),
                                        query.startTime(),
                                        query.queryId(),
                                        query.text(),
                                        query.type(),
                                        query.caller(),
                                        query.usedWarehouse(),
                                        query.transactionId(),
                                        Trace.fault(failure),
                                        query.figures(),
                                        null,
                                        null)));
            }
        }
    }

    /// The latest to start comes first. One that is just ending may be among the account's events as well.
    public List<Event.Query> running(long accountId) {
        Stream<Event.Query> here =
                running.stream().filter(trace -> trace.accountId() == accountId).map(Trace::soFar);
        Stream<Event.Query> elsewhere = catalog.claims().progressElsewhere().stream()
                .filter(progress -> progress.accountId() == accountId)
                .map(QueryClaims.Progress::query);
        return Stream.concat(here, elsewhere)
                .sorted(Comparator.comparingLong(Event.Query::startTime).reversed())
                .toList();
    }

    /// What the statement that has run longest in a session is doing, if one runs on this server.
    public Optional<String> activity(Session session) {
        return running.stream()
                .filter(trace -> trace.sessionId() == session.id() && trace.hasBegun())
                .min(Comparator.comparingLong(Trace::startTime))
                .map(Trace::activity);
    }

    /// An attempt on an account that does not exist is nobody's to see.
    public void record(LoginAttempt attempt) {
        Long accountId = attempt.accountId();
        User user = attempt.user();
        SqlException failure = attempt.failure();
        if (accountId == null) {
            return;
        }
        var login = new Event.Login(
                attempt.time().toEpochMilli(),
                user == null ? null : new Event.Named(user.id(), user.name()),
                attempt.address(),
                attempt.client(),
                attempt.firstFactor().name(),
                attempt.secondFactor(),
                failure == null ? null : Trace.fault(Outcome.Failure.of(failure)));
        listener.accept(login);
        catalog.events().add(accountId, login);
        // Refusing a flood of logins must cost no write each.
        if (catalog.servers().isShared() && (failure == null || failure.errorCode() != ErrorCode.TOO_MANY_LOGINS)) {
            try {
                catalog.events().flush();
            } catch (RuntimeException unwritten) {
                LOG.warn("History could not be written, and will be tried again", unwritten);
            }
        }
    }
}
