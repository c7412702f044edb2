package firn.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/// Changed copies of lists.
public final class Lists {
    private Lists() {}

    public static <T> List<T> both(List<T> first, List<T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    /// A loop rather than a stream, whose frames would multiply the stack that a deep tree needs.
    public static <A, B> List<B> map(List<A> items, Function<? super A, ? extends B> change) {
        List<B> changed = new ArrayList<>(items.size());
        for (A item : items) {
            changed.add(change.apply(item));
        }
        return changed;
    }

    public static <T> List<T> pick(List<T> items, List<Integer> indexes) {
        return map(indexes, items::get);
    }

    public static <T> List<T> plus(List<T> list, T item) {
        return both(list, List.of(item));
    }

    public static <T> List<T> without(List<T> list, Predicate<T> unwanted) {
        return list.stream().filter(unwanted.negate()).toList();
    }
}
