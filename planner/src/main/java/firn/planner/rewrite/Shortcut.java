package firn.planner.rewrite;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/// A rewrite that only saves time, and so can be left out to compare answers and times.
public enum Shortcut {
    PRUNE_FOR_LIMIT,
    ANSWER_FROM_STATISTICS,
    AGGREGATE_BEFORE_JOIN,
    SHARE_CORRELATED_SCAN;

    /// The system property that names one to leave out.
    public static final String WITHOUT = "firn.without";

    static final Set<Shortcut> IN_USE = allBut(System.getProperty(WITHOUT, ""));

    public static Set<Shortcut> allBut(String name) {
        return Arrays.stream(values())
                .filter(shortcut -> !shortcut.name().equals(name))
                .collect(Collectors.toUnmodifiableSet());
    }
}
