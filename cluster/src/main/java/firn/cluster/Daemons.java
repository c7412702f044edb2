package firn.cluster;

import firn.warehouse.api.ClusterConfig;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;

/// The process that `firn node` starts: `master PORT`, or `worker PORT NODES`. It ends with its standard input.
public final class Daemons {
    private Daemons() {}

    public static void main(String[] arguments) {
        ClusterConfig cluster = ClusterConfig.inherited().orElseThrow();
        SparkSettings.makeHome();
        SparkConf settings = SparkSettings.common(cluster);
        Arrays.stream(settings.getAll()).forEach(setting -> System.setProperty(setting._1(), setting._2()));
        Thread.ofPlatform().daemon().start(Daemons::endWithParent);
        List<String> flags =
                new ArrayList<>(List.of("--host", cluster.host(), "--port", arguments[1], "--webui-port", "0"));
        if (arguments[0].equals("master")) {
            Master.main(flags.toArray(String[]::new));
        } else {
            flags.addAll(List.of(
                    "--cores", arguments[2], "--memory", SparkSettings.UNCOUNTED_MEGABYTES + "m", cluster.address()));
            Worker.main(flags.toArray(String[]::new));
        }
    }

    private static void endWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException _) {
            // That is its end too.
        }
        System.exit(0);
    }
}
