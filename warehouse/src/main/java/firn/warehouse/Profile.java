package firn.warehouse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import firn.planner.plan.OperatorRun;
import firn.warehouse.api.Usage;
import firn.warehouse.api.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads the kernel's profile of one query, and tells it in Snowflake's terms.
final class Profile {
    private static final ObjectMapper JSON = new ObjectMapper(Wire.unlimitedJson());
    private static final Pattern TABLE = Pattern.compile("staged\\d+");
    private static final Pattern FILE = Pattern.compile("\\d+\\.parquet");

    private final Map<String, String> tables;
    private final List<OperatorRun> operators = new ArrayList<>();

    private Profile(Map<String, String> tables) {
        this.tables = tables;
    }

    /// @param tables users' tables, by the names of their hot copies and of their cached files
    static Usage read(String json, Map<String, String> tables) {
        JsonNode root;
        try {
            root = JSON.readTree(json);
        } catch (JsonProcessingException _) {
            // The driver cuts the text short at a NUL, which a literal in a filter can hold.
            return Usage.NONE;
        }
        var profile = new Profile(tables);
        root.path("operator").forEach(operator -> profile.add(operator, OperatorRun.RESULT, 0));
        // A query writes nothing but what it spills.
        return Usage.ofRun(root.at("/io/total_bytes_written").asLong(), profile.operators);
    }

    private void add(JsonNode operator, String type, int depth) {
        int index = operators.size();
        var run =
                new OperatorRun(depth, type, operator.path("intermediate_rows").asLong(), 0, null);
        operators.add(run);
        double seconds = addInputs(operator, depth + 1);
        long rows = depth == 0 && operators.size() > index + 1
                ? operators.get(index + 1).outputRows()
                : run.outputRows();
        operators.set(index, new OperatorRun(depth, type, rows, Math.round(seconds * 1e6), detail(operator, type)));
    }

    /// Returns the operator's seconds, with those of the projections and such that it takes its rows through.
    private double addInputs(JsonNode operator, int depth) {
        double seconds = operator.path("timing").asDouble();
        for (JsonNode input : operator.path("children")) {
            String type = type(input);
            if (type == null) {
                seconds += addInputs(input, depth);
            } else {
                add(input, type, depth);
            }
        }
        return seconds;
    }

    private @Nullable String type(JsonNode operator) {
        String type = operator.path("type").asText();
        return switch (type) {
            case "TABLE_SCAN" ->
                table(operator) != null
                        ? OperatorRun.TABLE_SCAN
                        : operator.at("/extra_info/Function").asText().equals("RANGE") ? "Generator" : "InternalObject";
            case "COLUMN_DATA_SCAN", "DUMMY_SCAN", "EMPTY_RESULT" -> "ValuesClause";
            case "FILTER" -> "Filter";
            case "CROSS_PRODUCT" -> "CartesianJoin";
            case "ORDER_BY" -> "Sort";
            case "TOP_N" -> "SortWithLimit";
            case "LIMIT", "STREAMING_LIMIT" -> "Limit";
            case "WINDOW", "STREAMING_WINDOW" -> "WindowFunction";
            case "UNION" -> "UnionAll";
            case "UNNEST" -> "Flatten";
            case "CTE", "REC_CTE" -> "WithClause";
            case "CTE_SCAN", "REC_CTE_SCAN", "DELIM_SCAN" -> "WithReference";
            default ->
                type.endsWith("_JOIN")
                        ? OperatorRun.JOIN
                        : type.endsWith("_GROUP_BY") || type.endsWith("_AGGREGATE") ? "Aggregate" : null;
        };
    }

    private @Nullable String detail(JsonNode operator, String type) {
        return switch (type) {
            case OperatorRun.TABLE_SCAN -> table(operator);
            case OperatorRun.JOIN -> operator.at("/extra_info/Join Type").textValue();
            default -> null;
        };
    }

    private @Nullable String table(JsonNode scan) {
        JsonNode source = scan.path("extra_info");
        Matcher name = source.has("Table")
                ? TABLE.matcher(source.path("Table").asText())
                : FILE.matcher(source.path("Filename(s)").asText());
        return name.find() ? tables.get(name.group()) : null;
    }
}
