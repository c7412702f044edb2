package firn.services.statement.listing;

import firn.planner.plan.ResultColumn;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.StatementContext;
import firn.services.statement.listing.CatalogReader.Entry;
import firn.services.statement.stage.PastLoads;
import firn.sql.value.Value;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/// The schema of views over the catalog that every database has.
public final class InformationSchema {
    public static final String NAME = "INFORMATION_SCHEMA";

    static final BuiltInSchema SCHEMA = new BuiltInSchema(
            NAME,
            "Views of this database's objects",
            0,
            Stream.of(
                            ObjectViews.ALL,
                            RelationViews.ALL,
                            ConstraintViews.ALL,
                            LoadListings.VIEWS,
                            RoleViews.ALL,
                            AbsentObjects.VIEWS)
                    .flatMap(List::stream)
                    .toList());

    /// One of its views.
    ///
    /// @param entries gives the rows' objects in a database
    record View<T>(
            String name,
            String comment,
            BiFunction<CatalogReader, Located, List<Entry<T>>> entries,
            Listing<Entry<T>> listing)
            implements BuiltInSchema.View {
        @Override
        public List<ResultColumn> columns() {
            return listing.columns();
        }

        @Override
        public Stream<List<Value>> rows(StatementContext context, Located database) {
            var reader = new CatalogReader(
                    context.snapshot(),
                    context.names(),
                    context.catalog().counters(),
                    new PastLoads(context)::recent,
                    new GrantListings(context)::shownOn,
                    context.session().user().id());
            return entries.apply(reader, database).stream().map(listing::row);
        }
    }

    private InformationSchema() {}
}
