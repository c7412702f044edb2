package firn.cli;

import firn.services.StartupException;
import firn.warehouse.api.SeparateJvm;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/// `firn executor`: what Spark runs in a node's pod on Kubernetes, with its settings in variables.
@Command(
        name = "executor",
        description = "Be a node in a pod on Kubernetes. Spark runs this, with its settings in variables.",
        hidden = true)
final class ExecutorCommand implements Callable<Integer> {
    private static final String JAVA_OPTION = "SPARK_JAVA_OPT_";
    private static final Map<String, String> FLAGS = Map.of(
            "--driver-url", "SPARK_DRIVER_URL",
            "--executor-id", "SPARK_EXECUTOR_ID",
            "--cores", "SPARK_EXECUTOR_CORES",
            "--app-id", "SPARK_APPLICATION_ID",
            "--hostname", "SPARK_EXECUTOR_POD_IP",
            "--resourceProfileId", "SPARK_RESOURCE_PROFILE_ID",
            "--podName", "SPARK_EXECUTOR_POD_NAME");

    @Override
    public Integer call() throws IOException, InterruptedException {
        ClusterOptions.requireModule();
        List<String> command = new ArrayList<>(List.of(SeparateJvm.JAVA));
        for (int index = 0; System.getenv(JAVA_OPTION + index) != null; index++) {
            command.add(variable(JAVA_OPTION + index));
        }
        command.addAll(List.of(
                "-Xmx" + variable("SPARK_EXECUTOR_MEMORY"),
                "-cp",
                System.getProperty("java.class.path"),
                "org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend"));
        FLAGS.forEach((flag, name) -> command.addAll(List.of(flag, variable(name))));
        return new ProcessBuilder(command)
                .directory(new File(variable("SPARK_LOCAL_DIRS").split(",", -1)[0]))
                .inheritIO()
                .start()
                .waitFor();
    }

    private static String variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .orElseThrow(() ->
                        new StartupException(name + " is not set. This command is for the pods that Spark starts."));
    }
}
