package firn.services.statement.listing;

import firn.catalog.Event;
import firn.catalog.Events;
import firn.catalog.Privilege;
import firn.planner.load.StagedData;
import firn.services.access.Rights;
import firn.services.access.SystemRole;
import firn.services.query.Queries;
import firn.services.statement.Access;
import firn.services.statement.Listing;
import firn.services.statement.Options;
import firn.services.statement.StatementContext;
import firn.services.statement.TableArguments;
import firn.services.statement.account.UserAuthority;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.warehouse.api.QueryResult;
import firn.warehouse.api.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// INFORMATION_SCHEMA's QUERY_HISTORY and LOGIN_HISTORY, with their variants, and GET_QUERY_OPERATOR_STATS.
/// They show what the session may monitor.
public record HistoryFunctions(StatementContext context, TableArguments arguments) {
    private static final Duration SHOWN = Duration.ofDays(7);
    private static final Duration OPERATORS_SHOWN = Duration.ofDays(14);
    private static final long DEFAULT_LIMIT = 100;
    private static final long MAX_LIMIT = 10_000;

    /// @param end empty for one that is open, and so takes in what is still running
    private record Range(Instant start, Optional<Instant> end, long limit) {}

    public QueryResult queries() {
        Options options = arguments.options();
        Predicate<Event.Caller> wanted = switch (arguments.function()) {
            case QUERY_HISTORY_BY_SESSION -> {
                long id = options.number("SESSION_ID", 0, Long.MAX_VALUE)
                        .orElse(context.session().id());
                yield caller -> caller.sessionId() == id;
            }
            case QUERY_HISTORY_BY_USER -> {
                String name = userName();
                yield caller -> caller.userName().equals(name);
            }
            case QUERY_HISTORY_BY_WAREHOUSE -> {
                Optional<String> name = name("WAREHOUSE_NAME")
                        .or(() -> Optional.ofNullable(context.state().warehouse()));
                yield caller -> name.isPresent()
                        && name.equals(Optional.ofNullable(caller.warehouse()).map(Event.Named::name));
            }
            default -> _ -> true;
        };
        // Drivers mark no statement as their own.
        var _ = options.flag("INCLUDE_CLIENT_GENERATED_STATEMENT", false);
        Range range = range("END_TIME_RANGE");
        List<Event.Query> running =
                range.end().isEmpty() ? context.environment().journal().running(accountId()) : List.of();
        Set<String> runningIds = running.stream().map(Event.Query::queryId).collect(Collectors.toSet());
        Stream<Event.Query> ended = events(Event.Query.class, range)
                .map(Events.Stored::event)
                .filter(query -> !runningIds.contains(query.queryId()));
        return result(
                EventListings.QUERY_FUNCTION,
                Stream.concat(running.stream(), ended)
                        .filter(query -> wanted.test(query.caller()) && sees(query.caller())),
                range);
    }

    public QueryResult operators() {
        refuseThroughShare();
        String id = arguments.options().text(arguments.required("QUERY_ID"));
        arguments.options().refuseRest();
        var range = new Range(context.now().minus(OPERATORS_SHOWN), Optional.empty(), Usage.MAX_OPERATORS);
        Optional<Event.Query> query = events(Event.Query.class, range)
                .map(Events.Stored::event)
                .filter(ended -> ended.queryId().equalsIgnoreCase(id))
                .findFirst()
                .filter(ended -> sees(ended.caller()));
        if (query.isEmpty() && !context.describing()) {
            throw Queries.notFound(id);
        }
        return result(
                OperatorListing.COLUMNS, query.stream().flatMap(ended -> OperatorListing.rows(ended).stream()), range);
    }

    public QueryResult logins() {
        Optional<String> name = arguments.function() == StagedData.TableFunction.LOGIN_HISTORY_BY_USER
                ? Optional.of(userName())
                : Optional.empty();
        Range range = range("TIME_RANGE");
        return result(
                EventListings.LOGIN_FUNCTION,
                events(Event.Login.class, range).filter(login -> {
                    Optional<Event.Named> user =
                            Optional.ofNullable(login.event().user());
                    return (name.isEmpty() || name.equals(user.map(Event.Named::name)))
                            && monitors(user.map(Event.Named::id));
                }),
                range);
    }

    /// A user's own statement is hidden once its role is out of the session's reach.
    private boolean sees(Event.Caller caller) {
        Rights rights = context.names().rights();
        Access access = context.names().access();
        return rights.includes(SystemRole.ACCOUNTADMIN)
                || (caller.userId() == context.session().user().id()
                        && context.sessionRights()
                                .available()
                                .find(caller.role())
                                .isPresent())
                || Optional.ofNullable(caller.warehouse())
                        .map(Event.Named::id)
                        .flatMap(context.names()::locate)
                        .filter(used -> access.has(used, Privilege.MONITOR) || access.has(used, Privilege.OPERATE))
                        .isPresent();
    }

    private boolean monitors(Optional<Long> userId) {
        return context.names().rights().hasOnAccount(Privilege.MONITOR_USER)
                || userId.flatMap(context.names()::locate)
                        .filter(new UserAuthority(context, context.names())::monitors)
                        .isPresent();
    }

    private <T extends Event> Stream<Events.Stored<T>> events(Class<T> kind, Range range) {
        // A clock that was set back must hide nothing.
        Instant end = range.end().orElse(context.now().plus(Events.RETENTION));
        return context.describing()
                ? Stream.empty()
                : context.catalog()
                        .events()
                        .between(accountId(), kind, range.start(), end)
                        .peek(_ -> context.checkCancelled());
    }

    private <T> QueryResult result(Listing<T> listing, Stream<T> items, Range range) {
        return context.tasks()
                .gather(listing.columns(), items.limit(range.limit()).map(listing::row));
    }

    /// Takes the last of the arguments.
    private Range range(String prefix) {
        refuseThroughShare();
        Options options = arguments.options();
        Instant oldest = context.now().minus(SHOWN);
        Function<String, Optional<Instant>> bound = name -> options.take(name).map(option -> {
            Instant time = arguments.time(option);
            // The clock has moved on since the argument was computed.
            if (time.isBefore(oldest.minus(Duration.ofMinutes(1)))) {
                throw SqlException.compilation(
                        ErrorCode.INVALID_PARAMETER_VALUE,
                        option.position(),
                        "Cannot retrieve data from more than 7 days ago. SNOWFLAKE.ACCOUNT_USAGE has a year's.");
            }
            Instant latest = context.now().plus(Events.RETENTION);
            return time.isAfter(latest) ? latest : time;
        });
        var range = new Range(
                bound.apply(prefix + "_START").orElse(oldest),
                bound.apply(prefix + "_END"),
                options.number("RESULT_LIMIT", 1, MAX_LIMIT).orElse(DEFAULT_LIMIT));
        options.refuseRest();
        return range;
    }

    void refuseThroughShare() {
        if (context.names().access().isForeign()) {
            throw SqlException.unsupported(arguments.position(), arguments.function() + " through a share");
        }
    }

    private String userName() {
        return name("USER_NAME").orElse(context.session().user().name());
    }

    /// As an identifier, unless it is spelled just as the session's user or warehouse is.
    Optional<String> name(String argument) {
        return arguments
                .options()
                .text(argument)
                .map(text -> text.equals(context.session().user().name())
                                || text.equals(context.state().warehouse())
                        ? text
                        : String.join(
                                ".",
                                SqlParser.of(context.settings())
                                        .objectName(text)
                                        .texts()));
    }

    private long accountId() {
        return context.session().user().accountId();
    }
}
