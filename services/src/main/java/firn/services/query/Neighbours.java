package firn.services.query;

import firn.catalog.Session;
import firn.services.reply.Outcome;
import firn.services.statement.OtherQueries;
import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;

/// The other statements of a user, as one statement sees them.
///
/// @param piped the steps before it in its `->>` chain
record Neighbours(
        QueryRegistry registry, Session session, LocalQuery own, QueryRegistry.Earlier earlier, List<String> piped)
        implements OtherQueries {
    @Override
    public Optional<String> earlierId(long which) {
        return earlier.find(which);
    }

    @Override
    public Optional<String> pipedId(int stepsBack) {
        return new QueryIds(List.of(), piped).find(-stepsBack);
    }

    @Override
    public Outcome.Rows result(String queryId) {
        Query query = registry.find(session, queryId).orElseThrow(() -> Queries.notFound(queryId));
        if (query.outcome().isEmpty() && isOwn(query)) {
            throw Queries.notFound(queryId);
        }
        if (query.await(own.cancellation()) instanceof Outcome.Rows rows) {
            return rows;
        }
        throw new SqlException(
                ErrorCode.STATEMENT_HAS_NO_RESULT,
                "Query %s has no result because it failed or only moved files".formatted(queryId));
    }

    @Override
    public boolean cancel(String queryId, LongPredicate ofUser) {
        Optional<Query> running = registry.running().stream()
                .filter(query -> query.id().equals(queryId)
                        && query.outcome().isEmpty()
                        && ofUser.test(query.identity().userId()))
                .findFirst();
        running.ifPresent(Query::cancel);
        return running.isPresent();
    }

    @Override
    public void cancelAllOfUser(long userId) {
        registry.running().stream()
                .filter(query -> query.identity().userId() == userId && !isOwn(query))
                .forEach(Query::cancel);
    }

    @Override
    public void discloseOnce(String queryId, Outcome reply) {
        registry.runningHere(queryId).orElseThrow().discloseOnce(reply);
    }

    @Override
    public int cancelAll(long sessionId, LongPredicate ofUser) {
        List<Query> running = registry.running().stream()
                .filter(query -> query.identity().sessionId() == sessionId
                        && ofUser.test(query.identity().userId())
                        && !isOwn(query))
                .toList();
        running.forEach(Query::cancel);
        return (int) running.stream().map(Query::rootId).distinct().count();
    }

    private boolean isOwn(Query query) {
        return query.rootId().equals(own.rootId());
    }
}
