package firn.cli;

import firn.services.StartupException;
import firn.storage.crypto.Secret;
import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.Launcher;
import firn.warehouse.api.SeparateJvm;
import firn.warehouse.spread.Nodes;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The flags of `firn serve` that give warehouses their nodes.
final class ClusterOptions {
    private static final String SECRET_VARIABLE = "FIRN_CLUSTER_SECRET";
    private static final int MIN_SECRET_LENGTH = 16;

    @Option(
            names = "--cores",
            paramLabel = "N",
            defaultValue = "${env:FIRN_CORES:-0}",
            description = "The cores of each node (FIRN_CORES; default: all of its machine's).")
    private int cores;

    @Option(
            names = "--cluster",
            paramLabel = "ADDRESS",
            defaultValue = "${env:FIRN_CLUSTER}",
            description = "Where warehouses get their nodes: local, spark://HOST:PORT or k8s://URL"
                    + " (FIRN_CLUSTER; default: each is one process).")
    private @Nullable String address;

    @Option(
            names = "--cluster-host",
            paramLabel = "ADDRESS",
            defaultValue = "${env:FIRN_CLUSTER_HOST:-127.0.0.1}",
            description = "The address at which nodes reach this machine (FIRN_CLUSTER_HOST; default: 127.0.0.1).")
    private String host = "";

    @Option(
            names = "--cluster-image",
            paramLabel = "IMAGE",
            defaultValue = "${env:FIRN_CLUSTER_IMAGE}",
            description = "Firn's image, for nodes on Kubernetes (FIRN_CLUSTER_IMAGE).")
    private @Nullable String image;

    Launcher launcher(Path log) {
        if (cores < 0) {
            throw new StartupException("--cores must not be negative.");
        }
        return new SeparateJvm(log, cores, address == null || address.isEmpty() ? null : cluster(address));
    }

    private ClusterConfig cluster(String where) {
        boolean isKubernetes = where.startsWith("k8s://");
        if (!where.equals(ClusterConfig.LOCAL) && !where.startsWith("spark://") && !isKubernetes) {
            throw new StartupException("--cluster must be local, spark://HOST:PORT or k8s://URL.");
        }
        if (isKubernetes == (image == null || image.isEmpty())) {
            throw new StartupException("--cluster k8s://… and --cluster-image go together.");
        }
        requireModule();
        return new ClusterConfig(
                where,
                host,
                where.startsWith("spark://") ? secret() : Secret.random().base64(),
                isKubernetes ? image : null);
    }

    static void requireModule() {
        if (Nodes.Manager.find().isEmpty()) {
            throw new StartupException("The cluster module is not on the class path. Start Firn with ./firn.");
        }
    }

    static String secret() {
        String secret = System.getenv(SECRET_VARIABLE);
        if (secret == null || secret.length() < MIN_SECRET_LENGTH) {
            throw new StartupException(
                    "Set %s to the same %d or more characters for the master, the workers and the servers."
                            .formatted(SECRET_VARIABLE, MIN_SECRET_LENGTH));
        }
        return secret;
    }
}
