package firn.services.compaction;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;

/// The ranges of clustering keys that this server has measured. None of it is needed after a restart.
public final class ClusteringState {
    private static final int BYTES_PER_RANGE = 500;

    private final Cache<Measured, KeyRange> ranges = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
            .<Measured, KeyRange>weigher(
                    (_, range) -> BYTES_PER_RANGE + 2 * range.toString().length())
            .build();

    /// @param key all that the key's values depend on, but the file
    record Measured(String location, String key) {}

    Map<Measured, KeyRange> ranges() {
        return ranges.asMap();
    }
}
