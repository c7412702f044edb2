package firn.services.statement.listing;

import firn.catalog.Event;
import firn.catalog.Events;
import firn.catalog.Privilege;
import firn.catalog.WarehouseUse.Interval;
import firn.catalog.WarehouseUse.Measure;
import firn.catalog.WarehouseUse.Span;
import firn.services.statement.Errors;
import firn.services.statement.Listing;
import firn.services.statement.StatementContext;
import firn.services.statement.TableArguments;
import firn.sql.ErrorCode;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.tree.Expr;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Option;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import firn.warehouse.api.QueryResult;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Warehouses' metering, load and events: ACCOUNT_USAGE's views, and INFORMATION_SCHEMA's table functions.
public record WarehouseHistory(StatementContext context, TableArguments arguments) {
    private static final Duration METERING_SHOWN = Duration.ofDays(185);
    private static final Duration DEFAULT_LOAD_RANGE = Duration.ofMinutes(10);
    private static final Duration FINE_LOAD_RANGE = Duration.ofHours(8);

    private static final Listing<Interval> INTERVALS = new Listing<Interval>()
            .timestamp("START_TIME", Interval::start)
            .timestamp("END_TIME", Interval::end)
            .number("WAREHOUSE_ID", interval -> interval.subject().warehouseId())
            .text("WAREHOUSE_NAME", interval -> interval.subject().name());

    /// A node uses one credit in an hour, and the services use none.
    private static final Listing<Interval> METERING = INTERVALS
            .with("CREDITS_USED", DataType.number(38, 9), average(Measure.NODES, 9))
            .with("CREDITS_USED_COMPUTE", DataType.number(38, 9), average(Measure.NODES, 9))
            .with(
                    "CREDITS_USED_CLOUD_SERVICES",
                    DataType.number(38, 9),
                    _ -> new Value.Decimal(BigDecimal.ZERO.setScale(9)))
            .with("CREDITS_ATTRIBUTED_COMPUTE_QUERIES", DataType.number(38, 9), average(Measure.BUSY_NODES, 9));

    private static final Listing<Interval> METERING_FUNCTION = METERING.pick(
            "START_TIME END_TIME WAREHOUSE_NAME CREDITS_USED CREDITS_USED_COMPUTE CREDITS_USED_CLOUD_SERVICES");
    private static final Listing<Interval> LOAD_FUNCTION =
            withLoad(INTERVALS.pick("START_TIME END_TIME WAREHOUSE_NAME"), 2);

    private static final Listing<Event.Warehouse> EVENTS = new Listing<Event.Warehouse>()
            .timestamp("TIMESTAMP", event -> Instant.ofEpochMilli(event.time()))
            .number("WAREHOUSE_ID", event -> event.warehouse().id())
            .text("WAREHOUSE_NAME", event -> event.warehouse().name())
            .number("CLUSTER_NUMBER", Event.Warehouse::cluster)
            .text("EVENT_NAME", Event.Warehouse::name)
            .text("EVENT_REASON", Event.Warehouse::reason)
            .text("EVENT_STATE", event -> event.completed() ? "COMPLETED" : "STARTED")
            .text("USER_NAME", ofInitiator(Event.Initiator::userName))
            .text("ROLE_NAME", ofInitiator(Event.Initiator::role))
            .text("QUERY_ID", ofInitiator(Event.Initiator::queryId))
            .text("SIZE", Event.Warehouse::size)
            .text(
                    "CLUSTER_COUNT",
                    event -> event.clusters() == null ? null : event.clusters().toString())
            .text("WAREHOUSE_TYPE", event -> event.size() == null ? null : "STANDARD")
            .absent("RESOURCE_CONSTRAINT");

    static List<AccountUsage.View<?>> views() {
        return List.of(
                new AccountUsage.View<>(
                        "WAREHOUSE_EVENTS_HISTORY",
                        "Changes to warehouses and their clusters",
                        context -> {
                            context.environment().warehouses().flush();
                            return AccountUsage.events(context, Event.Warehouse.class)
                                    .map(Events.Stored::event);
                        },
                        EVENTS),
                new AccountUsage.View<>(
                        "WAREHOUSE_LOAD_HISTORY",
                        "The statements that ran and waited, on average over five minutes",
                        context -> all(context, Span.FIVE_MINUTES),
                        withLoad(INTERVALS, 9)),
                new AccountUsage.View<>(
                        "WAREHOUSE_METERING_HISTORY",
                        "The credits that warehouses used in each hour",
                        context -> all(context, Span.HOUR),
                        METERING));
    }

