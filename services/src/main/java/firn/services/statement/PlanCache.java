package firn.services.statement;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import firn.catalog.Session;
import firn.catalog.SessionState;
import firn.planner.Bindings;
import firn.planner.plan.PlanSize;
import firn.planner.plan.QueryPlan;
import firn.sql.Settings;
import firn.sql.tree.Query;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// The plans of recent queries. One is used again only for the same user, session state, definitions, grants and
/// partitions, so that planning anew would give the same plan and pass the same checks.
public final class PlanCache {
    private static final int MAX_TEXT_LENGTH = 100_000;
    private static final int BYTES_PER_CHARACTER = 100;
    private static final long MAX_BYTES = 32 << 20;

    private final Cache<Key, Entry> plans = Caffeine.newBuilder()
            .maximumWeight(Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 16))
            .<Key, Entry>weigher((_, entry) -> entry.bytes())
            // Comparing syntax trees takes the deep stack of a statement's thread.
            .executor(Runnable::run)
            .build();

    /// @param sessionId 0 unless the session has temporary objects
    private record Key(
            Query query,
            Bindings bindings,
            Settings settings,
            long userId,
            @Nullable Long onlyRoleId,
            SessionState state,
            long sessionId,
            long definitionsVersion) {}

    private record Entry(QueryPlan plan, Reads reads, int bytes) {}

    QueryPlan plan(StatementContext context, Query query) {
        OptionalLong version = context.snapshot().definitionsVersion();
        int length = context.invocation().parsed().text().length();
        if (version.isEmpty() || length > MAX_TEXT_LENGTH) {
            return context.planner().planQuery(query);
        }
        Session session = context.session();
        var key = new Key(
                query,
                context.invocation().bindings(),
                context.settings(),
                session.user().id(),
                session.origin().onlyRoleId(),
                session.state(),
                context.snapshot().hasTemporaryObjects(session.id()) ? session.id() : 0,
                version.getAsLong());
        Entry known = plans.getIfPresent(key);
        if (known != null && isCurrent(context, known)) {
            context.reads().addAll(known.reads());
            return known.plan();
        }
        QueryPlan plan = context.planner().planQuery(query);
        if (!context.reads().hasPassing()) {
            var reads = new Reads();
            reads.addAll(context.reads());
            plans.put(key, new Entry(plan, reads, bytes(key, length, plan, reads)));
        }
        return plan;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isCurrent(StatementContext context, Entry entry) {
        return entry.reads().scanned().entrySet().stream()
                .allMatch(table -> context.metadata().partitions(table.getKey()) == table.getValue());
    }

    /// An entry also holds on to lists of partitions that their tables have since replaced.
    private static int bytes(Key key, int textLength, QueryPlan plan, Reads reads) {
        long bytes = (long) textLength * BYTES_PER_CHARACTER
                + 2L * key.bindings().toString().length()
                + PlanSize.of(plan.root())
                + reads.scanned().values().stream().mapToLong(List::size).sum() * PlanSize.BYTES_PER_PARTITION;
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }
}
