package firn.sql.parser;

import firn.sql.Position;
import firn.sql.tree.Expr;
import firn.sql.tree.Query;
import firn.sql.tree.QueryBody;
import firn.sql.tree.Relation;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// Queries that stand for other syntax.
public final class Selects {
    private Selects() {}

    /// `SELECT values FROM from`, where every column has the given name.
    public static Query of(Position position, String name, List<Expr> values, List<Relation> from) {
        List<QueryBody.SelectItem> items = values.stream()
                .map(value -> new QueryBody.SelectItem(value.position(), value, null, name))
                .toList();
        return Query.of(new QueryBody.Select(position, false, items, from, null, null, null, null, List.of(), null));
    }

    /// `SELECT * FROM from`.
    public static Query all(Relation from) {

        return of(from.position(), "*", List.of(Expr.Star.bare(from.position())), List.of(from));
    }

    /// `WITH cte (query)`.
    public static Query with(Query.Cte cte, Query query) {
        return new Query(query.position(), List.of(cte), query, List.of(), null, null, null);
    }

    /// The value of a query that is nothing but `SELECT value`.
    public static Optional<Expr> loneValue(Query query) {
        return query.body() instanceof QueryBody.Select select
                        && select.items().size() == 1
                        && !(select.items().getFirst().value() instanceof Expr.Star)
                        && query.with().isEmpty()
                        && query.orderBy().isEmpty()
                        && select.from().isEmpty()
                        && Stream.of(
                                        query.limit(),
                                        query.offset(),
                                        select.hierarchy(),
                                        select.where(),
                                        select.groupBy(),
                                        select.having(),
                                        select.qualify())
                                .allMatch(Objects::isNull)
                ? Optional.of(select.items().getFirst().value())
                : Optional.empty();
    }
}
