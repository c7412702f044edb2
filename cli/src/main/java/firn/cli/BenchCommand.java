package firn.cli;

import firn.bench.Benchmark;
import firn.bench.CappedBenchmark;
import firn.bench.ColdBenchmark;
import firn.bench.ConcurrencyBenchmark;
import firn.bench.JsonBenchmark;
import firn.bench.LargeFileBenchmark;
import firn.bench.MergeBenchmark;
import firn.bench.NodesBenchmark;
import firn.bench.PartitionsBenchmark;
import firn.bench.PlanningBenchmark;
import firn.bench.SchemalessBenchmark;
import firn.bench.ShortcutBenchmark;
import firn.bench.SmallStatementBenchmark;
import firn.bench.StragglerBenchmark;
import firn.bench.TableBenchmark;
import firn.bench.Tpcds;
import firn.bench.Tpch;
import firn.bench.Trial;
import firn.bench.VersionBenchmark;
import firn.bench.Workload;
import firn.services.StartupException;
import firn.storage.Leftovers;
import firn.warehouse.api.SeparateJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// `firn bench`: runs a benchmark on a server of its own, in a temporary folder.
@Command(name = "bench", description = "Run a benchmark beside plain DuckDB.")
final class BenchCommand {
    /// The options of every benchmark.
    static final class Size {
        @Option(
                names = "--scale",
                paramLabel = "N",
                defaultValue = "${env:FIRN_SCALE:-1}",
                description =
                        "The scale factor; each unit takes about 3 GB of temporary disk, or 15 GB for large-files (FIRN_SCALE; default: 1).")
        double scale;

        @Option(
                names = "--warm-ups",
                paramLabel = "N",
                defaultValue = "${env:FIRN_WARM_UPS:-2}",
                description = "Every query first runs so many times untimed (FIRN_WARM_UPS; default: 2).")
        int warmUps;

        @Option(
                names = "--runs",
                paramLabel = "N",
                defaultValue = "${env:FIRN_RUNS:-3}",
                description = "Each query's time is the best of so many runs (FIRN_RUNS; default: 3).")
        int runs;
    }

    static final class Warehouse {
        @Option(
                names = "--warehouse-size",
                paramLabel = "SIZE",
                defaultValue = "${env:FIRN_WAREHOUSE_SIZE:-XSMALL}",
                description = "With FIRN_CLUSTER=local, SMALL is two nodes (FIRN_WAREHOUSE_SIZE; default: XSMALL).")
        String size = "";

        @Option(
                names = "--rewrites",
                defaultValue = "${env:FIRN_REWRITES:-false}",
                description = "Compare each optional rewrite with its absence, not with DuckDB (FIRN_REWRITES).")
        boolean rewrites;

        Benchmark benchmark(Workload workload) {
            return rewrites ? new ShortcutBenchmark(workload) : new TableBenchmark(workload, size);
        }
    }

    @Command(
            name = "nodes",
            description = "Time TPC-H on two nodes of one core, beside one node and Spark SQL.",
            sortOptions = false)
    int nodes(
            @Mixin Size size,
            @Option(
                            names = "--spark-sql",
                            paramLabel = "FILE",
                            defaultValue = "${env:FIRN_SPARK_SQL}",
                            description =
                                    "A file that has Spark SQL's class path; empty to leave it out (FIRN_SPARK_SQL; default: ./firn downloads it).")
                    @Nullable
                    String sparkSql,
            @Option(
                            names = "--keep",
                            paramLabel = "DIR",
                            defaultValue = "${env:FIRN_KEEP}",
                            description =
                                    "A folder that keeps the loaded data for the next run with the same scale and FIRN_ADMIN_PASSWORD (FIRN_KEEP).")
                    @Nullable
                    Path keep)
            throws IOException, SQLException {
        ClusterOptions.requireModule();
        return run(
                new NodesBenchmark(
                        new Tpch(),
                        sparkSql == null || sparkSql.isEmpty() ? null : Files.readString(Path.of(sparkSql))),
                size,
                keep);
    }

    @Command(
            name = "straggler",
            description = "Slow one of two nodes tenfold, with and without stealing.",
            sortOptions = false)
    int straggler(@Mixin Size size) throws IOException, SQLException {
        ClusterOptions.requireModule();
        return run(new StragglerBenchmark(), size);
    }

    @Command(name = "tpch", description = "Generate, load and time TPC-H, and check every answer.", sortOptions = false)
    int tpch(
            @Mixin Size size,
            @Mixin Warehouse warehouse,
            @Option(
                            names = "--against",
                            paramLabel = "SCRIPT",
                            defaultValue = "${env:FIRN_AGAINST}",
                            description =
                                    "Compare with the firn script of another checkout, not with DuckDB (FIRN_AGAINST).")
                    @Nullable
                    Path against)
            throws IOException, SQLException {
        if (against != null && !Files.isExecutable(against)) {
            throw new StartupException("--against names no script: " + against);
        }
        return run(
                against == null
                        ? warehouse.benchmark(new Tpch())
                        : new VersionBenchmark(new Tpch(), against.toAbsolutePath()),
                size);
    }

