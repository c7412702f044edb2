package firn.services.statement.listing;

import com.google.re2j.Pattern;
import firn.sql.tree.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/// LIKE, STARTS WITH, LIMIT and FROM. Only LIKE ignores case.
public final class ShowFilter {
    private ShowFilter() {}

    public static <T> List<T> apply(Statement.Show show, List<T> items, Function<T, String> name) {
        String like = show.like();
        String prefix = show.startsWith();
        String from = show.from();
        Long limit = show.limit();
        Predicate<String> matches = like == null ? _ -> true : compile(like)::matches;
        Predicate<String> wanted = matches.and(text -> prefix == null || text.startsWith(prefix))
                .and(text -> from == null || text.compareTo(from) > 0);
        return items.stream()
                .filter(item -> wanted.test(name.apply(item)))
                .limit(limit == null ? Long.MAX_VALUE : limit)
                .toList();
    }

    private static Pattern compile(String like) {
        var expression = new StringBuilder();
        boolean escaped = false;
        for (int code : like.codePoints().toArray()) {
            if (!escaped && code == '\\') {
                escaped = true;
                continue;
            }
            if (!escaped && (code == '%' || code == '_')) {
                expression.append(code == '%' ? ".*" : ".");
            } else {
                expression.append(Pattern.quote(Character.toString(code)));
            }
            escaped = false;
        }
        return Pattern.compile(expression.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }
}
