package firn.warehouse.spread;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/// Parts a list into neighbours of about equal weight.
final class Runs {
    private Runs() {}

    /// At most so many, and none empty.
    static <T> List<List<T>> of(List<T> items, ToLongFunction<T> weight, int count) {
        double total = items.stream()
                .mapToDouble(item -> 1.0 + weight.applyAsLong(item))
                .sum();
        Map<Integer, List<T>> runs = new TreeMap<>();
        double before = 0;
        for (T item : items) {
            double own = 1.0 + weight.applyAsLong(item);
            runs.computeIfAbsent((int) ((before + own / 2) * count / total), _ -> new ArrayList<>())
                    .add(item);
            before += own;
        }
        return List.copyOf(runs.values());
    }
}
