package firn.cluster;

import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.SeparateJvm;
import firn.warehouse.api.WarehouseConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;

/// Spark's configuration. A system property of the same name overrides a default, but no setting of security.
final class SparkSettings {
    /// A machine's memory is divided by its count of nodes, so Spark's own accounting must never refuse one.
    static final int UNCOUNTED_MEGABYTES = 1 << 30;

    private static final int MAX_LOCAL_NODES = 512;
    private static final String NEVER = "3650d";

    /// Spark refuses a smaller heap.
    private static final long MIN_HEAP_MEGABYTES = 512;

    private SparkSettings() {}

    /// For every process of the cluster.
    static SparkConf common(ClusterConfig cluster) {
        return new SparkConf()
                .set("spark.authenticate", "true")
                .set("spark.authenticate.secret", cluster.secret())
                .set("spark.network.crypto.enabled", "true")
                .set("spark.network.crypto.cipher", "AES/GCM/NoPadding")
                .set("spark.network.crypto.authEngineVersion", "2")
                .set("spark.network.crypto.saslFallback", "false")
                .set("spark.master.rest.enabled", "false")
                .set("spark.ui.enabled", "false")
                .set("spark.ui.filters", NoPages.class.getName())
                .setIfMissing("spark.network.timeout", "40s")
                .setIfMissing("spark.worker.timeout", "40")
                .setIfMissing("spark.rpc.message.maxSize", "1024")
                .setIfMissing("spark.worker.cleanup.enabled", "true")
                .setIfMissing("spark.worker.cleanup.interval", "60")
                .setIfMissing("spark.worker.cleanup.appDataTtl", "600");
    }

    static SparkConf application(ClusterConfig cluster, WarehouseConfig node) {
        SparkConf settings = common(cluster)
                .setAppName("firn-warehouse")
                .setMaster(
                        cluster.address().equals(ClusterConfig.LOCAL)
                                ? "local-cluster[1,%d,%d]".formatted(MAX_LOCAL_NODES, UNCOUNTED_MEGABYTES)
                                : cluster.address())
                .set("spark.driver.host", cluster.host())
                .set("spark.plugins", NodePlugin.class.getName())
                // A node runs one task at a time, on all its cores, and so leaves the rest for idle nodes to take.
                .set("spark.executor.cores", "1")
                .set("spark.executor.memory", Math.max(MIN_HEAP_MEGABYTES, node.heapBytes() >> 20) + "m")
                .set("spark.executor.extraJavaOptions", String.join(" ", nodeFlags()))
                .setIfMissing("spark.locality.wait", "0")
                .setIfMissing("spark.scheduler.mode", "FAIR")
                .setIfMissing("spark.shuffle.compress", "false")
                .setIfMissing("spark.shuffle.file.buffer", "256k")
                .setIfMissing("spark.shuffle.io.maxRetries", "1")
                .setIfMissing("spark.shuffle.io.retryWait", "500ms")
                .setIfMissing("spark.shuffle.io.connectionCreationTimeout", "10s")
                .setIfMissing("spark.serializer.objectStreamReset", "4")
                .setIfMissing("spark.executor.heartbeatInterval", "4s")
                .setIfMissing("spark.network.timeoutInterval", "4s")
                .setIfMissing("spark.task.maxFailures", "8")
                .setIfMissing("spark.stage.maxConsecutiveAttempts", "8")
                .setIfMissing("spark.task.maxDirectResultSize", "16m")
                .setIfMissing("spark.driver.maxResultSize", "0")
                .setIfMissing("spark.testing.reservedMemory", "0")
                .setIfMissing("spark.ui.retainedJobs", "10")
                .setIfMissing("spark.ui.retainedStages", "10")
                // Only so does an application start without executors. Its size is Firn's to choose.
                .set("spark.dynamicAllocation.enabled", "true")
                .set("spark.dynamicAllocation.schedulerBacklogTimeout", NEVER)
                .set("spark.dynamicAllocation.executorIdleTimeout", NEVER);
        if (cluster.image() != null) {
            settings.set("spark.kubernetes.container.image", cluster.image())
                    .set("spark.executor.memoryOverhead", (node.kernelBytes() >> 20) + "m")
                    .setIfMissing(
                            "spark.kubernetes.executor.request.cores",
                            "" + Runtime.getRuntime().availableProcessors());
        }
        return settings;
    }

    /// A node's working folder is its own.
    private static List<String> nodeFlags() {
        List<String> flags = new ArrayList<>(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+PerfDisableSharedMem",
                "-XX:-CreateCoredumpOnCrash",
                "-Djava.io.tmpdir=.",
                "--enable-native-access=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith(SeparateJvm.CORES_FLAG)
                        || flag.startsWith("-XX:TieredStopAtLevel=")
                        || flag.startsWith("-Dfirn."))
                .forEach(flags::add);
        return flags;
    }

    /// Spark starts executors only from a folder that looks like its own.
    static void makeHome() {
        try {
            Path home = Path.of(System.getenv("SPARK_HOME"));
            Files.createDirectories(home.resolve("jars"));
            Files.createDirectories(home.resolve("local"));
            Files.writeString(home.resolve("RELEASE"), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
