package firn.warehouse.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Where warehouses get their nodes.
///
/// @param address `local`, `spark://…` or `k8s://…`
/// @param host at which nodes reach a warehouse's process
/// @param secret which authenticates the cluster's processes to each other, and from which they derive their keys
/// @param image of the nodes' pods; null except on Kubernetes
public record ClusterConfig(
        String address,
        String host,
        String secret,
        @Nullable String image) {
    public static final String LOCAL = "local";

    /// Hands the configuration to a warehouse's process, out of sight of other users.
    private static final String VARIABLE = "FIRN_WAREHOUSE_CLUSTER";

    /// That of this warehouse process.
    public static Optional<ClusterConfig> inherited() {
        return Optional.ofNullable(System.getenv(VARIABLE))
                .map(json -> Wire.decode(json.getBytes(UTF_8), ClusterConfig.class));
    }

    /// For a process that takes part in the cluster, and keeps its files in a folder.
    public Map<String, String> environment(Path folder) {
        return Map.of(
                VARIABLE,
                new String(Wire.encode(this, ClusterConfig.class), UTF_8),
                "SPARK_HOME",
                folder.toAbsolutePath().resolve("spark").toString(),
                "SPARK_LOCAL_DIRS",
                folder.toAbsolutePath().resolve("spark/local").toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_DIST_CLASSPATH",
                System.getProperty("java.class.path"),
                "SPARK_LOCAL_IP",
                host,
                "SPARK_LOCAL_HOSTNAME",
                host,
                "JAVA_HOME",
                System.getProperty("java.home"));
    }

    @Override
    public String toString() {
        return address;
    }
}
