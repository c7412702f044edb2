package firn.sql.tree;

import firn.sql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A body with its WITH, ORDER BY and LIMIT. TOP and FETCH arrive as the limit.
///
/// @param orderByAll the direction of ORDER BY ALL, which excludes `orderBy`
/// @param limit a number, bind or variable, or NULL or `''` for no limit; likewise `offset`
public record Query(
        Position position,
        List<Cte> with,
        QueryBody body,
        List<SortItem> orderBy,
        @Nullable OrderByAll orderByAll,
        @Nullable Expr limit,
        @Nullable Expr offset)
        implements QueryBody {

    public static Query of(QueryBody body) {
        return body instanceof Query query
                ? query
                : new Query(body.position(), List.of(), body, List.of(), null, null, null);
    }

    public boolean isOrdered() {
        return !orderBy.isEmpty() || orderByAll != null;
    }

    /// One query that WITH names.
    ///
    /// @param recursive whether RECURSIVE is written; a CTE may refer to itself without it
    public record Cte(Position position, Identifier name, List<Identifier> columns, Query query, boolean recursive) {}

    public record OrderByAll(
            Position position, boolean descending, @Nullable Boolean nullsFirst) {}
}
