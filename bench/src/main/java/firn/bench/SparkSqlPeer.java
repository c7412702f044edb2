package firn.bench;

import firn.warehouse.api.SeparateJvm;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Spark SQL on two cores, in a process of its own. It is no library of Firn's, so it is called by reflection.
public final class SparkSqlPeer {
    private static final String TIMED = "timed ";
    private static final String PARTITIONS = "8";

    private SparkSqlPeer() {}

    static Path file(Path folder, String table) {
        return folder.resolve(table + ".parquet");
    }

    /// Of one pass over the queries, after their first has run once untimed.
    static double seconds(
            String classPath, Path folder, List<String> tables, List<Workload.Query> queries, PrintWriter out)
            throws IOException {
        List<String> script = new ArrayList<>();
        tables.forEach(table -> script.add(
                "CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path '%s')".formatted(table, file(folder, table))));
        script.add(queries.getFirst().sql());
        for (Workload.Query query : queries) {
            query.preparation().forEach(sql -> script.add(sql.replaceFirst("(?i)\\bVIEW\\b", "TEMPORARY VIEW")));
            script.add(TIMED + query.sql());
        }
        List<String> command = new ArrayList<>(List.of(
                SeparateJvm.JAVA,
                "-Xmx12g",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                "-Dspark.master=local[2]",
                "-Dspark.ui.enabled=false",
                "-Dspark.local.dir=" + folder,
                "-Dspark.sql.shuffle.partitions=" + PARTITIONS,
                "-cp",
                classPath.strip() + File.pathSeparator + System.getProperty("java.class.path"),
                SparkSqlPeer.class.getName()));
        command.addAll(script);
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(folder.resolve("spark.log").toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        List<Double> times = builder.start()
                .inputReader()
                .lines()
                .filter(line -> line.startsWith(TIMED))
                .map(line -> Double.valueOf(line.substring(TIMED.length())))
                .toList();
        if (times.size() < queries.size()) {
            List<String> log = Files.readAllLines(folder.resolve("spark.log"));
            throw new IOException("Spark SQL failed:\n"
                    + String.join("\n", log.subList(Math.max(0, log.size() - 40), log.size())));
        }
        out.println("Spark SQL's seconds: "
                + times.stream()
                        .map(time -> String.format(Locale.ROOT, "%.1f", time))
                        .toList());
        return times.stream().mapToDouble(Double::doubleValue).sum();
    }

    public static void main(String[] statements) throws ReflectiveOperationException {
        Class<?> sessions = Class.forName("org.apache.spark.sql.SparkSession");
        Object builder = sessions.getMethod("builder").invoke(null);
        Object session = builder.getClass().getMethod("getOrCreate").invoke(builder);
        for (String statement : statements) {
            long start = System.nanoTime();
            boolean isTimed = statement.startsWith(TIMED);
            Object rows = sessions.getMethod("sql", String.class)
                    .invoke(session, statement.substring(isTimed ? TIMED.length() : 0));
            rows.getClass().getMethod("collectAsList").invoke(rows);
            if (isTimed) {
                System.out.println(TIMED + (System.nanoTime() - start) / 1e9);
            }
        }
        System.exit(0);
    }
}