    public QueryResult metering() {
        Instant start = time(arguments.required("DATE_RANGE_START"), METERING_SHOWN);
        Instant end = end(METERING_SHOWN);
        Optional<String> name = name();
        Stream<Interval> rows = context.names().rights().hasOnAccount(Privilege.MONITOR_USAGE)
                ? intervals(context, Span.HOUR, start, end)
                        .filter(hour -> name.isEmpty()
                                || name.get().equals(hour.subject().name()))
                        .sorted(Comparator.comparing(hour -> hour.subject().name()))
                : Stream.empty();
        return context.tasks().gather(METERING_FUNCTION.columns(), rows.map(METERING_FUNCTION::row));
    }

    public QueryResult load() {
        Duration shown = Span.FIVE_SECONDS.retention;
        Instant end = end(shown);
        Instant start = arguments
                .options()
                .take("DATE_RANGE_START")
                .map(option -> time(option, shown))
                .orElse(end.minus(DEFAULT_LOAD_RANGE));
        List<String> name =
                List.of(name().or(() -> Optional.ofNullable(context.state().warehouse()))
                        .orElseThrow(Errors::noWarehouse));
        long id = context.names().require(ObjectKind.WAREHOUSE, name).id();
        boolean mayMonitor = context.names().rights().hasOnAccount(Privilege.MONITOR_USAGE)
                || context.names().access().has(context.names().locate(ObjectKind.WAREHOUSE, name), Privilege.MONITOR);
        Span span = start.plus(FINE_LOAD_RANGE).isAfter(end) ? Span.FIVE_SECONDS : Span.FIVE_MINUTES;
        Stream<Interval> rows = mayMonitor
                ? intervals(context, span, start, end)
                        .filter(interval -> interval.subject().warehouseId() == id)
                : Stream.empty();
        return context.tasks().gather(LOAD_FUNCTION.columns(), rows.map(LOAD_FUNCTION::row));
    }

    /// Takes the last of the arguments.
    private Optional<String> name() {
        var functions = new HistoryFunctions(context, arguments);
        functions.refuseThroughShare();
        Optional<String> name = functions.name("WAREHOUSE_NAME");
        arguments.options().refuseRest();
        return name;
    }

    private Instant end(Duration shown) {
        return arguments
                .options()
                .take("DATE_RANGE_END")
                .map(option -> time(option, shown))
                .filter(context.now()::isAfter)
                .orElse(context.now());
    }

    /// Only the end of a range comes as a date, which stands for all of that day.
    private Instant time(Option option, Duration shown) {
        Instant time = option.value() instanceof Option.Constant(var _, Expr.Literal(var _, Value.Date date))
                ? LocalDate.ofEpochDay(date.epochDay() + 1)
                        .atStartOfDay(ZoneId.of(context.settings().text(SessionParameter.TIMEZONE)))
                        .toInstant()
                : arguments.time(option);
        if (time.isBefore(context.now().minus(shown))) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    option.position(),
                    "Cannot retrieve data from more than %d days ago. SNOWFLAKE.ACCOUNT_USAGE has a year's."
                            .formatted(shown.toDays()));
        }
        return time;
    }

    /// The least that a cluster is metered for can reach into the next interval.
    private static Stream<Interval> all(StatementContext context, Span span) {
        return intervals(
                context,
                span,
                context.now().minus(span.retention),
                context.now().plus(span.length));
    }

    private static Stream<Interval> intervals(StatementContext context, Span span, Instant start, Instant end) {
        if (context.describing() || start.isAfter(end)) {
            return Stream.empty();
        }
        context.environment().warehouses().flush();
        return context.catalog().warehouseUse().between(AccountUsage.accountId(context), span, start, end);
    }

    private static Listing<Interval> withLoad(Listing<Interval> start, int scale) {
        Listing<Interval> listing = start;
        for (Measure measure :
                List.of(Measure.RUNNING, Measure.QUEUED_LOAD, Measure.QUEUED_PROVISIONING, Measure.BLOCKED)) {
            listing = listing.with("AVG_" + measure, DataType.number(38, scale), average(measure, scale));
        }
        return listing;
    }

    private static Function<Interval, Value> average(Measure measure, int scale) {
        return interval -> new Value.Decimal(BigDecimal.valueOf(interval.millisOf(measure))
                .divide(BigDecimal.valueOf(interval.span().length.toMillis()), scale, RoundingMode.HALF_UP));
    }

    private static Listing.TextCell<Event.Warehouse> ofInitiator(Function<Event.Initiator, String> part) {
        return event -> Optional.ofNullable(event.initiator()).map(part).orElse(null);
    }
}
