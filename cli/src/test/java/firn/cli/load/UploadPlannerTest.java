package firn.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import firn.server.LoadPlanner;
import firn.sql.SqlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadPlannerTest {
    private static final String CSV = "id,day\n1,01/02/2025\n";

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
        assertRefused("a.parquet", "PAR1", "firn load", "--format=PARQUET");
        assertRefused("a.csv", CSV, "negative", "--skip-rows=-1");
        assertRefused("a.csv", CSV, "at most 1000", "--footer-rows=2000000000");
        assertRefused("a.csv", CSV, "Unknown option", "--nope");
    }

    @Test
    void anOptionCannotNameAFileOfOptions() throws IOException {
        Path options = Files.writeString(folder.resolve("options"), "--date-order=DMY");
        assertRefused("a.csv", CSV, "Unmatched argument", "@" + options);
    }

    private void assertRefused(String name, String content, String reason, String... options) {
        assertThatThrownBy(() -> plan(name, content, options))
                .isInstanceOf(SqlException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining(folder.toString());
    }

    private LoadPlanner.Plan plan(String name, String content, String... options) throws IOException {
        return new UploadPlanner()
                .plan(Files.writeString(folder.resolve(name), content), "d.s.t", "@~/a", List.of(options));
    }
}
