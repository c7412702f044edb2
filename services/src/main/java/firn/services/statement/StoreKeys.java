package firn.services.statement;

import firn.storage.crypto.WriteKey;
import java.util.List;

/// Where things lie in the object store. No key holds text that a user wrote. The first two characters of an id make
/// a folder, so that none grows too large to list.
public final class StoreKeys {
    public static final String RESULTS = "results/";
    public static final String PARTITIONS = "partitions/";
    public static final String STAGES = "stages/";

    /// Clean-up deletes every file under these that the catalog does not name.
    public static final List<String> CATALOGED = List.of(PARTITIONS, STAGES);

    private StoreKeys() {}

    /// The start of the keys of a task's chunks.
    static String results(String taskId) {
        return RESULTS + spread(taskId) + WriteKey.SEPARATOR;
    }

    /// The start of the keys of a task's partitions.
    public static String partitions(String taskId) {
        return PARTITIONS + spread(taskId) + WriteKey.SEPARATOR;
    }

    /// The start of the keys of the staged files that a task or an upload makes.
    public static String stagedFiles(String taskId) {
        return STAGES + spread(taskId) + WriteKey.SEPARATOR;
    }

    private static String spread(String id) {
        return id.substring(0, 2) + "/" + id;
    }
}
