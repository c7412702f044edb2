package firn.services.statement.ddl;

import firn.catalog.Definition.Warehouse;
import firn.catalog.Definition.Warehouse.ScalingPolicy;
import firn.services.statement.Options;
import firn.sql.ErrorCode;
import firn.sql.Position;
import firn.sql.SessionParameter;
import firn.sql.SqlException;
import firn.sql.tree.Identifier;
import firn.sql.tree.Option;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// Reads a warehouse's properties and parameters.
///
/// @param unset the names of those that go back to their defaults
public record WarehouseOptions(Options options, Set<String> unset) {
    static final String SIZE = "WAREHOUSE_SIZE";
    public static final String CONCURRENCY_LEVEL = "MAX_CONCURRENCY_LEVEL";
    static final String QUEUED_TIMEOUT = SessionParameter.STATEMENT_QUEUED_TIMEOUT_IN_SECONDS.name();
    static final String STATEMENT_TIMEOUT = SessionParameter.STATEMENT_TIMEOUT_IN_SECONDS.name();
    private static final String MIN_CLUSTERS = "MIN_CLUSTER_COUNT";
    private static final String MAX_CLUSTERS = "MAX_CLUSTER_COUNT";
    private static final long MAX_CONCURRENCY_LEVEL = 256;

    /// Snowflake's, for each size.
    private static final List<Integer> CLUSTER_LIMITS = List.of(300, 300, 300, 160, 80, 40, 20, 10, 10, 10);

    private static final Map<String, String> FIXED = Map.of(
            "WAREHOUSE_TYPE", "STANDARD",
            "ENABLE_QUERY_ACCELERATION", "FALSE",
            "QUERY_ACCELERATION_MAX_SCALE_FACTOR", "8");
    private static final Set<String> UNSETTABLE = Set.of(
            "COMMENT",
            "AUTO_SUSPEND",
            "AUTO_RESUME",
            MIN_CLUSTERS,
            MAX_CLUSTERS,
            "SCALING_POLICY",
            CONCURRENCY_LEVEL,
            QUEUED_TIMEOUT,
            STATEMENT_TIMEOUT);
    private static final Map<String, String> OTHER_SPELLINGS = Map.of(
            "XXLARGE", "2XLARGE",
            "X2LARGE", "2XLARGE",
            "XXXLARGE", "3XLARGE",
            "X3LARGE", "3XLARGE",
            "X4LARGE", "4XLARGE",
            "X5LARGE", "5XLARGE",
            "X6LARGE", "6XLARGE");

    static String unsettable(Identifier name) {
        if (name.text().equals(SIZE)) {
            throw SqlException.compilation(
                    ErrorCode.INVALID_PARAMETER, name.position(), "property '%s' cannot be unset".formatted(SIZE));
        }
        if (!UNSETTABLE.contains(name.text()) && !FIXED.containsKey(name.text())) {
            throw SqlException.unsupported(name.position(), name.text());
        }
        return name.text();
    }

    /// Takes the options, and gives what they make of some settings. It evaluates them at once, so that the change can
    /// be made inside a commit.
    UnaryOperator<Warehouse> take(Position statement) {
        options.only(FIXED);
        Optional<String> size = options.take(SIZE).map(this::size);
        Optional<Option> suspending = options.take("AUTO_SUSPEND");
        Optional<Long> autoSuspend = suspending
                .filter(option -> !options.text(option).equals("NULL"))
                .map(option -> options.number(option, 0, Integer.MAX_VALUE));
        Optional<Boolean> autoResume = options.take("AUTO_RESUME").map(options::flag);
        Optional<Integer> min =
                options.number(MIN_CLUSTERS, 1, CLUSTER_LIMITS.getFirst()).map(Long::intValue);
        Optional<Integer> max =
                options.number(MAX_CLUSTERS, 1, CLUSTER_LIMITS.getFirst()).map(Long::intValue);
        Optional<ScalingPolicy> policy = options.take("SCALING_POLICY")
                .map(option -> ScalingPolicy.valueOf(options.choice(option, List.of("STANDARD", "ECONOMY"))));
        Optional<Long> level = options.number(CONCURRENCY_LEVEL, 1, MAX_CONCURRENCY_LEVEL);
        Optional<Long> queued = options.number(QUEUED_TIMEOUT, 0, Integer.MAX_VALUE);
        Optional<Long> timeout =
                options.number(STATEMENT_TIMEOUT, 0, Duration.ofDays(7).toSeconds());
        return old -> {
            Function<String, Warehouse> base = name -> unset.contains(name) ? Warehouse.DEFAULT : old;
            return checked(
                    statement,
                    new Warehouse(
                            size.orElse(old.size()),
                            suspending.isPresent()
                                    ? autoSuspend.orElse(null)
                                    : base.apply("AUTO_SUSPEND").autoSuspendSeconds(),
                            autoResume.orElse(base.apply("AUTO_RESUME").autoResume()),
                            min.orElse(base.apply(MIN_CLUSTERS).minClusters()),
                            max.orElse(base.apply(MAX_CLUSTERS).maxClusters()),
                            policy.orElse(base.apply("SCALING_POLICY").scalingPolicy()),
                            level.orElse(base.apply(CONCURRENCY_LEVEL).concurrencyLevel()),
                            queued.orElse(base.apply(QUEUED_TIMEOUT).queuedTimeoutSeconds()),
                            timeout.orElse(base.apply(STATEMENT_TIMEOUT).statementTimeoutSeconds())));
        };
    }

    private static Warehouse checked(Position statement, Warehouse settings) {
        int limit = CLUSTER_LIMITS.get(Warehouse.SIZES.indexOf(settings.size()));
        if (settings.maxClusters() > limit) {
            throw invalid(
                    statement,
                    settings.maxClusters(),
                    MAX_CLUSTERS,
                    "at most %d at size %s".formatted(limit, settings.size()));
        }
        if (settings.minClusters() > settings.maxClusters()) {
            throw invalid(
                    statement,
                    settings.minClusters(),
                    MIN_CLUSTERS,
                    "at most %s, which is %d".formatted(MAX_CLUSTERS, settings.maxClusters()));
        }
        return settings;
    }

    private static SqlException invalid(Position statement, int value, String name, String wanted) {
        return SqlException.compilation(
                ErrorCode.INVALID_PARAMETER_VALUE,
                statement,
                "invalid value [%d] for parameter '%s': it must be %s".formatted(value, name, wanted));
    }

    private String size(Option option) {
        String written = options.text(option);
        String wanted = OTHER_SPELLINGS.getOrDefault(bare(written), bare(written));
        return Warehouse.SIZES.stream()
                .filter(size -> bare(size).equals(wanted))
                .findFirst()
                .orElseThrow(() -> Options.invalid(option, written));
    }

    private static String bare(String size) {
        return size.replace("-", "").toUpperCase(Locale.ROOT);
    }
}
