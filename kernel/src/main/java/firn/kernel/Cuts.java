package firn.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/// Cuts a list of items that have sizes.
public final class Cuts {
    private Cuts() {}

    /// Runs of about so many bytes each, and of even size, so that no sliver is left at the end.
    public static <T> List<List<T>> even(List<T> items, ToLongFunction<T> bytes, long bytesEach) {
        long remaining = items.stream().mapToLong(bytes).sum();
        List<List<T>> runs = new ArrayList<>();
        int from = 0;
        while (from < items.size()) {
            long share = remaining / Math.max(1, Math.round((double) remaining / bytesEach));
            long taken = bytes.applyAsLong(items.get(from));
            int to = from + 1;
            while (to < items.size() && taken + bytes.applyAsLong(items.get(to)) / 2 <= share) {
                taken += bytes.applyAsLong(items.get(to++));
            }
            runs.add(items.subList(from, to));
            remaining -= taken;
            from = to;
        }
        return runs;
    }

    /// Runs that are as long as so many bytes allow. A larger item is a run by itself.
    public static <T> List<List<T>> atMost(List<T> items, ToLongFunction<T> bytes, long maxBytes) {
        List<List<T>> runs = new ArrayList<>();
        long room = -1;
        for (T item : items) {
            long size = bytes.applyAsLong(item);
            if (size > room) {
                runs.add(new ArrayList<>());
                room = maxBytes;
            }
            runs.getLast().add(item);
            room -= size;
        }
        return runs;
    }

    /// At most so many runs of about equal weight, and none empty.
    public static <T> List<List<T>> into(List<T> items, ToLongFunction<T> weight, int count) {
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
