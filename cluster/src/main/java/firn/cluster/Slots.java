package firn.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Which executor has which slot. Spark gives a replacement a new id, and it takes the lowest slot that is free.
final class Slots {
    private record Holder(String executorId, String host) {}

    private final TreeMap<Integer, Holder> holders = new TreeMap<>();

    synchronized void add(String executorId, String host) {
        int slot = 0;
        while (holders.containsKey(slot)) {
            slot++;
        }
        holders.put(slot, new Holder(executorId, host));
    }

    synchronized void remove(String executorId) {
        holders.values().removeIf(holder -> holder.executorId().equals(executorId));
    }

    synchronized boolean isEmpty() {
        return holders.isEmpty();
    }

    synchronized @Nullable String executorId(int slot) {
        Holder holder = holders.get(slot);
        return holder == null ? null : holder.executorId();
    }

    /// As Spark spells a preference; none for an empty slot.
    synchronized List<String> locations(int slot) {
        Holder holder = holders.get(slot);
        return holder == null ? List.of() : List.of("executor_" + holder.host() + "_" + holder.executorId());
    }

    /// Leaves no more than so many, in the lowest slots. Returns the executors that must go.
    synchronized List<String> shrinkTo(int count) {
        List<String> surplus = new ArrayList<>();
        while (holders.size() > count) {
            surplus.add(holders.pollLastEntry().getValue().executorId());
        }
        while (!holders.isEmpty() && holders.lastKey() >= count) {
            Holder moved = holders.pollLastEntry().getValue();
            add(moved.executorId(), moved.host());
        }
        return surplus;
    }
}
