package firn.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import firn.server.LoadPlanner;
import firn.sql.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadPlannerTest {
    private static final String CSV = "id,day\n1,01/02/2025\n";

    private final UploadPlanner planner = new UploadPlanner(1 << 20);

    @TempDir
    Path folder;

    @Test
    void aDoubtIsSettledByAnOption() throws IOException {
        assertRefused("a.csv", CSV, "--date-order");
        assertThat(plan("a.csv", CSV, "--date-order=DMY").columns())
                .containsExactly(entry("ID", "NUMBER(38,0)"), entry("DAY", "DATE"));
    }

    @Test
    void badInputIsRefusedWithoutTheServersPaths() {
        assertRefused("a.csv", "", "empty");
        assertRefused("a.json", "{\"a\": ", "a.json");
        assertRefused("a.csv", CSV, "negative", "--skip-rows=-1");
        assertRefused("a.csv", CSV, "at most 1000", "--footer-rows=2000000000");
        assertRefused("a.csv", CSV, "Unknown option", "--nope");
    }

    @Test
    void anOptionCannotNameAFileOfOptions() throws IOException {
        Path options = Files.writeString(folder.resolve("options"), "--date-order=DMY");
        assertRefused("a.csv", CSV, "Unmatched argument", "@" + options);
    }

    @Test
    void aFileIsMeasuredUnpacked() throws IOException {
        Path file = folder.resolve("a.csv.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(("id,name\n,\n" + "1,a\n".repeat(300_000)).getBytes(UTF_8));
        }
        assertThatThrownBy(() -> planner.plan(file, request(Map.of())))
                .hasMessageContaining("larger than 1 MiB when it is unpacked");
    }

    @Test
    void aCopyThatOutgrowsItsFileIsLimitedToo() {
        assertRefused("a.csv", "id,name\n,\n" + "1,a\n".repeat(200_000), "would be larger than 1 MiB");
    }

    @Test
    void aTableThatExistsIsNotMadeAndGuardsItsValues() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "price\n1.25\n");
        var plan = (LoadPlanner.Decided) planner.plan(file, request(Map.of("PRICE", "NUMBER(9,2)")));
        assertThat(plan.createTable()).isNull();
        assertThatThrownBy(() -> planner.plan(file, request(Map.of("PRICE", "NUMBER(9,1)"))))
                .hasMessageContaining("--round");
    }

    private void assertRefused(String name, String content, String reason, String... options) {
        assertThatThrownBy(() -> plan(name, content, options))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(folder.toString());
    }

    private LoadPlanner.Decided plan(String name, String content, String... options) throws IOException {
        return (LoadPlanner.Decided)
                planner.plan(Files.writeString(folder.resolve(name), content), request(Map.of(), options));
    }

    private static LoadPlanner.Request request(Map<String, String> tableColumns, String... options) {
        return new LoadPlanner.Request("d.s.t", "@~/a", List.of(options), tableColumns, Map.of());
    }
}
