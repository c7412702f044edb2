package firn.services.statement.listing;

import firn.catalog.Event;
import firn.catalog.Events;
import firn.planner.plan.ResultColumn;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.sql.value.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// SNOWFLAKE.ACCOUNT_USAGE. Whoever may use its database sees the whole account there.

final class AccountUsage {
    static final BuiltInSchema SCHEMA = new BuiltInSchema(
            "ACCOUNT_USAGE",
            "The account's activity, users, grants and storage",
            1L << 62,
            Stream.of(histories(), PrincipalViews.all(), StorageViews.all(), WarehouseHistory.views())
                    .flatMap(List::stream)
                    .toList());

    record View<T>(String name, String comment, Function<StatementContext, Stream<T>> items, Listing<T> listing)
            implements BuiltInSchema.View {
        @Override
        public List<ResultColumn> columns() {
            return listing.columns();
        }

        @Override
        public Stream<List<Value>> rows(StatementContext context, Located database) {
            return items.apply(context).map(listing::row);
        }
    }

    private AccountUsage() {}

    static long accountId(StatementContext context) {
        return context.names().rights().accountId();
    }

    static <T extends Event> Stream<Events.Stored<T>> events(StatementContext context, Class<T> kind) {
        return context.catalog()
                .events()
                .between(
                        accountId(context),
                        kind,
                        context.now().minus(Events.RETENTION),
                        context.now().plus(Events.RETENTION));
    }

    private static List<View<?>> histories() {
        return List.of(
                new View<>(
                        "ACCESS_HISTORY",
                        "What each statement read and changed",
                        context -> queries(context).filter(query -> query.accesses() != null),
                        EventListings.ACCESSES),
                new View<>(
                        "LOGIN_HISTORY",
                        "Attempts to log in",
                        context -> events(context, Event.Login.class),
                        EventListings.LOGIN_VIEW),
                new View<>(
                        "QUERY_HISTORY",
                        "Statements that have ended",
                        AccountUsage::queries,
                        EventListings.QUERY_VIEW));
    }

    private static Stream<Event.Query> queries(StatementContext context) {
        return events(context, Event.Query.class).map(Events.Stored::event);
    }
}
