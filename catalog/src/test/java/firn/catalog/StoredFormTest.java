package firn.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import firn.planner.table.ColumnStatistics;
import firn.planner.table.Encoding;
import firn.planner.table.Partition;
import firn.planner.table.PartitionColumn;
import firn.sql.FileKey;
import firn.sql.tree.FunctionTrait;
import firn.sql.type.DataType;
import firn.sql.value.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// The documents of `docs/catalog-format.md`. Later releases must go on reading these.
class StoredFormTest {
    @Test
    void loadReports() {
        var file = new LoadReport.File(7, "a", "0f", "a", "s/a", 9, 3, 2, 1, 3, "bad", 2L, 1L, null);
        pinned(
                new LoadReport(
                        "q",
                        4,
                        5,
                        "",
                        Map.of("TYPE", List.of("CSV")),
                        List.of("N"),
                        "POSITION",
                        Map.of(),
                        false,
                        List.of(file)),
                """
                {"queryId":"q","sessionId":4,"loadedAt":5,"prefix":"","format":{"TYPE":["CSV"]},"columns":["N"],\
                "mapping":"POSITION","metadata":{},"truncates":false,"files":[{"stageId":7,"path":"a","md5":"0f",\
                "name":"a","fullName":"s/a","sizeBytes":9,"rowsParsed":3,"rowsLoaded":2,"errors":1,"errorLimit":3,\
                "firstError":"bad","firstErrorLine":2,"firstErrorCharacter":1}]}""");
    }

    @Test
    void definitions() {
        pinned(Fixture.TABLE, """
                {"columns":[{"fieldId":1,"name":"N","type":{"kind":"NUMBER","precision":10,"scale":2,"length":0},\
                "nullable":false,"defaultText":"1 + 1","backfill":"n2"}],"lastFieldId":1,\
                "keys":[{"name":"K","kind":"PRIMARY","fieldIds":[1]}],\
                "checks":[{"name":"C","condition":{"text":"n > 0","fieldIds":[1]}}],\
                "clusterBy":[{"text":"n","fieldIds":[1]}],"retention":{"failSafe":true}}""");
        pinned(new Definition.Reference(7, List.of(2)), """
                {"tableId":7,"fieldIds":[2]}""");
        pinned(new Definition.Database(new Definition.Retention(false, 1)), """
                {"retention":{"failSafe":false,"days":1}}""");
        pinned(new Definition.Schema(Definition.Retention.DEFAULT), """
                {"retention":{"failSafe":true},"managedAccess":false}""");
        pinned(
                new Definition.Function(
                        List.of(new Definition.Parameter("D", DataType.DATE, "NULL")),
                        null,
                        List.of(),
                        "q",
                        List.of(FunctionTrait.STRICT)),
                """
                {"parameters":[{"name":"D","type":{"kind":"DATE","precision":0,"scale":0,"length":0},\
                "defaultText":"NULL"}],"columns":[],"body":"q","traits":["STRICT"]}""");
        pinned(new Definition.View("create view v as q", "q", List.of(), false), """
                {"text":"create view v as q","queryText":"q","columns":[],"secure":false}""");
        pinned(new Definition.FileFormat(Map.of("TYPE", List.of("XML"))), """
                {"options":{"TYPE":["XML"]}}""");
        pinned(new Definition.Sequence(5, -2, true), """
                {"start":5,"increment":-2,"ordered":true}""");
        pinned(new Definition.SequenceUse(List.of("S"), 7), """
                {"name":["S"],"sequenceId":7}""");
        pinned(
                Definition.Stage.DEFAULT
                        .withDefaults(Map.of(), Map.of("PURGE", "true"))
                        .withUndropDays(3),
                """
                {"fileFormat":{},"copyOptions":{"PURGE":"true"},"undropDays":3}""");
        pinned(
                Definition.Stage.DEFAULT.withExternal(
                        new Definition.External("s3://b/", "e", Map.of("K", "v"), Map.of())),
                """
                {"fileFormat":{},"external":{"url":"s3://b/","endpoint":"e","credentials":{"K":"v"},"encryption":{}}}""");
        pinned(Definition.Stage.DEFAULT.withDefaults(Map.of("TYPE", List.of("CSV")), Map.of()), """
                {"fileFormat":{"TYPE":["CSV"]}}""");
        pinned(
                new Definition.Warehouse(
                        "Small", 600L, true, 1, 2, Definition.Warehouse.ScalingPolicy.ECONOMY, 3L, 4L, 5L),
                """
                {"size":"Small","autoSuspendSeconds":600,"autoResume":true,"minClusters":1,"maxClusters":2,\
                "scalingPolicy":"ECONOMY","concurrencyLevel":3,"queuedTimeoutSeconds":4,"statementTimeoutSeconds":5}""");
    }

    @Test
    void sessionState() {
        pinned(
                new SessionState(
                        "R",
                        SessionState.SecondaryRoles.NONE,
                        "D",
                        "S",
                        "W",
                        Map.of("TIMEZONE", "UTC"),
                        Map.of("V", new SessionState.Variable(DataType.DATE, new Value.Date(3), 1, 2))),
                """
                {"role":"R","secondaryRoles":{"all":false,"names":[]},\
                "database":"D","schema":"S","warehouse":"W","parameters":{"TIMEZONE":"UTC"},\
                "variables":{"V":{"type":{"kind":"DATE","precision":0,"scale":0,"length":0},"value":"d3",\
                "createdAt":1,"updatedAt":2}}}""");
    }

    @Test
    void sessionOrigin() {
        var form = new SessionOrigin.ResultForm(false, Map.of("DATE_OUTPUT_FORMAT", "YY"));
        pinned(new SessionOrigin("::1", SessionOrigin.Factor.PASSWORD, "H", 1L, Map.of("TIMEZONE", "UTC"), form), """
                {"address":"::1","factor":"PASSWORD","tokenHash":"H","onlyRoleId":1,"defaults":{"TIMEZONE":"UTC"},\
                "resultForm":{"nullable":false,"parameters":{"DATE_OUTPUT_FORMAT":"YY"}}}""");
    }

    @Test
    void layout() {
        pinned(StoredLayout.of(Fixture.partition("a", 5)), """
                {"frame":[[0,4,7]],"columns":[{"fieldId":1,"encoding":"INT32","ranges":[[4,60,4294967294]],\
                "min":"n1","max":"n5","nulls":0,"nans":0}]}""");
    }

    @Test
    void everyKindOfBoundComesBackExactly() {
        List<Value> bounds = List.of(
                Value.of(true),
                new Value.Decimal(new BigDecimal("-1000000000000000000000000000000.50")),
                new Value.Real(Double.NEGATIVE_INFINITY),
                new Value.Real(-0.0),
                Value.of(""),
                Value.of("a\0\"é"),
                new Value.Binary("00FF"),
                new Value.Date(-1),
                new Value.Time(86_399_999_999_999L),
                new Value.Timestamp(-2, 750_000_000, -480));
        for (Value bound : bounds) {
            var column = new PartitionColumn(3, Encoding.TEXT, List.of(), new ColumnStatistics(bound, null, 1, 2));
            var partition = new Partition("a", 1, 2, List.of(), List.of(column));
            String json = StoredJson.write(StoredLayout.of(partition));
            assertThat(StoredJson.read(json, StoredLayout.class).partition("a", 1, 2, FileKey.NONE))
                    .isEqualTo(partition);
        }
    }

    private static void pinned(Object document, String json) {
        assertThat(StoredJson.write(document)).isEqualTo(json);
        assertThat(StoredJson.read(json, document.getClass())).isEqualTo(document);
    }
}
