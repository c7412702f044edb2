package firn.cli;

import firn.services.StartupException;
import firn.warehouse.api.ClusterConfig;
import firn.warehouse.api.SeparateJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/// `firn node`: runs a cluster's master or one of its workers, in a process that has the variables that Spark needs.
@Command(name = "node", description = "Start the master of a cluster, or a worker.", sortOptions = false)
final class NodeCommand implements Callable<Integer> {
    private static final int MASTER_PORT = 7077;

    @Parameters(paramLabel = "master|worker", description = "A master hands out the nodes that workers run.")
    private String role = "";

    @Option(
            names = "--master",
            paramLabel = "ADDRESS",
            defaultValue = "${env:FIRN_MASTER}",
            description = "For a worker, spark://HOST:PORT (FIRN_MASTER).")
    private @Nullable String master;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            defaultValue = "${env:FIRN_HOST:-127.0.0.1}",
            description = "The address at which the cluster reaches this machine (FIRN_HOST; default: 127.0.0.1).")
    private String host = "";

    @Option(
            names = "--port",
            paramLabel = "N",
            defaultValue = "${env:FIRN_PORT}",
            description = "(FIRN_PORT; default: 7077 for a master, and any free one for a worker).")
    private @Nullable Integer port;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            defaultValue = "${env:FIRN_NODES:-1}",
            description = "How many nodes a worker runs at most (FIRN_NODES; default: 1).")
    private int nodes;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            defaultValue = "${env:FIRN_DATA:-firn-node}",
            description = "The folder for caches and logs, all disposable (FIRN_DATA; default: ./firn-node).")
    private Path data = Path.of("");

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean isWorker = role.equals("worker");
        if (!isWorker && !role.equals("master")) {
            throw new StartupException("A node is a master or a worker, not " + role + ".");
        }
        if (isWorker && (master == null || !master.startsWith("spark://") || nodes < 1)) {
            throw new StartupException("A worker needs --master spark://HOST:PORT, and --nodes of at least 1.");
        }
        ClusterOptions.requireModule();
        var cluster = new ClusterConfig(Objects.requireNonNullElse(master, ""), host, ClusterOptions.secret(), null);
        Path folder = data.toAbsolutePath();
        PrivateFolders.create(folder);
        List<String> command = new ArrayList<>(List.of(
                SeparateJvm.JAVA,
                "-Xmx512m",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow"));
        command.addAll(SeparateJvm.inheritedFlags());
        int ownPort = port != null ? port : isWorker ? 0 : MASTER_PORT;
        command.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), "firn.cluster.Daemons", role, "" + ownPort, "" + nodes));
        var builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(cluster.environment(folder));
        System.out.println(
                isWorker
                        ? "Starting a worker of " + master
                        : "Starting the master of spark://%s:%d".formatted(host, ownPort));
        return builder.start().waitFor();
    }
}
