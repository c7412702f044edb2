package firn.services.statement.listing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import firn.catalog.CatalogObject;
import firn.catalog.Definition;
import firn.planner.table.Partition;
import firn.planner.table.TableDefinition;
import firn.services.compaction.KeyRanges;
import firn.services.compaction.Overlaps;
import firn.services.compaction.Span;
import firn.services.statement.Errors;
import firn.services.statement.Located;
import firn.services.statement.PlannerForms;
import firn.services.statement.StatementContext;
import firn.services.statement.ddl.Formulas;
import firn.sql.ErrorCode;
import firn.sql.Lists;
import firn.sql.SqlException;
import firn.sql.parser.SqlParser;
import firn.sql.tree.Alteration;
import firn.sql.tree.ObjectKind;
import firn.sql.tree.ObjectName;
import firn.sql.tree.Statement;
import firn.sql.tree.WrittenExpr;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Answers SYSTEM$CLUSTERING_INFORMATION and SYSTEM$CLUSTERING_DEPTH, for whoever may read the table in its own
/// account.
public final class ClusteringReport {
    private static final Pattern QUOTED_OR_WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|:\\w[\\w.]*|(::\\w+|\\w+)");

    private static final int LAST_SINGLE_BUCKET = 16;
    private static final int SCALE = 4;
    private static final ObjectWriter JSON = new ObjectMapper().writerWithDefaultPrettyPrinter();
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss Z", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final StatementContext context;
    private final TableDefinition table;
    private final List<Definition.Formula> key;

    /// The table as it would be with that key.
    private final CatalogObject keyed;

    /// What one partition adds to the report.
    private record Measure(int overlaps, int depth, boolean isConstant) {}

    /// Finds the table, and binds the key to report on.
    ///
    /// @param writtenKey null for the table's own
    public ClusteringReport(StatementContext context, ObjectName name, @Nullable String writtenKey) {
        this.context = context;
        List<String> fullName = context.fullName(ObjectKind.TABLE, name, "SELECT");
        Located located = context.names().locate(ObjectKind.TABLE, fullName);
        if (located.isShared()) {
            throw Errors.insufficient(located);
        }
        if (!(located.object().definition() instanceof Definition.Table definition)
                || !(context.metadata()
                                .findRelation(PlannerForms.objectName(fullName))
                                .orElse(null)
                        instanceof TableDefinition found)) {
            throw Errors.notFound(ObjectKind.TABLE, String.join(".", fullName));
        }
        table = found;
        key = writtenKey == null
                ? definition.clusterBy()
                : new Formulas(context, definition.columns()).clusteringKey(parse(writtenKey));
        if (key.isEmpty()) {
            throw notClustered(located.object());
        }
        keyed = located.object().withDefinition(definition.withClusterBy(key));
    }

    public static SqlException notClustered(CatalogObject table) {
        return new SqlException(
                ErrorCode.CANNOT_PERFORM_OPERATION, "Table '%s' is not clustered.".formatted(table.name()));
    }

    public BigDecimal depth(@Nullable String condition) {
        List<Partition> partitions = context.metadata().partitions(table.id());
        if (condition != null) {
            partitions = context.planner()
                    .prune(table, SqlParser.of(context.settings()).expression(condition), partitions);
        }
        return average(measure(partitions), Measure::depth);
    }

    public String information(int errorCount) {
        List<Measure> measures = measure(context.metadata().partitions(table.id()));
        Map<String, Integer> histogram = new LinkedHashMap<>();
        for (int depth = 0; depth <= LAST_SINGLE_BUCKET; depth++) {
            histogram.put(bucket(depth), 0);
        }
        measures.stream()
                .map(Measure::depth)
                .sorted()
                .forEach(depth -> histogram.merge(bucket(depth), 1, Integer::sum));
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("cluster_by_keys", "LINEAR(" + String.join(", ", Lists.map(key, ClusteringReport::shown)) + ")");
        report.put("version", "CLASSIC");
        report.put("total_partition_count", measures.size());
        report.put(
                "total_constant_partition_count",
                measures.stream().filter(Measure::isConstant).count());
        report.put("average_overlaps", average(measures, Measure::overlaps).doubleValue());
        report.put("average_depth", average(measures, Measure::depth).doubleValue());
        report.put("partition_depth_histogram", histogram);
        report.put(
                "clustering_errors",
                context.catalog().clusteringErrors().of(table.id()).stream()
                        .limit(errorCount)
                        .map(failure -> new ShownError(TIME.format(failure.time()), failure.message()))
                        .toList());
        try {
            return JSON.writeValueAsString(report);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private record ShownError(String timestamp, String error) {}

    private List<Measure> measure(List<Partition> partitions) {
        var ranges = new KeyRanges(context.environment(), keyed, partitions);
        if (!context.describing()) {
            ranges.measure(ranges.unknown(), context.metadata()::rows);
        }
        List<Span> spans = ranges.spans();
        var overlaps = new Overlaps(Lists.without(spans, span -> span.width() == 0));
        return Lists.map(
                spans,
                span -> span.width() == 0
                        ? new Measure(0, 1, span.isConstant())
                        : new Measure(overlaps.count(span), overlaps.depth(span), false));
    }

    private List<WrittenExpr> parse(String writtenKey) {
        try {
            Statement statement = SqlParser.of(context.settings())
                    .statement("ALTER TABLE t CLUSTER BY " + writtenKey)
                    .statement();
            return ((Alteration.ClusterBy) ((Statement.Alter) statement).alteration()).key();
        } catch (SqlException _) {
            throw Errors.compilation(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "Invalid clustering keys: expected columns or expressions in parentheses.");
        }
    }

    private static String bucket(int depth) {
        return String.format(
                Locale.ROOT, "%05d", depth <= LAST_SINGLE_BUCKET ? depth : Integer.highestOneBit(depth - 1) * 2);
    }

    private static BigDecimal average(List<Measure> measures, ToLongFunction<Measure> value) {
        return BigDecimal.valueOf(measures.stream().mapToLong(value).sum())
                .divide(BigDecimal.valueOf(Math.max(1, measures.size())), SCALE, RoundingMode.HALF_UP);
    }

    /// In upper case, but for what is quoted and for paths, whose case matters.
    private static String shown(Definition.Formula part) {
        return QUOTED_OR_WORD
                .matcher(part.text())
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? match.group() : match.group().toUpperCase(Locale.ROOT)));
    }
}