    @Command(
            name = "json",
            description = "Load and query nested events as VARIANT, a million for each unit of scale.",
            sortOptions = false)
    int json(@Mixin Size size) throws IOException, SQLException {
        return run(new JsonBenchmark(), size);
    }

    @Command(
            name = "schemaless",
            description = "Time TPC-H on JSON documents, beside plain columns.",
            sortOptions = false)
    int schemaless(@Mixin Size size) throws IOException, SQLException {
        return run(new SchemalessBenchmark(new Tpch()), size);
    }

    @Command(
            name = "large-files",
            description = "Load 5 GB of CSV and a 2 GB JSON array, for each unit of scale, with 2 GB of memory.",
            sortOptions = false)
    int largeFiles(@Mixin Size size) throws IOException, SQLException {
        return run(new LargeFileBenchmark(), size);
    }

    @Command(
            name = "small",
            description = "Time SELECT 1, a lookup and a one-row INSERT, and a table after 3,000 of those.",
            sortOptions = false)
    int small(@Mixin Size size) throws IOException, SQLException {
        return run(new SmallStatementBenchmark(), size);
    }

    @Command(name = "cold", description = "Time TPC-H's first pass on an empty cache.", sortOptions = false)
    int cold(@Mixin Size size) throws IOException, SQLException {
        return run(new ColdBenchmark(new Tpch()), size);
    }

    @Command(
            name = "capped",
            description = "Run TPC-H with 2 GB of memory, and again at ten times the scale.",
            sortOptions = false)
    int capped(@Mixin Size size) throws IOException, SQLException {
        return run(new CappedBenchmark(new Tpch()), size);
    }

    @Command(
            name = "planning",
            description = "Plan a selective query on 100,000 partitions, beside 100.",
            sortOptions = false)
    int planning(@Mixin Size size) throws IOException, SQLException {
        return run(new PlanningBenchmark(), size);
    }

    @Command(
            name = "partitions",
            description = "Measure what each of 100,000 partitions costs a server and a driver.",
            sortOptions = false)
    int partitions(@Mixin Size size) throws IOException, SQLException {
        return run(new PartitionsBenchmark(), size);
    }

    @Command(
            name = "concurrency",
            description = "Read and write on 64 connections, for ten minutes for each unit of scale.",
            sortOptions = false)
    int concurrency(@Mixin Size size) throws IOException, SQLException {
        return run(new ConcurrencyBenchmark(), size);
    }

    @Command(name = "merge", description = "Merge the newest 1%% into 30 million rows.", sortOptions = false)
    int merge(@Mixin Size size) throws IOException, SQLException {
        return run(new MergeBenchmark(), size);
    }

    @Command(
            name = "tpcds",
            description = "Generate, load and time TPC-DS, and check every answer.",
            sortOptions = false)
    int tpcds(
            @Mixin Size size,
            @Mixin Warehouse warehouse,
            @Option(
                            names = "--queries",
                            paramLabel = "JAR",
                            required = true,
                            defaultValue = "${env:FIRN_QUERIES}",
                            description =
                                    "An archive that has tpcds/q*.sql (FIRN_QUERIES; default: Spark SQL's tests, which ./firn downloads).")
                    Path queries)
            throws IOException, SQLException {
        if (!Files.isRegularFile(queries)) {
            throw new StartupException("--queries names no file: " + queries);
        }
        return run(warehouse.benchmark(new Tpcds(queries)), size);
    }

    private int run(Benchmark benchmark, Size size) throws IOException, SQLException {
        return run(benchmark, size, null);
    }

    private int run(Benchmark benchmark, Size size, @Nullable Path kept) throws IOException, SQLException {
        if (size.scale <= 0 || size.runs <= 0 || size.warmUps < 0) {
            throw new StartupException("--scale and --runs must be positive, and --warm-ups not negative.");
        }
        Path folder =
                kept == null ? Files.createTempDirectory("firn-bench") : Files.createDirectories(kept.toAbsolutePath());
        Logging.toFiles(folder.resolve("bench.log"), folder.resolve("incidents.log"));
        try {
            boolean right = benchmark.run(new Trial(
                    size.scale, size.warmUps, size.runs, thisCommand(), folder, new CommandLine(this).getOut()));
            return right ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
        } finally {
            if (kept == null) {
                Leftovers.delete(folder);
            }
        }
    }

    private static List<String> thisCommand() {
        List<String> command = new ArrayList<>(List.of(SeparateJvm.JAVA));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
        return command;
    }
}
