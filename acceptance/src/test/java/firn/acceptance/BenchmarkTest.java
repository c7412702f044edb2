package firn.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Benchmarks check their answers. Their times are not judged here.
class BenchmarkTest {
    @ParameterizedTest
    @CsvSource({
        "tpch --scale 0.02 --runs 1, 22 answers agree",
        "schemaless --scale 0.005 --warm-ups 0 --runs 1, 22 answers agree",
        "planning --scale 0.01 --warm-ups 0 --runs 1, 1000 partitions take",
        "partitions --scale 0.001 --warm-ups 0 --runs 1, placing it",
        "concurrency --scale 0.005 --warm-ups 0, the tables show"
    })
    void everyAnswerIsRight(String arguments, String report) {
        assertThat(Server.run(("bench " + arguments).split(" "))).contains(report);
    }
}
