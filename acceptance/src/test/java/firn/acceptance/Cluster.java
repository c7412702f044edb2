package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import firn.testing.Postgres;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/// A master, two workers with three nodes between them, and a server on PostgreSQL and SeaweedFS that spreads even the
/// smallest query. Where the tests may make a network namespace, one worker runs in it, behind a link that can be cut.
final class Cluster implements AutoCloseable {
    static final int NODES = 3;
    private static final Duration WAIT_LIMIT = Duration.ofMinutes(3);

    private final Path folder = Files.createTempDirectory("firn-cluster");
    private final Path sabotage = folder.resolve("sabotage");
    private final String namespace = "firn" + ProcessHandle.current().pid();
    private final String network = "198.18." + (1 + ProcessHandle.current().pid() % 250) + ".";
    private final boolean hasNamespace = ip("netns add " + namespace);
    private final String host = hasNamespace ? network + 1 : "127.0.0.1";
    private final List<Process> daemons = new ArrayList<>();
    private final Map<String, String> variables = new HashMap<>();
    private final ServerSocket relay = new ServerSocket();
    final Server server;

    Cluster() throws IOException, SQLException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::dismantle));
        if (hasNamespace) {
            for (String step : List.of(
                    "link add %1$sa type veth peer name %1$sb netns %1$s",
                    "address add %2$s1/24 dev %1$sa",
                    "link set %1$sa up",
                    "-n %1$s address add %2$s2/24 dev %1$sb",
                    "-n %1$s link set %1$sb up",
                    "-n %1$s link set lo up")) {
                assertThat(ip(step.formatted(namespace, network))).as(step).isTrue();
            }
        }
        variables.put("FIRN_CLUSTER_SECRET", UUID.randomUUID().toString());
        variables.put(
                "JAVA_TOOL_OPTIONS",
                String.join(
                        " ",
                        "-Dfirn.distribution=forced",
                        "-D%s=%s".formatted(Saboteur.PROPERTY, sabotage),
                        "-Dspark.extraListeners=" + Saboteur.class.getName(),
                        "-Dspark.network.timeout=15s",
                        "-Dspark.worker.timeout=15"));
        String port = Integer.toString(Emulator.freePort());
        String master = "spark://" + host + ":" + port;
        node(List.of(), "master", "--host", host, "--port", port);
        node(List.of(), "worker", "--host", host, "--master", master, "--nodes", "2");
        node(
                hasNamespace ? List.of("ip", "netns", "exec", namespace) : List.of(),
                "worker",
                "--host",
                hasNamespace ? network + 2 : host,
                "--master",
                master);
        variables.putAll(Emulator.S3.newStorage());
        variables.computeIfPresent(
                "FIRN_STORAGE_ENDPOINT",
                (_, endpoint) -> relay(URI.create(endpoint).getPort()));
        server = new Server(
                variables,
                "--cluster",
                master,
                "--cluster-host",
                host,
                "--memory",
                "1G",
                "--catalog",
                Postgres.shared().newUrl());
        try (Connection connection = server.connect(Map.of())) {
            Rows.execute(
                    connection, "ALTER WAREHOUSE compute_wh SET WAREHOUSE_SIZE = MEDIUM", "CREATE WAREHOUSE alone");
        }
    }

    /// SeaweedFS listens on loopback, which the namespace does not reach.
    private String relay(int port) {
        try {
            relay.bind(new InetSocketAddress(host, 0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket caller = relay.accept();
                    var store = new Socket(InetAddress.getLoopbackAddress(), port);
                    Thread.startVirtualThread(() -> pass(caller, store));
                    Thread.startVirtualThread(() -> pass(store, caller));
                }
            } catch (IOException _) {
                // It has been closed.
            }
        });
        return "http://" + host + ":" + relay.getLocalPort();
    }

    private static void pass(Socket from, Socket to) {
        try (to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException _) {
            // Either end has hung up.
        }
    }

    private void node(List<String> prefix, String... arguments) throws IOException {
        Path data = folder.resolve("node" + daemons.size());
        List<String> all = new ArrayList<>(List.of("node", "--data", data.toString()));
        all.addAll(List.of(arguments));
        ProcessBuilder builder =
                Server.command(all).redirectOutput(Path.of(data + ".log").toFile());
        builder.command().addAll(0, prefix);
        builder.environment().putAll(variables);
        daemons.add(builder.start());
    }

    boolean hasNamespace() {
        return hasNamespace;
    }

    void setLink(boolean isUp) {
        assertThat(ip("-n %1$s link set %1$sb %2$s".formatted(namespace, isUp ? "up" : "down")))
                .isTrue();
    }

    /// Counts the stages from now.
    void killANodeInStage(int number) throws IOException {
        Files.writeString(
                sabotage, "%d %d %s".formatted(number, ProcessHandle.current().pid(), UUID.randomUUID()));
    }

    void killAllNodes() {
        nodes().toList().forEach(node -> {
            node.destroyForcibly();
            node.onExit().join();
        });
    }

    void killMaster() {
        Process master = daemons.getFirst();
        master.descendants().forEach(ProcessHandle::destroyForcibly);
        master.destroyForcibly().onExit().join();
    }

    /// False if there were too few stages.
    boolean hasKilled() throws IOException {
        return !Files.deleteIfExists(sabotage);
    }

    /// Until so many have opened their caches.
    void awaitNodes(int count) throws InterruptedException {
        Instant deadline = Instant.now().plus(WAIT_LIMIT);
        while (nodes().count() != count) {
            assertThat(Instant.now()).as("%d nodes have started", count).isBefore(deadline);
            Thread.sleep(100);
        }
    }

    private Stream<ProcessHandle> nodes() {
        return daemons.stream()
                .flatMap(Process::descendants)
                .filter(process -> commandOf(process).contains("--executor-id"))
                .filter(process -> Stream.ofNullable(new File("/proc/" + process.pid() + "/cwd").listFiles())
                        .flatMap(Arrays::stream)
                        .anyMatch(own -> new File(own, "hot").exists()));
    }

    /// Java's own view of it is cut short.
    static String commandOf(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(process.pid()), "cmdline"))
                    .replace('\0', ' ');
        } catch (IOException _) {
            return "";
        }
    }

    private static boolean ip(String arguments) {
        try {
            return new ProcessBuilder(("ip " + arguments).split(" ")).start().waitFor() == 0;
        } catch (IOException | InterruptedException _) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        relay.close();
        dismantle();
    }

    private synchronized void dismantle() {
        if (!Files.exists(folder)) {
            return;
        }
        List<ProcessHandle> all = daemons.stream()
                .flatMap(daemon -> Stream.concat(Stream.of(daemon.toHandle()), daemon.descendants()))
                .toList();
        all.forEach(ProcessHandle::destroyForcibly);
        if (hasNamespace) {
            ip("link delete " + namespace + "a");
            ip("netns delete " + namespace);
        }
        Server.deleteRecursively(folder);
    }
}
