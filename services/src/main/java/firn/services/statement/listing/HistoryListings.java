package firn.services.statement.listing;

import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.catalog.Dropped;
import firn.catalog.Namespace;
import firn.services.reply.Outcome;
import firn.services.statement.Listing;
import firn.services.statement.Located;
import firn.services.statement.Retained;
import firn.services.statement.StatementContext;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// SHOW … HISTORY: the live objects, and then those that UNDROP can still restore.
final class HistoryListings {
    private final StatementContext context;

    HistoryListings(StatementContext context) {
        this.context = context;
    }

    Outcome show(Statement.Show show) {
        var scope = new ShowScope(context, show.scope());
        var listings = new ObjectListings(context);
        return switch (show.kind()) {
            case DATABASES ->
                show(
                        show,
                        ObjectKind.DATABASE,
                        scope.inAccount(Namespace.DATABASE),
                        List.of(context.session().user().accountId()),
                        listings.databases());
            case SCHEMAS -> show(show, ObjectKind.SCHEMA, scope.schemas(), ids(scope.ofSchemas()), listings.schemas());
            case TABLES ->
                show(
                        show,
                        ObjectKind.TABLE,
                        scope.inSchemas(Namespace.RELATION),
                        ids(scope.ofSchemaObjects()),
                        listings.tables());
            default -> throw SqlException.unsupported(show.position(), "SHOW %s HISTORY".formatted(show.kind()));
        };
    }

    private Outcome show(
            Statement.Show show, ObjectKind kind, List<Located> live, List<Long> parentIds, Listing<Located> columns) {
        Retained retained = context.past().retained(context.snapshot());
        List<Located> all = new ArrayList<>(live);
        Map<Long, Instant> dropTimes = new HashMap<>();
        for (long parentId : parentIds) {
            for (Dropped dropped : retained.timeline()
                    .dropped(parentId, Namespace.of(kind), context.session().id())) {
                if (dropped.before().number() < context.snapshot().number() && retained.canRestore(dropped)) {
                    // Its containers may have other names and retentions by now.
                    int days = retained.locate(dropped).orElseThrow().retentionDays();
                    context.names()
                            .access()
                            .show(new Located(
                                    withDays(dropped.object(), days),
                                    Located.find(context.snapshot(), parentId)
                                            .filter(_ -> kind != ObjectKind.DATABASE)
                                            .orElse(null)))
                            .ifPresent(all::add);
                    dropTimes.put(dropped.object().id(), dropped.droppedAt());
                }
            }
        }
        all.removeIf(located -> located.object().kind() != kind);
        return (show.terse() ? ObjectListings.TERSE : columns)
                .timestampAfter(
                        show.terse() ? "schema_name" : "retention_time",
                        "dropped_on",
                        located -> Optional.ofNullable(
                                dropTimes.get(located.object().id())))
                .of(context, ShowFilter.apply(show, all, Located::name));
    }

    private static List<Long> ids(List<Located> containers) {
        return Lists.map(
                Lists.without(containers, container -> container.database().isImported()),
                container -> container.object().id());
    }

    private static CatalogObject withDays(CatalogObject object, int days) {
        Definition definition = object.definition();
        return object.withDefinition(definition.withRetention(
                new Definition.Retention(definition.retention().failSafe(), days)));
    }
}
